import { type ImageFormat, Path, saveImage, type Surface } from "../../api";
import { label } from "../plotting/paint";
import { fillEach } from "./boxes";
import { leastTextHeight, type Picture } from "./draw";
import { drawRuler } from "./Ruler";
import type { Trace } from "./state";

const [namesWidth, rulerHeight] = [200, 22];

/** Saves the rows in sight with their names and the ruler. */
export function savePicture(trace: Trace, shown: Picture, format: ImageFormat): void {
  const { width, rowHeight, frame } = shown;
  const height = frame.rows.length * rowHeight;
  const draw = (context: CanvasRenderingContext2D, { token }: Surface) => {
    const name = (text: string, x: number, y: number) =>
      label(context, text, [x, y], { color: token("text"), width: namesWidth - x - 4 });
    name(trace.path, 6, rulerHeight / 2);
    frame.rows.forEach((row, slot) => {
      if (slot % Math.ceil(leastTextHeight / rowHeight) > 0) return;
      name(row.label, 6 + 10 * row.depth, rulerHeight + (slot + 0.5) * rowHeight);
    });
    context.translate(namesWidth, 0);
    drawRuler(context, { width, height: rulerHeight, token }, trace);
    context.translate(0, rulerHeight);
    context.clip(new Path(`M0 0H${width}V${height}H0z`));
    shown.draw(context, { width, height, token }, fillEach);
  };
  saveImage("Timeline", { width: namesWidth + width, height: rulerHeight + height }, draw, format);
}
