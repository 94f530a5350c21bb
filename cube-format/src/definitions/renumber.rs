//! Gives entities that were added in document order the ids that their anchor states.

use super::lists::permute;
use super::{CnodeId, Definitions, Entity, GroupId, LocationId, MetricId, NodeId, RegionId};

/// For each kind of entity the new id by old id, or nothing if its ids stay.
#[derive(Debug, Default)]
pub(crate) struct NewIds {
    pub(crate) metrics: Option<Vec<u32>>,
    pub(crate) regions: Option<Vec<u32>>,
    pub(crate) cnodes: Option<Vec<u32>>,
    pub(crate) nodes: Option<Vec<u32>>,
    pub(crate) groups: Option<Vec<u32>>,
    pub(crate) locations: Option<Vec<u32>>,
}

pub(crate) fn new_id(new_ids: &Option<Vec<u32>>, old: u32) -> u32 {
    new_ids.as_ref().map_or(old, |ids| ids[old as usize])
}

impl Definitions {
    /// Topologies are not touched, so they must be added afterwards.
    pub(crate) fn renumber(&mut self, new: &NewIds, metric_numbers: Vec<u64>) {
        self.metric_numbers = metric_numbers;
        if let Some(ids) = &new.metrics {
            permute(&mut self.metrics, ids);
            permute(&mut self.metric_numbers, ids);
            self.metric_tree.renumber(ids);
        }
        if let Some(ids) = &new.regions {
            permute(&mut self.regions, ids);
            for cnode in &mut self.calls.cnodes {
                cnode.callee = RegionId::new(ids[cnode.callee.index()]);
            }
        }
        if let Some(ids) = &new.cnodes {
            permute(&mut self.calls.cnodes, ids);
            self.calls.tree.renumber(ids);
            let parameters = self.calls.parameters.drain();
            self.calls.parameters =
                parameters.map(|(id, list)| (CnodeId::new(ids[id.index()]), list)).collect();
        }
        self.renumber_system(new);
        self.attributes.renumber(|entity| match entity {
            Entity::Report => entity,
            Entity::Metric(id) => MetricId::new(new_id(&new.metrics, id.get())).into(),
            Entity::Region(id) => RegionId::new(new_id(&new.regions, id.get())).into(),
            Entity::Cnode(id) => CnodeId::new(new_id(&new.cnodes, id.get())).into(),
            Entity::Node(id) => NodeId::new(new_id(&new.nodes, id.get())).into(),
            Entity::Group(id) => GroupId::new(new_id(&new.groups, id.get())).into(),
            Entity::Location(id) => LocationId::new(new_id(&new.locations, id.get())).into(),
        });
    }

    fn renumber_system(&mut self, new: &NewIds) {
        let system = &mut self.system;
        if let Some(ids) = &new.nodes {
            permute(&mut system.nodes, ids);
            system.node_tree.renumber(ids);
            system.node_groups.renumber_owners(ids);
        }
        if let Some(ids) = &new.groups {
            permute(&mut system.groups, ids);
            system.node_groups.renumber_items(ids);
            system.group_locations.renumber_owners(ids);
        }
        if let Some(ids) = &new.locations {
            permute(&mut system.locations, ids);
            system.group_locations.renumber_items(ids);
        }
    }
}
