//! Small profiles written out in a test, for the commands that advise.

use std::path::Path;

use cubew::{
    Cnode, CnodeId, Definitions, Group, Location, Metric, MetricKind, Node, Region, Rows,
    ValueType, Writer,
};

/// The depth of a call path, its region as `name|paradigm|role`, and its rows of all metrics.
pub(crate) type Call<'a> = (usize, &'a str, &'a [f64]);

/// Writes exclusive metrics for processes with these numbers of threads. Short rows end in zeros.
pub(crate) fn write_profile(path: &Path, threads: &[i64], metrics: &[&str], calls: &[Call<'_>]) {
    write_edited(path, threads, metrics, calls, |_| {});
}

pub(crate) fn write_edited(
    path: &Path,
    threads: &[i64],
    metrics: &[&str],
    calls: &[Call<'_>],
    edit: impl FnOnce(&mut Definitions),
) {
    let mut definitions = Definitions::new();
    for name in metrics {
        definitions.add_metric(Metric::new(name, ValueType::Double, MetricKind::Exclusive), None);
    }
    let mut stack: Vec<CnodeId> = Vec::new();
    for &(depth, region, _) in calls {
        let words: Vec<_> = region.split('|').chain(["compiler", "function"]).collect();
        let callee = definitions.find_region(words[0]).unwrap_or_else(|| {
            definitions.add_region(Region::new(words[0]).with_role(words[1], words[2]))
        });
        stack.truncate(depth);
        stack.push(definitions.add_cnode(Cnode::new(callee), stack.last().copied()));
    }
    let machine = definitions.add_node(Node::new("cluster", "machine"), None);
    let node = definitions.add_node(Node::new("host", "node"), Some(machine));
    for (&count, rank) in threads.iter().zip(0..) {
        let group = definitions.add_group(Group::process(&format!("Rank {rank}"), rank), node);
        for thread in 0..count {
            definitions.add_location(Location::thread("Thread", thread), group);
        }
    }
    edit(&mut definitions);
    let width = definitions.locations().len();
    let mut writer = Writer::create(path, definitions).unwrap();
    for metric in writer.definitions().metrics() {
        let mut rows = writer.metric(metric, Rows::AsWritten).unwrap();
        for (call, cnode) in calls.iter().zip(0..) {
            let values = call.2.iter().copied().chain(std::iter::repeat(0.0));
            let row: Vec<_> = values.skip(metric.index() * width).take(width).collect();
            rows.write(CnodeId::new(cnode), &row[..]).unwrap();
        }
    }
    writer.finish().unwrap();
}
