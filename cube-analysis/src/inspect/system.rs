//! The machines of a run.

use cuber::{Definitions, Error, Flavour, GroupKind, MetricId, NodeId, Places, Report, Result};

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

/// The nodes that have location groups, in the order of the tree: all, or those below one node.
pub fn hosts(definitions: &Definitions, places: Places<'_>) -> Vec<Host> {
    let tree = definitions.node_tree();
    let tops: Vec<_> = match places {
        Places::Node(top, _) => vec![top],
        _ => tree.roots().collect(),
    };
    let nodes = tops.into_iter().flat_map(|top| tree.subtree(top));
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

/// The sum, over the call paths, of the largest exclusive value of any location.
pub fn wall_clock(report: &Report, time: MetricId) -> Result<f64> {
    let placed = report.with_tasks_placed();
    let report = placed.as_ref().unwrap_or(report);
    let mut total = 0.0;
    report.for_each_row::<Error>(time, Flavour::Exclusive, |_, row| {
        total += row.iter().map(|value| value.to_f64()).fold(0.0, f64::max);
        Ok(())
    })?;
    Ok(total)
}
