import { colorAt, formatValue, Path, saveImage, selection, summary } from "../../api";
import type { ImageFormat, Size, Surface } from "../../api";
import type { Shading } from "./colors";
import { label } from "./paint";
import type { Scene } from "./scene";

/** A colour, as the name of a design token, and what it stands for. */
export type KeyEntry = readonly [token: string, meaning: string];

export interface Legends {
  /** What the numbers are of. */
  caption?: string;
  shading?: Shading;
  colorKey?: readonly KeyEntry[];
}

function selectedMetrics(): string {
  const metrics = summary.value?.metrics.filter(({ id }) => selection("metric").includes(id));
  return metrics?.map((metric) => metric.displayName).join(" + ") ?? "";
}

/** Saves a plot with what it needs to stand alone: the report's name, the metric and the legend. */
export function savePlot(
  name: string,
  scene: Scene,
  size: Size,
  legends: Legends,
  format: ImageFormat,
): void {
  const { caption = selectedMetrics(), shading, colorKey = [] } = legends;
  const line = 20;
  const height = size.height + 12 + line * (1 + colorKey.length + (shading ? 2 : 0));
  const draw = (context: CanvasRenderingContext2D, { token }: Surface) => {
    context.save();
    context.clip(new Path(`M0 0H${size.width}V${size.height}H0z`));
    scene.draw(context, { ...size, token });
    context.restore();

    const style = { color: token("text"), width: size.width - 24 };
    let y = size.height + line / 2 + 4;
    label(context, `${summary.value?.title}: ${caption}`, [12, y], style);
    for (const [color, meaning] of colorKey) {
      context.fillStyle = token(color);
      context.fillRect(12, (y += line) - 5, 10, 10);
      label(context, meaning, [28, y], style);
    }
    if (!shading) return;
    const { scale, min = scale.hasNegative ? -scale.max : 0 } = shading;
    for (let x = 0; x < style.width; x++) {
      const at = x / style.width;
      context.fillStyle = colorAt(scale.hasNegative ? 2 * at - 1 : at, scale.hasNegative, false);
      context.fillRect(12 + x, y + line - 4, 2, 8);
    }
    y += 2 * line - 4;
    label(context, formatValue(min, scale), [12, y], style);
    label(context, formatValue(scale.max, scale), [size.width - 12, y], {
      ...style,
      align: "right",
    });
  };
  saveImage(name, { ...size, height }, draw, format);
}
