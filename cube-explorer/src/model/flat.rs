//! The rows of the flat view. Entity 2r is region r, and 2r + 1 is its child "Subroutines".

use cuber::{Calls, Flavour, RegionId};

use super::Model;
use crate::model::row_tree::RowTree;
use crate::protocol::{RowId, Tree};

pub(super) fn row_tree(model: &Model) -> RowTree {
    let definitions = model.shown.report.definitions();
    let tree = definitions.call_tree();
    let mut has_callees = vec![false; definitions.regions().len()];
    for id in tree.preorder().filter(|&id| tree.children(id).len() > 0) {
        has_callees[definitions.cnode(id).callee.index()] = true;
    }
    let mut row_tree = RowTree::new(2 * has_callees.len());
    for id in definitions.called_regions() {
        if !(model.is_apart)(&definitions.region(id)) {
            let row = row_tree.push(2 * id.index(), None);
            if has_callees[id.index()] {
                row_tree.push(2 * id.index() + 1, Some(row));
            }
        }
    }
    row_tree.finish()
}

impl Model {
    pub(super) fn flat_region(&self, row: RowId) -> RegionId {
        RegionId::new(self.row_tree(Tree::Flat).entity(row) as u32 / 2)
    }

    pub(crate) fn flat_row(&self, region: RegionId) -> Option<RowId> {
        self.row_tree(Tree::Flat).rows.get(2 * region.index())
    }

    pub(crate) fn flat_calls(&self, row: RowId, flavour: Flavour) -> Calls<'static> {
        match self.row_tree(Tree::Flat).parent(row) {
            Some(_) => Calls::Subroutines(self.flat_region(row)),
            None => Calls::Region(self.flat_region(row), flavour),
        }
    }
}
