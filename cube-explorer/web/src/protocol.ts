/**
 * The questions that the page asks and the answers that Rust gives.
 *
 * A question is `{ ask: NAME, ...fields }`; the reply is `{ ok: answer }` or `{ error: Fault }`.
 * Rust remembers nothing but caches: each question carries the `View` that it is about, so the
 * page can keep that one value in the URL. All tree logic and all numbers are Rust's; the page
 * formats and colours them. Every string from a report is untrusted text.
 *
 * Over HTTP the page is served at `/TOKEN/` and posts each question to the relative URL `ask`.
 * Posting to `ask?channel=NAME` cancels the unanswered question of the same name, which then fails
 * as `cancelled`. Make NAME unique to the browser tab and to the asker, such as `k3f9-system`.
 */

/** A number, or null where there is none (shown as `-`). */
export type Value = number | null;

/** Names a row within its tree. A change of `View.report` may renumber rows: make it by `act`. */
export type RowId = number;

export type Pane = "metric" | "call" | "system";

/** The call pane shows one of `call`, `flat` and `task`. */
export type Tree = "metric" | "call" | "flat" | "task" | "system";

// The state of a view

/** A report as it is looked at. No step alters a file. */
export interface ReportHandle {
  /** From the `files` answer: one, or the operands of `operation`. */
  paths: string[];
  /** `diff` takes two paths. `scaling` gives each run an entry in the system tree. */
  operation?: "diff" | "mean" | "merge" | "scaling";
  /** Applied in order. */
  steps?: Step[];
}

/** Rows are those of the call tree just before the step. */
export type Step =
  | { step: "remap" }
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

/**
 * `value` follows the row's state; the others do not. `min` to `imbalance` (max / mean) run over
 * the row's locations. `other`, `difference` (this - other) and `ratio` need `View.other`.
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
  | "ratio";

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
  /** A regular expression; letter case is ignored. */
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
  /** Magnitudes below it count as 0. */
  zeroBelow?: number;
}

/** What a user does to a tree. `row` defaults to the whole tree where it is optional. */
export type Action =
  /** Replaces the selection, or with `toggle` adds or removes the rows. Reveals them. */
  | { do: "select"; rows: RowId[]; toggle?: boolean }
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
  /** Appends a step to `View.report`, and carries selections and expansions over. */
  | { do: "addStep"; step: Step }
  /** Removes the last step. */
  | { do: "undo" };

// Answers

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
  bytes: number;
}

export interface MetricSummary {
  id: RowId;
  name: string;
  displayName: string;
  unit: string;
  origin: "Score-P" | "Scalasca" | "remapping" | "hardware counter" | "user" | "unknown";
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
  hasTasks: boolean;
  /** A raw Score-P report: offer the step `remap`. */
  canRemap: boolean;
  /** `row` is in the call tree. */
  loop: { row: RowId; iterations: number; hidden: boolean } | null;
  topologies: TopologySummary[];
  /** A few words for each step of the handle, for breadcrumbs. */
  steps: string[];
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
}

