//! The steps of a report handle: cuts, loops, remapping and changes to derived metrics.

use std::sync::{Arc, OnceLock};

use cube_analysis::{CutStack, PathCut, Remap, Spec, TreeChange, edit_metrics};
use cuber::{CnodeId, Report};

use super::{CallTree, Model, metrics, next_serial};
use crate::model::row_tree::RowTree;
use crate::protocol::{Fault, Result, RowId, Step, Tree, refusal, refused};

fn nothing_left() -> Fault {
    refused("No call path would be left.")
}

/// A call path whose children are iterations, in the ids before any cut.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    cnode: CnodeId,
    /// The call paths of each iteration: one, unless rows were merged before.
    pub(crate) iterations: Arc<[Vec<CnodeId>]>,
    pub(crate) is_hidden: bool,
}

impl Loop {
    pub(super) fn preset(uncut: &CutStack, calls: &CallTree) -> Option<Self> {
        let loops = cube_analysis::loops(uncut.report().definitions());
        let cnode = loops.into_iter().find(|&cnode| calls.row(cnode).is_some())?;
        Some(Self { cnode, iterations: uncut.uncut_callees(cnode).into(), is_hidden: false })
    }
}

impl Model {
    pub(crate) fn apply(&self, step: &Step) -> Result<Self> {
        let mut next = Self { serial: next_serial(), flat: OnceLock::new(), ..self.clone() };
        let words = match step {
            Step::SetRoot { rows } if rows.is_empty() => return Err(nothing_left()),
            Step::SetRoot { rows } => {
                // The task tree does not say below which call paths its time was spent.
                next.tasks = CallTree::empty(&self.opened);
                format!("Root: {}", next.cut_at(rows, |cut| &mut cut.roots)?)
            }
            Step::Prune { rows } => format!("Pruned: {}", next.cut_at(rows, |cut| &mut cut.prune)?),
            Step::SetLeaf { rows } => {
                format!("Leaf: {}", next.cut_at(rows, |cut| &mut cut.leaves)?)
            }
            Step::SetLoop { row } => {
                if self.calls.is_leaf(self.calls.check(*row)?) {
                    return Err(refused("A loop needs children to be its iterations."));
                }
                let iterations = self.cuts.uncut_callees(self.shown.cnode(*row)).into();
                let cnode = self.origin(Tree::Call, *row);
                next.looped = Some(Loop { cnode, iterations, is_hidden: false });
                format!("Loop: {}", self.label(Tree::Call, *row))
            }
            Step::HideIterations => {
                let top =
                    self.loop_row().ok_or_else(|| refused("Set a call path as the loop first."))?;
                if let Some(looped) = next.looped.as_mut().filter(|looped| !looped.is_hidden) {
                    looped.is_hidden = true;
                    next.cut(TreeChange::Fold(self.shown.cnode(top)))?;
                }
                "Iterations hidden".to_owned()
            }
            Step::Remap { scalasca } => {
                let spec = Spec::of(&self.uncut)?;
                let spec = spec.ok_or_else(|| refused("This report has no remapping rules."))?;
                let mut options = Remap::default();
                options.scalasca_metrics = *scalasca;
                next.change_metrics(|report| Ok(cube_analysis::remap(report, &spec, options)?))?;
                if *scalasca { "Remapped, with idle threads" } else { "Remapped" }.to_owned()
            }
            Step::DefineMetric { metric } => {
                next.change_metrics(|report| {
                    edit_metrics::define(report, metric.to_metric(), metric.parent())
                        .map_err(refusal)
                })?;
                format!("Metric: {}", metric.name)
            }
            Step::RemoveMetric { name } => {
                next.change_metrics(|report| edit_metrics::remove(report, name).map_err(refusal))?;
                format!("Removed: {name}")
            }
        };
        next.history.push(words);
        Ok(next)
    }

    pub(crate) fn loop_row(&self) -> Option<RowId> {
        self.calls.rows.get(self.looped.as_ref()?.cnode.index())
    }

    /// `change` must keep the call paths and the locations.
    fn change_metrics(&mut self, change: impl Fn(&Arc<Report>) -> Result<Report>) -> Result<()> {
        self.uncut = Arc::new(change(&self.uncut)?);
        self.metrics = metrics::row_tree(self.definitions());
        self.cuts.rebase(self.uncut.clone())?;
        self.shown.report = self.cuts.report().clone();
        if self.has_tasks() {
            self.tasks.report = Arc::new(change(&self.tasks.report)?);
        }
        Ok(())
    }

    /// Cuts with some rows in one of the lists, and gives a few words for them.
    fn cut_at(
        &mut self,
        rows: &[RowId],
        list: fn(&mut PathCut) -> &mut Vec<CnodeId>,
    ) -> Result<String> {
        let mut cut = PathCut::default();
        for &row in rows {
            list(&mut cut).push(self.shown.cnode(self.calls.check(row)?));
        }
        let words = match *rows {
            [row] => self.label(Tree::Call, row).into_owned(),
            _ => format!("{} call paths", rows.len()),
        };
        self.cut(TreeChange::Cut(cut))?;
        Ok(words)
    }

    fn cut(&mut self, change: TreeChange) -> Result<()> {
        self.cuts.push(change).map_err(|_| nothing_left())?;
        self.shown = CallTree::new(self.cuts.report().clone(), |root| !(self.is_apart)(root));
        let (uncut, shown) = (self.uncut.definitions(), &self.shown);
        let row_of = |cnode: CnodeId| shown.row(self.cuts.target(cnode)?);
        let mut origins = vec![None; shown.row_tree.len()];
        for cnode in uncut.call_tree().preorder() {
            row_of(cnode).into_iter().for_each(|row| origins[row] = origins[row].or(Some(cnode)));
        }
        let mut calls = RowTree::new(uncut.cnodes().len());
        for (row, origin) in origins.into_iter().flatten().enumerate() {
            calls.push(origin.index(), shown.row_tree.parent(row));
        }
        uncut.cnodes().for_each(|id| calls.rows.set(id.index(), row_of(id)));
        self.calls = Arc::new(calls.finish());
        if self.calls.len() == 0 { Err(nothing_left()) } else { Ok(()) }
    }
}
