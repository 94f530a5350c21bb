//! An open report with the trees that the panes show of it.

mod calls;
mod flat;
pub(crate) mod matching;
mod metrics;
mod row_tree;
mod steps;
mod system;
mod trace;

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cube_analysis::CutStack;
use cuber::{Definitions, LocationId, Metric, MetricId, Region, RegionKind, Report, Tasks, names};

use calls::CallTree;

use crate::protocol::{RowId, Tree};
pub(crate) use calls::Term;
pub(crate) use row_tree::{RowMap, RowTree};
pub(crate) use steps::Loop;
pub(crate) use trace::LoadedTrace;

/// Tells a root that the call tree leaves to the Tasks tab.
type IsApart = fn(&Region<'_>) -> bool;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Tells its results from those of other models in a cache.
    pub(crate) serial: u64,
    /// The report before any step.
    pub(crate) opened: Arc<Report>,
    /// That with the steps that change metrics. They come before all cuts, so that an expression
    /// sees the call paths that were measured. Call paths keep their ids.
    pub(crate) uncut: Arc<Report>,
    cuts: CutStack,
    /// What the cuts make of it. Metrics and regions keep their ids.
    shown: CallTree,
    /// The same rows, by the call paths of `uncut` that they stand for.
    pub(crate) calls: Arc<RowTree>,
    tasks: CallTree,
    is_apart: IsApart,
    pub(crate) system: Arc<RowTree>,
    pub(crate) metrics: Arc<RowTree>,
    flat: OnceLock<Arc<RowTree>>,
    void: Arc<OnceLock<Vec<LocationId>>>,
    pub(crate) looped: Option<Loop>,
    /// A few words for each step that led here.
    pub(crate) history: Vec<String>,
}

fn next_serial() -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    SERIAL.fetch_add(1, Ordering::Relaxed)
}

impl Model {
    pub(crate) fn new(report: Arc<Report>) -> Self {
        // A notebook's report may have its tasks detached.
        let is_detached = report.options().detaches_tasks();
        Self::with_roots_apart(
            report,
            if is_detached { RegionKind::is_task_root } else { |_| false },
        )
    }

    pub(crate) fn with_roots_apart(report: Arc<Report>, is_apart: IsApart) -> Self {
        let shown = CallTree::new(report.clone(), |root| !is_apart(root));
        let tasks = if report.has_tasks() {
            let detached = report.view(report.options().without_listener().tasks(Tasks::Detached));
            CallTree::new(Arc::new(detached), RegionKind::is_task_root)
        } else {
            CallTree::empty(&report)
        };
        let cuts = CutStack::new(report.clone());
        Self {
            serial: next_serial(),
            looped: Loop::preset(&cuts, &shown),
            calls: shown.row_tree.clone(),
            shown,
            tasks,
            is_apart,
            cuts,
            system: Arc::new(system::row_tree(report.definitions())),
            metrics: metrics::row_tree(report.definitions()),
            flat: OnceLock::new(),
            void: Arc::default(),
            history: Vec::new(),
            opened: report.clone(),
            uncut: report,
        }
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        self.uncut.definitions()
    }

    pub(crate) fn is_cut(&self) -> bool {
        self.cuts.is_cut()
    }

    pub(crate) fn has_tasks(&self) -> bool {
        self.tasks.row_tree.len() > 0
    }

    pub(crate) fn row_tree(&self, tree: Tree) -> &RowTree {
        match tree {
            Tree::Metric => &self.metrics,
            Tree::Call => &self.calls,
            Tree::Task => &self.tasks.row_tree,
            Tree::Flat => self.flat.get_or_init(|| Arc::new(flat::row_tree(self))),
            Tree::System => &self.system,
        }
    }

    pub(crate) fn metric_id(&self, row: RowId) -> MetricId {
        MetricId::new(self.metrics.entity(row) as u32)
    }

    pub(crate) fn metric(&self, row: RowId) -> &Metric {
        self.definitions().metric(self.metric_id(row))
    }

    pub(crate) fn metric_row(&self, name: &str) -> Option<RowId> {
        self.metrics.rows.get(self.definitions().find_metric(name)?.index())
    }

    pub(crate) fn label(&self, tree: Tree, row: RowId) -> Cow<'_, str> {
        match tree {
            Tree::Call | Tree::Task => names::label(self.definitions(), self.origin(tree, row)),
            Tree::Flat if self.row_tree(tree).depth(row) > 0 => "Subroutines".into(),
            Tree::Flat => self.definitions().region_name(self.callee(tree, row)).into(),
            Tree::Metric => match self.metric(row) {
                metric if metric.display_name.is_empty() => metric.name.as_str().into(),
                metric => metric.display_name.as_str().into(),
            },
            Tree::System => self.resource_name(row).into(),
        }
    }
}
