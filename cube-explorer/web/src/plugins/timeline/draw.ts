import { Path, textColorOn } from "../../api";
import type { Curve, Span, Surface, TimelineFrame, TimelineRow, TraceValue } from "../../api";
import { fill, label, sharp, stroke } from "../plotting/paint";
import { clamp } from "../plotting/scene";
import { type Boxes, fillEach, fillQuickly } from "./boxes";
import { colorOfValue } from "./colors";
import { scaleOf } from "./time";
import { drawCriticalPath, shadeWaiting } from "./waits";

type Mix = NonNullable<TimelineRow["mix"]>;
type Context = CanvasRenderingContext2D;

const faded = 0.17;
const leastLabelWidth = 30;
const crowdWidth = 12;
export const leastTextHeight = 14;

/** Printing and parsing all digits would cost more than the drawing. */
const point = (x: number, y: number) => `${Math.round(4 * x) / 4} ${Math.round(4 * y) / 4}`;

export const isHeading = (row: TimelineRow): boolean => !(row.states ?? row.mix ?? row.curve);

/** Gathers rectangles by their look, since changing it costs more than filling one. */
export class Bars {
  private readonly values: Map<
    number,
    { name: string; color: string; boxes: [number[], number[]] }
  >;

  constructor(values: TraceValue[]) {
    this.values = new Map(
      values.map((it) => [it.id, { name: it.name, color: colorOfValue(it), boxes: [[], []] }]),
    );
  }

  look(value: number): { name: string; color: string } {
    return this.values.get(value)!;
  }

  add(value: number, isFaded: boolean, x: number, y: number, width: number, height: number): void {
    this.values.get(value)!.boxes[isFaded ? 0 : 1].push(x, y, width, height);
  }

  /** Stacks the states of each bin from the bottom. */
  addMix(mix: Mix, [left, right]: Span, bottom: number, height: number, fades: boolean): void {
    const edge = (bin: number) => Math.round(left + ((right - left) * bin) / mix.length);
    mix.forEach((layers, bin) => {
      let filled = 0;
      for (const [value, share, isLit] of layers) {
        const below = Math.round(filled);
        filled += Math.max((height * share!) / 1000, isLit!);
        const top = Math.min(Math.round(filled), height);
        this.add(
          value!,
          fades && !isLit,
          edge(bin),
          bottom - top,
          edge(bin + 1) - edge(bin),
          top - below,
        );
      }
    });
  }

  boxes(): Boxes[] {
    return [faded, 1].flatMap((opacity, layer) =>
      [...this.values.values()].map(({ color, boxes }) => ({
        color,
        opacity,
        places: boxes[layer]!,
      })),
    );
  }
}

/** A frame in the time that is now in sight. The two differ until the next frame comes. */
export class Picture {
  readonly scale: ReturnType<typeof scaleOf>;
  private readonly ends: Span;

  constructor(
    readonly frame: TimelineFrame,
    window: Span,
    readonly width: number,
    readonly rowHeight: number,
  ) {
    this.scale = scaleOf(window, width);
    // A frame that reaches the end of the trace has one tick more.
    const isCurrent =
      frame.range[0] === window[0] &&
      frame.range[1] - window[1] === 1 &&
      window[1] - window[0] > width;
    this.ends = isCurrent
      ? [0, width]
      : [this.scale.xOf(frame.range[0]), this.scale.xOf(frame.range[1])];
  }

  xOfColumn(column: number, columns = this.frame.columns): number {
    const x = this.ends[0] + ((this.ends[1] - this.ends[0]) * column) / columns;
    return clamp(Math.round(x), -8, this.width + 8);
  }

  columnAt(x: number, columns = this.frame.columns): number {
    return clamp(
      Math.floor(((x - this.ends[0]) / (this.ends[1] - this.ends[0])) * columns),
      0,
      columns - 1,
    );
  }

