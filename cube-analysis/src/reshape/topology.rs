//! Helps to lay the locations out on a grid.

use cuber::{Definitions, LocationId, Result, Topology, TopologyId};

use crate::invalid;

/// The topology of this number, or an error that says how many there are.
pub fn find_topology(definitions: &Definitions, number: usize) -> Result<TopologyId> {
    let count = definitions.topologies().len();
    let missing = || invalid(format!("there is no topology {number}; it has {count}"));
    definitions.topologies().nth(number).ok_or_else(missing)
}

/// All locations in the order of their group's rank, then their own.
pub fn locations_by_rank(definitions: &Definitions) -> Vec<LocationId> {
    let mut locations: Vec<_> = definitions.locations().collect();
    let group_rank = |id| definitions.group(definitions.group_of(id)).rank;
    locations.sort_by_key(|&id| {
        (group_rank(id), definitions.group_of(id), definitions.location(id).rank)
    });
    locations
}

/// Adds a grid with one location in each cell, [by rank](locations_by_rank), last axis fastest.
///
/// Fails if it has too few cells.
pub fn add_filled_topology(
    definitions: &mut Definitions,
    mut grid: Topology,
) -> Result<TopologyId> {
    let sizes: Vec<u64> = grid.dimensions().iter().map(|axis| axis.size).collect();
    let cells = sizes.iter().fold(1, |cells: u64, &size| cells.saturating_mul(size));
    let locations = locations_by_rank(definitions);
    if cells < locations.len() as u64 {
        return Err(invalid(format!("its {} locations do not fit {cells} cells", locations.len())));
    }
    let mut cell = vec![0; sizes.len()];
    for (location, mut rest) in locations.into_iter().zip(0..) {
        for (coordinate, size) in cell.iter_mut().zip(&sizes).rev() {
            (*coordinate, rest) = (rest % size, rest / size);
        }
        grid.place(location, &cell)?;
    }
    Ok(definitions.add_topology(grid))
}
