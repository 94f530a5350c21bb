// Generated from cube-explorer/src/protocol by `make protocol`. Do not edit.
// That folder's question.rs says what each question and each action does.

/**
 * What a user does to a tree. `row` defaults to the whole tree where it is optional.
 */
export type Action =
  | { do: "select"; rows: Array<number>; toggle?: boolean; collapse?: boolean }
  | { do: "selectRange"; from: number; to: number }
  | { do: "move"; by: number; extend?: boolean }
  | { do: "selectParent" }
  | { do: "expand"; row: number }
  | { do: "collapse"; row: number }
  | { do: "toggle"; row: number }
  | { do: "expandAll"; row?: number }
  | { do: "collapseAll"; row?: number }
  | { do: "expandLargest"; row?: number }
  | { do: "hotPath"; row?: number }
  | { do: "expandLevel"; row: number }
  | { do: "expandMarked" }
  | { do: "expandFound" }
  | { do: "selectFound" }
  | { do: "findNext" }
  | { do: "findPrevious" }
  | { do: "hideBelow"; percent: number }
  | { do: "showChildren"; row: number }
  | { do: "follow"; leader: View }
  | { do: "addStep"; step: Step }
  | { do: "undo" };

export type Advice = {
  /**
   * The call paths that are rated.
   */
  subject: string;
  model: PopModel;
  efficiencies: Array<Figure>;
  quantities: Array<Figure>;
};

export type AnyAnswer =
  | { ask: "files"; ok: Listing }
  | { ask: "runs"; ok: { reports: Array<string> } }
  | { ask: "summary"; ok: Summary }
  | { ask: "rows"; ok: Rows }
  | {
      ask: "act";
      ok: {
        view: View;
        /**
         * The position of the latest selected row in the tree that was acted on.
         */
        cursor: number;
      };
    }
  | { ask: "info"; ok: Info }
  | { ask: "selection"; ok: Selection }
  | {
      ask: "rowsOf";
      ok: {
        /**
         * Null for an element that no tree shows.
         */
        rows: Array<TreeRow | null>;
      };
    }
  | { ask: "source"; ok: Source }
  | { ask: "checkMetric"; ok: { problems: Array<Problem> } }
  | { ask: "parseMetric"; ok: MetricDefinition }
  | { ask: "saveCopy"; ok: { path: string } }
  | { ask: "saveDifference"; ok: { path: string } }
  | { ask: "loadState"; ok: { state: unknown } }
  | { ask: "saveState"; ok: Record<symbol, never> }
  | { ask: "upgrade"; ok: Fitted }
  | { ask: "pin"; ok: { pins: unknown } }
  | { ask: "fit"; ok: Fitted }
  | {
      ask: "preferences";
      ok: {
        /**
         * The user's settings by name; null where only the browser can keep them.
         */
        values: Record<string, unknown> | null;
      };
    }
  | { ask: "setPreference"; ok: Record<symbol, never> }
  | { ask: "statistics"; ok: Statistics }
  | { ask: "imbalance"; ok: { scale: Scale; regions: Array<RegionImbalance> } }
  | { ask: "locations"; ok: { scale: Scale; bins: Array<LocationBin> } }
  | { ask: "sunburst"; ok: { scale: Scale; arcs: Array<Arc> } }
  | { ask: "topology"; ok: TopologyCells }
  | { ask: "iterations"; ok: Iterations }
  | { ask: "flame"; ok: FlameGraph }
  | { ask: "callers"; ok: CallerChains }
  | { ask: "audit"; ok: Audit }
  | { ask: "scaling"; ok: { page: string } }
  | { ask: "patterns"; ok: { patterns: Array<Pattern> } }
  | { ask: "configuration"; ok: { variables: Array<ConfigurationVariable> } }
  | { ask: "advisor"; ok: Advice }
  | { ask: "filterPatterns"; ok: { regions: Array<string>; files: Array<string> } }
  | { ask: "score"; ok: FilterEstimate }
  | { ask: "trace"; ok: TraceSummary }
  | { ask: "traceExtent"; ok: TraceExtent }
  | { ask: "timeline"; ok: TimelineFrame }
  | { ask: "traceEntity"; ok: { entity: TraceEntity | null } }
  | { ask: "traceInstance"; ok: { entity: TraceEntity | null } }
  | { ask: "traceStatistics"; ok: TraceStatistics };