  rangeOf(column: number, columns = this.frame.columns): Span {
    const [from, to] = this.frame.range;
    const edge = (at: number) => from + Math.floor(((to - from) * at) / columns);
    return [edge(column), edge(column + 1)];
  }

  /** The x and y of the start and of the end. */
  lineOf([start, from, end, to]: TimelineFrame["arrows"][number]): [
    number,
    number,
    number,
    number,
  ] {
    const x = (time: number) => this.scale.xOf(this.frame.range[0] + time);
    return [x(start), (from + 0.5) * this.rowHeight, x(end), (to + 0.5) * this.rowHeight];
  }

  private get barHeight(): number {
    return this.rowHeight - (this.rowHeight < leastTextHeight ? 1 : 3);
  }

  /** Adds the bars of a row, and gives what is to be drawn over them. */
  private addStates(bars: Bars, runs: number[], bottom: number, edges: Int32Array) {
    const [height, fades] = [this.barHeight, this.frame.highlight?.occurs];
    const markHeight = this.rowHeight < leastTextHeight ? 1 : 2;
    const names: { value: number; x: number; width: number; isFaded: boolean }[] = [];
    const marks: number[] = [];
    let markEnd = NaN;
    for (let at = 0; at < runs.length; at += 4) {
      const value = runs[at + 2]!;
      const flags = runs[at + 3]!;
      let x = edges[runs[at]!]!;
      const right = edges[runs[at + 1]!]!;
      const followsItsLike = flags & 2 && runs[at - 2] === value && right - x > 2;
      if (followsItsLike) x += 1;
      if (right <= x) continue;
      const filled = Math.ceil((height * ((flags >> 2) & 15)) / 8);
      const lit = fades ? Math.ceil((height * (flags >> 6)) / 8) : filled;
      if (lit < filled) bars.add(value, true, x, bottom - filled, right - x, filled - lit);
      if (lit > 0) bars.add(value, false, x, bottom - lit, right - x, lit);
      if (!(flags & 1)) {
        if (right - x >= leastLabelWidth)
          names.push({ value, x, width: right - x, isFaded: lit === 0 });
        continue;
      }
      if (markEnd === x) marks[marks.length - 2]! += right - x;
      else marks.push(x, bottom - markHeight, right - x, markHeight);
      markEnd = right;
    }
    return { names, marks };
  }

  private curveBoxes({ token }: Surface, row: TimelineRow, curve: Curve, bottom: number): Boxes[] {
    // The rows of one variable share a scale, so that they can be compared.
    const peers = this.frame.rows.flatMap((it) =>
      it.type === row.type && it.curve?.columns === curve.columns ? it.curve : [],
    );
    const [low, high] = [
      Math.min(...peers.map((it) => it.low)),
      Math.max(...peers.map((it) => it.high)),
    ];
    const yOf = (value: number) =>
      bottom - Math.round(((this.barHeight - 1) * (value - low)) / (high - low || 1));
    const yAt = (at: number) =>
      yOf(curve.low + ((curve.high - curve.low) * curve.steps[at]!) / 1000);
    const [area, line, zero]: [number[], number[], number] = [[], [], yOf(0)];
    for (let at = 0; at < curve.steps.length; at += 4) {
      const left = this.xOfColumn(curve.steps[at]!, curve.columns);
      const width = this.xOfColumn(curve.steps[at + 1]!, curve.columns) - left;
      if (width <= 0) continue;
      const [least, most] = [yAt(at + 2), yAt(at + 3)];
      area.push(left, Math.min(most, zero), width, Math.abs(zero - most));
      line.push(left, most - 1, width, least - most + 1);
    }
    const color = token(`series-${(row.type % 6) + 1}`);
    return [
      { color, opacity: 0.22, places: area },
      { color, opacity: 0.9, places: line },
    ];
  }

