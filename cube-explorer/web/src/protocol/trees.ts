/** The answers about a report as a whole and about the rows of its trees. */
import type { MetricDefinition, Mode, Part, RowId, Value } from "./view";

export interface Fault {
  /** `refused` is an action that the rules forbid: show the message and keep the view. */
  kind: "question" | "report" | "refused" | "cancelled";
  message: string;
}

export interface FileEntry {
  name: string;
  /** For `ReportHandle.paths`, or for `files` if it is a folder. */
  path: string;
  isFolder: boolean;
  isTrace: boolean;
  bytes: number;
}

/** A row of the system tree, with a label that makes sense away from the tree. */
export interface Member {
  row: RowId;
  label: string;
}

/** What a statistic runs over: threads where a worker has been, else processes; streams apart. */
export interface Compared {
  over: "threads" | "processes" | "streams";
  count: number;
  lowest: Member;
  highest: Member;
}

/** Paradigms that serve one purpose, and so share a colour. */
export type Family = "user" | "processes" | "threads" | "accelerator" | "resources" | "measurement";

export interface MetricSummary {
  id: RowId;
  name: string;
  displayName: string;
  unit: string;
  origin: "Score-P" | "Scalasca" | "remapping" | "hardware counter" | "user" | "unknown";
  /** Empty unless its values are compound. */
  parts: Part[];
  /** For derived metrics, to fill the editor. */
  definition: MetricDefinition | null;
}

export interface TopologySummary {
  name: string;
  dimensions: { name: string; size: number; periodic: boolean }[];
}

export interface Summary {
  title: string;
  warnings: string[];
  attributes: [string, string][];
  metrics: MetricSummary[];
  callPaths: number;
  regions: number;
  processes: number;
  locations: number;
  /** The runs of a series, by their system rows. The numbers are of the one selected there. */
  runs: (Member & { last: RowId })[];
  hasTasks: boolean;
  /** A raw Score-P report: offer the step `remap`. */
  canRemap: boolean;
  /** `row` is in the call tree. */
  loop: { row: RowId; iterations: number; hidden: boolean } | null;
  topologies: TopologySummary[];
  /** A few words for each step of the handle, for breadcrumbs. */
  steps: string[];
  /** The trace of the same run. One that is not small is read only when the user asks. */
  trace: { path: string; isSmall: boolean } | null;
  hasPatterns: boolean;
  hasConfiguration: boolean;
}

/** How to print and colour numbers: the position on the colour scale is |value| / max. */
export interface Scale {
  /** `%` in percent modes. */
  unit: string;
  isInteger: boolean;
  max: number;
  hasNegative: boolean;
  /** The greatest value minus the least. Enough digits are printed to show it. */
  spread?: number;
  /** The selections that the numbers are of, such as `Time · main (exclusive)`. */
  subject?: string;
}

export interface Row {
  id: RowId;
  /** The rows below it have the ids from `id + 1` to this. */
  last: RowId;
  /** The one run that has it. A row of B alone has no values of its own, and cannot be acted on. */
  onlyIn: "A" | "B" | null;
  depth: number;
  label: string;
  state: "leaf" | "collapsed" | "expanded";
  selected: boolean;
  /** In the tree's mode. */
  value: Value;
  absolute: Value;
  /** The position on the colour scale, from -1 to 1. Metrics are scaled within their root. */
  colour: Value;
  /** The value at the end of that scale. */
  max: Value;
  /** The metric's unit in absolute mode, on roots of the metric tree; otherwise empty. */
  unit: string;
  isInteger: boolean;
  /** One absolute value for each column asked for. `other` is null if that run lacks the row. */
  columns: Value[];
  /** Of the columns `min` to `imbalance`, if one was asked for. */
  compared: Compared | null;
  /** Its numbers are a share of a task's or of a cluster's. */
  isEstimate: boolean;
  /** The percentage of `value` that comes from hidden children, if there are any. */
  hiddenShare: Value;
  /** `below`: the row is collapsed over one. */
  found: "self" | "below" | null;
  marked: "self" | "below" | null;
}

export interface Footer {
  /** The selected rows together, in the tree's mode. */
  selected: Value;
  /** That as a percentage of `Scale.max`. */
  percent: Value;
  absoluteSelected: Value;
  /** What 0 and `Scale.max` stand for, in `absoluteUnit`. */
  absoluteMin: Value;
  absoluteMax: Value;
  absoluteUnit: string;
  /** Where the selection is undefined: the mean and standard deviation of those below it. */
  mean: Value;
  deviation: Value;
  compared: Compared | null;
}

export interface Rows {
  /** The number of visible rows in the whole tree. */
  total: number;
  /** The position of `rows[0]`. */
  first: number;
  rows: Row[];
  /** The selection in effect, and the position of its latest row. */
  selected: RowId[];
  cursor: number;
  mode: Mode;
  modes: Mode[];
  scale: Scale;
  footer: Footer;
  /** The number of unhidden rows that match `find`. */
  matches: number;
  /** Why `find` is no regular expression. */
  findError: string | null;
}
