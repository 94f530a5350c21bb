/** Rectangles of whole pixels, gathered by their look. */
import type { Surface } from "../../api";
import { levelsOf } from "./colors";

type Context = CanvasRenderingContext2D;

export interface Boxes {
  color: string;
  opacity: number;
  /** The x, y, width and height of each. */
  places: number[];
}

/** From here on, setting the pixels costs less than asking the canvas for each box. */
const manyBoxes = 3000;

let sheet: { context: Context; image: ImageData } | undefined;

export function fillEach(context: Context, all: Boxes[]): void {
  for (const { color, opacity, places } of all) {
    [context.fillStyle, context.globalAlpha] = [color, opacity];
    for (let at = 0; at < places.length; at += 4)
      context.fillRect(places[at]!, places[at + 1]!, places[at + 2]!, places[at + 3]!);
  }
  context.globalAlpha = 1;
}

function pixelOf(context: Context, { color, opacity }: Boxes): number {
  // The canvas gives any opaque colour back as "#rrggbb".
  context.fillStyle = color;
  const levels = levelsOf(`${context.fillStyle}`);
  return new Uint32Array(Uint8ClampedArray.of(...levels, 255 * opacity).buffer)[0]!;
}

function emptySheet(width: number, height: number): NonNullable<typeof sheet> {
  if (sheet?.image.width !== width || sheet.image.height !== height) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    sheet = { context: canvas.getContext("2d")!, image: new ImageData(width, height) };
  }
  sheet.image.data.fill(0);
  return sheet;
}

/** Like `fillEach`, but not for SVG, and a later box replaces what it covers. */
export function fillQuickly(context: Context, all: Boxes[], surface: Surface): void {
  const count = all.reduce((sum, { places }) => sum + places.length / 4, 0);
  if (count < manyBoxes) return fillEach(context, all);
  const [width, height] = [Math.ceil(surface.width), Math.ceil(surface.height)];
  const { context: hidden, image } = emptySheet(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (const boxes of all) {
    const { places } = boxes;
    const pixel = pixelOf(hidden, boxes);
    for (let at = 0; at < places.length; at += 4) {
      const left = Math.max(places[at]!, 0);
      const right = Math.min(places[at]! + places[at + 2]!, width);
      const bottom = Math.min(places[at + 1]! + places[at + 3]!, height);
      for (let y = Math.max(places[at + 1]!, 0); y < bottom && left < right; y++)
        for (let x = left; x < right; x++) pixels[y * width + x] = pixel;
    }
  }
  hidden.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(hidden.canvas, 0, 0);
}
