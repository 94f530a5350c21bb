//! The union of system trees and of the topologies on them.

use cuber::{
    Definitions, Dimension, GroupId, GroupKind, LocationId, Node, NodeId, Resource, Topology,
    TopologyId,
};
use hashbrown::{HashMap, HashSet};

use super::Matcher;

/// What the levels above the processes look like in a result. Values do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SystemShape {
    /// Each process stays on the host on which the first report that has it ran it.
    #[default]
    Keep,
    /// Likewise, but only nodes of the classes `machine`, `node` and `nodecard` stay.
    Reduce,
    /// All processes hang on one virtual node of one virtual machine.
    Collapse,
}

pub(crate) enum SystemPlan<'a> {
    Shaped(SystemShape),
    /// Likewise, but processes that say who they are match only themselves.
    Merged(SystemShape),
    /// Each report keeps locations of its own, below a root of this name.
    SideBySide(&'a [String]),
    /// Only the groups that are true here stay. There is one report.
    Only(&'a [bool]),
}

impl SystemPlan<'_> {
    fn shape(&self) -> SystemShape {
        match self {
            Self::Shaped(shape) | Self::Merged(shape) => *shape,
            Self::SideBySide(_) | Self::Only(_) => SystemShape::Keep,
        }
    }
}

/// The kind, the rank and, in a merge, the identity of a process.
type GroupKey<'a> = (GroupKind, i64, Option<&'a str>);

/// Where one report's entities lie in the union.
struct Targets {
    nodes: Vec<Option<NodeId>>,
    groups: Vec<Option<GroupId>>,
    locations: Vec<Option<LocationId>>,
}

/// A topology of the union, and those of its occupants that have been looked at so far.
struct Occupied {
    id: TopologyId,
    occupants: HashSet<Resource>,
    placements_seen: usize,
}

struct Uniter<'a, 'u> {
    united: &'u mut Definitions,
    plan: &'u SystemPlan<'u>,
    nodes: Matcher<(Option<NodeId>, &'a str, &'a str), NodeId>,
    groups: HashMap<GroupKey<'a>, Vec<GroupId>>,
    /// How many processes with an identity each rank has.
    namesakes: HashMap<i64, usize>,
    virtual_node: Option<NodeId>,
    topologies: HashMap<(String, Vec<Dimension>), Occupied>,
}

/// For each report, the place in the union of each of its locations.
pub(super) fn unite(
    united: &mut Definitions,
    inputs: &[&Definitions],
    plan: &SystemPlan<'_>,
) -> Vec<Vec<Option<LocationId>>> {
    let virtual_node = (plan.shape() == SystemShape::Collapse).then(|| {
        let machine = united.add_node(Node::new("Virtual machine", "machine"), None);
        united.add_node(Node::new("Virtual node", "node"), Some(machine))
    });
    let nodes = Matcher::with_capacity(0);
    let groups = HashMap::new();
    let mut uniter = Uniter {
        united,
        plan,
        nodes,
        groups,
        namesakes: HashMap::new(),
        virtual_node,
        topologies: HashMap::new(),
    };
    inputs.iter().enumerate().map(|(place, input)| uniter.add(place, input)).collect()
}

