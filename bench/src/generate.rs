//! Reports of any size along each of the three axes, through the Rust writer.

use cubew::{
    Cnode, CnodeId, Definitions, Group, Location, Metric, MetricKind, Node, Region, RegionId,
    Result, Rows, ValueType, Writer,
};

pub(crate) const CHILDREN: u32 = 4;
const PROCESSES_PER_NODE: u32 = 16;

/// The numbers of metrics, call paths, processes, threads of each, and callees of each call path.
pub(crate) type Sizes = [u32; 5];

pub(crate) fn definitions([metrics, cnodes, processes, threads, children]: Sizes) -> Definitions {
    let mut definitions = Definitions::new();
    for id in 0..metrics {
        let metric = match id {
            0 => Metric::new("time", ValueType::Double, MetricKind::Exclusive).with_unit("sec"),
            1 => Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive),
            _ => Metric::new(&format!("counter{id}"), ValueType::UInt64, MetricKind::Exclusive),
        };
        definitions.add_metric(metric, None);
    }
    let regions = cnodes.div_ceil(CHILDREN).max(CHILDREN);
    for id in 0..regions {
        let name = if id == 3 { "MPI_Barrier".to_owned() } else { format!("f{id}") };
        let (paradigm, role) = if id == 3 { ("mpi", "barrier") } else { ("compiler", "function") };
        definitions
            .add_region(Region::new(&name).with_role(paradigm, role).with_source("a.c", 1, 9));
    }
    for id in 0..cnodes {
        let parent = id.checked_sub(1).map(|before| CnodeId::new(before / children));
        definitions.add_cnode(Cnode::new(RegionId::new(id % regions)), parent);
    }
    let machine = definitions.add_node(Node::new("cluster", "machine"), None);
    let mut node = machine;
    for rank in 0..processes {
        if rank % PROCESSES_PER_NODE == 0 {
            node = definitions.add_node(Node::new(&format!("node{rank}"), "node"), Some(machine));
        }
        let group =
            definitions.add_group(Group::process(&format!("Rank {rank}"), rank.into()), node);
        for thread in 0..threads {
            definitions.add_location(Location::thread("Thread", thread.into()), group);
        }
    }
    definitions
}

/// In every metric, call path `c` has the exclusive value `1 + (c + l) % 7` on location `l`.
pub(crate) fn write(path: &str, sizes: Sizes) -> Result<()> {
    let mut writer = Writer::create(path, definitions(sizes))?;
    let cnodes = writer.definitions().cnodes();
    let width = writer.definitions().locations().len();
    let counts: Vec<u64> = (0..width as u64 + 7).map(|at| 1 + at % 7).collect();
    let seconds: Vec<f64> = counts.iter().map(|&count| count as f64).collect();
    for metric in writer.definitions().metrics() {
        let mut rows = writer.metric(metric, Rows::All)?;
        for cnode in cnodes.clone() {
            match metric.get() {
                0 => rows.write(cnode, &seconds[cnode.index() % 7..][..width])?,
                _ => rows.write(cnode, &counts[cnode.index() % 7..][..width])?,
            }
        }
    }
    writer.finish()
}
