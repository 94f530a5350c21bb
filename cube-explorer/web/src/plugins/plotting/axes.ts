import type { Scale, Surface } from "../../api";
import { label, sharp, stroke, widthOf } from "./paint";
import { type Box, clamp, range } from "./scene";

/** The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** Prints ticks with just the digits that tell them apart. */
function tickText(value: number, step: number, largest: number): string {
  const [first, last] = [largest, step].map((size) => Math.floor(Math.log10(size) + 1e-9));
  if (value === 0) return "0";
  if (first! >= 7 || first! < -3) {
    const digits = clamp(Math.floor(Math.log10(Math.abs(value)) + 1e-9) - last!, 0, 15);
    return value.toExponential(digits).replace("e+", "e");
  }
  const decimals = clamp(-last!, 0, 20);
  return value.toLocaleString("en-US", { minimumFractionDigits: decimals });
}

/** An upright axis of values with its grid lines. It takes the left of `frame` and leaves `area`. */
export function valueAxis([from, to]: readonly [number, number], scale: Scale, frame: Box) {
  // Values that differ only by rounding get the room of one value.
  const size = Math.max(Math.abs(from), Math.abs(to));
  const margin = to - from > 1e-12 * size ? 0 : size / 10 || 1;
  const [low, high] = [from - margin, to + margin];
  const least = (high - low) / Math.max(2, frame.height / 48);
  const step = roundStep(scale.isInteger && high - low >= 2 ? Math.max(1, least) : least);
  const first = Math.ceil(low / step);
  const values = range(Math.floor(high / step) - first + 1).map((at) => (first + at) * step);
  const texts = values.map((value) => tickText(value, step, size + margin));
  const gutter = Math.max(widthOf(texts), 20) + 8;
  const area = { ...frame, x: frame.x + gutter, width: frame.width - gutter };
  const yOf = (value: number) => area.y + (area.height * (high - value)) / (high - low);
  return {
    area,
    yOf,
    valueAt: (y: number) => high - ((y - area.y) / area.height) * (high - low),
    draw(context: CanvasRenderingContext2D, { token }: Surface, right = area.x + area.width) {
      const color = token("text-muted");
      label(context, scale.unit, [frame.x + 4, area.y - 16], { color });
      values.forEach((value, at) => {
        const y = sharp(yOf(value));
        stroke(context, `M${area.x} ${y}H${right}`, token("bg-hover"));
        label(context, texts[at]!, [area.x - 6, y], { color, align: "right" });
      });
    },
  };
}

/**
 * Labels as many of `count` equal columns (below `area`) or rows (left of it) as have room.
 * If they come in blocks and not all have room, the labels keep to the starts of blocks.
 */
export function drawIndexAxis(
  context: CanvasRenderingContext2D,
  { token }: Surface,
  side: "bottom" | "left",
  area: Box,
  count: number,
  textOf: (index: number) => string,
  block = Infinity,
): void {
  const color = token("text-muted");
  const pitch = (side === "left" ? area.height : area.width) / count;
  const room = side === "left" ? 15 : widthOf([textOf(count - 1)]) + 8;
  if (!(pitch > 0)) return;
  const least = Math.max(1, room / pitch);
  const every =
    least > 1 && Number.isInteger(block) ? block * Math.ceil(least / block) : roundStep(least);
  for (let index = 0; index < count; index += every) {
    const along = (index + 0.5) * pitch;
    const text = textOf(index);
    if (side === "left") {
      const style = { color, align: "right", width: area.x - 10 } as const;
      label(context, text, [area.x - 6, area.y + along], style);
    } else {
      label(context, text, [area.x + along, area.y + area.height + 11], { color, align: "center" });
    }
  }
}

/** Names the axis below `area`, under its labels. */
export function drawAxisTitle(
  context: CanvasRenderingContext2D,
  { token, width }: Surface,
  area: Box,
  title: string,
): void {
  const place = [area.x + area.width / 2, area.y + area.height + 27] as const;
  label(context, title, place, { color: token("text-muted"), align: "center", width });
}
