//! A Cartesian topology, sliced or folded into three axes.

use crate::protocol::{Number, Result, TopologyCells, Tree, bad_question};
use crate::state::{OpenView, Range};

const MAX_CELLS: u128 = 1 << 16;

#[derive(Clone, Default)]
struct Cell {
    first_row: Option<usize>,
    sum: f64,
    count: f64,
    is_selected: bool,
}

pub(crate) fn topology(
    open_view: &OpenView<'_>,
    index: usize,
    axes: &[Vec<usize>],
    fixed: &[u64],
) -> Result<TopologyCells> {
    let system = open_view.plotted(Tree::System)?;
    let model = open_view.model();
    let id = model.definitions().topologies().nth(index);
    let id = id.ok_or_else(|| bad_question(format!("there is no topology {index}")))?;
    let topology = model.definitions().topology(id);
    let dimensions = topology.dimensions();
    let held: Vec<_> =
        (0..dimensions.len()).filter(|at| !axes.iter().any(|axis| axis.contains(at))).collect();
    if axes.len() > 3 || axes.iter().flatten().count() + held.len() != dimensions.len() {
        return Err(bad_question("give up to three axes, which name no dimension twice"));
    }
    let axes = [0, 1, 2].map(|at| axes.get(at).map_or(&[][..], Vec::as_slice));
    let mut extent = [1_u64; 3];
    for (extent, axis) in extent.iter_mut().zip(axes) {
        let product =
            axis.iter().try_fold(1_u64, |product, &at| product.checked_mul(dimensions[at].size));
        let product = product.filter(|&product| product <= u64::from(u32::MAX));
        *extent = product.ok_or_else(|| bad_question("an axis has too many cells"))?.max(1);
    }
    let (mut size, mut step) = (extent, [1_u64; 3]);
    while size.iter().map(|&size| u128::from(size)).product::<u128>() > MAX_CELLS {
        let longest = (0..3).max_by_key(|&axis| size[axis]).unwrap_or(0);
        step[longest] *= 2;
        size[longest] = extent[longest].div_ceil(step[longest]);
    }

    let mut is_selected = vec![false; model.system.len()];
    for &row in system.selected.iter().filter(|&&row| !system.is_expanded(row)) {
        is_selected[model.system.subtree(row)].fill(true);
    }
    let numbers = system.numbers()?;
    let mut cells = vec![Cell::default(); size.iter().product::<u64>() as usize];
    for (occupant, place) in topology.placements() {
        let is_inside = place.iter().zip(dimensions).all(|(&at, dimension)| at < dimension.size);
        if is_inside && held.iter().all(|&at| place[at] == fixed.get(at).copied().unwrap_or(0)) {
            let [x, y, z] = [0, 1, 2].map(|axis| {
                axes[axis].iter().fold(0, |outer, &at| outer * dimensions[at].size + place[at])
                    / step[axis]
            });
            let cell = &mut cells[(x + size[0] * (y + size[1] * z)) as usize];
            let row = model.system_row(occupant);
            cell.first_row.get_or_insert(row);
            if !numbers.inclusive[row].is_nan() {
                cell.sum += numbers.inclusive[row];
                cell.count += 1.0;
            }
            cell.is_selected |= is_selected[row];
        }
    }
    let values: Vec<_> =
        cells.iter().map(|cell| open_view.cleaned(cell.sum / cell.count)).collect();
    // All slices share one scale, so that stepping through them shows where the load is.
    let placed =
        topology.placements().map(|(occupant, _)| numbers.inclusive[model.system_row(occupant)]);
    Ok(TopologyCells {
        scale: open_view.scale(&system.selections, Range::of(placed)),
        size,
        step,
        values: values.into_iter().map(Number).collect(),
        rows: cells.iter().map(|cell| cell.first_row).collect(),
        selected: (0..cells.len()).filter(|&at| cells[at].is_selected).collect(),
    })
}
