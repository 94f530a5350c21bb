//! Cartesian topologies.

use std::ffi::{c_int, c_long, c_uint};

use cube_c_support::Text;
use cubew::{Dimension, Result, Topology};

use crate::callbacks::PlainText;
use crate::invalid;
use crate::report::handles::{CCube, CLocation, CTopology, TopologyHandle};
use crate::report::{edit, with};

/// # Safety
///
/// `items` is NULL or points to one item for each of the `rank` dimensions.
unsafe fn per_dimension<'a, T>(items: *const T, rank: usize, what: &str) -> Result<&'a [T]> {
    match rank {
        0 => Ok(&[]),
        _ if items.is_null() => Err(invalid(format!("the {what} of a topology are NULL"))),
        // SAFETY: this is the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(items, rank) }),
    }
}

fn natural<T: TryFrom<c_long>>(number: c_long) -> Result<T> {
    number.try_into().map_err(|_| invalid(format!("a topology has no use for the number {number}")))
}

/// Defines a grid with `ndims` sizes, and as many flags that say which axes wrap around.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_def_cart(
    cube: CCube,
    ndims: c_long,
    sizes: *const c_long,
    periodic: *const c_int,
) -> CTopology {
    with(cube, |report, cube| {
        let rank = natural(ndims)?;
        // SAFETY: C promises `ndims` of each.
        let (sizes, flags) = unsafe {
            (per_dimension(sizes, rank, "sizes")?, per_dimension(periodic, rank, "flags")?)
        };
        let dimension =
            |(&size, &flag)| Ok(Dimension::new("", natural(size)?).with_periodic(flag != 0));
        let dimensions = sizes.iter().zip(flags).map(dimension).collect::<Result<_>>()?;
        let id = report.output.edit().add_topology(Topology::new("", dimensions));
        Ok(Some(report.handles.topologies.add(TopologyHandle { cube, id })))
    })
}

/// Puts a location into a cell. A cell may hold several locations, and the other way round.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_cart_def_coords(
    cart: CTopology,
    location: CLocation,
    coord: *const c_long,
) {
    with(cart, |report, cart| {
        let location = cart.cube.need(location, "coordinates need a location, not NULL")?;
        let topology = report.output.edit().topology_mut(cart.id);
        // SAFETY: C promises one coordinate per dimension.
        let cell = unsafe { per_dimension(coord, topology.dimensions().len(), "coordinates")? };
        let cell = cell.iter().copied().map(natural).collect::<Result<Vec<u64>>>()?;
        topology.place(location.id, &cell)
    });
}

/// The same as `cube_cart_def_coords`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_def_coords(
    cube: CCube,
    cart: CTopology,
    location: CLocation,
    coord: *const c_long,
) {
    // SAFETY: the two functions ask the same of their caller.
    unsafe { cube_cart_def_coords(cube.and(cart), location, coord) }
}

/// Names a topology.
#[unsafe(no_mangle)]
pub extern "C" fn cube_cart_set_name(cart: CTopology, name: Text) {
    edit(cart, |all, cart| all.topology_mut(cart.id).set_name(&name.read()));
}

/// Names one axis.
#[unsafe(no_mangle)]
pub extern "C" fn cube_cart_set_dim_name(cart: CTopology, name: Text, dim: c_uint) {
    with(cart, |report, cart| {
        report.output.edit().topology_mut(cart.id).set_dimension_name(dim as usize, &name.read())
    });
}

/// Names all axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_cart_set_namedims(cart: CTopology, names: *mut PlainText) {
    with(cart, |report, cart| {
        let topology = report.output.edit().topology_mut(cart.id);
        // SAFETY: C promises one name per dimension.
        let names = unsafe { per_dimension(names, topology.dimensions().len(), "axis names")? };
        let mut axes = names.iter().enumerate();
        axes.try_for_each(|(axis, name)| topology.set_dimension_name(axis, &name.read()))
    });
}