export interface Row {
  id: RowId;
  depth: number;
  label: string;
  state: "leaf" | "collapsed" | "expanded";
  selected: boolean;
  /** In the tree's mode. */
  value: Value;
  absolute: Value;
  /** The position on the colour scale, from -1 to 1. Metrics are scaled within their root. */
  colour: Value;
  /** The metric's unit in absolute mode, on roots of the metric tree; otherwise empty. */
  unit: string;
  isInteger: boolean;
  /** One absolute value for each column asked for. `other` is null if that run lacks the row. */
  columns: Value[];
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
  /** What `Scale.max` stands for, in `absoluteUnit`. */
  absoluteMax: Value;
  absoluteUnit: string;
  /** Where the selection is undefined: the mean and standard deviation of its locations. */
  mean: Value;
  deviation: Value;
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

export interface Info {
  title: string;
  fields: [string, string][];
  /** Where the documentation is, with mirrors filled in. Only `http:` and `https:`. */
  links: string[];
}

export interface Source {
  /** As the report names it; empty if it names none. */
  file: string;
  firstLine: number | null;
  lastLine: number | null;
  /** Null if the file is not within the folders that are served. */
  text: string | null;
}

export interface Located {
  /** In the system tree. */
  row: RowId;
  label: string;
  value: number;
}

export interface Statistics {
  scale: Scale;
  count: number;
  min: Value;
  q1: Value;
  median: Value;
  q3: Value;
  max: Value;
  mean: Value;
  variance: Value;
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
  paradigm: string;
  /** Inclusive, in `View.other`. */
  other: Value;
  /** Max / mean over locations, if asked for. */
  imbalance: Value;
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

/** Over locations, one value for each iteration. */
export type IterationStatistics = Record<"min" | "q1" | "median" | "q3" | "max" | "mean", Value[]>;

export interface Pattern {
  name: string;
  /** The row of its metric, if the report has it. */
  metric: RowId | null;
  count: number;
  mean: Value;
  median: Value;
  min: Value;
  max: Value;
  sum: Value;
  variance: Value;
  q1: Value;
  q3: Value;
  worst: { row: RowId | null; label: string; enter: number; exit: number; duration: number }[];
}

export interface Figure {
  key: string;
  name: string;
  depth: number;
  value: Value;
  /** Such as `needs trace analysis`, where there is no value. */
  need: string | null;
  rating: string | null;
}

export interface ScoreLine {
  name: string;
  /** The name as a filter file must spell it. */
  pattern: string;
  /** `USR`, `MPI` and so on. */
  kind: string;
  /** In the buffer of the worst process. */
  bytes: number;
  visits: number;
  time: number;
  filtered: boolean;
  canFilter: boolean;
}

export interface TraceSize {
  traceBytes: number;
  bufferBytes: number;
  memoryBytes: number;
}

/** Each question's fields and its answer. Sizes that a question asks for are capped. */
export interface Protocol {
  /** Lists a folder; without one, what the program was started on. `open` is the report to show first. */
  files: {
    question: { folder?: string };
    answer: { entries: FileEntry[]; open: string | null; plugins: string[]; canWrite: boolean };
  };
  summary: { question: { report: ReportHandle }; answer: Summary };
  /** At most 2,000 visible rows from position `first`. */
  rows: {
    question: { view: View; tree: Tree; first: number; count: number; columns?: Column[] };
    answer: Rows;
  };
  /** The view after an action, and the position of the latest selected row in `tree`. */
  act: {
    question: { view: View; tree: Tree; action: Action };
    answer: { view: View; cursor: number };
  };
  /** `row` defaults to the latest selected one. */
  info: { question: { view: View; tree: Tree; row?: RowId }; answer: Info };
  /** The file of the selected region. `path` relocates it. */
  source: { question: { view: View; path?: string }; answer: Source };
  /** Checks a definition without adding it. Lines and columns count from 1. */
  checkMetric: {
    question: { report: ReportHandle; metric: MetricDefinition };
    answer: {
      problems: { field: string; line: number | null; column: number | null; message: string }[];
    };
  };
  /** Reads `key: value` lines. */
  parseMetric: { question: { text: string }; answer: MetricDefinition };
  /** Writes a new file beside the report's first; never replaces one. Cuts are not saved. */
  saveCopy: { question: { report: ReportHandle; name: string }; answer: { path: string } };
  /** Whatever JSON the page last saved for this file, such as bookmarks; otherwise null. */
  loadState: { question: { path: string }; answer: { state: unknown } };
  saveState: { question: { path: string; state: unknown }; answer: Record<string, never> };

  // Plots are absolute. They follow the selected metrics, and the panes to the left of their tree.

