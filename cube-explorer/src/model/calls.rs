//! Which call paths the rows of the call pane stand for.

use std::sync::Arc;

use cuber::{CnodeId, Flavour, Region, RegionId, Report};

use super::Model;
use crate::Result;
use crate::shape::{Row, Shape};
use crate::view::Tree;

pub(crate) type Term = (CnodeId, Flavour);

/// A report, and some of its call paths as rows.
#[derive(Clone, Debug)]
pub(crate) struct CallTree {
    pub(crate) report: Arc<Report>,
    pub(crate) shape: Arc<Shape>,
}

impl CallTree {
    pub(super) fn new(report: Arc<Report>, takes_root: impl Fn(&Region<'_>) -> bool) -> Self {
        let definitions = report.definitions();
        let tree = definitions.call_tree();
        let is_taken =
            |&id: &CnodeId| takes_root(&definitions.region(definitions.cnode(id).callee));
        let mut shape = Shape::new(definitions.cnodes().len());
        for cnode in tree.roots().filter(is_taken).flat_map(|root| tree.subtree(root)) {
            let parent = tree.parent(cnode).and_then(|parent| shape.rows.get(parent.index()));
            shape.push(cnode.index(), parent);
        }
        Self { shape: Arc::new(shape.finish()), report }
    }

    pub(super) fn empty(report: &Arc<Report>) -> Self {
        Self { report: report.clone(), shape: Arc::default() }
    }

    pub(crate) fn cnode(&self, row: Row) -> CnodeId {
        CnodeId::new(self.shape.entity(row) as u32)
    }

    pub(crate) fn row(&self, cnode: CnodeId) -> Option<Row> {
        self.shape.rows.get(cnode.index())
    }
}

impl Model {
    /// Where the values of a tree come from.
    pub(crate) fn source(&self, tree: Tree) -> &CallTree {
        if tree == Tree::Task { &self.tasks } else { &self.shown }
    }

    /// A row's call path before any cut; of merged ones, the first.
    pub(crate) fn origin(&self, tree: Tree, row: Row) -> CnodeId {
        CnodeId::new(self.shape(tree).entity(row) as u32)
    }

    /// The region of a row in the call pane.
    pub(crate) fn callee(&self, tree: Tree, row: Row) -> RegionId {
        match tree {
            Tree::Flat => self.flat_region(row),
            _ => self.definitions().cnode(self.origin(tree, row)).callee,
        }
    }

    /// For each region, its id before the steps. Remapping numbers them anew.
    pub(crate) fn opened_regions(&self) -> Vec<RegionId> {
        let (now, opened) = (self.definitions(), self.opened.definitions());
        let mut regions: Vec<_> = now.regions().collect();
        now.cnodes().for_each(|id| regions[now.cnode(id).callee.index()] = opened.cnode(id).callee);
        regions
    }

    pub(crate) fn is_estimate(&self, tree: Tree, row: Row) -> bool {
        let source = self.source(tree);
        matches!(tree, Tree::Call | Tree::Task)
            && source.report.definitions().cnode(source.cnode(row)).is_estimate
    }

    /// The call paths of the tree's [`source`](Self::source) that add up to some rows.
    pub(crate) fn terms(&self, tree: Tree, rows: &[(Row, Flavour)]) -> Result<Vec<Term>> {
        let source = self.source(tree);
        let mut terms = Vec::new();
        for &(row, flavour) in rows {
            match tree {
                Tree::Flat => terms.extend(source.report.terms(self.flat_calls(row, flavour))?),
                _ => terms.push((source.cnode(row), flavour)),
            }
        }
        Ok(terms)
    }

    /// The call paths before any cut that add up to some rows of the call tree, each once.
    pub(crate) fn uncut_terms(&self, rows: &[(Row, Flavour)]) -> Vec<Term> {
        let terms: Vec<_> = rows.iter().map(|&(row, part)| (self.shown.cnode(row), part)).collect();
        self.cuts.uncut_terms(&terms)
    }
}