export type AnyQuestion =
  | { ask: "files"; folder?: string }
  | { ask: "runs"; paths: Array<string> }
  | { ask: "summary"; report: ReportHandle }
  | { ask: "rows"; view: View; tree: Tree; first: number; count: number; columns?: Array<Column> }
  | { ask: "act"; view: View; tree: Tree; action: Action }
  | { ask: "info"; view: View; tree: Tree; row?: number }
  | { ask: "selection"; view: View }
  | { ask: "rowsOf"; report: ReportHandle; entities: Array<Entity> }
  | { ask: "source"; view: View; path?: string }
  | { ask: "checkMetric"; report: ReportHandle; metric: MetricDefinition }
  | { ask: "parseMetric"; text: string }
  | { ask: "saveCopy"; report: ReportHandle; name: string }
  | { ask: "saveDifference"; view: View; name: string }
  | { ask: "loadState"; path: string }
  | { ask: "saveState"; path: string; state: unknown }
  | { ask: "upgrade"; view: View }
  | { ask: "pin"; view: View }
  | { ask: "fit"; view: View; pins?: unknown }
  | { ask: "preferences" }
  | { ask: "setPreference"; name: string; value: unknown }
  | { ask: "statistics"; view: View; streams?: boolean }
  | { ask: "imbalance"; view: View }
  | { ask: "locations"; view: View; bins: number }
  | { ask: "sunburst"; view: View; root?: number; minWidth?: number; allLevels?: boolean }
  | {
      ask: "topology";
      view: View;
      index: number;
      axes: Array<Array<number>>;
      fixed?: Array<number>;
    }
  | { ask: "iterations"; view: View; bins: number }
  | { ask: "flame"; view: View; root?: number; minWidth?: number; imbalance?: boolean }
  | { ask: "callers"; view: View; row?: number }
  | { ask: "audit"; report: ReportHandle; withTrace?: boolean }
  | { ask: "scaling"; paths: Array<string>; weak?: boolean }
  | { ask: "patterns"; view: View }
  | { ask: "configuration"; report: ReportHandle }
  | { ask: "advisor"; view: View; model?: PopModel }
  | { ask: "filterPatterns"; view: View; tree: Tree; rows: Array<number> }
  | { ask: "score"; report: ReportHandle; filter: string }
  | { ask: "trace"; trace: string }
  | { ask: "traceExtent"; trace: string }
  | ({ ask: "timeline" } & FrameQuestion)
  | ({ ask: "traceEntity" } & EntityQuestion)
  | ({ ask: "traceInstance" } & InstanceQuestion)
  | { ask: "traceStatistics"; trace: string; lanes?: Lanes; range: [number, number] };

export type Arc = {
  state: RowState;
  /**
   * From -1 to 1, against the largest magnitude of its ring.
   */
  colour: Value;
  /**
   * Above 1, it stands for so many thin rows from `row` on, and `value` is their mean.
   */
  count: number;
  row: number;
  depth: number;
  start: number;
  width: number;
  label: string;
  /**
   * Inclusive.
   */
  value: Value;
  selected: boolean;
};

/**
 * In its sentences, names stand between backticks.
 */
export type Audit = {
  summary: string;
  runtime: number;
  split: Array<RuntimePart>;
  /**
   * Rows of text, headings first; empty for a single thread.
   */
  efficiencies: Array<Array<string>>;
  findings: Array<Finding>;
  notes: Array<string>;
  /**
   * The call path with the most work of its own.
   */
  hottest: number | null;
  /**
   * Whether there is a trace that the audit has not used.
   */
  canUseTrace: boolean;
  /**
   * The same as a page to save.
   */
  page: string;
};

/**
 * Consecutive locations. Each is a bin of its own if there are few enough.
 */
export type Bin = {
  /**
   * The system row and the label of the first.
   */
  row: number;
  label: string;
  /**
   * Such as `3.1` for thread 1 of process 3.
   */
  ranks: string;
  count: number;
};

export type CallerChains = {
  scale: Scale;
  label: string;
  inclusive: Value;
  exclusive: Value;
  callers: Array<Link>;
  callees: Array<Link>;
};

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
  | ValuePart;

/**
 * What a statistic runs over: threads where a worker has been, else processes; streams apart.
 */
export type Compared = { over: Population; count: number; lowest: Member; highest: Member };

export type ConfigurationVariable = { name: string; value: string };

