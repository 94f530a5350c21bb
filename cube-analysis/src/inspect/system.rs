//! The machines of a run.

use cuber::{Definitions, Error, Flavour, GroupKind, MetricId, NodeId, Report, Result};

use crate::union::RUN_CLASS;

/// A system node on which something ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Host {
    /// The node.
    pub node: NodeId,
    /// How many processes it has.
    pub processes: usize,
    /// How many locations it has, of any kind.
    pub locations: usize,
}

/// The nodes that have location groups, in the order of the tree.
pub fn hosts(definitions: &Definitions) -> Vec<Host> {
    let nodes = definitions.node_tree().preorder();
    let host = |node| {
        let groups = definitions.groups_of(node);
        let processes =
            groups.clone().filter(|&id| definitions.group(id).kind == GroupKind::Process).count();
        Host {
            node,
            processes,
            locations: groups.map(|id| definitions.locations_of(id).len()).sum(),
        }
    };
    nodes.filter(|&node| definitions.groups_of(node).len() > 0).map(host).collect()
}

/// How many runs a [series](crate::series) has. Any other report has none.
pub fn run_count(definitions: &Definitions) -> usize {
    definitions.node_tree().roots().filter(|&id| definitions.node(id).class == RUN_CLASS).count()
}

/// The sum, over the call paths, of the largest exclusive value of any location.
pub fn wall_clock(report: &Report, time: MetricId) -> Result<f64> {
    let mut total = 0.0;
    report.for_each_row::<Error>(time, Flavour::Exclusive, |_, row| {
        total += row.iter().map(|value| value.to_f64()).fold(0.0, f64::max);
        Ok(())
    })?;
    Ok(total)
}
