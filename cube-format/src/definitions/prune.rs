//! Removes definitions while call paths and locations keep their ids.

use super::{Definitions, Entity, Id, RegionId};

impl Definitions {
    /// Removes all metrics, with their attributes.
    #[doc(hidden)]
    pub fn clear_metrics(&mut self) {
        for id in self.metrics() {
            self.retain_attributes(id, |_| false);
        }
        (self.metrics, self.metric_numbers, self.metric_tree) = Default::default();
    }

    /// Removes all mirrors.
    #[doc(hidden)]
    pub fn clear_mirrors(&mut self) {
        self.mirrors.clear();
    }

    /// Removes the regions that nothing calls, and numbers the others in the order of first use.
    #[doc(hidden)]
    pub fn drop_uncalled_regions(&mut self) {
        let (mut called, mut new_ids) = (Vec::new(), vec![None; self.regions.len()]);
        let tree = &self.calls.tree;
        for id in tree.preorder().chain(tree.hidden().iter().flat_map(|&top| tree.subtree(top))) {
            let callee = &mut self.calls.cnodes[id.index()].callee;
            let old = callee.index();
            *callee = *new_ids[old].get_or_insert_with(|| {
                called.push(self.regions[old]);
                RegionId::from_index(called.len() - 1)
            });
        }
        for id in self.regions().filter(|id| new_ids[id.index()].is_none()) {
            self.retain_attributes(id, |_| false);
        }
        self.regions = called;
        self.attributes.renumber(|entity| match entity {
            // No id reaches an uncalled region's emptied entry.
            Entity::Region(id) => new_ids[id.index()].unwrap_or(RegionId::new(u32::MAX)).into(),
            other => other,
        });
    }
}