export type Curve = {
  columns: number;
  low: number;
  high: number;
  /**
   * In fours: first column, column after the last, least and greatest in thousandths.
   */
  steps: Array<number>;
};

export type DerivedKind = "postderived" | "prederivedInclusive" | "prederivedExclusive";

export type DimensionSummary = { name: string; size: number; periodic: boolean };

/**
 * An element of the report, by the id that it has there. A metric goes by its unique name, since
 * remapping gives it another id.
 */
export type Entity =
  | { metric: string }
  | { callpath: number }
  | { region: number }
  | { node: number }
  | { group: number }
  | { location: number };

export type EntityKind = "state" | "event" | "variable" | "link" | "group" | "container";

export type EntityQuestion = { trace: string; at: TraceTarget; lanes?: Lanes; view?: View };

/**
 * A file and its regions, as a filter file must spell them.
 */
export type ExcludedFile = { pattern: string; regions: Array<string> };

/**
 * Which rows are expanded, in a compact form that only `act` makes.
 */
export type Expansion = {
  /**
   * So many levels are open.
   */
  depth?: number;
  flips?: Array<number>;
};

export type Family = "user" | "processes" | "threads" | "accelerator" | "resources" | "measurement";

export type Fault =
  | { kind: "question"; message: string }
  | { kind: "report"; message: string }
  | { kind: "refused"; message: string }
  | { kind: "changed"; message: string }
  | { kind: "cancelled"; message: string };

export type Figure = {
  key: string;
  name: string;
  depth: number;
  value: Value;
  /**
   * Such as `needs trace analysis`, where there is no value.
   */
  need: string | null;
  rating: Rating | null;
};

/**
 * A report, a trace or a folder that a store offers.
 */
export type FileEntry = {
  name: string;
  /**
   * For `ReportHandle.paths`, or for `files` if it is a folder.
   */
  path: string;
  isFolder: boolean;
  isTrace: boolean;
  bytes: number;
};

export type FilterEstimate = {
  before: TraceSize;
  after: TraceSize;
  regions: Array<ScoreLine>;
  /**
   * The files that the filter excludes. No rule for a region can bring theirs back.
   */
  excludedFiles: Array<ExcludedFile>;
  /**
   * The patterns of regions with many short visits.
   */
  proposed: Array<string>;
  warnings: Array<string>;
};

export type Finding = {
  headline: string;
  path: string;
  source: string | null;
  evidence: string;
  advice: string;
  /**
   * Its call path or, if that is in many iterations, its region.
   */
  call: TreeRow | null;
  /**
   * The system row of the first of its ranks, unless it has all.
   */
  process: number | null;
};

export type Fitted = {
  view: View;
  /**
   * A few words for each part of the view that the report no longer has.
   */
  leftOut: Array<string>;
  /**
   * Whether rows that the page keeps by number have lost their meaning.
   */
  isRenumbered: boolean;
};

export type FlameGraph = {
  scale: Scale;
  frames: Array<Frame>;
  /**
   * From a root down to the parent of the question's `root`.
   */
  ancestors: Array<Member>;
};

export type Footer = {
  /**
   * The selected rows together, in the tree's mode.
   */
  selected: Value;
  /**
   * That as a percentage of `Scale.max`.
   */
  percent: Value;
  absoluteSelected: Value;
  /**
   * What 0 and `Scale.max` stand for, in `absoluteUnit`.
   */
  absoluteMin: Value;
  absoluteMax: Value;
  absoluteUnit: string;
  /**
   * Where the selection is undefined: the mean and standard deviation of those below it.
   */
  mean: Value;
  deviation: Value;
  compared: Compared | null;
};

export type Frame = {
  exclusive: Value;
  family: Family;
  isEstimate: boolean;
  /**
   * Whether it matches the tree's `find`.
   */
  isFound: boolean;
  /**
   * Inclusive, in `View.other`.
   */
  other: Value;
  /**
   * Max / mean, if asked for.
   */
  imbalance: Value;
  compared: Compared | null;
  row: number;
  depth: number;
  start: number;
  width: number;
  label: string;
  /**
   * Inclusive.
   */
  value: Value;
  selected: boolean;
};

/**
 * `count` rows (up to 512) scrolled down by `first`, in `columns` (up to 4,096) columns.
 */
