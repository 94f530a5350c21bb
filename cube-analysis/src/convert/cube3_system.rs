//! Fits a system tree into CUBE3's four levels: machine, node, process and thread.

use std::io::{self, Write};

use cuber::{Definitions, GroupId, NodeId, Resource, Result, Topology, escape_xml};
use hashbrown::HashMap;

use super::cube3::write_fields;
use crate::invalid;

/// How coordinates refer to each node and group that was written: an attribute and a number.
type Places = HashMap<Resource, (&'static str, usize)>;

pub(super) fn write_system(definitions: &Definitions, out: &mut dyn Write) -> Result<()> {
    if definitions.locations().len() == 0 {
        return Err(invalid("CUBE3 cannot hold a report without locations"));
    }
    // No level may be empty.
    let processes =
        |node| definitions.groups_of(node).filter(|&id| definitions.locations_of(id).len() > 0);
    let tree = definitions.node_tree();
    let mut places = Places::new();
    let [mut machine_count, mut node_count, mut process_count] = [0; 3];
    let mut place = |resource, key, count: &mut usize| {
        places.insert(resource, (key, *count));
        *count += 1;
        *count - 1
    };
    writeln!(out, "<system>")?;
    for root in tree.roots() {
        let hosts: Vec<_> =
            tree.subtree(root).filter(|&id| processes(id).next().is_some()).collect();
        if hosts.is_empty() {
            continue;
        }
        let number = place(Resource::Node(root), "machId", &mut machine_count);
        open_node(definitions, root, ("machine", number), out)?;
        for host in hosts {
            let number = place(Resource::Node(host), "nodeId", &mut node_count);
            open_node(definitions, host, ("node", number), out)?;
            for group in processes(host) {
                let number = place(Resource::Group(group), "procId", &mut process_count);
                write_process(definitions, group, number, out)?;
            }
            writeln!(out, "</node>")?;
        }
        writeln!(out, "</machine>")?;
    }
    writeln!(out, "<topologies>")?;
    for id in definitions.topologies() {
        write_topology(definitions.topology(id), &places, out)?;
    }
    Ok(writeln!(out, "</topologies>\n</system>")?)
}

fn open_node(
    definitions: &Definitions,
    id: NodeId,
    (level, number): (&str, usize),
    out: &mut dyn Write,
) -> io::Result<()> {
    let node = definitions.node(id);
    writeln!(out, "<{level} Id=\"{number}\">")?;
    let fields = [("name", node.name), ("descr", node.description)];
    write_fields(out, &fields[..if node.description.is_empty() { 1 } else { 2 }])
}

fn write_process(
    definitions: &Definitions,
    id: GroupId,
    number: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let group = definitions.group(id);
    writeln!(out, "<process Id=\"{number}\">")?;
    write_fields(out, &[("name", group.name), ("rank", &group.rank.to_string())])?;
    for id in definitions.locations_of(id) {
        let location = definitions.location(id);
        writeln!(out, "<thread Id=\"{}\">", id.get())?;
        write_fields(out, &[("name", location.name), ("rank", &location.rank.to_string())])?;
        writeln!(out, "</thread>")?;
    }
    writeln!(out, "</process>")
}

fn write_topology(topology: &Topology, places: &Places, out: &mut dyn Write) -> io::Result<()> {
    let dimensions = topology.dimensions();
    if dimensions.iter().map(|dimension| dimension.size).min().unwrap_or(0) == 0 {
        return Ok(());
    }
    let named = |name: &str| {
        if name.is_empty() { String::new() } else { format!(" name=\"{}\"", escape_xml(name)) }
    };
    writeln!(out, "<cart{} ndims=\"{}\">", named(topology.name()), dimensions.len())?;
    for dimension in dimensions {
        let name = named(&dimension.name);
        let size = dimension.size;
        let periodic = dimension.periodic;
        writeln!(out, "<dim{name} size=\"{size}\" periodic=\"{periodic}\"/>")?;
    }
    for (occupant, cell) in topology.placements() {
        let place = match occupant {
            Resource::Location(id) => Some(("thrdId", id.index())),
            _ => places.get(&occupant).copied(),
        };
        if let Some((key, number)) = place {
            let cell: Vec<_> = cell.iter().map(u64::to_string).collect();
            writeln!(out, "<coord {key}=\"{number}\">{}</coord>", cell.join(" "))?;
        }
    }
    writeln!(out, "</cart>")
}
