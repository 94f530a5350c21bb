/** The pieces of the answers behind the plots. */
import type { Compared, Family, Member, Scale } from "./trees";
import type { RowId, Value } from "./view";

export interface Located extends Member {
  value: number;
}

export interface Statistics {
  scale: Scale;
  compared: Compared | null;
  /** Both processors and streams took part, and the question says which count. */
  hasStreamsApart: boolean;
  count: number;
  min: Value;
  q1: Value;
  median: Value;
  q3: Value;
  max: Value;
  mean: Value;
  variance: Value;
  deviation: Value;
  /** A kernel density with peak 1, at evenly spaced values from `min` to `max`. */
  density: number[];
  /** Up to 100 of the values furthest beyond 1.5 box heights from the box. */
  outliers: Located[];
}

/** Consecutive locations. Each is a bin of its own if there are few enough. */
export interface Bin {
  /** The system row and the label of the first. */
  row: RowId;
  label: string;
  /** Such as `3.1` for thread 1 of process 3. */
  ranks: string;
  count: number;
}

/** `start` and `width` are fractions of the whole. Parents come before their children. */
export interface Segment {
  row: RowId;
  depth: number;
  start: number;
  width: number;
  label: string;
  /** Inclusive. */
  value: Value;
  selected: boolean;
}

export interface Arc extends Segment {
  state: "leaf" | "collapsed" | "expanded";
  /** From -1 to 1, against the largest magnitude of its ring. */
  colour: Value;
  /** Above 1, it stands for so many thin rows, the first being `row`, and `value` is their mean. */
  count: number;
}

export interface Frame extends Segment {
  exclusive: Value;
  family: Family;
  isEstimate: boolean;
  /** Inclusive, in `View.other`. */
  other: Value;
  /** Max / mean, if asked for. */
  imbalance: Value;
  compared: Compared | null;
}

/** Of a region's exclusive value. */
export interface RegionImbalance extends Omit<Compared, "lowest"> {
  /** In the flat tree. */
  row: RowId;
  label: string;
  /** The maximum less the mean. */
  lost: Value;
  /** Max / mean. */
  imbalance: Value;
  mean: Value;
  max: Value;
}

/** A region on a chain of callers or callees. Parents come first, and heavy siblings. */
export interface Link {
  /** In the flat tree. */
  row: RowId;
  depth: number;
  label: string;
  value: Value;
  /** The heaviest call path that it stands for. */
  callRow: RowId;
}

/** One value for each iteration. */
export type IterationStatistics = Record<"min" | "q1" | "median" | "q3" | "max" | "mean", Value[]>;