export type FrameQuestion = {
  trace: string;
  range: [number, number];
  columns: number;
  first: number;
  count: number;
  lanes?: Lanes;
  highlight?: Highlight;
  /**
   * Adds the waiting and the critical path.
   */
  waits?: boolean;
};

/**
 * All states of a value, or the selection in the call pane of a view.
 */
export type Highlight = { value: number } | { selection: View };

export type HighlightSummary = { label: string; occurs: boolean };

export type Info = {
  title: string;
  fields: Array<[string, string]>;
  /**
   * Where the documentation is. Only `http:`, `https:` and the server's `manuals/`.
   */
  links: Array<string>;
};

export type InstanceQuestion = {
  trace: string;
  highlight: Highlight;
  which: WhichInstance;
  /**
   * A time and a row. Instances are in the order of their starts, and then of their rows.
   */
  from: [number, number];
  lanes?: Lanes;
  view?: View;
};

/**
 * One value for each column.
 */
export type IterationStatistics = {
  min: Array<Value>;
  q1: Array<Value>;
  median: Array<Value>;
  q3: Array<Value>;
  max: Array<Value>;
  mean: Array<Value>;
};

export type Iterations = {
  scale: Scale;
  /**
   * A column is the mean of so many iterations.
   */
  step: number;
  labels: Array<string>;
  bins: Array<Bin>;
  /**
   * By column (up to 1,024), the mean of each bin (up to 512).
   */
  values: Array<Array<Value>>;
  statistics: IterationStatistics;
  over: Population;
  /**
   * The numbers are shares, as in clustered iterations.
   */
  isEstimate: boolean;
};

/**
 * Which rows there are. All numbers are ids from answers.
 */
export type Lanes = {
  /**
   * Keeps the containers whose name, or an ancestor's, matches this regular expression.
   */
  find?: string;
  /**
   * `TraceSummary.hiddenTypes` by default.
   */
  hiddenTypes?: Array<number>;
  /**
   * In place of a hidden state shows the one around it.
   */
  hiddenValues?: Array<number>;
  /**
   * Containers, each with all in it.
   */
  hidden?: Array<number>;
  /**
   * Collapses the containers of this type.
   */
  groupBy?: number;
  /**
   * Containers that are collapsed, or expanded in spite of `groupBy`.
   */
  flipped?: Array<number>;
  /**
   * Containers with a further row for each depth of their states.
   */
  unfolded?: Array<number>;
  /**
   * Containers whose rows stay at the top.
   */
  pinned?: Array<number>;
  reduction?: Reduction;
};

/**
 * A region on a chain of callers or callees. Parents come first, and heavy siblings.
 */
export type Link = {
  /**
   * In the flat tree.
   */
  row: number;
  /**
   * 0 is nearest.
   */
  depth: number;
  label: string;
  value: Value;
  /**
   * The heaviest call path that it stands for.
   */
  callRow: number;
};

export type LinkEnd = { place: string; row: number | null };

export type LinkedTrace = {
  path: string;
  /**
   * One that is not small is read only when the user asks.
   */
  isSmall: boolean;
  /**
   * Whether its wait states can be found.
   */
  isOtf2: boolean;
};

export type Listing = {
  entries: Array<FileEntry>;
  /**
   * The names of the links in the folder that lead out of what is served.
   */
  linksOutside: Array<string>;
  /**
   * The report to show first.
   */
  open: string | null;
  /**
   * The trace to show first, if there is no such report.
   */
  trace: string | null;
  /**
   * The addresses of the user's plugins.
   */
  plugins: Array<string>;
  canWrite: boolean;
};

/**
 * A row of the system tree, and its value.
 */
export type Located = { row: number; label: string; value: number };

export type LocationBin = {
  min: Value;
  mean: Value;
  max: Value;
  /**
   * The system row and the label of the first.
   */
  row: number;
  label: string;
  /**
   * Such as `3.1` for thread 1 of process 3.
   */
  ranks: string;
  count: number;
};

export type LoopSummary = {
  /**
   * In the call tree.
   */
  row: number;
  iterations: number;
  hidden: boolean;
};

/**
 * A row with a label that makes sense away from its tree.
 */
export type Member = { row: number; label: string };

/**
 * `from` and `to` are positions in `ends`.
 */
export type MessagePair = { from: number; to: number; count: number; bytes: number };

export type MessageStatistics = {
  count: number;
  bytes: number;
  ends: Array<string>;
  /**
   * Those with the most bytes come first.
   */
  pairs: Array<MessagePair>;
  pairsLeftOut: number;
};

