import { Path, type Surface } from "../../api";

interface LabelStyle {
  color: string;
  align?: CanvasTextAlign;
  /** Longer text ends in an ellipsis. */
  width?: number;
}

/** Enough for a digit of the canvas's font; layouts are made before there is a canvas to ask. */
export const letterWidth = 7;

export const widthOf = (texts: string[]): number =>
  letterWidth * Math.max(0, ...texts.map((text) => text.length));

function shortened(context: CanvasRenderingContext2D, text: string, width: number): string {
  // No letter is narrower than two pixels, which bounds the work for a very long name.
  let shown = text.slice(0, Math.max(0, width / 2));
  if (shown === text && context.measureText(text).width <= width) return text;
  while (shown.length > 1) {
    const needed = context.measureText(`${shown}…`).width;
    if (needed <= width) return `${shown}…`;
    shown = shown.slice(0, Math.min(shown.length - 1, (shown.length * width) / needed + 1));
  }
  return "";
}

export function label(
  context: CanvasRenderingContext2D,
  text: string,
  [x, y]: readonly [number, number],
  { color, align = "left", width }: LabelStyle,
): void {
  context.fillStyle = color;
  context.textAlign = align;
  context.fillText(width === undefined ? text : shortened(context, text, width), x, y);
}

export function stroke(
  context: CanvasRenderingContext2D,
  path: string,
  color: string,
  width = 1,
  dashes: number[] = [],
): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.setLineDash(dashes);
  context.stroke(new Path(path));
}

export function fill(
  context: CanvasRenderingContext2D,
  path: string,
  color: string,
  opacity = 1,
): void {
  context.fillStyle = color;
  context.globalAlpha = opacity;
  context.fill(new Path(path));
  context.globalAlpha = 1;
}

/** A frame with a halo, which shows on any colour. */
export function markSelected(
  context: CanvasRenderingContext2D,
  { token }: Surface,
  path: string,
): void {
  stroke(context, path, token("bg"), 4);
  stroke(context, path, token("accent"), 2);
}

/** The middle of a pixel, where a thin line is sharp. */
export const sharp = (position: number): number => Math.floor(position) + 0.5;
