//! The steps of a report handle: cuts, loops, remapping and changes to derived metrics.

use std::sync::{Arc, OnceLock};

use cube_analysis::{Remap, Spec};
use cuber::{CnodeId, Definitions, Flavour, Report};

use super::outline::Fate;
use super::{Model, Outline, metric_shape, metrics, next_serial};
use crate::Result;
use crate::fault::refused;
use crate::shape::Row;
use crate::view::{Step, Tree};

/// A call path whose children are iterations.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub(crate) cnode: CnodeId,
    /// The call paths of each iteration: one, unless rows were merged before.
    pub(crate) iterations: Arc<[Vec<CnodeId>]>,
    pub(crate) is_hidden: bool,
}

impl Loop {
    fn at(calls: &Outline, row: Row) -> Self {
        let cnodes = |child| calls.terms(child, Flavour::Inclusive).map(|term| term.0).collect();
        let iterations = calls.shape.children(Some(row)).map(cnodes).collect();
        Self { cnode: calls.cnode(row), iterations, is_hidden: false }
    }

    /// Finds the iterations of Score-P's dynamic regions, clustered or not.
    pub(super) fn preset(definitions: &Definitions, calls: &Outline) -> Option<Self> {
        let is_iteration = |row| {
            let name = definitions.cnode_name(calls.cnode(row));
            name.starts_with("iteration=") || name.starts_with("instance=")
        };
        let mut inner = (0..calls.shape.len()).filter(|&row| !calls.shape.is_leaf(row));
        let row = inner.find(|&row| calls.shape.children(Some(row)).all(is_iteration))?;
        Some(Self::at(calls, row))
    }
}

impl Model {
    pub(crate) fn apply(&self, step: &Step) -> Result<Self> {
        let mut next = Self { serial: next_serial(), flat: OnceLock::new(), ..self.clone() };
        let words = match step {
            Step::SetRoot { rows } => format!("Root: {}", next.set_root(rows)?),
            Step::Prune { rows } => format!("Pruned: {}", next.absorb(rows, Some)?),
            Step::SetLeaf { rows } => {
                format!("Leaf: {}", next.absorb(rows, |row| self.calls.shape.parent(row))?)
            }
            Step::SetLoop { row } => {
                if self.calls.shape.is_leaf(self.calls.shape.check(*row)?) {
                    return Err(refused("A loop needs children to be its iterations."));
                }
                next.looped = Some(Loop::at(&self.calls, *row));
                format!("Loop: {}", self.label(Tree::Call, *row))
            }
            Step::HideIterations => {
                next.set_calls(self.without_iterations()?)?;
                next.looped.iter_mut().for_each(|looped| looped.is_hidden = true);
                "Iterations hidden".to_owned()
            }
            Step::Remap { scalasca } => {
                let spec = Spec::embedded(&self.report)?;
                let spec = spec.ok_or_else(|| refused("This report has no remapping rules."))?;
                let mut options = Remap::default();
                options.scalasca_metrics = *scalasca;
                next.set_report(cube_analysis::remap(&self.report, &spec, options)?);
                if *scalasca { "Remapped, with idle threads" } else { "Remapped" }.to_owned()
            }
            Step::DefineMetric { metric } => {
                next.set_report(metrics::define(&self.report, metric)?);
                format!("Metric: {}", metric.name)
            }
            Step::RemoveMetric { name } => {
                next.set_report(metrics::remove(&self.report, name)?);
                format!("Removed: {name}")
            }
        };
        next.history.push(words);
        Ok(next)
    }

    pub(crate) fn loop_row(&self) -> Option<Row> {
        self.calls.shape.rows.get(self.looped.as_ref()?.cnode.index())
    }

    /// The call tree with like call paths of all iterations merged.
    pub(crate) fn without_iterations(&self) -> Result<Arc<Outline>> {
        let top = self.loop_row().ok_or_else(|| refused("Set a call path as the loop first."))?;
        if self.looped.as_ref().is_some_and(|looped| looped.is_hidden) {
            return Ok(self.calls.clone());
        }
        let shape = &self.calls.shape;
        Ok(Arc::new(self.calls.cut(self.definitions(), |row| match shape.parent(row) {
            Some(parent) if parent == top => Fate::Dissolved,
            Some(parent) if shape.subtree(top).contains(&parent) => Fate::Merged,
            _ => Fate::Kept,
        })))
    }

    /// The report must have the same call paths and locations.
    fn set_report(&mut self, report: Report) {
        self.metrics = metric_shape(report.definitions());
        self.report = Arc::new(report);
    }

    fn set_calls(&mut self, calls: Arc<Outline>) -> Result<()> {
        if calls.shape.len() == 0 {
            return Err(refused("No call path would be left."));
        }
        (self.calls, self.is_cut) = (calls, true);
        Ok(())
    }

    /// By row whether it is among `rows`, and a few words for them.
    fn chosen(&self, rows: &[Row]) -> Result<(Vec<bool>, String)> {
        let mut chosen = vec![false; self.calls.shape.len()];
        for &row in rows {
            chosen[self.calls.shape.check(row)?] = true;
        }
        let words = match *rows {
            [row] => self.label(Tree::Call, row).into_owned(),
            _ => format!("{} call paths", rows.len()),
        };
        Ok((chosen, words))
    }

    fn set_root(&mut self, rows: &[Row]) -> Result<String> {
        let (mut inside, words) = self.chosen(rows)?;
        for row in 0..inside.len() {
            inside[row] |= self.calls.shape.parent(row).is_some_and(|parent| inside[parent]);
        }
        let fate = |row: Row| if inside[row] { Fate::Kept } else { Fate::Dropped };
        self.set_calls(Arc::new(self.calls.cut(self.definitions(), fate)))?;
        // The task tree does not say below which call paths its time was spent.
        self.tasks = Arc::default();
        Ok(words)
    }

    /// Removes each row whose `decider` is among `rows`.
    fn absorb(&mut self, rows: &[Row], decider: impl Fn(Row) -> Option<Row>) -> Result<String> {
        let (chosen, words) = self.chosen(rows)?;
        let fate = |row| match decider(row).is_some_and(|decider| chosen[decider]) {
            true => Fate::Absorbed,
            false => Fate::Kept,
        };
        self.set_calls(Arc::new(self.calls.cut(self.definitions(), fate)))?;
        Ok(words)
    }
}
