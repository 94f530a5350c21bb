//! An open report with the trees that the panes show of it.

mod cut_report;
mod demangle;
mod flat;
mod labels;
pub(crate) mod matching;
pub(crate) mod metrics;
mod outline;
mod steps;
mod system;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cuber::{CnodeId, Definitions, Flavour, LocationId, Metric, MetricId, RegionId, Report};
use hashbrown::HashMap;

use crate::shape::{Row, Shape};
use crate::view::Tree;
use flat::Flat;
pub(crate) use labels::{call_label, parameter_text};
pub(crate) use outline::{Outline, Term};
pub(crate) use steps::Loop;

#[derive(Clone, Debug)]
pub(crate) struct Model {
    /// Tells its results from those of other models in a cache.
    pub(crate) serial: u64,
    pub(crate) report: Arc<Report>,
    pub(crate) calls: Arc<Outline>,
    tasks: Arc<Outline>,
    pub(crate) system: Arc<Shape>,
    pub(crate) metrics: Arc<Shape>,
    flat: OnceLock<Arc<Flat>>,
    void: Arc<OnceLock<Vec<LocationId>>>,
    /// By mangled name.
    demangled: Arc<OnceLock<HashMap<String, String>>>,
    pub(crate) looped: Option<Loop>,
    pub(crate) is_cut: bool,
    /// A few words for each step that led here.
    pub(crate) history: Vec<String>,
}

fn next_serial() -> u64 {
    static SERIAL: AtomicU64 = AtomicU64::new(0);
    SERIAL.fetch_add(1, Ordering::Relaxed)
}

fn metric_shape(definitions: &Definitions) -> Arc<Shape> {
    let (tree, mut shape) = (definitions.metric_tree(), Shape::new(definitions.metrics().len()));
    for id in tree.preorder() {
        shape.push(id.index(), tree.parent(id).and_then(|parent| shape.rows.get(parent.index())));
    }
    Arc::new(shape.finish())
}

impl Model {
    pub(crate) fn new(report: Report) -> Self {
        let definitions = report.definitions();
        let holds_tasks = |&root: &CnodeId| {
            let region = definitions.region(definitions.cnode(root).callee);
            (region.name, region.role) == ("TASKS", "artificial")
        };
        let (tasks, calls): (Vec<_>, Vec<_>) =
            definitions.call_tree().roots().partition(holds_tasks);
        let calls = Outline::new(definitions, &calls);
        Self {
            serial: next_serial(),
            looped: Loop::preset(definitions, &calls),
            calls: Arc::new(calls),
            tasks: Arc::new(Outline::new(definitions, &tasks)),
            system: Arc::new(system::shape(definitions)),
            metrics: metric_shape(definitions),
            flat: OnceLock::new(),
            void: Arc::default(),
            demangled: Arc::default(),
            is_cut: false,
            history: Vec::new(),
            report: Arc::new(report),
        }
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        self.report.definitions()
    }

    pub(crate) fn has_tasks(&self) -> bool {
        self.tasks.shape.len() > 0
    }

    pub(crate) fn flat(&self) -> &Flat {
        self.flat.get_or_init(|| Arc::new(Flat::new(self)))
    }

    pub(crate) fn outline(&self, tree: Tree) -> &Outline {
        if tree == Tree::Task { &self.tasks } else { &self.calls }
    }

    pub(crate) fn shape(&self, tree: Tree) -> &Shape {
        match tree {
            Tree::Metric => &self.metrics,
            Tree::Call | Tree::Task => &self.outline(tree).shape,
            Tree::Flat => &self.flat().shape,
            Tree::System => &self.system,
        }
    }

    pub(crate) fn metric_id(&self, row: Row) -> MetricId {
        MetricId::new(self.metrics.entity(row) as u32)
    }

    pub(crate) fn metric(&self, row: Row) -> &Metric {
        self.definitions().metric(self.metric_id(row))
    }

    pub(crate) fn metric_row(&self, name: &str) -> Option<Row> {
        self.metrics.rows.get(self.definitions().find_metric(name)?.index())
    }

    /// The region of a row in the call pane.
    pub(crate) fn callee(&self, tree: Tree, row: Row) -> RegionId {
        match tree {
            Tree::Flat => self.flat().region(row),
            _ => self.definitions().cnode(self.outline(tree).cnode(row)).callee,
        }
    }

    /// The call paths that add up to some rows of the call pane.
    pub(crate) fn terms(&self, tree: Tree, rows: &[(Row, Flavour)]) -> Vec<Term> {
        let mut terms = Vec::new();
        for &(row, flavour) in rows {
            match tree {
                Tree::Flat => terms.extend(self.flat().terms(self, row, flavour)),
                _ => terms.extend(self.outline(tree).terms(row, flavour)),
            }
        }
        terms
    }
}