  /** The more arrows share some pixels, the fainter they are, so that the states still show. */
  private drawArrows(context: Context, { token }: Surface): void {
    const { arrows, arrowsLeftOut, highlight } = this.frame;
    const lines = arrows.map((arrow) => this.lineOf(arrow));
    const crowds = new Map<number, number>();
    const stripOf = ([x0, , x1]: number[]) => Math.round((x0! + x1!) / 2 / crowdWidth);
    for (const line of lines) crowds.set(stripOf(line), (crowds.get(stripOf(line)) ?? 0) + 1);
    context.fillStyle = context.strokeStyle = token("text");
    context.lineWidth = 1;
    for (const line of lines) {
      const [x0, y0, x1, y1] = line;
      const length = Math.hypot(x1 - x0, y1 - y0);
      if (length === 0) continue;
      const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
      const strength = (arrowsLeftOut > 0 ? 0.6 : 1) * (highlight?.occurs ? 0.6 : 1);
      context.globalAlpha = strength * clamp(3 / crowds.get(stripOf(line))!, 0.06, 0.6);
      const tip = point(x1, y1);
      const head = `l${point(-6 * dx - 2.2 * dy, -6 * dy + 2.2 * dx)} ${point(4.4 * dy, -4.4 * dx)}z`;
      context.stroke(new Path(`M${point(x0, y0)}L${tip}`));
      context.fill(new Path(`M${tip}${head}`));
    }
    context.globalAlpha = 1;
  }

  draw(context: Context, surface: Surface, fillBoxes = fillQuickly): void {
    const { frame, rowHeight, barHeight } = this;
    const { token } = surface;
    const bars = new Bars(frame.values);
    const bottomOf = (slot: number) => slot * rowHeight + Math.ceil((rowHeight + barHeight) / 2);
    const edges = new Int32Array(frame.columns + 1).map((_, column) => this.xOfColumn(column));
    const [ink, faint, muted] = [token("text"), token("text-faint"), token("text-muted")];
    const overlays = frame.rows.map(({ states = [], mix }, slot) => {
      if (isHeading(frame.rows[slot]!))
        fill(context, `M0 ${slot * rowHeight + 1}H${this.width}v${rowHeight - 1}H0z`, ink, 0.035);
      if (mix)
        bars.addMix(mix, this.ends, bottomOf(slot), barHeight, frame.highlight?.occurs ?? false);
      return this.addStates(bars, states, bottomOf(slot), edges);
    });
    const curves = frame.rows.flatMap((row, slot) =>
      row.curve ? this.curveBoxes(surface, row, row.curve, bottomOf(slot)) : [],
    );
    fillBoxes(context, [...bars.boxes(), ...curves], surface);
    frame.rows.forEach((row, slot) => {
      const [bottom, { names, marks }] = [bottomOf(slot), overlays[slot]!];
      const top = bottom - barHeight;
      fillEach(context, [{ color: ink, opacity: 0.3, places: marks }]);
      shadeWaiting(
        context,
        surface,
        row.waiting.map((column) => edges[column]!),
        [top, bottom],
      );
      for (const { value, x, width, isFaded } of rowHeight < leastTextHeight ? [] : names) {
        const { name, color } = bars.look(value);
        const left = Math.max(x, 0) + 4;
        label(context, name, [left, top + barHeight / 2 + 0.5], {
          color: isFaded ? faint : textColorOn(color),
          width: x + width - left - 3,
        });
      }
      let events = "";
      for (let at = 0; at < row.events.length; at += 3)
        events += `M${this.xOfColumn(row.events[at]!) - 2.5} ${top - 1}h6l-3 5z`;
      if (events) fill(context, events, muted, 0.8);
    });
    this.drawArrows(context, surface);
    drawCriticalPath(this, context, surface);
    if (frame.pinned > 0)
      stroke(
        context,
        `M0 ${sharp(frame.pinned * rowHeight)}H${this.width}`,
        token("border-strong"),
      );
  }
}
