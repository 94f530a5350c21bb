import { formatNumber, formatValue, type Frame, type Scale, type Value } from "../../api";
import { ownShading, shadingOf } from "../plotting/colors";
import type { KeyEntry, Legends } from "../plotting/image";
import type { Description } from "../plotting/scene";
import { percent } from "../plotting/text";

export type Coloring = "paradigm" | "exclusive" | "imbalance" | "difference";

const userCode: KeyEntry = ["series-1", "User code"];
const paradigms: [RegExp, KeyEntry][] = [
  [/^(mpi|shmem)$/i, ["series-2", "MPI, SHMEM"]],
  [/^(openmp|omp|pthread)$/i, ["series-3", "Threads"]],
  [/^(cuda|hip|opencl|openacc|kokkos|openmp.?target)$/i, ["series-4", "Accelerator"]],
  [/^(io|posix|isoc|memory)$/i, ["series-6", "I/O, memory"]],
  [/^measurement$/i, ["text-faint", "Measurement"]],
];

const kindOf = (frame: Frame) =>
  paradigms.find(([pattern]) => pattern.test(frame.paradigm))?.[1] ?? userCode;

const difference = ({ value, other }: Frame) => (value === null ? null : value - (other ?? 0));

const measures: Record<Exclude<Coloring, "paradigm">, (frame: Frame) => Value> = {
  exclusive: (frame) => frame.exclusive,
  imbalance: ({ imbalance }) => (imbalance === null ? null : 100 * Math.max(0, imbalance - 1)),
  difference,
};

/** The colour of each frame, and the legend to go with them. */
export function colorFrames(frames: Frame[], scale: Scale, by: Coloring): [string[], Legends] {
  if (by === "paradigm") {
    const kinds = frames.map(kindOf);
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
  if (isCompared) {
    facts.push(["Other run", formatValue(frame.other, scale)]);
    facts.push(["Difference", formatValue(difference(frame), scale)]);
  }
  return { title: frame.label, facts };
}
