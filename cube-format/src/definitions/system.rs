//! The location axis: nodes hold nodes and groups, and groups hold locations.

use super::lists::Lists;
use super::strings::Symbol;
use super::{Definitions, GroupId, Id, Ids, LocationId, NodeId, Tree};

const VOID: &str = "VOID";

/// A machine, rack, compute node or other inner part of the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Node<'a> {
    /// The name, such as a host name.
    pub name: &'a str,
    /// The level, such as `machine` or `node`.
    pub class: &'a str,
    /// Free text.
    pub description: &'a str,
}

impl<'a> Node<'a> {
    /// A node without a description.
    pub fn new(name: &'a str, class: &'a str) -> Self {
        Self { name, class, description: "" }
    }
}

/// What a location group stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GroupKind {
    /// A process.
    Process,
    /// A source of measurements that belongs to no process.
    Metrics,
    /// A context on an accelerator.
    Accelerator,
}

impl GroupKind {
    /// The word for this kind in an anchor.
    pub fn name(self) -> &'static str {
        match self {
            Self::Process => "process",
            Self::Metrics => "metrics",
            Self::Accelerator => "accelerator",
        }
    }
}

/// What a location stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LocationKind {
    /// A thread on a CPU.
    Thread,
    /// A stream on an accelerator.
    AcceleratorStream,
    /// A source of measurements that runs no code.
    Metric,
}

impl LocationKind {
    /// The word for this kind in an anchor.
    pub fn name(self) -> &'static str {
        match self {
            Self::Thread => "thread",
            Self::AcceleratorStream => "accelerator stream",
            Self::Metric => "metric",
        }
    }
}

/// A process or another owner of locations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Group<'a> {
    /// The name, such as `MPI Rank 3`.
    pub name: &'a str,
    /// The MPI rank or a like number.
    pub rank: i64,
    /// What the group stands for.
    pub kind: GroupKind,
}

impl<'a> Group<'a> {
    /// A group of any kind.
    pub fn new(name: &'a str, rank: i64, kind: GroupKind) -> Self {
        Self { name, rank, kind }
    }

    /// A process.
    pub fn process(name: &'a str, rank: i64) -> Self {
        Self::new(name, rank, GroupKind::Process)
    }

    /// Whether the name marks the group as one that takes no part in the run.
    pub fn is_void(&self) -> bool {
        self.name.contains(VOID)
    }
}

/// A thread or another place that has one value in each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location<'a> {
    /// The name, such as `OMP thread 1`.
    pub name: &'a str,
    /// The number within its group.
    pub rank: i64,
    /// What the location stands for.
    pub kind: LocationKind,
}

impl<'a> Location<'a> {
    /// A location of any kind.
    pub fn new(name: &'a str, rank: i64, kind: LocationKind) -> Self {
        Self { name, rank, kind }
    }

    /// A thread on a CPU.
    pub fn thread(name: &'a str, rank: i64) -> Self {
        Self::new(name, rank, LocationKind::Thread)
    }

    /// Whether the name marks the location as one that takes no part in the run.
    pub fn is_void(&self) -> bool {
        self.name.contains(VOID)
    }
}

/// Any element of the system tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// An inner node.
    Node(NodeId),
    /// A location group.
    Group(GroupId),
    /// A location.
    Location(LocationId),
}

impl From<NodeId> for Resource {
    fn from(id: NodeId) -> Self {
        Self::Node(id)
    }
}

impl From<GroupId> for Resource {
    fn from(id: GroupId) -> Self {
        Self::Group(id)
    }
}

