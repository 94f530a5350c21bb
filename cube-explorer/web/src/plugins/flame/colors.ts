import { describeCount, formatNumber, formatValue } from "../../api";
import type { Family, Frame, Scale, Value } from "../../api";
import { ownShading, shadingOf } from "../plotting/colors";
import type { KeyEntry, Legends } from "../plotting/image";
import type { Description } from "../plotting/scene";
import { percent } from "../plotting/text";

export type Coloring = "paradigm" | "exclusive" | "imbalance" | "difference";

const families: Record<Family, KeyEntry> = {
  user: ["series-1", "User code"],
  processes: ["series-2", "MPI, SHMEM"],
  threads: ["series-3", "Threads"],
  accelerator: ["series-4", "Accelerator"],
  resources: ["series-6", "I/O, memory"],
  measurement: ["text-faint", "Measurement"],
};

const difference = ({ value, other }: Frame) => (value === null ? null : value - (other ?? 0));

const measures: Record<Exclude<Coloring, "paradigm">, (frame: Frame) => Value> = {
  exclusive: (frame) => frame.exclusive,
  imbalance: ({ imbalance }) => (imbalance === null ? null : 100 * Math.max(0, imbalance - 1)),
  difference,
};

/** The colour of each frame, and the legend to go with them. */
export function colorFrames(frames: Frame[], scale: Scale, by: Coloring): [string[], Legends] {
  if (by === "paradigm") {
    const kinds = frames.map(({ family }) => families[family]);
    return [kinds.map(([token]) => token), { colorKey: [...new Set(kinds)] }];
  }
  const values = frames.map(measures[by]);
  const max = Math.max(0, ...values.map((value) => Math.abs(value ?? 0)));
  const hasNegative = by === "difference" || values.some((value) => (value ?? 0) < 0);
  const unit = by === "imbalance" && { unit: "% above the mean", isInteger: false };
  const own = by === "exclusive" ? ownShading("call", scale) : undefined;
  const shading = own ?? shadingOf({ ...scale, ...unit, spread: undefined, max, hasNegative }, [0]);
  // A bar in the background's colour would look like a gap.
  return [values.map((value) => (value ? shading.colorOf(value) : "border-strong")), { shading }];
}

export function describeFrame(frame: Frame, scale: Scale, isCompared: boolean): Description {
  const facts: Description["facts"] = [
    ["Inclusive", formatValue(frame.value, scale)],
    ["Exclusive", formatValue(frame.exclusive, scale)],
    ["Width", percent(frame.width)],
  ];
  if (frame.imbalance !== null) facts.push(["Max / mean", formatNumber(frame.imbalance)]);
  const { compared } = frame;
  if (compared) facts.push([`Highest of ${describeCount(compared)}`, compared.highest.label]);
  if (isCompared) {
    facts.push(["Other run", formatValue(frame.other, scale)]);
    facts.push(["Difference", formatValue(difference(frame), scale)]);
  }
  return { title: frame.isEstimate ? `${frame.label} (estimate)` : frame.label, facts };
}
