//! Which call paths the rows of the call pane stand for.

use std::sync::Arc;

use cuber::Flavour::Exclusive;
use cuber::{CnodeId, Flavour, Region, RegionId, Report};

use super::Model;
use crate::model::row_tree::RowTree;
use crate::protocol::{Result, RowId, Tree};

pub(crate) type Term = (CnodeId, Flavour);

/// A report, and some of its call paths as rows.
#[derive(Clone, Debug)]
pub(crate) struct CallTree {
    pub(crate) report: Arc<Report>,
    pub(crate) row_tree: Arc<RowTree>,
}

impl CallTree {
    pub(super) fn new(report: Arc<Report>, takes_root: impl Fn(&Region<'_>) -> bool) -> Self {
        let definitions = report.definitions();
        let tree = definitions.call_tree();
        let is_taken =
            |&id: &CnodeId| takes_root(&definitions.region(definitions.cnode(id).callee));
        let mut row_tree = RowTree::new(definitions.cnodes().len());
        for cnode in tree.roots().filter(is_taken).flat_map(|root| tree.subtree(root)) {
            let parent = tree.parent(cnode).and_then(|parent| row_tree.rows.get(parent.index()));
            row_tree.push(cnode.index(), parent);
        }
        Self { row_tree: Arc::new(row_tree.finish()), report }
    }

    pub(super) fn empty(report: &Arc<Report>) -> Self {
        Self { report: report.clone(), row_tree: Arc::default() }
    }

    pub(crate) fn cnode(&self, row: RowId) -> CnodeId {
        CnodeId::new(self.row_tree.entity(row) as u32)
    }

    pub(crate) fn row(&self, cnode: CnodeId) -> Option<RowId> {
        self.row_tree.rows.get(cnode.index())
    }
}

impl Model {
    /// Where the values of a tree come from.
    pub(crate) fn source(&self, tree: Tree) -> &CallTree {
        if tree == Tree::Task { &self.tasks } else { &self.shown }
    }

    /// A row's call path before any cut; of merged ones, the first.
    pub(crate) fn origin(&self, tree: Tree, row: RowId) -> CnodeId {
        CnodeId::new(self.row_tree(tree).entity(row) as u32)
    }

    /// The region of a row in the call pane.
    pub(crate) fn callee(&self, tree: Tree, row: RowId) -> RegionId {
        match tree {
            Tree::Flat => self.flat_region(row),
            _ => self.definitions().cnode(self.origin(tree, row)).callee,
        }
    }

    /// For each region, its id before the steps. Remapping numbers them anew.
    pub(crate) fn opened_regions(&self) -> Vec<RegionId> {
        let now = self.definitions();
        let opened = self.opened.definitions();
        let mut regions: Vec<_> = now.regions().collect();
        now.cnodes().for_each(|id| regions[now.cnode(id).callee.index()] = opened.cnode(id).callee);
        regions
    }

    pub(crate) fn is_estimate(&self, tree: Tree, row: RowId) -> bool {
        let source = self.source(tree);
        matches!(tree, Tree::Call | Tree::Task)
            && source.report.definitions().cnode(source.cnode(row)).is_estimate
    }

    /// The call paths of the tree's [`source`](Self::source) that add up to some rows, each once.
    pub(crate) fn terms(&self, tree: Tree, rows: &[(RowId, Flavour)]) -> Result<Vec<Term>> {
        let source = self.source(tree);
        let rows = if tree == Tree::Flat { &self.call_rows(tree, rows)? } else { rows };
        Ok(rows.iter().map(|&(row, flavour)| (source.cnode(row), flavour)).collect())
    }

    /// The rows of the call tree that some rows of any of its tabs stand for, without overlaps.
    pub(crate) fn call_rows(
        &self,
        tree: Tree,
        rows: &[(RowId, Flavour)],
    ) -> Result<Vec<(RowId, Flavour)>> {
        let mut found = Vec::new();
        for &(row, flavour) in rows {
            match tree {
                Tree::Flat => {
                    let terms = self.shown.report.terms(self.flat_calls(row, flavour))?;
                    let in_tree = |(cnode, flavour)| Some((self.shown.row(cnode)?, flavour));
                    found.extend(terms.into_iter().filter_map(in_tree));
                }
                Tree::Task => found.extend(self.places_of_task(row, flavour)),
                _ => found.push((row, flavour)),
            }
        }
        found.sort_unstable_by_key(|&(row, flavour)| (row, flavour == Exclusive));
        let mut covered_until = 0;
        found.retain(|&(row, flavour)| {
            let is_new = row >= covered_until;
            if is_new {
                covered_until =
                    if flavour == Exclusive { row + 1 } else { self.calls.subtree(row).end };
            }
            is_new
        });
        Ok(found)
    }

    /// The rows of the call tree where a row of the task tree ran.
    fn places_of_task(&self, row: RowId, flavour: Flavour) -> Vec<(RowId, Flavour)> {
        let tasks = self.row_tree(Tree::Task);
        if tasks.depth(row) == 0 {
            // `TASKS` itself holds nothing.
            let below = tasks.children(Some(row)).filter(|_| flavour != Exclusive);
            return below.flat_map(|task| self.places_of_task(task, flavour)).collect();
        }
        let upwards = |tree: Tree, row: RowId| {
            let rows = std::iter::once(row).chain(self.row_tree(tree).ancestors(row));
            rows.map(move |row| self.label(tree, row))
        };
        let length = tasks.depth(row);
        let ends_alike = |&call: &RowId| {
            self.callee(Tree::Call, call) == self.callee(Tree::Task, row)
                && upwards(Tree::Call, call).take(length).eq(upwards(Tree::Task, row).take(length))
        };
        (0..self.calls.len()).filter(ends_alike).map(|call| (call, flavour)).collect()
    }

    /// The call paths before any cut that add up to some rows of the call tree, each once.
    pub(crate) fn uncut_terms(&self, rows: &[(RowId, Flavour)]) -> Vec<Term> {
        let terms: Vec<_> = rows.iter().map(|&(row, part)| (self.shown.cnode(row), part)).collect();
        self.cuts.uncut_terms(&terms)
    }
}
