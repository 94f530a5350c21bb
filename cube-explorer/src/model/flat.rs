//! The flat view: a row for each region, over the call tree as it is cut.

use cuber::{Flavour, RegionId};

use super::{Model, Term};
use crate::shape::{Row, Shape};
use crate::view::Tree;

#[derive(Debug)]
pub(crate) struct Flat {
    /// Entity 2r is region r, and 2r + 1 is its child "Subroutines".
    pub(crate) shape: Shape,
    calls: Vec<Vec<Call>>,
    /// By region, whether it both runs tasks and is called in tasks. The report does not say how
    /// much of the second lies within the first, so the two cannot be added.
    overlaps: Vec<bool>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub(crate) tree: Tree,
    pub(crate) row: Row,
    /// Whether the region is not running further up.
    pub(crate) is_outermost: bool,
}

impl Flat {
    pub(super) fn new(model: &Model) -> Self {
        let mut calls = vec![Vec::<Call>::new(); model.definitions().regions().len()];
        let mut tasks_run = Vec::new();
        for tree in [Tree::Task, Tree::Call] {
            let (shape, mut running_until) = (model.shape(tree), vec![0; calls.len()]);
            for row in (0..shape.len()).filter(|&row| tree == Tree::Call || shape.depth(row) > 0) {
                let region = model.callee(tree, row);
                let known = &mut calls[region.index()];
                // Score-P records a task in the task tree, and again as a leaf where it ran.
                let is_repeat = tree == Tree::Call
                    && known.first().is_some_and(|first| first.tree == Tree::Task)
                    && matches!(model.definitions().region(region).role, "task" | "untied task");
                let is_outermost = row >= running_until[region.index()];
                if is_outermost {
                    running_until[region.index()] = shape.subtree(row).end;
                }
                match is_repeat && shape.is_leaf(row) {
                    true => tasks_run.push(row),
                    false => known.push(Call { tree, row, is_outermost }),
                }
            }
        }
        let runs_tasks = |call: &Call| {
            let next = tasks_run.get(tasks_run.partition_point(|&row| row < call.row));
            call.tree == Tree::Call
                && next.is_some_and(|row| model.calls.shape.subtree(call.row).contains(row))
        };
        let overlaps = |calls: &Vec<Call>| {
            calls.first().is_some_and(|first| first.tree == Tree::Task)
                && calls.iter().any(runs_tasks)
        };
        let overlaps = calls.iter().map(overlaps).collect();
        let mut shape = Shape::new(2 * calls.len());
        for (region, calls) in calls.iter().enumerate().filter(|(_, calls)| !calls.is_empty()) {
            let row = shape.push(2 * region, None);
            if calls.iter().any(|call| !model.shape(call.tree).is_leaf(call.row)) {
                shape.push(2 * region + 1, Some(row));
            }
        }
        Self { shape: shape.finish(), calls, overlaps }
    }

    pub(crate) fn is_known(&self, row: Row, flavour: Flavour) -> bool {
        !self.overlaps[self.region(row).index()]
            || flavour == Flavour::Exclusive && self.shape.depth(row) == 0
    }

    pub(crate) fn region(&self, row: Row) -> RegionId {
        RegionId::new(self.shape.entity(row) as u32 / 2)
    }

    pub(crate) fn row_of(&self, region: RegionId) -> Option<Row> {
        self.shape.rows.get(2 * region.index())
    }

    pub(crate) fn calls(&self, row: Row) -> &[Call] {
        &self.calls[self.region(row).index()]
    }

    pub(super) fn terms(&self, model: &Model, row: Row, flavour: Flavour) -> Vec<Term> {
        let mut terms = Vec::new();
        for call in self.calls(row) {
            let outline = model.outline(call.tree);
            if self.shape.depth(row) > 0 {
                let below = outline.shape.subtree(call.row).take_while(|_| call.is_outermost);
                let others = below.filter(|&at| model.callee(call.tree, at) != self.region(row));
                terms.extend(others.flat_map(|at| outline.terms(at, Flavour::Exclusive)));
            } else if call.is_outermost || flavour == Flavour::Exclusive {
                terms.extend(outline.terms(call.row, flavour));
            }
        }
        terms
    }
}