  /** Of the locations in `View.subset`. */
  statistics: { question: { view: View }; answer: Statistics };
  /** The locations in `View.subset`, in at most `bins` (up to 4,096) bins. */
  locations: {
    question: { view: View; bins: number };
    answer: { scale: Scale; bins: (Bin & { min: Value; mean: Value; max: Value })[] };
  };
  /** The visible system rows at or below `root`, as wide as their share of the locations. */
  sunburst: {
    question: { view: View; root?: RowId; minWidth?: number; allLevels?: boolean };
    answer: { scale: Scale; arcs: Arc[] };
  };
  /**
   * Each of up to three `axes` lists the dimensions that it shows, outer first; several fold.
   * Every other dimension is held at its index in `fixed` (by dimension; 0 by default).
   * Cell (x, y, z) is at `x + size[0] * (y + size[1] * z)`. Past 65,536 cells, each stands for a
   * block of `step` coordinates and holds their mean.
   */
  topology: {
    question: { view: View; index: number; axes: number[][]; fixed?: number[] };
    answer: {
      scale: Scale;
      size: [number, number, number];
      step: [number, number, number];
      values: Value[];
      /** The system row of the cell's first location; null if unused. `info` tells more. */
      rows: (RowId | null)[];
      /** The positions of the cells that hold a selected location. */
      selected: number[];
    };
  };
  /**
   * The selected call paths in each iteration of the loop; whole iterations if the selection is
   * not inside one. `values[i][b]` is the mean of bin b (up to 512) in column i (up to 1,024).
   * A column is the mean of `step` iterations.
   */
  iterations: {
    question: { view: View; bins: number };
    answer: {
      scale: Scale;
      step: number;
      labels: string[];
      bins: Bin[];
      values: Value[][];
      statistics: IterationStatistics;
    };
  };
  /** The call paths at or below `root`, heaviest first, down to `minWidth`; at most 5,000. */
  flame: {
    question: { view: View; root?: RowId; minWidth?: number; imbalance?: boolean };
    /** `ancestors` leads from a root down to the parent of `root`. */
    answer: { scale: Scale; frames: Frame[]; ancestors: { row: RowId; label: string }[] };
  };
  /** The merged callers and callees of a flat row, by default the selected region. Depth 0 is nearest. */
  callers: {
    question: { view: View; row?: RowId };
    answer: {
      scale: Scale;
      label: string;
      inclusive: Value;
      exclusive: Value;
      callers: Link[];
      callees: Link[];
    };
  };

  /** Scalasca's statistics of wait states, from the `.stat` file beside the report. */
  patterns: { question: { view: View }; answer: { patterns: Pattern[] } };
  /** The `scorep.cfg` beside the report. */
  configuration: {
    question: { report: ReportHandle };
    answer: { variables: { name: string; value: string }[] };
  };
  /** The POP efficiencies of the selected call paths, against `View.other` if there is one. */
  advisor: {
    question: { view: View; model: "mpi" | "multiplicative" | "additive" | "bsc" };
    answer: { efficiencies: Figure[]; quantities: Figure[] };
  };
  /** The regions and the files of some rows of the call pane, as a filter file must spell them. */
  filterPatterns: {
    question: { view: View; tree: Tree; rows: RowId[] };
    answer: { regions: string[]; files: string[] };
  };
  /** The size of a trace without and with a filter file's text, and the 500 largest regions. */
  score: {
    question: { report: ReportHandle; filter: string };
    answer: {
      before: TraceSize;
      after: TraceSize;
      regions: ScoreLine[];
      /** The patterns of regions with many short visits. */
      proposed: string[];
      warnings: string[];
    };
  };
}

export type Ask = keyof Protocol;
export type Question<A extends Ask = Ask> = { [K in A]: { ask: K } & Protocol[K]["question"] }[A];
export type Answer<A extends Ask> = Protocol[A]["answer"];
export type Reply<A extends Ask> = { ok: Answer<A> } | { error: Fault };
