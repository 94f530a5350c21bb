//! System nodes, location groups and locations.

use std::ffi::c_int;

use cube_c_support::{Chars, List, Text};
use cubew::{Group, GroupKind, Location, LocationKind, Node};

use super::{child, equal, field};
use crate::enums::{CGroupKind, CLocationKind, Numbered};
use crate::invalid;
use crate::report::handles::{
    CCube, CGroup, CLocation, CNode, GroupHandle, LocationHandle, NodeHandle,
};
use crate::report::{Report, read, read_text, with};

fn define_node(cube: CCube, name: Text, description: &str, class: &str, parent: CNode) -> CNode {
    with(cube, |Report { output, handles, .. }, cube| {
        let name = name.read();
        let mut node = Node::new(&name, class);
        node.description = description;
        let id = output.edit().add_node(node, cube.own(parent)?.map(|parent| parent.id));
        let level = parent.map_or(0, |parent| parent.level + 1);
        let (children, groups) = Default::default();
        let handle = handles.nodes.add(NodeHandle { cube, id, level, children, groups });
        parent.map_or(&*handles.root_nodes, |parent| &parent.children).push(handle);
        Ok(Some(handle))
    })
}

/// Defines a machine, rack, compute node or the like below `parent`, or a root.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_system_tree_node(
    cube: CCube,
    name: Text,
    desc: Text,
    stn_class: Text,
    parent: CNode,
) -> CNode {
    define_node(cube, name, &desc.read(), &stn_class.read(), parent)
}

/// Defines a root of class `machine`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_mach(cube: CCube, name: Text, desc: Text) -> CNode {
    define_node(cube, name, &desc.read(), "machine", None)
}

/// Defines a system node of class `node`.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_node(cube: CCube, name: Text, machine: CNode) -> CNode {
    define_node(cube, name, "", "node", machine)
}

/// Defines a process or another owner of locations.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_location_group(
    cube: CCube,
    name: Text,
    rank: c_int,
    kind: CGroupKind,
    parent: CNode,
) -> CGroup {
    with(cube, |Report { output, handles, .. }, cube| {
        let node = cube.need(parent, "a location group needs a system node, not NULL")?;
        let (name, kind) = (name.read(), GroupKind::from_c(kind)?);
        let id = output.edit().add_group(Group::new(&name, rank.into(), kind), node.id);
        let handle = handles.groups.add(GroupHandle { node, id, locations: List::default() });
        node.groups.push(handle);
        Ok(Some(handle))
    })
}

/// Defines a location group that is a process.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_proc(cube: CCube, name: Text, rank: c_int, node: CNode) -> CGroup {
    cube_def_location_group(cube, name, rank, GroupKind::Process.to_c(), node)
}

/// Defines a location, which takes the next column of every row. Returns NULL after the first row.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_location(
    cube: CCube,
    name: Text,
    rank: c_int,
    kind: CLocationKind,
    parent: CGroup,
) -> CLocation {
    with(cube, |Report { output, handles, rows, .. }, cube| {
        if rows.locations.is_some() {
            return Err(invalid("a location cannot be defined after the first row"));
        }
        let group = cube.need(parent, "a location needs a group, not NULL");
        let checked = group.and_then(|group| Ok((group, LocationKind::from_c(kind)?)));
        let (group, kind) = checked.inspect_err(|_| rows.lacks_column = true)?;
        if rows.lacks_column {
            output.fail(invalid("a location after a refused one would get the other's values"));
        }
        let id =
            output.edit().add_location(Location::new(&name.read(), rank.into(), kind), group.id);
        Ok(Some(handles.add_location(LocationHandle { group, id })))
    })
}

/// Defines a location that is a thread on a CPU.
#[unsafe(no_mangle)]
pub extern "C" fn cube_def_thrd(
    cube: CCube,
    name: Text,
    rank: c_int,
    process: CGroup,
) -> CLocation {
    cube_def_location(cube, name, rank, LocationKind::Thread.to_c(), process)
}

getters! {
    /// What a system node was defined with, and its place in the tree. Roots have level 0.
    cube_system_tree_node_get_name(node: CNode) -> Chars = read_text(|all, n| all.node(n.id).name);
    cube_system_tree_node_get_desc(node: CNode) -> Chars = read_text(|all, n| all.node(n.id).description);
    cube_system_tree_node_get_class(node: CNode) -> Chars = read_text(|all, n| all.node(n.id).class);
    cube_system_tree_node_get_id(node: CNode) -> c_int = field(|n| n.id.get() as c_int);
    cube_system_tree_node_get_level(node: CNode) -> c_int = field(|n| n.level);
    cube_system_tree_node_num_children(node: CNode) -> u32 = field(|n| n.children.size());
    cube_system_tree_node_get_child(node: CNode, index: u32) -> CNode = with(|_, n| child(&n.children, index));
    cube_system_tree_node_num_location_group(node: CNode) -> u32 = field(|n| n.groups.size());
    cube_system_tree_node_get_location_group(node: CNode, index: u32) -> CGroup =
        with(|_, n| child(&n.groups, index));
    /// The same for a location group.
    cube_location_group_get_name(group: CGroup) -> Chars = read_text(|all, g| all.group(g.id).name);
    cube_location_group_get_rank(group: CGroup) -> c_int = read(|all, g| all.group(g.id).rank as c_int);
    cube_location_group_get_type(group: CGroup) -> CGroupKind = read(|all, g| all.group(g.id).kind.to_c());
    cube_location_group_get_id(group: CGroup) -> c_int = field(|g| g.id.get() as c_int);
    cube_location_group_get_level(group: CGroup) -> c_int = field(|g| g.node.level + 1);
    cube_location_group_get_parent(group: CGroup) -> CNode = field(|g| Some(g.node));
    cube_location_group_num_children(group: CGroup) -> u32 = read(|all, g| all.locations_of(g.id).len() as u32);
    cube_location_group_get_child(group: CGroup, index: u32) -> CLocation =
        with(|report, g| child(report.handles.locations_of(g), index));
    /// The same for a location.
    cube_location_get_name(location: CLocation) -> Chars = read_text(|all, l| all.location(l.id).name);
    cube_location_get_rank(location: CLocation) -> c_int = read(|all, l| all.location(l.id).rank as c_int);
    cube_location_get_type(location: CLocation) -> CLocationKind = read(|all, l| all.location(l.id).kind.to_c());
    cube_location_get_id(location: CLocation) -> c_int = field(|l| l.id.get() as c_int);
    cube_location_get_level(location: CLocation) -> c_int = field(|l| l.group.node.level + 2);
    cube_location_get_parent(location: CLocation) -> CGroup = field(|l| Some(l.group));
}

/// 1 if the names agree.
#[unsafe(no_mangle)]
pub extern "C" fn cube_system_tree_node_equal(a: CNode, b: CNode) -> c_int {
    equal([a, b], |all, node| all.node(node.id).name.to_owned())
}

/// 1 if the ranks agree.
#[unsafe(no_mangle)]
pub extern "C" fn cube_location_group_equal(a: CGroup, b: CGroup) -> c_int {
    equal([a, b], |all, group| all.group(group.id).rank)
}

/// 1 if the ranks agree, and so do those of the groups.
#[unsafe(no_mangle)]
pub extern "C" fn cube_location_equal(a: CLocation, b: CLocation) -> c_int {
    equal([a, b], |all, location| {
        (all.location(location.id).rank, all.group(location.group.id).rank)
    })
}
