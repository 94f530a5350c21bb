//! The questions and answers about traces.
//!
//! Times are ticks since the start of the trace, which a browser's numbers hold exactly.

use cube_trace::Time;
use serde::{Deserialize, Serialize};

use super::view::View;
use super::{Number, RowId};

/// From a time up to a later one. If it reaches the end of the trace, it holds the last records.
pub(crate) type Span = [f64; 2];

/// For each of some equal bins its main states: value, thousandths of the time, 1 if highlighted.
pub(crate) type Mix = Vec<Vec<[u32; 3]>>;

/// The time and the row of its start, the same of its end, its track, and its index there.
pub(crate) type Arrow = (Time, isize, Time, isize, usize, usize);

words! {
    /// How the variables in a collapsed container become one.
    #[derive(Default)]
    enum Reduction { #[default] Sum, Mean, Min, Max }
    enum WhichInstance { Next, Previous, Longest }
    enum EntityKind { State, Event, Variable, Link, Group, Container }
}

/// All states of a value, or the selection in the call pane of a view.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Highlight {
    Value(usize),
    Selection(Box<View>),
}

/// A place in the timeline. A cell gives what fills most of its range, and prefers `value`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) enum TraceTarget {
    Cell { row: usize, range: Span, value: Option<usize> },
    Event { row: usize, range: Span },
    Link { track: usize, index: usize },
}

records! {
    /// Which rows there are. All numbers are ids from answers.
    #[derive(Default)]
    struct Lanes {} optional {
        /// Keeps the containers whose name, or an ancestor's, matches this regular expression.
        find: String,
        /// `TraceSummary.hiddenTypes` by default.
        hidden_types: Option<Vec<usize>>,
        /// In place of a hidden state shows the one around it.
        hidden_values: Vec<usize>,
        /// Containers, each with all in it.
        hidden: Vec<usize>,
        /// Collapses the containers of this type.
        group_by: Option<usize>,
        /// Containers that are collapsed, or expanded in spite of `groupBy`.
        flipped: Vec<usize>,
        /// Containers with a further row for each depth of their states.
        unfolded: Vec<usize>,
        /// Containers whose rows stay at the top.
        pinned: Vec<usize>,
        reduction: Reduction,
    }

    /// `count` rows (up to 512) scrolled down by `first`, in `columns` (up to 4,096) columns.
    struct FrameQuestion {
        trace: String,
        range: Span,
        columns: usize,
        first: usize,
        count: usize,
    } optional {
        lanes: Lanes,
        highlight: Option<Highlight>,
        /// Adds the waiting and the critical path.
        waits: bool,
    }

    struct EntityQuestion {
        trace: String,
        at: TraceTarget,
    } optional {
        lanes: Lanes,
        view: Option<Box<View>>,
    }

    struct InstanceQuestion {
        trace: String,
        highlight: Highlight,
        which: WhichInstance,
        /// A time and a row. Instances are in the order of their starts, and then of their rows.
        from: (f64, isize),
    } optional {
        lanes: Lanes,
        view: Option<Box<View>>,
    }
}