/**
 * A derived metric. `main`, `init`, `plus`, `minus` and `aggregate` are CubePL.
 */
export type MetricDefinition = {
  kind: DerivedKind;
  name: string;
  main: string;
  displayName?: string;
  /**
   * The unique name of the parent metric.
   */
  parent?: string;
  unit?: string;
  url?: string;
  description?: string;
  init?: string;
  plus?: string;
  minus?: string;
  aggregate?: string;
};

export type MetricSummary = {
  id: number;
  name: string;
  displayName: string;
  unit: string;
  origin: Origin;
  /**
   * Empty unless its values are compound.
   */
  parts: Part[];
  /**
   * For derived metrics, to fill the editor.
   */
  definition: MetricDefinition | null;
};

/**
 * What a row's number is a percentage of.
 */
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

export type NamedSubset = "all" | "visited";

/**
 * `diff` takes two paths. `scaling` gives each run an entry in the system tree.
 */
export type Operation = "diff" | "mean" | "merge" | "scaling";

/**
 * Where a metric comes from.
 */
export type Origin = "Score-P" | "Scalasca" | "remapping" | "hardware counter" | "user" | "unknown";

export type Pane = "metric" | "call" | "system";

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
 * One kind of wait state. Times are seconds.
 */
export type Pattern = {
  name: string;
  /**
   * The name to show, such as `Late sender`.
   */
  title: string;
  /**
   * The row of its metric, if the report has it.
   */
  metric: number | null;
  /**
   * Null where only sums are known. Then the instances are whole call paths.
   */
  count: number | null;
  mean: Value;
  median: Value;
  min: Value;
  max: Value;
  sum: Value;
  variance: Value;
  q1: Value;
  q3: Value;
  worst: Array<PatternInstance>;
};

export type PatternInstance = {
  /**
   * In the call tree.
   */
  row: number | null;
  label: string;
  enter: Value;
  exit: Value;
  duration: number;
};

export type PopModel = "mpi" | "multiplicative" | "additive" | "bsc";

export type Population = "threads" | "processes" | "streams";

/**
 * A mistake in a `MetricDefinition`. Lines and columns count from 1.
 */
export type Problem = {
  field: string;
  line: number | null;
  column: number | null;
  message: string;
};

export type Rating = "excellent" | "very good" | "good" | "fair" | "poor" | "very poor";

/**
 * How the variables in a collapsed container become one.
 */
export type Reduction = "sum" | "mean" | "min" | "max";

/**
 * Of a region's exclusive value.
 */
export type RegionImbalance = {
  /**
   * In the flat tree.
   */
  row: number;
  label: string;
  /**
   * The maximum less the mean.
   */
  lost: Value;
  /**
   * Max / mean.
   */
  imbalance: Value;
  mean: Value;
  max: Value;
  over: Population;
  count: number;
  highest: Member;
};

/**
 * How a row stands to those that are found or marked. `below`: it is collapsed over one.
 */
export type Relation = "self" | "below";

/**
 * A report as it is looked at. No step alters a file.
 */
export type ReportHandle = {
  /**
   * From the `files` answer: one, or the operands of `operation`.
   */
  paths: Array<string>;
  operation?: Operation;
  /**
   * The path of a trace stands for its profile; this limits it to a `Span`.
   */
  range?: [number, number];
  /**
   * The path of a trace stands for the analysis of its wait states.
   */
  waits?: boolean;
  /**
   * Applied in order.
   */
  steps?: Array<Step>;
};

export type Row = {
  id: number;
  /**
   * The rows below it have the ids from `id + 1` to this.
   */
  last: number;
  /**
   * The one run that has it. A row of B alone has no values of its own, and takes no action.
   */
  onlyIn: Side | null;
  depth: number;
  label: string;
  state: RowState;
  selected: boolean;
  /**
   * In the tree's mode.
   */
  value: Value;
  absolute: Value;
  /**
   * The position on the colour scale, from -1 to 1. Metrics are scaled within their root.
   */
  colour: Value;
  /**
   * The value at the end of that scale.
   */
  max: Value;
  /**
   * The metric's unit in absolute mode, on roots of the metric tree; otherwise empty.
   */
  unit: string;
  isInteger: boolean;
  /**
   * One absolute value for each column asked for. `other` is null if that run lacks the row.
   */
  columns: Array<Value>;
  /**
   * Of the columns `min` to `imbalance`, if one was asked for.
   */
  compared: Compared | null;
  /**
   * Its numbers are a share of a task's or of a cluster's.
   */
  isEstimate: boolean;
  /**
   * The percentage of `value` that comes from hidden children, if there are any.
   */
  hiddenShare: Value;
  found: Relation | null;
  marked: Relation | null;
};

