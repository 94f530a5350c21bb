//! Makes a system tree of the containers.

use cuber::{Definitions, Group, GroupKind, Location, LocationId, LocationKind, Node, NodeId};

use crate::{ContainerId, Role, Trace};

/// Defines the system tree, and gives the location of each container.
pub(super) fn define(trace: &Trace, definitions: &mut Definitions) -> Vec<Option<LocationId>> {
    let count = trace.containers().len();
    let mut members = vec![Vec::new(); count];
    let mut is_node = vec![false; count];
    for (id, _) in trace.preorder().filter(|&(id, _)| trace.is_location(id)) {
        let process = trace.process_of(id);
        members[process.index()].push(id);
        is_node[trace[process].parent.index()] = true;
    }
    // The root is a node only if it holds processes itself.
    for (at, container) in trace.containers().iter().enumerate().rev() {
        is_node[container.parent.index()] |= is_node[at] && container.parent != ContainerId::ROOT;
    }

    let mut nodes: Vec<Option<NodeId>> = vec![None; count];
    let mut locations = vec![None; count];
    for (id, _) in trace.preorder() {
        let container = &trace[id];
        if is_node[id.index()] {
            let node = match id {
                ContainerId::ROOT => Node::new("Machine", "machine"),
                _ => Node::new(&container.name, &trace[container.type_id].name),
            };
            nodes[id.index()] = Some(definitions.add_node(node, nodes[container.parent.index()]));
        }
        let threads = &members[id.index()];
        let Some(node) = nodes[container.parent.index()].filter(|_| !threads.is_empty()) else {
            continue;
        };
        let kind = match container.role {
            Role::Accelerator => GroupKind::Accelerator,
            _ => GroupKind::Process,
        };
        let rank = container.rank.map_or(definitions.groups().len() as i64, i64::from);
        let group = definitions.add_group(Group::new(&container.name, rank, kind), node);
        for (position, &thread) in threads.iter().enumerate() {
            let kind = match trace[thread].role {
                Role::Stream => LocationKind::AcceleratorStream,
                _ => LocationKind::Thread,
            };
            let rank =
                trace[thread].rank.filter(|_| thread != id).map_or(position as i64, i64::from);
            let location = Location::new(&trace[thread].name, rank, kind);
            locations[thread.index()] = Some(definitions.add_location(location, group));
        }
    }
    locations
}
