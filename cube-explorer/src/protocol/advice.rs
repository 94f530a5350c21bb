//! The answers that judge a run: wait states, efficiencies, and the size of a trace.

use super::{Number, RowId};

words! {
    enum PopModel { Mpi, Multiplicative, Additive, Bsc }
}

answers! {
    /// One kind of wait state. Times are seconds.
    struct Pattern {
        name: String,
        /// The row of its metric, if the report has it.
        metric: Option<RowId>,
        count: u64,
        mean: Number,
        median: Number,
        min: Number,
        max: Number,
        sum: Number,
        variance: Number,
        q1: Number,
        q3: Number,
        worst: Vec<PatternInstance>,
    }

    struct PatternInstance {
        /// In the call tree.
        row: Option<RowId>,
        label: String,
        enter: f64,
        exit: f64,
        duration: f64,
    }

    struct Advice {
        /// The call paths that are rated.
        subject: String,
        model: PopModel,
        efficiencies: Vec<Figure>,
        quantities: Vec<Figure>,
    }

    struct Figure {
        key: &'static str,
        name: &'static str,
        depth: usize,
        value: Number,
        /// Such as `needs trace analysis`, where there is no value.
        need: Option<String>,
        #[cfg_attr(test, ts(type = "Rating | null"))]
        rating: Option<&'static str>,
    }

    struct FilterEstimate {
        before: TraceSize,
        after: TraceSize,
        regions: Vec<ScoreLine>,
        /// The files that the filter excludes. No rule for a region can bring theirs back.
        excluded_files: Vec<ExcludedFile>,
        /// The patterns of regions with many short visits.
        proposed: Vec<String>,
        warnings: Vec<String>,
    }

    struct TraceSize {
        trace_bytes: u64,
        buffer_bytes: u64,
        memory_bytes: u64,
    }

    struct ScoreLine {
        name: String,
        /// The name as a filter file must spell it.
        pattern: String,
        /// `USR`, `MPI` and so on.
        kind: &'static str,
        /// In the buffer of the worst process.
        bytes: u64,
        visits: u64,
        time: f64,
        filtered: bool,
        can_filter: bool,
    }

    /// A file and its regions, as a filter file must spell them.
    struct ExcludedFile {
        pattern: String,
        regions: Vec<String>,
    }
}
