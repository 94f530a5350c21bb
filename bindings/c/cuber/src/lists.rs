//! The definitions that come as lists: trees, attributes and topologies.

use std::mem::MaybeUninit;

use cube_c_support::Chars;
use cuber::{CnodeId, MetricId, NodeId, Resource};

use crate::entities::{entity, topology};
use crate::names::*;
use crate::{Handle, answer_list, invalid};

/// An attribute.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pair {
    /// Its key.
    pub key: Chars,
    /// Its value.
    pub value: Chars,
}

/// An axis of a topology.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Dimension {
    /// Its name, or "".
    pub name: Chars,
    /// How many cells lie along it.
    pub size: u64,
    /// 1 if its ends meet, else 0.
    pub is_periodic: u32,
}

/// Where a topology puts a node, a group or a location.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Placement {
    /// The kind of the entity.
    pub kind: Kind,
    /// Its id.
    pub id: u32,
    /// A coordinate for each dimension. They last until the report is closed.
    pub coordinates: *const u64,
}

/// The ids of the metrics, call paths or nodes as their tree shows them: each before its children.
/// What is `CUBER_HIDDEN` is left out.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_preorder(
    report: Option<&Handle>,
    kind: Kind,
    result: *mut u32,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let all = handle.report.definitions();
        Ok(match kind {
            CUBER_METRIC => all.metric_tree().preorder().map(MetricId::get).collect(),
            CUBER_CNODE => all.call_tree().preorder().map(CnodeId::get).collect(),
            CUBER_NODE => all.node_tree().preorder().map(NodeId::get).collect(),
            _ => return Err(invalid("only metrics, call paths and nodes form trees")),
        })
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// All attributes of an entity.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_attributes(
    report: Option<&Handle>,
    kind: Kind,
    id: u32,
    result: *mut Pair,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let attributes = handle.report.definitions().attributes(entity(&handle.report, kind, id)?);
        let pair = |(key, value)| Pair { key: handle.keep(key), value: handle.keep(value) };
        Ok(attributes.map(pair).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// The axes of a topology.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_dimensions(
    report: Option<&Handle>,
    id: u32,
    result: *mut Dimension,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let convert = |axis: &cuber::Dimension| Dimension {
            name: handle.keep(&axis.name),
            size: axis.size,
            is_periodic: axis.periodic.into(),
        };
        Ok(topology(&handle.report, id)?.dimensions().iter().map(convert).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}

/// What a topology places, and where. An entity may have several cells.
///
/// # Safety
///
/// As for `cuber_statistics`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_placements(
    report: Option<&Handle>,
    id: u32,
    result: *mut Placement,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    let query = |handle: &Handle| {
        let convert = |(occupant, cell): (Resource, &[u64])| {
            let (kind, id) = match occupant {
                Resource::Node(id) => (CUBER_NODE, id.get()),
                Resource::Group(id) => (CUBER_GROUP, id.get()),
                Resource::Location(id) => (CUBER_LOCATION, id.get()),
            };
            Placement { kind, id, coordinates: cell.as_ptr() }
        };
        Ok(topology(&handle.report, id)?.placements().map(convert).collect())
    };
    // SAFETY: the caller makes the same promise.
    unsafe { answer_list(report, result, capacity, count, query) }
}
