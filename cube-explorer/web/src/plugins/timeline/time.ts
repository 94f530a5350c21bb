import { formatNumber, type Span } from "../../api";
import { roundStep } from "../plotting/axes";
import { clamp } from "../plotting/scene";
import { timeline, type Trace, update } from "./state";

const fewestTicks = 10;
const units = [
  ["s", 0],
  ["ms", 3],
  ["µs", 6],
  ["ns", 9],
  ["ps", 12],
] as const;

const unitOf = (seconds: number) =>
  seconds === 0 ? units[0] : (units.find(([, power]) => seconds * 10 ** power >= 1) ?? units[4]);

export const whole = (trace: Trace): Span => [0, Math.max(1, trace.duration)];

/** Moves a span into the trace, keeping its length if that fits. */
function fitted(trace: Trace, [from, to]: Span): Span {
  const [, end] = whole(trace);
  const length = Math.min(Math.max(Math.round(to - from), fewestTicks), end);
  const start = clamp(Math.round((from + to - length) / 2), 0, end - length);
  return [start, start + length];
}

export const windowOf = (trace: Trace): Span =>
  fitted(trace, timeline.value.window ?? whole(trace));

export const setWindow = (trace: Trace, span: Span): void =>
  update({ window: fitted(trace, span) });

/** `about` is the place that stays, from 0 at the left to 1 at the right. */
export function zoom(trace: Trace, factor: number, about = 0.5): void {
  const [from, to] = windowOf(trace);
  const step = factor > 1 ? Math.ceil : Math.floor;
  const length = Math.max(step((to - from) * factor), fewestTicks);
  const start = from + about * (to - from - length);
  setWindow(trace, [start, start + length]);
}

/** Moves by a part of what is in sight. */
export function pan(trace: Trace, part: number): void {
  const [from, to] = windowOf(trace);
  setWindow(trace, [from + part * (to - from), to + part * (to - from)]);
}

/** Shows a span with a margin on each side, as a part of its length. */
export function zoomTo(trace: Trace, [one, other]: Span, margin = 0.05): void {
  const [from, to] = [Math.min(one, other), Math.max(one, other)];
  setWindow(trace, [from - margin * (to - from), to + margin * (to - from)]);
}

/** Seconds since 1970 would drown the digits that matter, so such a trace counts from its start. */
export const originOf = (trace: Trace): number => (Math.abs(trace.start) < 1e6 ? trace.start : 0);

const secondsAt = (trace: Trace, ticks: number) => originOf(trace) + ticks / trace.ticksPerSecond;

/** A time in the unit that suits `size`, with the digits of `step`. */
function spelled(seconds: number, size: number, step: number): string {
  const [unit, power] = unitOf(size);
  const decimals = clamp(-Math.floor(Math.log10(step) + 1e-9) - power, 0, 15);
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return `${(seconds * 10 ** power).toLocaleString("en-US", digits)} ${unit}`;
}

/** Four digits and a unit. */
export function formatSeconds(seconds: number): string {
  const size = Math.abs(seconds);
  return size === 0
    ? `${formatNumber(0, { integer: true })} s`
    : spelled(seconds, size, size / 1000);
}

export const formatDuration = (trace: Trace, ticks: number): string =>
  formatSeconds(ticks / trace.ticksPerSecond);

/** Both ends in one unit, with the digits that their distance needs. */
export function formatEnds(trace: Trace, [from, to]: Span): [string, string] {
  const [start, end] = [secondsAt(trace, from), secondsAt(trace, to)];
  const step = Math.max(Math.abs(to - from) / 1000, 1) / trace.ticksPerSecond;
  const size = Math.max(Math.abs(start), Math.abs(end));
  return [spelled(start, size, step), spelled(end, size, step)];
}

export const formatSpan = (trace: Trace, span: Span): string =>
  formatEnds(trace, span)
    .join(" – ")
    .replace(/ \S+ –/, " –");

/** Round times in a span that is `width` pixels wide. */
export function ticksIn(
  trace: Trace,
  [from, to]: Span,
  width: number,
): { x: number; text: string }[] {
  const [start, end] = [secondsAt(trace, from), secondsAt(trace, to)];
  const size = Math.max(Math.abs(start), Math.abs(end));
  const room = 60 + 7 * Math.log10(1 + (10 * size) / (end - start));
  const step = roundStep(((end - start) * room) / width);
  const first = Math.ceil(start / step);
  const length = clamp(Math.floor(end / step) - first + 1, 0, width) || 0;
  return Array.from({ length }, (_, at) => (first + at) * step).map((seconds) => ({
    x: ((seconds - start) / (end - start)) * width,
    text: spelled(seconds, size, step),
  }));
}

/** From times to pixels and back. */
export function scaleOf([from, to]: Span, width: number) {
  return {
    xOf: (time: number) => ((time - from) / (to - from)) * width,
    timeAt: (x: number) => from + (x / width) * (to - from),
  };
}
