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

import type { Arc, Bin, Frame, IterationStatistics, Link, Statistics } from "./protocol/plots";
import type { RegionImbalance } from "./protocol/plots";
import type { TraceProtocol } from "./protocol/traces";
import type { Compared, Fault, FileEntry, Row, Rows, Scale, Summary } from "./protocol/trees";
import type { Action, Column, MetricDefinition, Pane, ReportHandle, RowId } from "./protocol/view";
import type { Tree, Value, View } from "./protocol/view";

export type * from "./protocol/plots";
export type * from "./protocol/traces";
export type * from "./protocol/trees";
export type * from "./protocol/view";

/** An element of the report, by the id that it has there. A metric goes by its unique name. */
export type Entity =
  | { metric: string }
  | { callpath: number }
  | { region: number }
  | { node: number }
  | { group: number }
  | { location: number };

export interface Selected {
  /** Of a row that a cut has merged, the first call path. */
  entity: Entity;
  state: Row["state"];
}

export interface Info {
  title: string;
  fields: [string, string][];
  /** Where the documentation is, with mirrors filled in. Only `http:`, `https:` and the server's `manuals/`. */
  links: string[];
}

export interface Source {
  /** As the report names it; empty if it names none. */
  file: string;
  firstLine: number | null;
  lastLine: number | null;
  /** Null if the file is not within the folders that are served. */
  text: string | null;
  /** The called regions that begin in this file, with their inclusive values, by line. */
  regions: { row: RowId; label: string; line: number; value: Value }[];
  scale: Scale;
}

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

export type PopModel = "mpi" | "multiplicative" | "additive" | "bsc";

export interface Figure {
  key: string;
  name: string;
  depth: number;
  value: Value;
  /** Such as `needs trace analysis`, where there is no value. */
  need: string | null;
  rating: "excellent" | "very good" | "good" | "fair" | "poor" | "very poor" | null;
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
export interface Fitted {
  view: View;
  /** A few words for each part of the view that the report no longer has. */
  leftOut: string[];
  /** Whether rows that a plugin has kept by number have lost their meaning. */
  isRenumbered: boolean;
}

export interface Protocol extends TraceProtocol {
  /** Lists a folder; without one, what the program was started on. `open` is the report to show first, or else `trace`. */
  files: {
    question: { folder?: string };
    answer: {
      entries: FileEntry[];
      open: string | null;
      trace?: string | null;
      plugins: string[];
      canWrite: boolean;
    };
  };
  /** The report that each file or folder stands for. A folder without a profile.cubex or a sole report is left out. */
  runs: { question: { paths: string[] }; answer: { reports: string[] } };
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
  /** What each pane has selected, and the absolute number of all three together. */
  selection: {
    question: { view: View };
    answer: Record<Pane, Selected[]> & { value: Value; unit: string; isInteger: boolean };
  };
  /** Null for an element that no tree shows. */
  rowsOf: {
    question: { report: ReportHandle; entities: Entity[] };
    answer: { rows: ({ tree: Tree; row: RowId } | null)[] };
  };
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
  /** Writes a new file beside the report's first; never replaces one. */
  saveCopy: { question: { report: ReportHandle; name: string }; answer: { path: string } };
  /** Writes `view.report` less `view.other`, both with their steps, beside the first. */
  saveDifference: { question: { view: View; name: string }; answer: { path: string } };
  /** Whatever JSON the page last saved for this file, such as bookmarks; otherwise null. */
  loadState: { question: { path: string }; answer: { state: unknown } };
  saveState: { question: { path: string; state: unknown }; answer: Record<string, never> };
  /** A view from a link or a bookmark of version 1, with the same rows under today's numbers. */
  upgrade: { question: { view: View }; answer: Fitted };
  /** The names behind a view's rows. Keep them beside a view that outlives the window. */
  pin: { question: { view: View }; answer: { pins: unknown } };
  /** A kept view, as far as it fits its report today. Without pins, its numbers are trusted. */
  fit: { question: { view: View; pins?: unknown }; answer: Fitted };
  /** The user's settings by name; null where only the browser can keep them. */
  preferences: { question: object; answer: { values: Record<string, unknown> | null } };
  setPreference: { question: { name: string; value: unknown }; answer: Record<string, never> };

  // Plots are absolute. They follow the selected metrics, and the panes to the left of their tree.

  /** Of those who are compared in `View.subset`. */
  statistics: { question: { view: View; streams?: boolean }; answer: Statistics };
  /** The 500 regions whose maximum lies furthest above their mean, in the selected metric. */
  imbalance: { question: { view: View }; answer: { scale: Scale; regions: RegionImbalance[] } };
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
      over: Compared["over"];
      /** The numbers are shares, as in clustered iterations. */
      isEstimate: boolean;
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
    /** Without a model, the one that suits the runs. */
    question: { view: View; model?: PopModel };
    answer: { subject: string; model: PopModel; efficiencies: Figure[]; quantities: Figure[] };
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