answers! {
    /// What a state or an event is, such as a function.
    struct TraceValue {
        id: usize,
        name: String,
        /// Red, green and blue up to 255, if the trace chooses them.
        color: Option<[u8; 3]>,
        /// Null if neither the trace nor the name tells.
        #[cfg_attr(test, ts(type = "Family | null"))]
        family: Option<&'static str>,
    }

    struct TraceSummary {
        /// It changes when the trace's file does.
        version: String,
        ticks_per_second: f64,
        /// The seconds at tick 0.
        start: f64,
        duration: Time,
        records: u64,
        containers: usize,
        has_states: bool,
        /// The types that occur; of containers, those that hold others.
        types: Vec<TraceType>,
        hidden_types: Vec<usize>,
        properties: Vec<(String, String)>,
        warnings: Vec<String>,
        overview: Mix,
        values: Vec<TraceValue>,
    }

    struct TraceType {
        id: usize,
        name: String,
        #[cfg_attr(test, ts(type = "TraceKind"))]
        kind: &'static str,
    }

    /// Times are seconds.
    struct TraceExtent {
        start: f64,
        end: f64,
        ranks: usize,
        first_rank: Option<u32>,
        last_rank: Option<u32>,
        states: u64,
    }

    struct TimelineFrame {
        /// That of the trace that it shows, as in `TraceSummary`.
        version: String,
        /// What the columns divide evenly.
        range: [Time; 2],
        columns: usize,
        total: usize,
        pinned: usize,
        rows: Vec<TimelineRow>,
        /// Time and position in `rows` of the start, the same of the end, track and index. Times
        /// count from the start of `range`. One end may be out of sight.
        arrows: Vec<Arrow>,
        arrows_left_out: usize,
        /// First column, column after the last, and position in `rows`, which may be out of sight.
        critical_path: Vec<(usize, usize, isize)>,
        /// Those that the rows mention.
        values: Vec<TraceValue>,
        highlight: Option<HighlightSummary>,
    }

    struct HighlightSummary {
        label: String,
        occurs: bool,
    }

    struct TimelineRow {
        /// Its position among all rows.
        row: usize,
        container: usize,
        r#type: usize,
        label: String,
        depth: usize,
        /// It bears its container's name, events and arrows.
        is_first: bool,
        /// Null if the container holds no others.
        is_collapsed: Option<bool>,
        /// Whether `Lanes.unfolded` would add rows.
        nests: bool,
        /// In threes: column, value of the first event, number of events.
        events: Vec<usize>,
        /// In twos: first column and column after the last in whose middle its thread waits.
        waiting: Vec<usize>,
        /// In fours: first column, column after the last, value, flags. Bit 0 says that each column
        /// merges several states, of which the value has the most time; a highlighted one goes
        /// first. Bit 1 says that a state begins. Bits 2 to 5 hold the eighths that states fill,
        /// and 6 to 9 the highlighted ones.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        states: Option<Vec<u32>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        curve: Option<Curve>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        mix: Option<Mix>,
    }

    struct Curve {
        columns: usize,
        low: f64,
        high: f64,
        /// In fours: first column, column after the last, least and greatest in thousandths.
        steps: Vec<usize>,
    }

    struct TraceEntity {
        kind: EntityKind,
        title: String,
        r#type: String,
        place: String,
        row: Option<usize>,
        start: Time,
        end: Time,
        fields: Vec<(String, String)>,
        /// Name, number and unit.
        numbers: Vec<(String, Number, String)>,
        value: Option<TraceValue>,
        /// Of a state: its callers and itself.
        path: Option<Vec<String>>,
        /// Of a state: its row in the call tree of the question's `view`.
        call_row: Option<RowId>,
        /// Where a link ends.
        to: Option<LinkEnd>,
        /// Of a state: its longest wait, if the question's `view` shows the trace's wait states.
        wait: Option<TraceWait>,
    }

    struct TraceWait {
        /// Such as `Late sender`.
        kind: &'static str,
        ticks: Time,
        /// The thread that has ended it.
        causer: LinkEnd,
        /// The time in which the causer fell behind.
        range: [Time; 2],
        /// Where it did, unless it has mostly waited itself.
        cause: Option<TraceValue>,
    }

    struct LinkEnd {
        place: String,
        row: Option<usize>,
    }

    /// Times are seconds, clipped to the range. A visit or a message counts where it begins.
    struct TraceStatistics {
        states: Vec<StateLine>,
        states_left_out: usize,
        variables: Vec<VariableLine>,
        messages: MessageStatistics,
    }

    struct StateLine {
        value: TraceValue,
        r#type: String,
        exclusive: f64,
        inclusive: f64,
        /// Its part of the exclusive time of its type.
        share: Number,
        visits: u64,
    }

    struct VariableLine {
        name: String,
        unit: String,
        min: Number,
        mean: Number,
        max: Number,
    }

    struct MessageStatistics {
        count: u64,
        bytes: f64,
        ends: Vec<String>,
        /// Those with the most bytes come first.
        pairs: Vec<MessagePair>,
        pairs_left_out: usize,
    }

    /// `from` and `to` are positions in `ends`.
    struct MessagePair {
        from: usize,
        to: usize,
        count: u64,
        bytes: f64,
    }
}
