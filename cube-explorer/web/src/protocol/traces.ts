/**
 * The questions about traces. Only `cube view` answers them.
 *
 * Times are ticks since the start of the trace, which a number holds exactly. `trace` is a path
 * from `files` or from `Summary.trace`. With `/?from=2&to=3.5&ranks=0-3,8` after it, or some of those
 * settings, it names a part of that trace. Those times are seconds.
 */

import type { Family } from "./trees";
import type { RowId, Value, View } from "./view";

/** From a time up to a later one. If it reaches the end of the trace, it holds the last records. */
export type Span = [number, number];

/** Which rows there are. All numbers are ids from answers. */
export interface Lanes {
  /** Keeps the containers whose name, or an ancestor's, matches this regular expression. */
  find?: string;
  /** `TraceSummary.hiddenTypes` by default. */
  hiddenTypes?: number[];
  /** In place of a hidden state shows the one around it. */
  hiddenValues?: number[];
  /** Containers, each with all in it. */
  hidden?: number[];
  /** Collapses the containers of this type. */
  groupBy?: number;
  /** Containers that are collapsed, or expanded in spite of `groupBy`. */
  flipped?: number[];
  /** Containers with a further row for each depth of their states. */
  unfolded?: number[];
  /** Containers whose rows stay at the top. */
  pinned?: number[];
  /** How the variables in a collapsed container become one; `sum` by default. */
  reduction?: "sum" | "mean" | "min" | "max";
}

/** All states of a value, or the selection in the call pane of a view. */
export type Highlight = { value: number } | { selection: View };

/** What a state or an event is, such as a function. */
export interface TraceValue {
  id: number;
  name: string;
  /** Red, green and blue up to 255, if the trace chooses them. */
  color: number[] | null;
  /** Null if neither the trace nor the name tells. */
  family: Family | null;
}

/** For each of some equal bins its main states: value, thousandths of the time, 1 if highlighted. */
export type Mix = number[][][];

export interface TraceSummary {
  ticksPerSecond: number;
  /** The seconds at tick 0. */
  start: number;
  duration: number;
  records: number;
  containers: number;
  hasStates: boolean;
  /** The types that occur; of containers, those that hold others. */
  types: {
    id: number;
    name: string;
    kind: "container" | "state" | "event" | "variable" | "link";
  }[];
  hiddenTypes: number[];
  properties: [string, string][];
  warnings: string[];
  overview: Mix;
  values: TraceValue[];
}

export interface Curve {
  columns: number;
  low: number;
  high: number;
  /** In fours: first column, column after the last, least and greatest in thousandths of the scale. */
  steps: number[];
}

export interface TimelineRow {
  /** Its position among all rows. */
  row: number;
  container: number;
  type: number;
  label: string;
  depth: number;
  /** It bears its container's name, events and arrows. */
  isFirst: boolean;
  /** Null if the container holds no others. */
  isCollapsed: boolean | null;
  /** Whether `Lanes.unfolded` would add rows. */
  nests: boolean;
  /** In threes: column, value of the first event, number of events. */
  events: number[];
  /**
   * In fours: first column, column after the last, value, flags. Bit 0 says that each column merges
   * several states, of which the value has the most time; a highlighted one goes first. Bit 1 says
   * that a state begins. Bits 2 to 5 hold the eighths that states fill, and 6 to 9 the highlighted ones.
   */
  states?: number[];
  curve?: Curve;
  mix?: Mix;
}

export interface TimelineFrame {
  /** What the columns divide evenly. */
  range: Span;
  columns: number;
  total: number;
  pinned: number;
  rows: TimelineRow[];
  /**
   * Time and position in `rows` of the start, the same of the end, track and index. Times count
   * from the start of `range`. One end may be out of sight.
   */
  arrows: [number, number, number, number, number, number][];
  arrowsLeftOut: number;
  /** Those that the rows mention. */
  values: TraceValue[];
  highlight: { label: string; occurs: boolean } | null;
}

/** A cell gives what fills most of its range, and prefers `value`. */
export type TraceTarget =
  | { cell: { row: number; range: Span; value?: number } }
  | { event: { row: number; range: Span } }
  | { link: { track: number; index: number } };

export interface TraceEntity {
  kind: "state" | "event" | "variable" | "link" | "group" | "container";
  title: string;
  type: string;
  place: string;
  row: number | null;
  start: number;
  end: number;
  fields: [string, string][];
  /** Name, number and unit. */
  numbers: [string, Value, string][];
  value?: TraceValue;
  /** Of a state: its callers and itself, and its row in the call tree of `view`. */
  path?: string[];
  callRow?: RowId | null;
  /** Where a link ends. */
  to?: { place: string; row: number | null };
}

/** Times are seconds, clipped to the range. A visit or a message counts where it begins. */
export interface TraceStatistics {
  states: {
    value: TraceValue;
    type: string;
    exclusive: number;
    inclusive: number;
    /** Its part of the exclusive time of its type. */
    share: Value;
    visits: number;
  }[];
  statesLeftOut: number;
  variables: { name: string; unit: string; min: Value; mean: Value; max: Value }[];
  messages: {
    count: number;
    bytes: number;
    ends: string[];
    /** `from` and `to` are positions in `ends`. The pairs with the most bytes come first. */
    pairs: { from: number; to: number; count: number; bytes: number }[];
    pairsLeftOut: number;
  };
}

interface About {
  trace: string;
  lanes?: Lanes;
}

export interface TraceProtocol {
  /** Reads a trace. The two latest stay in memory. */
  trace: { question: { trace: string }; answer: TraceSummary };
  /** Passes over a trace of any size without keeping it. Times are seconds. */
  traceExtent: {
    question: { trace: string };
    answer: {
      start: number;
      end: number;
      ranks: number;
      firstRank: number | null;
      lastRank: number | null;
      states: number;
    };
  };
  /** `count` rows (up to 512) scrolled down by `first`, in `columns` (up to 4,096) columns. */
  timeline: {
    question: About & {
      range: Span;
      columns: number;
      first: number;
      count: number;
      highlight?: Highlight;
    };
    answer: TimelineFrame;
  };
  traceEntity: {
    question: About & { at: TraceTarget; view?: View };
    answer: { entity: TraceEntity | null };
  };
  /** Instances are in the order of their starts and then rows, which `from` also gives. */
  traceInstance: {
    question: About & {
      highlight: Highlight;
      which: "next" | "previous" | "longest";
      from: [number, number];
      view?: View;
    };
    answer: { entity: TraceEntity | null };
  };
  /** Of the containers and types that `lanes` keeps. */
  traceStatistics: { question: About & { range: Span }; answer: TraceStatistics };
}
