//! The answers about a report as a whole, and about the files around it.

use serde::{Deserialize, Serialize};

use super::trees::{RowState, Scale};
use super::view::{MetricDefinition, Part, Tree, View};
use super::{Number, RowId};

/// An element of the report, by the id that it has there. A metric goes by its unique name, since
/// remapping gives it another id.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Entity {
    Metric(String),
    Callpath(u32),
    Region(u32),
    Node(u32),
    Group(u32),
    Location(u32),
}

words! {
    /// Where a metric comes from.
    enum Origin {
        #[serde(rename = "Score-P")] ScoreP,
        #[serde(rename = "Scalasca")] Scalasca,
        Remapping,
        #[serde(rename = "hardware counter")] HardwareCounter,
        User,
        Unknown
    }
}

/// A report, a trace or a folder that a store offers.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FileEntry {
    pub(crate) name: String,
    /// For `ReportHandle.paths`, or for `files` if it is a folder.
    pub(crate) path: String,
    pub(crate) is_folder: bool,
    pub(crate) is_trace: bool,
    pub(crate) bytes: u64,
}

impl FileEntry {
    pub(crate) fn report(name: &str, path: &str, bytes: u64) -> Self {
        Self { name: name.into(), path: path.into(), is_folder: false, is_trace: false, bytes }
    }
}

answers! {
    struct Listing {
        entries: Vec<FileEntry>,
        /// The names of the links in the folder that lead out of what is served.
        links_outside: Vec<String>,
        /// The report to show first.
        open: Option<String>,
        /// The trace to show first, if there is no such report.
        trace: Option<String>,
        /// The addresses of the user's plugins.
        plugins: Vec<String>,
        can_write: bool,
    }

    struct Summary {
        title: String,
        /// It changes when the report's file does.
        version: String,
        warnings: Vec<String>,
        attributes: Vec<(String, String)>,
        metrics: Vec<MetricSummary>,
        call_paths: usize,
        regions: usize,
        processes: usize,
        locations: usize,
        /// The runs of a series. The numbers are of the one selected in the system tree.
        runs: Vec<RunOfSeries>,
        has_tasks: bool,
        /// A raw Score-P report: offer the step `remap`.
        can_remap: bool,
        r#loop: Option<LoopSummary>,
        topologies: Vec<TopologySummary>,
        /// A few words for each step of the handle.
        steps: Vec<String>,
        /// The trace of the same run.
        trace: Option<LinkedTrace>,
        has_patterns: bool,
        has_configuration: bool,
    }

    struct MetricSummary {
        id: RowId,
        name: String,
        display_name: String,
        unit: String,
        origin: Origin,
        /// Empty unless its values are compound.
        #[cfg_attr(test, ts(type = "Part[]"))]
        parts: &'static [Part],
        /// For derived metrics, to fill the editor.
        definition: Option<MetricDefinition>,
    }

    /// It has the rows of the system tree from `row` to `last`.
    struct RunOfSeries {
        row: RowId,
        last: RowId,
        label: String,
    }

    struct LoopSummary {
        /// In the call tree.
        row: RowId,
        iterations: usize,
        hidden: bool,
    }

    struct TopologySummary {
        name: String,
        dimensions: Vec<DimensionSummary>,
    }

    struct DimensionSummary {
        name: String,
        size: u64,
        periodic: bool,
    }

    struct LinkedTrace {
        path: String,
        /// One that is not small is read only when the user asks.
        is_small: bool,
        /// Whether its wait states can be found.
        is_otf2: bool,
    }

    struct Info {
        title: String,
        fields: Vec<(String, String)>,
        /// Where the documentation is. Only `http:`, `https:` and the server's `manuals/`.
        links: Vec<String>,
    }

    struct Selection {
        metric: Vec<Selected>,
        call: Vec<Selected>,
        system: Vec<Selected>,
        value: Number,
        unit: String,
        is_integer: bool,
    }

    struct Selected {
        /// Of a row that a cut has merged, the first call path.
        entity: Entity,
        state: RowState,
    }

    struct TreeRow {
        tree: Tree,
        row: RowId,
    }

    struct Source {
        /// As the report names it; empty if it names none.
        file: String,
        first_line: Option<i32>,
        last_line: Option<i32>,
        /// Null if the file is not among those that are served.
        text: Option<String>,
        /// The called regions that begin in this file, by line.
        regions: Vec<SourceRegion>,
        scale: Scale,
    }

    struct SourceRegion {
        /// In the flat tree.
        row: RowId,
        label: String,
        line: i32,
        /// Inclusive.
        value: Number,
    }

    /// A mistake in a `MetricDefinition`. Lines and columns count from 1.
    struct Problem {
        field: &'static str,
        line: Option<u32>,
        column: Option<u32>,
        message: String,
    }

    struct Fitted {
        view: Box<View>,
        /// A few words for each part of the view that the report no longer has.
        left_out: Vec<String>,
        /// Whether rows that the page keeps by number have lost their meaning.
        is_renumbered: bool,
    }

    struct ConfigurationVariable {
        name: String,
        value: String,
    }
}
