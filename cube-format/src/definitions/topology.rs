//! Cartesian grids on which the elements of the system are placed.

use super::{Definitions, Id, Ids, Resource, TopologyId};
use crate::{Error, Result};

/// One axis of a [`Topology`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Dimension {
    /// The axis' name, which may be empty.
    pub name: String,
    /// The number of cells along it.
    pub size: u64,
    /// Whether the last cell neighbours the first.
    pub periodic: bool,
}

impl Dimension {
    /// An axis that does not wrap around.
    pub fn new(name: &str, size: u64) -> Self {
        Self { name: name.to_owned(), size, periodic: false }
    }

    /// Sets whether the axis wraps around.
    #[must_use]
    pub fn with_periodic(self, periodic: bool) -> Self {
        Self { periodic, ..self }
    }
}

/// A grid. Memory follows the occupied cells; a cell may hold several locations and vice versa.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    name: String,
    dimensions: Vec<Dimension>,
    occupants: Vec<Resource>,
    coordinates: Vec<u64>,
}

impl Topology {
    /// An empty grid.
    pub fn new(name: &str, dimensions: Vec<Dimension>) -> Self {
        Self { name: name.to_owned(), dimensions, occupants: Vec::new(), coordinates: Vec::new() }
    }

    /// The name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Renames the grid.
    pub fn set_name(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }

    /// The axes.
    pub fn dimensions(&self) -> &[Dimension] {
        &self.dimensions
    }

    /// Renames an axis, or fails if there is no such axis.
    pub fn set_dimension_name(&mut self, axis: usize, name: &str) -> Result<()> {
        let Some(dimension) = self.dimensions.get_mut(axis) else {
            return Err(Error::invalid(format!(
                "topology '{}' has no dimension {axis}",
                self.name
            )));
        };
        name.clone_into(&mut dimension.name);
        Ok(())
    }

    /// Puts a location, group or node into a cell, or fails if the grid has no such cell.
    pub fn place(&mut self, occupant: impl Into<Resource>, cell: &[u64]) -> Result<()> {
        let sizes = self.dimensions.iter().map(|dimension| dimension.size);
        if cell.len() != sizes.len() || sizes.clone().zip(cell).any(|(size, &at)| at >= size) {
            let (name, sizes) = (&self.name, sizes.collect::<Vec<_>>());
            return Err(Error::invalid(format!(
                "topology '{name}' of size {sizes:?} has no cell {cell:?}"
            )));
        }
        self.occupants.push(occupant.into());
        self.coordinates.extend_from_slice(cell);
        Ok(())
    }

    /// The occupants of the [`placements`](Self::placements).
    #[doc(hidden)]
    pub fn occupants(&self) -> &[Resource] {
        &self.occupants
    }

    /// Every occupant with its cell, in the order in which they were placed.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = (Resource, &[u64])> {
        let rank = self.dimensions.len();
        let cell = move |index: usize| &self.coordinates[index * rank..][..rank];
        self.occupants.iter().enumerate().map(move |(index, &occupant)| (occupant, cell(index)))
    }
}

impl Definitions {
    /// Adds a topology.
    pub fn add_topology(&mut self, topology: Topology) -> TopologyId {
        self.topologies.push(topology);
        TopologyId::from_index(self.topologies.len() - 1)
    }

    /// All topologies.
    pub fn topologies(&self) -> Ids<TopologyId> {
        Ids::below(self.topologies.len())
    }

    /// One topology.
    pub fn topology(&self, id: TopologyId) -> &Topology {
        &self.topologies[id.index()]
    }

    /// One topology, to change it.
    pub fn topology_mut(&mut self, id: TopologyId) -> &mut Topology {
        &mut self.topologies[id.index()]
    }
}
