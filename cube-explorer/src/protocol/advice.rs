//! The answers that judge a run: its audit, wait states, efficiencies, and the size of a trace.

use super::{Number, RowId, TreeRow};

words! {
    enum PopModel { Mpi, Multiplicative, Additive, Bsc }
}

answers! {
    /// One kind of wait state. Times are seconds.
    struct Pattern {
        name: String,
        /// The name to show, such as `Late sender`.
        title: String,
        /// The row of its metric, if the report has it.
        metric: Option<RowId>,
        /// Null where only sums are known. Then the instances are whole call paths.
        count: Option<u64>,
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
        enter: Number,
        exit: Number,
        duration: f64,
    }

    /// In its sentences, names stand between backticks.
    struct Audit {
        summary: String,
        runtime: f64,
        split: Vec<RuntimePart>,
        /// Rows of text, headings first; empty for a single thread.
        efficiencies: Vec<Vec<String>>,
        findings: Vec<Finding>,
        notes: Vec<String>,
        /// The call path with the most work of its own.
        hottest: Option<RowId>,
        /// Whether there is a trace that the audit has not used.
        can_use_trace: bool,
        /// The same as a page to save.
        page: String,
    }

    struct RuntimePart {
        name: &'static str,
        color: &'static str,
        seconds: f64,
    }

    struct Finding {
        headline: String,
        path: String,
        source: Option<String>,
        evidence: String,
        advice: &'static str,
        /// Its call path or, if that is in many iterations, its region.
        call: Option<TreeRow>,
        /// The system row of the first of its ranks, unless it has all.
        process: Option<RowId>,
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