export type RowState = "leaf" | "collapsed" | "expanded";

export type Rows = {
  /**
   * The number of visible rows in the whole tree.
   */
  total: number;
  /**
   * The position of `rows[0]`.
   */
  first: number;
  rows: Array<Row>;
  /**
   * The selection in effect, and the position of its latest row.
   */
  selected: Array<number>;
  cursor: number;
  mode: Mode;
  modes: Array<Mode>;
  scale: Scale;
  footer: Footer;
  /**
   * The number of unhidden rows that match `find`.
   */
  matches: number;
  /**
   * Why `find` is no regular expression.
   */
  findError: string | null;
};

/**
 * It has the rows of the system tree from `row` to `last`.
 */
export type RunOfSeries = { row: number; last: number; label: string };

export type RuntimePart = { name: string; color: string; seconds: number };

/**
 * How to print and colour numbers: the position on the colour scale is |value| / max.
 */
export type Scale = {
  /**
   * `%` in percent modes.
   */
  unit: string;
  isInteger: boolean;
  max: number;
  hasNegative: boolean;
  /**
   * The greatest value minus the least. Enough digits are printed to show it.
   */
  spread?: number;
  /**
   * The selections that the numbers are of, such as `Time · main (exclusive)`.
   */
  subject?: string;
};

export type ScoreLine = {
  name: string;
  /**
   * The name as a filter file must spell it.
   */
  pattern: string;
  /**
   * `USR`, `MPI` and so on.
   */
  kind: string;
  /**
   * In the buffer of the worst process.
   */
  bytes: number;
  visits: number;
  time: number;
  filtered: boolean;
  canFilter: boolean;
};

export type Selected = {
  /**
   * Of a row that a cut has merged, the first call path.
   */
  entity: Entity;
  state: RowState;
};

export type Selection = {
  metric: Array<Selected>;
  call: Array<Selected>;
  system: Array<Selected>;
  value: Value;
  unit: string;
  isInteger: boolean;
};

/**
 * One of two runs that are compared.
 */
export type Side = "A" | "B";

export type Sort = { by: SortKey; reverse?: boolean };

/**
 * Numbers sort descending and names ascending. `number` is by name, then trailing number.
 */
export type SortKey = "inclusive" | "exclusive" | "difference" | "name" | "number";

export type Source = {
  /**
   * As the report names it; empty if it names none.
   */
  file: string;
  firstLine: number | null;
  lastLine: number | null;
  /**
   * Null if the file is not among those that are served.
   */
  text: string | null;
  /**
   * The called regions that begin in this file, by line.
   */
  regions: Array<SourceRegion>;
  scale: Scale;
};

export type SourceRegion = {
  /**
   * In the flat tree.
   */
  row: number;
  label: string;
  line: number;
  /**
   * Inclusive.
   */
  value: Value;
};

export type StateLine = {
  value: TraceValue;
  type: string;
  exclusive: number;
  inclusive: number;
  /**
   * Its part of the exclusive time of its type.
   */
  share: Value;
  visits: number;
};

export type Statistics = {
  scale: Scale;
  compared: Compared | null;
  /**
   * Both processors and streams took part, and the question says which count.
   */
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
  /**
   * A kernel density with peak 1, at evenly spaced values from `min` to `max`.
   */
  density: Array<number>;
  /**
   * Up to 100 of the values furthest beyond 1.5 box heights from the box.
   */
  outliers: Array<Located>;
};

/**
 * A change to a report. Rows are those of the call tree just before the step.
 */
export type Step =
  | {
      step: "remap";
      /**
       * Also computes idle threads, which have no value otherwise.
       */
      scalasca?: boolean;
    }
  | { step: "setRoot"; rows: Array<number> }
  | { step: "prune"; rows: Array<number> }
  | { step: "setLeaf"; rows: Array<number> }
  | { step: "setLoop"; row: number }
  | { step: "hideIterations" }
  | {
      step: "defineMetric";
      /**
       * It is added, or replaces the derived metric of its name.
       */
      metric: MetricDefinition;
    }
  | { step: "removeMetric"; name: string };

