//! Uses each library once, from a project outside the workspace.

use std::sync::Arc;

use cube_timers::{Timers, region};
use cuber::{Calls, Places, Report};
use cubew::{Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Region, Rows};
use cubew::{ValueType, Writer};

fn total(report: &Report, metric: &str) -> cuber::Result<f64> {
    Ok(report.value(report.find_metric(metric)?, Calls::All, Places::All)?.to_f64())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut definitions = Definitions::new();
    let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive);
    let time = definitions.add_metric(time, None);
    let main = definitions.add_region(Region::new("main"));
    let root = definitions.add_cnode(Cnode::new(main), None);
    let host = definitions.add_node(Node::new("node01", "node"), None);
    let process = definitions.add_group(Group::process("Rank 0", 0), host);
    definitions.add_location(Location::thread("Thread", 0), process);
    let mut writer = Writer::create("written.cubex", definitions)?;
    writer.metric(time, Rows::All)?.write(root, &[7.5])?;
    writer.finish()?;
    let doubled = cube_analysis::scale(&Arc::new(Report::open("written.cubex")?), 2.0, &[])?;

    drop(Timers::global().scope(region!("main")));
    Timers::global().snapshot().write("timers.cubex")?;
    println!("{} {}", total(&doubled, "time")?, total(&Report::open("timers.cubex")?, "visits")?);
    Ok(())
}