impl<'a> Uniter<'a, '_> {
    fn add(&mut self, place: usize, input: &'a Definitions) -> Vec<Option<LocationId>> {
        let mut groups = self.match_groups(input);
        let is_kept =
            |id: &GroupId| !matches!(self.plan, SystemPlan::Only(kept) if !kept[id.index()]);
        let new_groups = input.groups().filter(|id| groups[id.index()].is_none()).filter(is_kept);
        let new_groups: Vec<_> = new_groups.collect();
        let nodes = self.add_nodes(place, input, &new_groups);
        for id in new_groups {
            let key = self.group_key(input, id);
            let numbered = self.numbered_name(input.group(id).name, key);
            let mut group = input.group(id);
            group.name = numbered.as_deref().unwrap_or(group.name);
            let node = nodes[input.node_of(id).index()].expect("a new group's node was added");
            let target = self.united.add_group(group, node);
            self.united.copy_attributes(target, input, id);
            if !matches!(self.plan, SystemPlan::SideBySide(_)) {
                self.groups.entry(key).or_default().push(target);
            }
            groups[id.index()] = Some(target);
        }
        let locations = self.add_locations(input, &groups);
        let targets = Targets { nodes, groups, locations };
        for id in input.topologies() {
            self.add_topology(place, input.topology(id), &targets);
        }
        targets.locations
    }

    fn group_key(&self, input: &'a Definitions, id: GroupId) -> GroupKey<'a> {
        let is_merge = matches!(self.plan, SystemPlan::Merged(_));
        (
            input.group(id).kind,
            input.group(id).rank,
            input.process_identity(id).filter(|_| is_merge),
        )
    }

    /// The second process of a rank becomes `Rank 0 (2)`, unless an earlier merge has numbered it.
    fn numbered_name(&mut self, name: &str, (_, rank, identity): GroupKey<'_>) -> Option<String> {
        identity?;
        let count = self.namesakes.entry(rank).or_default();
        *count += 1;
        (*count > 1 && !name.ends_with(')')).then(|| format!("{name} ({count})"))
    }

    fn match_groups(&self, input: &'a Definitions) -> Vec<Option<GroupId>> {
        let mut candidates = HashMap::new();
        let next_candidate = |id| {
            let key = self.group_key(input, id);
            let known = self.groups.get(&key)?;
            candidates.entry(key).or_insert_with(|| known.iter()).next().copied()
        };
        input.groups().map(next_candidate).collect()
    }

    /// Adds the nodes that lead to new groups. A node that the shape drops maps to its parent.
    fn add_nodes(
        &mut self,
        place: usize,
        input: &'a Definitions,
        new_groups: &[GroupId],
    ) -> Vec<Option<NodeId>> {
        let mut targets = vec![self.virtual_node; input.nodes().len()];
        if self.virtual_node.is_some() {
            return targets;
        }
        let tree = input.node_tree();
        let mut is_needed = vec![false; targets.len()];
        for host in new_groups.iter().map(|&group| input.node_of(group)) {
            let mut path = std::iter::once(host).chain(tree.ancestors(host));
            path.all(|node| !std::mem::replace(&mut is_needed[node.index()], true));
        }
        let top = match self.plan {
            SystemPlan::SideBySide(names) => {
                Some(self.united.add_node(Node::new(&names[place], cuber::RUN_CLASS), None))
            }
            _ => None,
        };
        let reduces = self.plan.shape() == SystemShape::Reduce;
        for id in tree.preorder().filter(|id| is_needed[id.index()]) {
            let node = input.node(id);
            let parent = tree.parent(id).map_or(top, |parent| targets[parent.index()]);
            let is_dropped = reduces && !matches!(node.class, "machine" | "node" | "nodecard");
            targets[id.index()] = parent.filter(|_| is_dropped).or_else(|| {
                Some(self.nodes.find_or_add(place, (parent, node.name, node.class), || {
                    let target = self.united.add_node(node, parent);
                    self.united.copy_attributes(target, input, id);
                    target
                }))
            });
        }
        targets
    }

    /// New locations are added in the order of their ids, so the first report keeps its columns.
    fn add_locations(
        &mut self,
        input: &Definitions,
        groups: &[Option<GroupId>],
    ) -> Vec<Option<LocationId>> {
        let key = |definitions: &Definitions, id| {
            let location = definitions.location(id);
            (location.kind.name(), location.rank)
        };
        let mut targets = vec![None; input.locations().len()];
        let mut known = Vec::new();
        let mut own = Vec::new();
        for (id, target) in input.groups().filter_map(|id| Some((id, groups[id.index()]?))) {
            known.extend(self.united.locations_of(target).map(|id| (key(self.united, id), id)));
            if !known.is_empty() {
                own.extend(input.locations_of(id).map(|id| (key(input, id), id)));
                known.sort_unstable();
                own.sort_unstable();
            }
            let mut known = known.drain(..).peekable();
            for (key, id) in own.drain(..) {
                while known.next_if(|candidate| candidate.0 < key).is_some() {}
                targets[id.index()] =
                    known.next_if(|candidate| candidate.0 == key).map(|found| found.1);
            }
        }
        for id in input.locations() {
            if let (None, Some(group)) = (targets[id.index()], groups[input.group_of(id).index()]) {
                let target = self.united.add_location(input.location(id), group);
                self.united.copy_attributes(target, input, id);
                targets[id.index()] = Some(target);
            }
        }
        targets
    }

    /// A topology of a known name and shape only gains the occupants that it lacks.
    fn add_topology(&mut self, place: usize, topology: &Topology, targets: &Targets) {
        let name = match self.plan {
            SystemPlan::SideBySide(names) => format!("{}: {}", names[place], topology.name()),
            _ => topology.name().to_owned(),
        };
        let key = (name, topology.dimensions().to_vec());
        // Equal topologies of the first report stay apart.
        let known = self.topologies.get(&key).filter(|_| place > 0).map(|known| known.id);
        let id =
            known.unwrap_or_else(|| self.united.add_topology(Topology::new(&key.0, key.1.clone())));
        let united = self.united.topology_mut(id);
        let new = || Occupied { id, occupants: HashSet::new(), placements_seen: 0 };
        let occupied = self.topologies.entry(key).or_insert_with(new);
        if known.is_some() {
            let unseen = united.occupants()[occupied.placements_seen..].iter();
            occupied.placements_seen += unseen.len();
            occupied.occupants.extend(unseen);
        }
        for (occupant, cell) in topology.placements() {
            let target = match occupant {
                Resource::Node(id) => targets.nodes[id.index()].map(Resource::Node),
                Resource::Group(id) => targets.groups[id.index()].map(Resource::Group),
                Resource::Location(id) => targets.locations[id.index()].map(Resource::Location),
            };
            if let Some(target) = target.filter(|target| !occupied.occupants.contains(target)) {
                united.place(target, cell).expect("the grids have one shape");
            }
        }
    }
}