impl From<LocationId> for Resource {
    fn from(id: LocationId) -> Self {
        Self::Location(id)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ranked<K> {
    rank: i64,
    name: Symbol,
    kind: K,
}

/// Stands for the name, the rank and the kind of a location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TraitsId(u32);

#[derive(Clone, Debug, Default)]
pub(super) struct System {
    pub(super) nodes: Vec<[Symbol; 3]>,
    pub(super) groups: Vec<Ranked<GroupKind>>,
    /// By location, its place in `location_traits`. The n-th threads of all processes share one.
    pub(super) locations: Vec<TraitsId>,
    location_traits: Vec<Ranked<LocationKind>>,
    pub(super) node_tree: Tree<NodeId>,
    pub(super) node_groups: Lists,
    pub(super) group_locations: Lists,
}

impl Definitions {
    /// Adds a system node as the last child of `parent`, or as the last root.
    pub fn add_node(&mut self, node: Node<'_>, parent: Option<NodeId>) -> NodeId {
        let id = self.system.node_tree.add(parent);
        let texts = [node.name, node.class, node.description];
        self.system.nodes.push(texts.map(|text| self.strings.intern(text)));
        self.system.node_groups.add_owner();
        id
    }

    /// Adds a location group to a node.
    pub fn add_group(&mut self, group: Group<'_>, node: NodeId) -> GroupId {
        let id = self.system.node_groups.add_item(node.get());
        let Group { name, rank, kind } = group;
        self.system.groups.push(Ranked { rank, name: self.strings.intern(name), kind });
        self.system.group_locations.add_owner();
        GroupId::from_index(id)
    }

    /// Replaces a location group, keeping its id, its locations and its attributes.
    pub fn set_group(&mut self, id: GroupId, group: Group<'_>) {
        let Group { name, rank, kind } = group;
        self.system.groups[id.index()] = Ranked { rank, name: self.strings.intern(name), kind };
    }

    /// Adds a location to a group. It takes the next column of every row.
    pub fn add_location(&mut self, location: Location<'_>, group: GroupId) -> LocationId {
        let id = self.system.group_locations.add_item(group.get());
        // Where processes are alike, this is the thread with the same place in the last one.
        let last_group = group.get().checked_sub(1).map(GroupId::new);
        let peer = last_group.and_then(|last| id.checked_sub(self.locations_of(last).len()));
        let peer = peer.filter(|&peer| peer < id).map(LocationId::from_index);
        let traits = match peer.filter(|&peer| self.location(peer) == location) {
            Some(peer) => self.traits_of(peer),
            None => {
                let Location { name, rank, kind } = location;
                let all = &mut self.system.location_traits;
                all.push(Ranked { rank, name: self.strings.intern(name), kind });
                TraitsId(all.len() as u32 - 1)
            }
        };
        self.system.locations.push(traits);
        LocationId::from_index(id)
    }

    /// Locations for which this is equal have the same name, rank and kind.
    #[inline]
    pub(crate) fn traits_of(&self, id: LocationId) -> TraitsId {
        self.system.locations[id.index()]
    }

    pub(crate) fn has_location_of_kind(&self, kind: LocationKind) -> bool {
        self.system.location_traits.iter().any(|traits| traits.kind == kind)
    }

    /// A quick form of a test for locations, which is made once for all that are alike.
    #[doc(hidden)]
    pub fn location_test(
        &self,
        test: impl Fn(Location<'_>) -> bool,
    ) -> impl Fn(LocationId) -> bool {
        let passes = |&Ranked { rank, name, kind }| {
            test(Location { name: self.strings.get(name), rank, kind })
        };
        let by_traits: Vec<_> = self.system.location_traits.iter().map(passes).collect();
        move |id| by_traits[self.traits_of(id).0 as usize]
    }

    /// Adds locations that are like earlier ones.
    pub(crate) fn add_locations(
        &mut self,
        traits: impl ExactSizeIterator<Item = TraitsId>,
        group: GroupId,
    ) {
        self.system.group_locations.add_items(group.get(), traits.len());
        self.system.locations.extend(traits);
    }

    /// All system nodes.
    pub fn nodes(&self) -> Ids<NodeId> {
        Ids::below(self.system.nodes.len())
    }

    /// All location groups.
    pub fn groups(&self) -> Ids<GroupId> {
        Ids::below(self.system.groups.len())
    }

    /// All locations.
    pub fn locations(&self) -> Ids<LocationId> {
        Ids::below(self.system.locations.len())
    }

    /// One system node.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        let texts = self.system.nodes[id.index()];
        let [name, class, description] = texts.map(|symbol| self.strings.get(symbol));
        Node { name, class, description }
    }

    /// One location group.
    #[inline]
    pub fn group(&self, id: GroupId) -> Group<'_> {
        let Ranked { rank, name, kind } = self.system.groups[id.index()];
        Group { name: self.strings.get(name), rank, kind }
    }

    /// One location.
    #[inline]
    pub fn location(&self, id: LocationId) -> Location<'_> {
        let Ranked { rank, name, kind } =
            self.system.location_traits[self.traits_of(id).0 as usize];
        Location { name: self.strings.get(name), rank, kind }
    }

    /// The parents and children among the system nodes.
    pub fn node_tree(&self) -> &Tree<NodeId> {
        &self.system.node_tree
    }

    /// The groups that belong directly to a node.
    pub fn groups_of(&self, node: NodeId) -> impl ExactSizeIterator<Item = GroupId> + Clone {
        self.system.node_groups.members(node.get()).map(GroupId::from_index)
    }

    /// The locations of a group.
    pub fn locations_of(&self, id: GroupId) -> impl ExactSizeIterator<Item = LocationId> + Clone {
        self.system.group_locations.members(id.get()).map(LocationId::from_index)
    }

    /// The node that a group belongs to.
    pub fn node_of(&self, group: GroupId) -> NodeId {
        NodeId::new(self.system.node_groups.owner(group.index()))
    }

    /// The group that a location belongs to.
    #[inline]
    pub fn group_of(&self, location: LocationId) -> GroupId {
        GroupId::new(self.system.group_locations.owner(location.index()))
    }

    /// Whether a location or its group takes no part in the run.
    pub fn is_void_location(&self, id: LocationId) -> bool {
        self.location(id).is_void() || self.group(self.group_of(id)).is_void()
    }

    /// The locations at or below an element of the system tree, in the order of the tree.
    pub fn locations_in(&self, resource: Resource) -> Vec<LocationId> {
        match resource {
            Resource::Location(location) => vec![location],
            Resource::Group(group) => self.locations_of(group).collect(),
            Resource::Node(top) => {
                let groups = self.node_tree().subtree(top).flat_map(|node| self.groups_of(node));
                groups.flat_map(|group| self.locations_of(group)).collect()
            }
        }
    }
}