/**
 * The locations that statistics use: all, those with visits, or those below some system rows.
 */
export type Subset = NamedSubset | Array<number>;

export type Summary = {
  title: string;
  /**
   * It changes when the report's file does.
   */
  version: string;
  warnings: Array<string>;
  attributes: Array<[string, string]>;
  metrics: Array<MetricSummary>;
  callPaths: number;
  regions: number;
  processes: number;
  locations: number;
  /**
   * The runs of a series. The numbers are of the one selected in the system tree.
   */
  runs: Array<RunOfSeries>;
  hasTasks: boolean;
  /**
   * A raw Score-P report: offer the step `remap`.
   */
  canRemap: boolean;
  loop: LoopSummary | null;
  topologies: Array<TopologySummary>;
  /**
   * A few words for each step of the handle.
   */
  steps: Array<string>;
  /**
   * The trace of the same run.
   */
  trace: LinkedTrace | null;
  hasPatterns: boolean;
  hasConfiguration: boolean;
};

export type TimelineFrame = {
  /**
   * That of the trace that it shows, as in `TraceSummary`.
   */
  version: string;
  /**
   * What the columns divide evenly.
   */
  range: [number, number];
  columns: number;
  total: number;
  pinned: number;
  rows: Array<TimelineRow>;
  /**
   * Time and position in `rows` of the start, the same of the end, track and index. Times
   * count from the start of `range`. One end may be out of sight.
   */
  arrows: Array<[number, number, number, number, number, number]>;
  arrowsLeftOut: number;
  /**
   * First column, column after the last, and position in `rows`, which may be out of sight.
   */
  criticalPath: Array<[number, number, number]>;
  /**
   * Those that the rows mention.
   */
  values: Array<TraceValue>;
  highlight: HighlightSummary | null;
};

export type TimelineRow = {
  /**
   * Its position among all rows.
   */
  row: number;
  container: number;
  type: number;
  label: string;
  depth: number;
  /**
   * It bears its container's name, events and arrows.
   */
  isFirst: boolean;
  /**
   * Null if the container holds no others.
   */
  isCollapsed: boolean | null;
  /**
   * Whether `Lanes.unfolded` would add rows.
   */
  nests: boolean;
  /**
   * In threes: column, value of the first event, number of events.
   */
  events: Array<number>;
  /**
   * In twos: first column and column after the last in whose middle its thread waits.
   */
  waiting: Array<number>;
  /**
   * In fours: first column, column after the last, value, flags. Bit 0 says that each column
   * merges several states, of which the value has the most time; a highlighted one goes
   * first. Bit 1 says that a state begins. Bits 2 to 5 hold the eighths that states fill,
   * and 6 to 9 the highlighted ones.
   */
  states?: Array<number>;
  curve?: Curve;
  mix?: Array<Array<[number, number, number]>>;
};

/**
 * Cell (x, y, z) is at `x + size[0] * (y + size[1] * z)`. Past 65,536 cells, each stands for a
 * block of `step` coordinates and holds their mean.
 */
export type TopologyCells = {
  scale: Scale;
  size: [number, number, number];
  step: [number, number, number];
  values: Array<Value>;
  /**
   * The system row of each cell's first location; null if it is unused.
   */
  rows: Array<number | null>;
  /**
   * The positions of the cells that hold a selected location.
   */
  selected: Array<number>;
};

export type TopologySummary = { name: string; dimensions: Array<DimensionSummary> };

export type TraceEntity = {
  kind: EntityKind;
  title: string;
  type: string;
  place: string;
  row: number | null;
  start: number;
  end: number;
  fields: Array<[string, string]>;
  /**
   * Name, number and unit.
   */
  numbers: Array<[string, Value, string]>;
  value: TraceValue | null;
  /**
   * Of a state: its callers and itself.
   */
  path: Array<string> | null;
  /**
   * Of a state: its row in the call tree of the question's `view`.
   */
  callRow: number | null;
  /**
   * Where a link ends.
   */
  to: LinkEnd | null;
  /**
   * Of a state: its longest wait, if the question's `view` shows the trace's wait states.
   */
  wait: TraceWait | null;
};

/**
 * Times are seconds.
 */
