//! Each question, and the type of its answer. Sizes that a question asks for are capped.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{RowId, advice::*, plots::*, report::*, traces::*, trees::*, view::*};

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AnyQuestion", optional_fields))]
#[serde(
    tag = "ask",
    deny_unknown_fields,
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
#[rustfmt::skip]
pub(crate) enum Question {
    /// Lists a folder; without one, what the program was started on.
    Files { folder: Option<String> },
    /// The report that each file or folder stands for. Those that stand for none are left out.
    Runs { paths: Vec<String> },
    Summary { report: ReportHandle },
    /// At most 2,000 visible rows from position `first`.
    Rows { view: View, tree: Tree, first: usize, count: usize, columns: Option<Vec<Column>> },
    /// The view after an action.
    Act { view: View, tree: Tree, action: Action },
    /// All that the report says about a row, by default the latest selected one.
    Info { view: View, tree: Tree, row: Option<RowId> },
    /// What each pane has selected, and the absolute number of all three together.
    Selection { view: View },
    RowsOf { report: ReportHandle, entities: Vec<Entity> },
    /// The file of the selected region. `path` relocates it.
    Source { view: View, path: Option<String> },
    /// Checks a definition without adding it.
    CheckMetric { report: ReportHandle, metric: MetricDefinition },
    /// Reads `key: value` lines.
    ParseMetric { text: String },
    /// Writes a new file beside the report's first; never replaces one.
    SaveCopy { report: ReportHandle, name: String },
    /// Writes `view.report` less `view.other`, both with their steps, beside the first.
    SaveDifference { view: View, name: String },
    /// Whatever JSON the page last saved for this file, such as bookmarks.
    LoadState { path: String },
    SaveState { path: String, #[cfg_attr(test, ts(type = "unknown"))] state: Json },
    /// A view from a link or a bookmark of version 1, with the same rows under today's numbers.
    Upgrade { view: View },
    /// The names behind a view's rows. Keep them beside a view that outlives the window.
    Pin { view: View },
    /// A kept view, as far as it fits its report today. Without pins, its numbers are trusted.
    Fit { view: View, #[cfg_attr(test, ts(type = "unknown", optional))] pins: Option<Json> },
    Preferences {},
    SetPreference { name: String, #[cfg_attr(test, ts(type = "unknown"))] value: Json },

    /// Of those who are compared in `View.subset`. Like all plots it is absolute, and follows the
    /// selected metrics and the panes to the left of its tree.
    Statistics { view: View, streams: Option<bool> },
    /// The 500 regions whose maximum lies furthest above their mean, in the selected metric.
    Imbalance { view: View },
    /// The locations in `View.subset`, in at most `bins` (up to 4,096) bins.
    Locations { view: View, bins: usize },
    /// The visible system rows at or below `root`, as wide as their share of the locations.
    Sunburst { view: View, root: Option<RowId>, min_width: Option<f64>, all_levels: Option<bool> },
    /// Each of up to three `axes` lists the dimensions that it shows, outer first; several fold.
    /// Every other dimension is held at its index in `fixed` (by dimension; 0 by default).
    Topology { view: View, index: usize, axes: Vec<Vec<usize>>, fixed: Option<Vec<u64>> },
    /// The selected call paths in each iteration of the loop; whole iterations if the selection is
    /// not inside one.
    Iterations { view: View, bins: usize },
    /// The call paths at or below `root`, heaviest first, down to `minWidth`; at most 5,000.
    Flame { view: View, root: Option<RowId>, min_width: Option<f64>, imbalance: Option<bool> },
    /// The merged callers and callees of a flat row, by default the selected region.
    Callers { view: View, row: Option<RowId> },

    /// What to fix in the report before its steps. A trace that is not small counts only `withTrace`.
    Audit { report: ReportHandle, with_trace: Option<bool> },
    /// The scaling study of some reports, as a page without scripts.
    Scaling { paths: Vec<String>, weak: Option<bool> },
    /// The statistics of wait states.
    Patterns { view: View },
    /// The `scorep.cfg` beside the report.
    Configuration { report: ReportHandle },
    /// The POP efficiencies of the selected call paths, against `View.other` if there is one.
    /// Without a model, the one that suits the runs.
    Advisor { view: View, model: Option<PopModel> },
    /// The regions and the files of some rows of the call pane, as a filter file must spell them.
    FilterPatterns { view: View, tree: Tree, rows: Vec<RowId> },
    /// The size of a trace without and with a filter file's text, and the 500 largest regions.
    Score { report: ReportHandle, filter: String },

    /// Reads a trace. The two latest stay in memory. `trace` is a path from `files` or from
    /// `Summary.trace`. With `/?from=2&to=3.5&ranks=0-3,8` after it, or some of those settings, it
    /// names a part of that trace. Those times are seconds.
    Trace { trace: String },
    /// Passes over a trace of any size without keeping it.
    TraceExtent { trace: String },
    Timeline(FrameQuestion),
    TraceEntity(EntityQuestion),
    TraceInstance(InstanceQuestion),
    /// Of the containers and types that `lanes` keeps.
    TraceStatistics { trace: String, lanes: Option<Lanes>, range: Span },
}

/// What a user does to a tree. `row` defaults to the whole tree where it is optional.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "do", deny_unknown_fields, rename_all = "camelCase")]
#[rustfmt::skip]
pub(crate) enum Action {
    /// Replaces the selection, or with `toggle` adds or removes the rows. Reveals them.
    /// With `collapse`, each stands for all below it too.
    Select { rows: Vec<RowId>, toggle: Option<bool>, collapse: Option<bool> },
    /// Selects the visible rows between two positions, in either order; `to` is the latest.
    SelectRange { from: usize, to: usize },
    /// Moves the selection by visible rows, stopping at the ends; `extend` keeps the old one.
    Move { by: i64, extend: Option<bool> },
    SelectParent,
    Expand { row: RowId },
    Collapse { row: RowId },
    Toggle { row: RowId },
    ExpandAll { row: Option<RowId> },
    CollapseAll { row: Option<RowId> },
    ExpandLargest { row: Option<RowId> },
    HotPath { row: Option<RowId> },
    /// Expands all rows down to the level of this one, and collapses the rest.
    ExpandLevel { row: RowId },
    ExpandMarked,
    ExpandFound,
    SelectFound,
    FindNext,
    FindPrevious,
    /// Adds to `hidden` the rows that are below this percentage now.
    HideBelow { percent: f64 },
    /// Takes the row's children out of `hidden`.
    ShowChildren { row: RowId },
    /// Takes over the selection, expansion and mode of the same tree in another view, by name.
    Follow { leader: Box<View> },
    /// Appends a step to `View.report`, and carries selections and expansions over.
    AddStep { step: Step },
    /// Removes the last step.
    Undo,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AnyAnswer"))]
#[serde(tag = "ask", content = "ok", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[rustfmt::skip]
pub(crate) enum Answer {
    Files(Listing),
    Runs { reports: Vec<String> },
    Summary(Summary),
    Rows(Rows),
    Act {
        view: Box<View>,
        /// The position of the latest selected row in the tree that was acted on.
        cursor: usize,
    },
    Info(Info),
    Selection(Selection),
    RowsOf {
        /// Null for an element that no tree shows.
        rows: Vec<Option<TreeRow>>,
    },
    Source(Source),
    CheckMetric { problems: Vec<Problem> },
    ParseMetric(MetricDefinition),
    SaveCopy { path: String },
    SaveDifference { path: String },
    LoadState { #[cfg_attr(test, ts(type = "unknown"))] state: Option<Json> },
    SaveState {},
    Upgrade(Fitted),
    Pin { #[cfg_attr(test, ts(type = "unknown"))] pins: Json },
    Fit(Fitted),
    Preferences {
        /// The user's settings by name; null where only the browser can keep them.
        #[cfg_attr(test, ts(type = "Record<string, unknown> | null"))]
        values: Option<serde_json::Map<String, Json>>,
    },
    SetPreference {},

    Statistics(Distribution),
    Imbalance { scale: Scale, regions: Vec<RegionImbalance> },
    Locations { scale: Scale, bins: Vec<LocationBin> },
    Sunburst { scale: Scale, arcs: Vec<SunburstArc> },
    Topology(TopologyCells),
    Iterations(Iterations),
    Flame(FlameGraph),
    Callers(CallerChains),

    Audit(Audit),
    Scaling { page: String },
    Patterns { patterns: Vec<Pattern> },
    Configuration { variables: Vec<ConfigurationVariable> },
    Advisor(Advice),
    FilterPatterns { regions: Vec<String>, files: Vec<String> },
    Score(FilterEstimate),

    Trace(TraceSummary),
    TraceExtent(TraceExtent),
    Timeline(TimelineFrame),
    TraceEntity { entity: Option<TraceEntity> },
    TraceInstance { entity: Option<TraceEntity> },
    TraceStatistics(TraceStatistics),
}
