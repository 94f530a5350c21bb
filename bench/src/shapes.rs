//! Inputs that once made a tool quadratic: many reports, few rows, and clustered iterations.

use std::path::Path;

use cubew::{
    Cnode, CnodeId, Definitions, Entity, Group, Location, Metric, MetricKind, Node, Region, Result,
    Rows, ValueType, Writer,
};

use crate::generate::{CHILDREN, definitions};

const CNODES_OF_A_RUN: u32 = 50;
const THREADS_OF_A_RUN: u32 = 4;
const STORED_ROWS: usize = 20;
const CLUSTERS: usize = 64;
const CNODES_OF_A_CLUSTER: usize = 30;

/// Gives each of `cnodes` the row that `fill` makes, in every metric.
fn write(
    path: impl AsRef<Path>,
    definitions: Definitions,
    cnodes: &[CnodeId],
    fill: impl Fn(CnodeId, &mut [u64]),
) -> Result<()> {
    let mut row = vec![0; definitions.locations().len()];
    let mut writer = Writer::create(path, definitions)?;
    for metric in writer.definitions().metrics() {
        let mut rows = writer.metric(metric, Rows::Only(cnodes))?;
        for &cnode in cnodes {
            fill(cnode, &mut row);
            rows.write(cnode, &row)?;
        }
    }
    writer.finish()
}

/// What tells the reports of [`runs`] apart.
#[derive(Clone, Copy)]
pub(crate) enum Difference {
    Rank,
    CallPath,
}

/// Writes `count` reports of one process into a folder. Every value is 1.
pub(crate) fn runs(folder: &str, count: u32, difference: Difference) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let common = definitions([2, CNODES_OF_A_RUN, 1, THREADS_OF_A_RUN, CHILDREN]);
    for run in 0..count {
        let mut own = common.clone();
        match difference {
            Difference::Rank => {
                let group = own.groups().next().expect("there is one process");
                own.set_group(group, Group::process(&format!("Rank {run}"), run.into()));
            }
            Difference::CallPath => {
                let region = own.add_region(Region::new(&format!("only_in_{run}")));
                own.add_cnode(Cnode::new(region), Some(CnodeId::new(0)));
            }
        }
        let cnodes: Vec<_> = own.cnodes().collect();
        write(format!("{folder}/{run:05}.cubex"), own, &cnodes, |_, row| row.fill(1))?;
    }
    Ok(())
}

/// A report in which only twenty call paths were visited.
pub(crate) fn sparse(path: &str, cnodes: u32, processes: u32) -> Result<()> {
    let definitions = definitions([2, cnodes, processes, 1, CHILDREN]);
    let visited: Vec<_> = definitions.cnodes().take(STORED_ROWS).collect();
    write(path, definitions, &visited, |_, row| row.fill(1))
}

/// A report in which each location has visited one call path of its own.
pub(crate) fn diagonal(path: &str, locations: u32) -> Result<()> {
    let definitions = definitions([2, locations, locations, 1, CHILDREN]);
    let cnodes: Vec<_> = definitions.cnodes().collect();
    write(path, definitions, &cnodes, |cnode, row| {
        row.fill(0);
        row[cnode.index()] = 1;
    })
}

/// A loop in Score-P's clustered form, in which each rank takes the clusters in turn.
pub(crate) fn clusters(path: &str, iterations: usize, ranks: usize) -> Result<()> {
    let mut all = Definitions::new();
    all.add_metric(Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive), None);
    all.add_metric(Metric::new("time", ValueType::Double, MetricKind::Exclusive), None);
    let mut region = |name: &str| all.add_region(Region::new(name).with_role("user", "function"));
    let (main, step) = (region("main"), region("loop"));
    let callees: Vec<_> = (0..CNODES_OF_A_CLUSTER).map(|at| region(&format!("f{at}"))).collect();
    let instances: Vec<_> = (1..=CLUSTERS).map(|at| region(&format!("instance={at}"))).collect();
    let main = all.add_cnode(Cnode::new(main), None);
    let step = all.add_cnode(Cnode::new(step), Some(main));
    let mut cluster_ids = Vec::new();
    for instance in instances {
        let cluster = all.add_cnode(Cnode::new(instance), Some(step));
        callees.iter().for_each(|&callee| _ = all.add_cnode(Cnode::new(callee), Some(cluster)));
        cluster_ids.push(cluster.to_string());
    }
    let mut set = |key: &str, value: &str| all.set_attribute(Entity::Report, key, value);
    set("CLUSTERING", "ON");
    set("CLUSTER ROOT CNODE ID", &step.to_string());
    set("CLUSTER PROCESS NUM", &ranks.to_string());
    set("CLUSTER ITERATION COUNT", &iterations.to_string());
    for iteration in 0..iterations {
        let ids = cluster_ids.iter().cycle().skip(iteration % CLUSTERS).take(ranks);
        let ids: Vec<_> = ids.map(String::as_str).collect();
        set(&format!("CLUSTER MAPPING {iteration}"), &ids.join(","));
    }
    let node = all.add_node(Node::new("host", "node"), None);
    for rank in 0..ranks as i64 {
        let group = all.add_group(Group::process(&format!("Rank {rank}"), rank), node);
        all.add_location(Location::thread("Thread", 0), group);
    }
    let cnodes: Vec<_> = all.cnodes().collect();
    write(path, all, &cnodes, |_, row| row.fill((iterations / CLUSTERS) as u64))
}