export type TraceExtent = {
  start: number;
  end: number;
  ranks: number;
  firstRank: number | null;
  lastRank: number | null;
  states: number;
};

export type TraceKind = "container" | "state" | "event" | "variable" | "link";

export type TraceSize = { traceBytes: number; bufferBytes: number; memoryBytes: number };

/**
 * Times are seconds, clipped to the range. A visit or a message counts where it begins.
 */
export type TraceStatistics = {
  states: Array<StateLine>;
  statesLeftOut: number;
  variables: Array<VariableLine>;
  messages: MessageStatistics;
};

export type TraceSummary = {
  /**
   * It changes when the trace's file does.
   */
  version: string;
  ticksPerSecond: number;
  /**
   * The seconds at tick 0.
   */
  start: number;
  duration: number;
  records: number;
  containers: number;
  hasStates: boolean;
  /**
   * The types that occur; of containers, those that hold others.
   */
  types: Array<TraceType>;
  hiddenTypes: Array<number>;
  properties: Array<[string, string]>;
  warnings: Array<string>;
  overview: Array<Array<[number, number, number]>>;
  values: Array<TraceValue>;
};

/**
 * A place in the timeline. A cell gives what fills most of its range, and prefers `value`.
 */
export type TraceTarget =
  | { cell: { row: number; range: [number, number]; value?: number } }
  | { event: { row: number; range: [number, number] } }
  | { link: { track: number; index: number } };

export type TraceType = { id: number; name: string; kind: TraceKind };

/**
 * What a state or an event is, such as a function.
 */
export type TraceValue = {
  id: number;
  name: string;
  /**
   * Red, green and blue up to 255, if the trace chooses them.
   */
  color: [number, number, number] | null;
  /**
   * Null if neither the trace nor the name tells.
   */
  family: Family | null;
};

export type TraceWait = {
  /**
   * Such as `Late sender`.
   */
  kind: string;
  ticks: number;
  /**
   * The thread that has ended it.
   */
  causer: LinkEnd;
  /**
   * The time in which the causer fell behind.
   */
  range: [number, number];
  /**
   * Where it did, unless it has mostly waited itself.
   */
  cause: TraceValue | null;
};

/**
 * The call pane shows one of `call`, `flat` and `task`.
 */
export type Tree = "metric" | "call" | "flat" | "task" | "system";

export type TreeRow = { tree: Tree; row: number };

export type TreeState = {
  /**
   * The last is the latest. If empty, the first root.
   */
  selected?: Array<number>;
  expansion?: Expansion;
  /**
   * A mode that is not offered counts as `absolute`.
   */
  mode?: Mode;
  /**
   * Siblings are in the order of definition without it.
   */
  sort?: Sort;
  /**
   * Hides rows whose inclusive value is below this percentage of the scale. Not for metrics.
   */
  hideBelow?: number;
  /**
   * Rows hidden by hand. Not for metrics.
   */
  hidden?: Array<number>;
  /**
   * Rows tagged by the user.
   */
  marked?: Array<number>;
  /**
   * A part of a name or, if no name has that, a regular expression, in any letter case.
   */
  find?: string;
};

/**
 * A number, or null where there is none (shown as `-`).
 */
export type Value = number | null;

/**
 * One number of a compound value. `MetricSummary.parts` says which there are.
 */
export type ValuePart = Part;

export type VariableLine = { name: string; unit: string; min: Value; mean: Value; max: Value };

export type View = {
  report: ReportHandle;
  /**
   * `Summary.version`. With it, a question fails as `changed` once the file has changed.
   */
  version?: string;
  /**
   * The second run, for its columns and for the mode `external`.
   */
  other?: ReportHandle;
  /**
   * Left to right; metric, call, system by default.
   */
  order?: [Pane, Pane, Pane];
  /**
   * The tree that the call pane shows, whose selection counts.
   */
  callTab?: Tree;
  metric?: TreeState;
  call?: TreeState;
  flat?: TreeState;
  task?: TreeState;
  system?: TreeState;
  subset?: Subset;
  /**
   * Lists ghost metrics too.
   */
  expert?: boolean;
  /**
   * Appends the rank to the labels of locations.
   */
  ranks?: boolean;
  /**
   * The number that stands for a compound value, if it has this part.
   */
  part?: ValuePart;
  /**
   * Magnitudes below it count as 0.
   */
  zeroBelow?: number;
};

export type WhichInstance = "next" | "previous" | "longest";
