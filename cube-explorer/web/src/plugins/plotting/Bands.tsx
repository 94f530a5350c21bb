import { formatNumber, type Size, textColorOn, useRef, type Value } from "../../api";
import { type Span, spanAt, spanBeside } from "./levels";
import { fill, label, markSelected } from "./paint";
import { Plot, type PlotProps } from "./Plot";
import { type Box, boxPath, clamp, type Description, type Scene } from "./scene";
import { useStateOf } from "./state";

/** A bar of a flame graph. Its depth counts from 0. */
export interface Band extends Span {
  label: string;
  /** A colour of a colour map, or the name of a design token that tints the bar. */
  color: string;
  selected?: boolean;
  /** Printed after the label, where there is room. */
  value?: Value;
}

interface BandsProps extends Omit<PlotProps, "layout"> {
  bands: readonly Band[];
  describe: (item: number) => Description;
  isInteger: boolean;
  /** The band that is in sight at first, and where the arrow keys start. */
  entry: number;
  /** Puts depth 0 at the bottom. */
  rising?: boolean;
}

const [pitch, margin] = [22, 8];

/** Levels of labelled bars, which scroll if there are more than fit. */
export function Bands({ bands, describe, isInteger, entry, rising, ...plot }: BandsProps) {
  const [scrolled, setScrolled] = useStateOf<number>(plot.subject);
  const sight = useRef({ first: 0, count: 1 });
  const levels = bands.reduce((most, band) => Math.max(most, band.depth + 1), 0);
  const sign = rising ? -1 : 1;

  const layout = ({ width, height }: Size): Scene => {
    const count = Math.max(1, Math.floor((height - 2 * margin) / pitch));
    const first = clamp(scrolled ?? bands[entry]!.depth - count / 2, 0, levels - count);
    sight.current = { first, count };
    const room = width - 2 * margin;
    const shift = Math.round(first * pitch) - margin;
    const boxOf = (band: Band): Box => {
      const [left, right] = [band.start, band.start + band.width].map((at) =>
        Math.round(at * room),
      );
      const y = band.depth * pitch - shift;
      const size = { width: Math.max(1, right! - left! - 1), height: pitch - 1 };
      return { x: margin + left!, y: rising ? height - y - pitch : y, ...size };
    };
    const draw: Scene["draw"] = (context, surface) => {
      const { token } = surface;
      const shown = bands.filter(({ depth }) => depth > first - 2 && depth < first + count + 2);
      for (const band of shown) {
        const box = boxOf(band);
        const isTint = !band.color.startsWith("#");
        fill(context, boxPath(box), isTint ? token(band.color) : band.color, isTint ? 0.4 : 1);
        if (box.width < 24) continue;
        const color = isTint ? token("text") : textColorOn(band.color);
        const y = box.y + pitch / 2;
        label(context, band.label, [box.x + 5, y], { color, width: box.width - 8 });
        const number = band.value == null ? "" : formatNumber(band.value, { integer: isInteger });
        if (context.measureText(band.label + number).width + 26 > box.width) continue;
        context.globalAlpha = 0.7;
        label(context, number, [box.x + box.width - 5, y], { color, align: "right" });
        context.globalAlpha = 1;
      }
      const selected = shown.filter((band) => band.selected);
      markSelected(context, surface, selected.map((band) => boxPath(boxOf(band))).join(""));
      if (levels <= count) return;
      const length = Math.max(16, (height * count) / levels);
      const along = first / (levels - count);
      const y = (height - length) * (rising ? 1 - along : along);
      fill(context, boxPath({ x: width - 5, y, width: 3, height: length }), token("border-strong"));
    };
    return {
      count: bands.length,
      entry,
      draw,
      describe,
      itemAt: ({ x, y }) => {
        const depth = Math.floor(((rising ? height - y : y) + shift) / pitch);
        return spanAt(bands, depth, (x - margin) / room);
      },
      outline: (item) => boxPath(boxOf(bands[item]!)),
      neighbor: (item, [across, down]) => spanBeside(bands, item, [across, sign * down]),
    };
  };

  const reveal = (item: number) => {
    const [{ depth }, { first, count }] = [bands[item]!, sight.current];
    setScrolled(clamp(first, depth - count + 1, depth));
  };
  return (
    <Plot
      {...plot}
      tinted
      layout={layout}
      onReach={reveal}
      onWheel={(_, { deltaY }) => setScrolled(sight.current.first + (sign * deltaY) / pitch)}
    />
  );
}
