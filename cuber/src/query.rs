//! What a value is asked for: a choice along each of the three trees.

use crate::{CnodeId, GroupId, LocationId, MetricId, NodeId, RegionId, Resource};

/// Whether an element of a tree counts with or without all that is below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flavour {
    /// The element and its descendants.
    Inclusive,
    /// The element alone.
    Exclusive,
}

/// A metric with or without its child metrics. A bare [`MetricId`] converts to the inclusive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MetricChoice(pub MetricId, pub Flavour);

impl From<MetricId> for MetricChoice {
    fn from(metric: MetricId) -> Self {
        Self(metric, Flavour::Inclusive)
    }
}

impl From<(MetricId, Flavour)> for MetricChoice {
    fn from((metric, flavour): (MetricId, Flavour)) -> Self {
        Self(metric, flavour)
    }
}

/// A part of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Calls<'a> {
    /// The whole program: every root, inclusive.
    All,
    /// One call path.
    Path(CnodeId, Flavour),
    /// Several call paths together. What they share counts more than once.
    Paths(&'a [(CnodeId, Flavour)]),
    /// A region, wherever it is called. Inclusive, a recursion counts at its outermost call only.
    Region(RegionId, Flavour),
    /// All that runs below a region, apart from the region itself.
    Subroutines(RegionId),
}

/// A part of the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Places<'a> {
    /// Every location.
    All,
    /// A system node. Only locations hold values, so its exclusive value is neutral.
    Node(NodeId, Flavour),
    /// A location group. Its exclusive value is neutral too.
    Group(GroupId, Flavour),
    /// One location.
    Location(LocationId),
    /// Several locations together, each counted once.
    Locations(&'a [LocationId]),
}

impl Places<'_> {
    /// Any element of the system tree.
    pub fn resource(resource: Resource, flavour: Flavour) -> Self {
        match resource {
            Resource::Node(id) => Self::Node(id, flavour),
            Resource::Group(id) => Self::Group(id, flavour),
            Resource::Location(id) => Self::Location(id),
        }
    }
}
