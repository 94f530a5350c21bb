//! The questions, as `web/src/protocol.ts` documents them.

use serde::Deserialize;

use crate::names::Pins;
use crate::shape::Row;
use crate::side::Entity;
use crate::view::{Column, Handle, MetricDefinition, PopModel, Step, Tree, View};

#[derive(Debug, Deserialize)]
#[serde(
    tag = "ask",
    deny_unknown_fields,
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
#[rustfmt::skip]
pub(crate) enum Question {
    Files { folder: Option<String> },
    Runs { paths: Vec<String> },
    Summary { report: Handle },
    Rows { view: View, tree: Tree, first: usize, count: usize, columns: Option<Vec<Column>> },
    Act { view: View, tree: Tree, action: Action },
    Info { view: View, tree: Tree, row: Option<Row> },
    Selection { view: View },
    RowsOf { report: Handle, entities: Vec<Entity> },
    Source { view: View, path: Option<String> },
    CheckMetric { report: Handle, metric: MetricDefinition },
    ParseMetric { text: String },
    SaveCopy { report: Handle, name: String },
    SaveDifference { view: View, name: String },
    LoadState { path: String },
    SaveState { path: String, state: serde_json::Value },
    Upgrade { view: View },
    Pin { view: View },
    Fit { view: View, pins: Option<Box<Pins>> },
    Preferences {},
    SetPreference { name: String, value: serde_json::Value },
    Statistics { view: View, streams: Option<bool> },
    Imbalance { view: View },
    Locations { view: View, bins: usize },
    Sunburst { view: View, root: Option<Row>, min_width: Option<f64>, all_levels: Option<bool> },
    Topology { view: View, index: usize, axes: Vec<Vec<usize>>, fixed: Option<Vec<u64>> },
    Iterations { view: View, bins: usize },
    Flame { view: View, root: Option<Row>, min_width: Option<f64>, imbalance: Option<bool> },
    Callers { view: View, row: Option<Row> },
    Patterns { view: View },
    Configuration { report: Handle },
    Advisor { view: View, model: Option<PopModel> },
    FilterPatterns { view: View, tree: Tree, rows: Vec<Row> },
    Score { report: Handle, filter: String },
    #[cfg(feature = "server")]
    Trace(crate::timeline::TraceQuestion),
    #[cfg(feature = "server")]
    TraceExtent(crate::timeline::ExtentQuestion),
    #[cfg(feature = "server")]
    Timeline(crate::timeline::FrameQuestion),
    #[cfg(feature = "server")]
    TraceEntity(crate::timeline::EntityQuestion),
    #[cfg(feature = "server")]
    TraceInstance(crate::timeline::InstanceQuestion),
    #[cfg(feature = "server")]
    TraceStatistics(crate::timeline::StatisticsQuestion),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "do", deny_unknown_fields, rename_all = "camelCase")]
pub(crate) enum Action {
    Select { rows: Vec<Row>, toggle: Option<bool>, collapse: Option<bool> },
    SelectRange { from: usize, to: usize },
    Move { by: i64, extend: Option<bool> },
    SelectParent,
    Expand { row: Row },
    Collapse { row: Row },
    Toggle { row: Row },
    ExpandAll { row: Option<Row> },
    CollapseAll { row: Option<Row> },
    ExpandLargest { row: Option<Row> },
    HotPath { row: Option<Row> },
    ExpandLevel { row: Row },
    ExpandMarked,
    ExpandFound,
    SelectFound,
    FindNext,
    FindPrevious,
    HideBelow { percent: f64 },
    ShowChildren { row: Row },
    Follow { leader: Box<View> },
    AddStep { step: Step },
    Undo,
}
