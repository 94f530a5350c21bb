/** The state of a view, which every question carries, and the actions that change it. */

/** A number, or null where there is none (shown as `-`). */
export type Value = number | null;

/** Names a row within its tree. A change of `View.report` may renumber rows: make it by `act`. */
export type RowId = number;

export type Pane = "metric" | "call" | "system";

/** The call pane shows one of `call`, `flat` and `task`. */
export type Tree = "metric" | "call" | "flat" | "task" | "system";

/** A report as it is looked at. No step alters a file. */
export interface ReportHandle {
  /** From the `files` answer: one, or the operands of `operation`. */
  paths: string[];
  /** `diff` takes two paths. `scaling` gives each run an entry in the system tree. */
  operation?: "diff" | "mean" | "merge" | "scaling";
  /** The path of a trace stands for its profile; this limits it to a `Span`. */
  range?: [number, number];
  /** Applied in order. */
  steps?: Step[];
}

/** Rows are those of the call tree just before the step. */
export type Step =
  /** `scalasca` also computes idle threads, which have no value otherwise. */
  | { step: "remap"; scalasca?: boolean }
  | { step: "setRoot" | "prune" | "setLeaf"; rows: RowId[] }
  | { step: "setLoop"; row: RowId }
  | { step: "hideIterations" }
  /** Adds a derived metric, or replaces the derived one of that name. */
  | { step: "defineMetric"; metric: MetricDefinition }
  | { step: "removeMetric"; name: string };

export interface MetricDefinition {
  kind: "postderived" | "prederivedInclusive" | "prederivedExclusive";
  name: string;
  displayName?: string;
  /** The unique name of the parent metric. */
  parent?: string;
  unit?: string;
  url?: string;
  description?: string;
  main: string;
  init?: string;
  plus?: string;
  minus?: string;
  aggregate?: string;
}

export type Mode =
  | "absolute"
  | "ownRoot"
  | "metricRoot"
  | "metricSelection"
  | "callRoot"
  | "callSelection"
  | "systemRoot"
  | "systemSelection"
  | "peer"
  | "peerDistribution"
  | "external";

/** One number of a compound value, such as `TAU_ATOMIC`. `MetricSummary.parts` says which there are. */
export type Part =
  | "average"
  | "count"
  | "sum"
  | "least"
  | "greatest"
  | "deviation"
  | "numerator"
  | "denominator"
  | "real"
  | "imaginary";

/**
 * `value` follows the row's state; the others do not. `min` to `imbalance` (max / mean) run over
 * `Row.compared`. `other`, `difference` (this - other) and `ratio` need `View.other`.
 * A `Part` is that of the inclusive value.
 */
export type Column =
  | "value"
  | "inclusive"
  | "exclusive"
  | "min"
  | "mean"
  | "max"
  | "imbalance"
  | "other"
  | "difference"
  | "ratio"
  | Part;

/** Which rows are expanded, in a compact form that only `act` makes. `{ depth: n }` opens n levels. */
export interface Expansion {
  depth?: number;
  flips?: number[];
}

export interface Sort {
  /** Numbers sort descending and names ascending. `number` is by name, then trailing number. */
  by: "inclusive" | "exclusive" | "difference" | "name" | "number";
  reverse?: boolean;
}

export interface TreeState {
  /** The last is the latest. If empty, the first root. */
  selected?: RowId[];
  expansion?: Expansion;
  /** A mode that is not offered counts as `absolute`. */
  mode?: Mode;
  /** Siblings are in the order of definition without it. */
  sort?: Sort;
  /** Hides rows whose inclusive value is below this percentage of the scale. Not for metrics. */
  hideBelow?: number;
  /** Rows hidden by hand. Not for metrics. */
  hidden?: RowId[];
  /** Rows tagged by the user. */
  marked?: RowId[];
  /** A part of a name or, if no name has that, a regular expression. Letter case is ignored. */
  find?: string;
}

export interface View {
  report: ReportHandle;
  /** The second run, for its columns and for the mode `external`. */
  other?: ReportHandle;
  /** Left to right; metric, call, system by default. */
  order?: [Pane, Pane, Pane];
  /** The tree that the call pane shows, whose selection counts. */
  callTab?: "call" | "flat" | "task";
  metric?: TreeState;
  call?: TreeState;
  flat?: TreeState;
  task?: TreeState;
  system?: TreeState;
  /** The locations that statistics use: all, those with visits, or those below these system rows. */
  subset?: "all" | "visited" | RowId[];
  /** Lists ghost metrics too. */
  expert?: boolean;
  /** Appends the rank to the labels of locations. */
  ranks?: boolean;
  /** The number that stands for a compound value, if it has this part. */
  part?: Part;
  /** Magnitudes below it count as 0. */
  zeroBelow?: number;
}

/** What a user does to a tree. `row` defaults to the whole tree where it is optional. */
export type Action =
  /**
   * Replaces the selection, or with `toggle` adds or removes the rows. Reveals them.
   * With `collapse`, each stands for all below it too.
   */
  | { do: "select"; rows: RowId[]; toggle?: boolean; collapse?: boolean }
  /** Selects the visible rows at these positions (inclusive, in either order); `to` is the latest. */
  | { do: "selectRange"; from: number; to: number }
  /** Moves the selection by visible rows, stopping at the ends; `extend` keeps the old one. */
  | { do: "move"; by: number; extend?: boolean }
  | { do: "selectParent" }
  | { do: "expand" | "collapse" | "toggle"; row: RowId }
  | { do: "expandAll" | "collapseAll" | "expandLargest" | "hotPath"; row?: RowId }
  /** Expands all rows down to the level of this one, and collapses the rest. */
  | { do: "expandLevel"; row: RowId }
  | { do: "expandMarked" | "expandFound" | "selectFound" | "findNext" | "findPrevious" }
  /** Adds to `hidden` the rows that are below this percentage now. */
  | { do: "hideBelow"; percent: number }
  /** Takes the row's children out of `hidden`. */
  | { do: "showChildren"; row: RowId }
  /** Takes over the selection, expansion and mode of the same tree in another view, by name. */
  | { do: "follow"; leader: View }
  /** Appends a step to `View.report`, and carries selections and expansions over. */
  | { do: "addStep"; step: Step }
  /** Removes the last step. */
  | { do: "undo" };
