//! The answers about the rows of the trees.

use super::view::Mode;
use super::{Number, RowId};

words! {
    enum RowState { Leaf, Collapsed, Expanded }
    /// How a row stands to those that are found or marked. `below`: it is collapsed over one.
    enum Relation { #[serde(rename = "self")] Itself, Below }
    /// One of two runs that are compared.
    enum Side { #[serde(rename = "A")] A, #[serde(rename = "B")] B }
}

answers! {
    /// A row with a label that makes sense away from its tree.
    struct Member {
        row: RowId,
        label: String,
    }

    /// What a statistic runs over: threads where a worker has been, else processes; streams apart.
    struct Compared {
        #[cfg_attr(test, ts(type = "Population"))]
        over: &'static str,
        count: usize,
        lowest: Member,
        highest: Member,
    }

    /// How to print and colour numbers: the position on the colour scale is |value| / max.
    struct Scale {
        /// `%` in percent modes.
        unit: String,
        is_integer: bool,
        max: f64,
        has_negative: bool,
        /// The greatest value minus the least. Enough digits are printed to show it.
        #[cfg_attr(test, ts(as = "Option<_>", optional))]
        spread: f64,
        /// The selections that the numbers are of, such as `Time · main (exclusive)`.
        #[cfg_attr(test, ts(as = "Option<_>", optional))]
        subject: String,
    }

    struct Row {
        id: RowId,
        /// The rows below it have the ids from `id + 1` to this.
        last: RowId,
        /// The one run that has it. A row of B alone has no values of its own, and takes no action.
        only_in: Option<Side>,
        depth: usize,
        label: String,
        state: RowState,
        selected: bool,
        /// In the tree's mode.
        value: Number,
        absolute: Number,
        /// The position on the colour scale, from -1 to 1. Metrics are scaled within their root.
        colour: Number,
        /// The value at the end of that scale.
        max: Number,
        /// The metric's unit in absolute mode, on roots of the metric tree; otherwise empty.
        unit: String,
        is_integer: bool,
        /// One absolute value for each column asked for. `other` is null if that run lacks the row.
        columns: Vec<Number>,
        /// Of the columns `min` to `imbalance`, if one was asked for.
        compared: Option<Compared>,
        /// Its numbers are a share of a task's or of a cluster's.
        is_estimate: bool,
        /// The percentage of `value` that comes from hidden children, if there are any.
        hidden_share: Number,
        found: Option<Relation>,
        marked: Option<Relation>,
    }

    struct Footer {
        /// The selected rows together, in the tree's mode.
        selected: Number,
        /// That as a percentage of `Scale.max`.
        percent: Number,
        absolute_selected: Number,
        /// What 0 and `Scale.max` stand for, in `absoluteUnit`.
        absolute_min: Number,
        absolute_max: Number,
        absolute_unit: String,
        /// Where the selection is undefined: the mean and standard deviation of those below it.
        mean: Number,
        deviation: Number,
        compared: Option<Compared>,
    }

    struct Rows {
        /// The number of visible rows in the whole tree.
        total: usize,
        /// The position of `rows[0]`.
        first: usize,
        rows: Vec<Row>,
        /// The selection in effect, and the position of its latest row.
        selected: Vec<RowId>,
        cursor: usize,
        mode: Mode,
        modes: Vec<Mode>,
        scale: Scale,
        footer: Footer,
        /// The number of unhidden rows that match `find`.
        matches: usize,
        /// Why `find` is no regular expression.
        find_error: Option<String>,
    }
}
