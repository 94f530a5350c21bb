//! The answers behind the plots.

use super::trees::{Compared, Member, RowState, Scale};
use super::{Number, RowId};

answers! {
    /// A row of the system tree, and its value.
    struct Located {
        row: RowId,
        label: String,
        value: f64,
    }

    #[cfg_attr(test, ts(rename = "Statistics"))]
    struct Distribution {
        scale: Scale,
        compared: Option<Compared>,
        /// Both processors and streams took part, and the question says which count.
        has_streams_apart: bool,
        count: usize,
        min: Number,
        q1: Number,
        median: Number,
        q3: Number,
        max: Number,
        mean: Number,
        variance: Number,
        deviation: Number,
        /// A kernel density with peak 1, at evenly spaced values from `min` to `max`.
        density: Vec<f64>,
        /// Up to 100 of the values furthest beyond 1.5 box heights from the box.
        outliers: Vec<Located>,
    }

    /// Consecutive locations. Each is a bin of its own if there are few enough.
    struct Bin {
        /// The system row and the label of the first.
        row: RowId,
        label: String,
        /// Such as `3.1` for thread 1 of process 3.
        ranks: String,
        count: usize,
    }

    struct LocationBin {
        #[serde(flatten)]
        bin: Bin,
        min: Number,
        mean: Number,
        max: Number,
    }

    /// `start` and `width` are fractions of the whole. Parents come before their children.
    struct Segment {
        row: RowId,
        depth: usize,
        start: f64,
        width: f64,
        label: String,
        /// Inclusive.
        value: Number,
        selected: bool,
    }

    #[cfg_attr(test, ts(rename = "Arc"))]
    struct SunburstArc {
        #[serde(flatten)]
        segment: Segment,
        state: RowState,
        /// From -1 to 1, against the largest magnitude of its ring.
        colour: Number,
        /// Above 1, it stands for so many thin rows from `row` on, and `value` is their mean.
        count: usize,
    }

    struct FlameGraph {
        scale: Scale,
        frames: Vec<Frame>,
        /// From a root down to the parent of the question's `root`.
        ancestors: Vec<Member>,
    }

    struct Frame {
        #[serde(flatten)]
        segment: Segment,
        exclusive: Number,
        #[cfg_attr(test, ts(type = "Family"))]
        family: &'static str,
        is_estimate: bool,
        /// Whether it matches the tree's `find`.
        is_found: bool,
        /// Inclusive, in `View.other`.
        other: Number,
        /// Max / mean, if asked for.
        imbalance: Number,
        compared: Option<Compared>,
    }

    /// Of a region's exclusive value.
    struct RegionImbalance {
        /// In the flat tree.
        row: RowId,
        label: String,
        /// The maximum less the mean.
        lost: Number,
        /// Max / mean.
        imbalance: Number,
        mean: Number,
        max: Number,
        #[cfg_attr(test, ts(type = "Population"))]
        over: &'static str,
        count: usize,
        highest: Member,
    }

    /// Cell (x, y, z) is at `x + size[0] * (y + size[1] * z)`. Past 65,536 cells, each stands for a
    /// block of `step` coordinates and holds their mean.
    struct TopologyCells {
        scale: Scale,
        size: [u64; 3],
        step: [u64; 3],
        values: Vec<Number>,
        /// The system row of each cell's first location; null if it is unused.
        rows: Vec<Option<RowId>>,
        /// The positions of the cells that hold a selected location.
        selected: Vec<usize>,
    }

    struct Iterations {
        scale: Scale,
        /// A column is the mean of so many iterations.
        step: usize,
        labels: Vec<String>,
        bins: Vec<Bin>,
        /// By column (up to 1,024), the mean of each bin (up to 512).
        values: Vec<Vec<Number>>,
        statistics: IterationStatistics,
        #[cfg_attr(test, ts(type = "Population"))]
        over: &'static str,
        /// The numbers are shares, as in clustered iterations.
        is_estimate: bool,
    }

    /// One value for each column.
    struct IterationStatistics {
        min: Vec<Number>,
        q1: Vec<Number>,
        median: Vec<Number>,
        q3: Vec<Number>,
        max: Vec<Number>,
        mean: Vec<Number>,
    }

    struct CallerChains {
        scale: Scale,
        label: String,
        inclusive: Number,
        exclusive: Number,
        callers: Vec<ChainLink>,
        callees: Vec<ChainLink>,
    }

    /// A region on a chain of callers or callees. Parents come first, and heavy siblings.
    #[cfg_attr(test, ts(rename = "Link"))]
    struct ChainLink {
        /// In the flat tree.
        row: RowId,
        /// 0 is nearest.
        depth: usize,
        label: String,
        value: Number,
        /// The heaviest call path that it stands for.
        call_row: RowId,
    }
}
