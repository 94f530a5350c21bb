//! The system tree. Its entities are the nodes, then the groups, then the locations.

use cuber::{Definitions, GroupId, LocationId, NodeId, Resource, Step};

use super::Model;
use crate::model::row_tree::RowTree;
use crate::protocol::{Member, RowId};

fn entity_of(definitions: &Definitions, resource: Resource) -> usize {
    let nodes = definitions.nodes().len();
    match resource {
        Resource::Node(id) => id.index(),
        Resource::Group(id) => nodes + id.index(),
        Resource::Location(id) => nodes + definitions.groups().len() + id.index(),
    }
}

pub(super) fn row_tree(definitions: &Definitions) -> RowTree {
    let entity = |resource| entity_of(definitions, resource);
    let tree = definitions.node_tree();
    let locations = definitions.locations().len() as u32;
    let shows_locations = definitions.groups().any(|id| definitions.locations_of(id).len() > 1);
    let mut row_tree = RowTree::new(entity(LocationId::new(locations).into()));
    for step in tree.walk() {
        match step {
            Step::Enter(node) => {
                let parent = tree.parent(node).and_then(|parent| row_tree.rows.get(parent.index()));
                row_tree.push(node.index(), parent);
            }
            Step::Leave(node) => {
                for group in definitions.groups_of(node) {
                    let parent = row_tree.rows.get(node.index());
                    let row = Some(row_tree.push(entity(Resource::Group(group)), parent));
                    for location in definitions.locations_of(group) {
                        if shows_locations {
                            row_tree.push(entity(location.into()), row);
                        } else {
                            row_tree.rows.set(entity(location.into()), row);
                        }
                    }
                }
            }
        }
    }
    row_tree.finish()
}

impl Model {
    pub(crate) fn resource(&self, row: RowId) -> Resource {
        let nodes = self.definitions().nodes().len();
        let groups = self.definitions().groups().len();
        match self.system.entity(row) {
            at if at < nodes => Resource::Node(NodeId::new(at as u32)),
            at if at < nodes + groups => Resource::Group(GroupId::new((at - nodes) as u32)),
            at => Resource::Location(LocationId::new((at - nodes - groups) as u32)),
        }
    }

    /// A location has its group's row where the level of locations is dropped.
    pub(crate) fn system_row(&self, resource: impl Into<Resource>) -> RowId {
        let row = self.system.rows.get(entity_of(self.definitions(), resource.into()));
        row.expect("the system tree holds every resource")
    }

    pub(super) fn resource_name(&self, row: RowId) -> &str {
        let definitions = self.definitions();
        match self.resource(row) {
            Resource::Node(id) => definitions.node(id).name,
            Resource::Group(id) => definitions.group(id).name,
            Resource::Location(id) => definitions.location(id).name,
        }
    }

    /// A row's label that makes sense away from the tree.
    pub(crate) fn place_label(&self, row: RowId) -> String {
        let own = self.resource_name(row);
        match (self.resource(row), self.system.parent(row)) {
            (Resource::Location(_), Some(up)) => format!("{} / {own}", self.resource_name(up)),
            _ => own.into(),
        }
    }

    pub(crate) fn member(&self, row: RowId) -> Member {
        Member { row, label: self.place_label(row) }
    }

    /// The rank of a group or, for a location, its group's and its own.
    pub(crate) fn ranks(&self, row: RowId) -> Option<(i64, Option<i64>)> {
        let definitions = self.definitions();
        let (group, own) = match self.resource(row) {
            Resource::Node(_) => return None,
            Resource::Group(id) => (id, None),
            Resource::Location(id) => {
                (definitions.group_of(id), Some(definitions.location(id).rank))
            }
        };
        Some((definitions.group(group).rank, own))
    }

    /// The rows of the runs of a series.
    pub(crate) fn runs(&self) -> Vec<RowId> {
        let runs = cuber::runs(self.definitions());
        runs.into_iter().map(|id| self.system_row(Resource::Node(id))).collect()
    }

    /// Leaves out the locations that take no part in the run, such as those that `cube part` took out.
    pub(crate) fn taking_part(&self, mut locations: Vec<LocationId>) -> Vec<LocationId> {
        let definitions = self.definitions();
        let is_void = |&id: &LocationId| definitions.is_void_location(id);
        let void = self.void.get_or_init(|| definitions.locations().filter(is_void).collect());
        locations.retain(|id| void.binary_search(id).is_err());
        locations
    }

    /// The locations at or below some rows, each once and in order.
    pub(crate) fn locations_below(&self, rows: impl Iterator<Item = RowId>) -> Vec<LocationId> {
        let (mut rows, mut end) = (rows.collect::<Vec<_>>(), 0);
        rows.sort_unstable();
        let mut locations = Vec::new();
        for row in rows {
            if row >= end {
                end = self.system.subtree(row).end;
                locations.extend(self.definitions().locations_in(self.resource(row)));
            }
        }
        locations.sort_unstable();
        locations
    }
}
