//! Writes the reports that the Java and Python tests read into the folder given as the argument.

use std::path::Path;
use std::sync::Arc;

use cubew::{
    Cnode, CnodeId, Definitions, Dimension, Entity, Group, GroupId, Location, LocationId, Metric,
    MetricKind, Node, Options, Parameter, Region, Resource, Rows, Topology, ValueType,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("usage: test_reports FOLDER")?;
    let folder = Path::new(&folder);
    std::fs::create_dir_all(folder)?;
    cube_testkit::sample(folder);
    let hybrid = Arc::new(cuber::Report::open(cube_testkit::programs::hybrid(folder))?);
    let runs = ["first", "second"].map(|name| (name.to_owned(), hybrid.clone()));
    let series = cube_analysis::series(&runs)?;
    cube_analysis::save(&series, folder.join("series.cubex"), Options::new())?;
    cube_testkit::programs::offload(folder);
    cube_testkit::programs::late_sender(&folder.join("traced"));
    described(&folder.join("described.cubex"))?;
    chain(&folder.join("deep.cubex"), 100_000, 2)?;
    chain(&folder.join("large.cubex"), 100, 40_000)?;
    Ok(())
}

/// The sample's trees with all that can describe them, a ghost and a derived metric.
fn described(path: &Path) -> cubew::Result<()> {
    let mut all = cube_testkit::sample_definitions();
    let mut ghost = Metric::new("hidden", ValueType::Double, MetricKind::Exclusive);
    ghost.ghost = true;
    let ghost = all.add_metric(ghost, all.find_metric("mpi"));
    all.add_metric(Metric::new("tuple", ValueType::TauAtomic, MetricKind::Exclusive), Some(ghost));
    all.add_metric(Metric::derived("twice", MetricKind::Postderived, "2 * metric::time()"), None);
    all.add_mirror("https://example.org/");
    all.set_attribute(Entity::Report, "machine", "J\u{fc}lich \u{1f9ca}");
    all.set_attribute(LocationId::new(1), "core", "7");
    let region = all.add_region(Region::new("step").with_source("heat.c", 10, 20));
    let step = all.add_cnode(Cnode::new(region).with_call_site("main.c", 5), None);
    all.add_parameter(step, "size", Parameter::Number(4.5));
    all.add_parameter(step, "phase", Parameter::Text("warm"));
    let mut grid = Topology::new("grid", vec![Dimension::new("x", 2), Dimension::new("", 3)]);
    grid.place(LocationId::new(0), &[0, 1])?;
    grid.place(Resource::Group(GroupId::new(1)), &[1, 2])?;
    all.add_topology(grid);

    let time = all.metrics().next().expect("the sample has metrics");
    let mut writer = Options::new().create(path, all)?;
    writer.metric(time, Rows::Only(&[step]))?.write(step, &[1.0, 2.0, 4.0])?;
    writer.finish()
}

/// One call path below the other. The metric `cell` numbers its cells row by row, from 0.
fn chain(path: &Path, depth: usize, width: usize) -> cubew::Result<()> {
    let mut all = Definitions::new();
    let metric =
        all.add_metric(Metric::new("cell", ValueType::Double, MetricKind::Exclusive), None);
    let region = all.add_region(Region::new("recurse"));
    (0..depth).fold(None, |parent, _| Some(all.add_cnode(Cnode::new(region), parent)));
    let node = all.add_node(Node::new("cluster", "machine"), None);
    let group = all.add_group(Group::process("Rank", 0), node);
    for rank in 0..width {
        all.add_location(Location::thread("Thread", rank as i64), group);
    }
    let cnodes: Vec<CnodeId> = all.cnodes().collect();
    let mut writer = Options::new().create(path, all)?;
    let mut rows = writer.metric(metric, Rows::Only(&cnodes))?;
    for cnode in cnodes {
        let row: Vec<f64> = (0..width).map(|at| (cnode.index() * width + at) as f64).collect();
        rows.write(cnode, &row)?;
    }
    writer.finish()
}
