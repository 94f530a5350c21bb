//! The rows of the flat view. Entity 2r is region r, and 2r + 1 is its child "Subroutines".

use cuber::{Calls, Flavour, RegionId};

use super::Model;
use crate::shape::{Row, Shape};
use crate::view::Tree;

pub(super) fn shape(model: &Model) -> Shape {
    let definitions = model.shown.report.definitions();
    let tree = definitions.call_tree();
    let mut has_callees = vec![false; definitions.regions().len()];
    for id in tree.preorder().filter(|&id| tree.children(id).len() > 0) {
        has_callees[definitions.cnode(id).callee.index()] = true;
    }
    let mut shape = Shape::new(2 * has_callees.len());
    for id in definitions.called_regions() {
        if !(model.is_apart)(&definitions.region(id)) {
            let row = shape.push(2 * id.index(), None);
            if has_callees[id.index()] {
                shape.push(2 * id.index() + 1, Some(row));
            }
        }
    }
    shape.finish()
}

impl Model {
    pub(super) fn flat_region(&self, row: Row) -> RegionId {
        RegionId::new(self.shape(Tree::Flat).entity(row) as u32 / 2)
    }

    pub(crate) fn flat_row(&self, region: RegionId) -> Option<Row> {
        self.shape(Tree::Flat).rows.get(2 * region.index())
    }

    pub(crate) fn flat_calls(&self, row: Row, flavour: Flavour) -> Calls<'static> {
        match self.shape(Tree::Flat).parent(row) {
            Some(_) => Calls::Subroutines(self.flat_region(row)),
            None => Calls::Region(self.flat_region(row), flavour),
        }
    }
}
