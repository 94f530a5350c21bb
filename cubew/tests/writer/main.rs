//! What the writer puts on disk, and what it leaves there when it fails.

mod building;
mod failures;
mod layout;
#[cfg(unix)]
mod replacing;

use std::path::Path;

use cube_format::container::Archive;
use cubew::{
    Cnode, CnodeId, Definitions, Group, Location, Metric, MetricId, MetricKind, Node, Region,
    ValueType,
};

const FIRST: MetricId = MetricId::new(0);

/// One metric of doubles per kind, call paths with these parents, and one process.
fn definitions(
    kinds: &[MetricKind],
    parents: impl IntoIterator<Item = Option<u32>>,
    threads: i64,
) -> Definitions {
    let mut definitions = Definitions::new();
    for kind in kinds {
        definitions.add_metric(Metric::new(kind.name(), ValueType::Double, *kind), None);
    }
    let region = definitions.add_region(Region::new("f"));
    for parent in parents {
        definitions.add_cnode(Cnode::new(region), parent.map(CnodeId::new));
    }
    let node = definitions.add_node(Node::new("host", "node"), None);
    let group = definitions.add_group(Group::process("Process", 0), node);
    for rank in 0..threads {
        definitions.add_location(Location::thread("Thread", rank), group);
    }
    definitions
}

fn member(path: &Path, name: &str) -> Vec<u8> {
    let bytes = std::fs::read(path).unwrap();
    let range = Archive::scan(&bytes).unwrap().members[name].range.clone();
    bytes[range.start as usize..range.end as usize].to_vec()
}
