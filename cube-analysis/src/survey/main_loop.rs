//! Finds the calls that a program repeats for most of its time.

use cuber::{CnodeId, MetricId, Report, Result};
use hashbrown::HashMap;

use super::{Category, PathTime};
use crate::numbers;
use crate::pop::{Execution, Slice, for_each_slice, measured};
use crate::size::Processes;

/// A call is repeated if it has so many times the visits of its caller.
const LEAST_REPEATS: f64 = 3.0;
const LEAST_SHARE: f64 = 0.5;

/// The outermost call paths of the main loop, or none. They have one caller.
pub(super) fn find(
    report: &Report,
    processes: &Processes,
    paths: &[PathTime],
) -> Result<Vec<CnodeId>> {
    let tree = report.definitions().call_tree();
    let Some(visits) = measured(report, "visits") else { return Ok(Vec::new()) };
    let inclusive = Execution::of(report)?.inclusive(report)?;
    let is_startup = |cnode: CnodeId| paths[cnode.index()].category == Category::Startup;
    // The seconds of start-up at or below each call path that has any.
    let mut startup = HashMap::<CnodeId, f64>::new();
    for call in
        tree.preorder().filter(|&it| is_startup(it) && !tree.parent(it).is_some_and(is_startup))
    {
        let seconds = inclusive(call)?;
        for cnode in std::iter::once(call).chain(tree.ancestors(call)) {
            *startup.entry(cnode).or_default() += seconds;
        }
    }
    let describe = |cnode: CnodeId| {
        let seconds = inclusive(cnode)? - startup.get(&cnode).unwrap_or(&0.0);
        Ok(Call { cnode, seconds })
    };
    // Sampling counts a new visit of `main` whenever it has lost sight of it.
    let count_visits =
        |cnode: CnodeId, most: f64| if startup.contains_key(&cnode) { 1.0 } else { most.max(1.0) };

    let mut calls = tree.roots().map(describe).collect::<Result<Vec<_>>>()?;
    let enough = LEAST_SHARE * calls.iter().map(|call| call.seconds).sum::<f64>();
    while let Some(caller) = calls.iter().find(|call| call.seconds > enough).map(|call| call.cnode)
    {
        calls = tree.children(caller).map(describe).collect::<Result<_>>()?;
        let family: Vec<_> = std::iter::once(caller).chain(tree.children(caller)).collect();
        let most_visits = largest_of_each(report, processes, visits, &family)?;
        let least_visits = LEAST_REPEATS * count_visits(caller, most_visits[0]);
        let (mut repeated, mut seconds) = (Vec::new(), 0.0);
        for (call, &most) in calls.iter().zip(&most_visits[1..]) {
            if count_visits(call.cnode, most) >= least_visits {
                repeated.push(call.cnode);
                seconds += call.seconds;
            }
        }
        if seconds > enough {
            // Without MPI or threads in it, a loop has no efficiency.
            let mut inside =
                repeated.iter().flat_map(|&top| tree.subtree(top)).map(|it| &paths[it.index()]);
            let is_parallel = inside.any(|path| path.is_parallel || path.category == Category::Mpi);
            return Ok(if is_parallel { repeated } else { Vec::new() });
        }
    }
    Ok(Vec::new())
}

/// For each of some call paths, a metric's largest exclusive value on any location.
fn largest_of_each(
    report: &Report,
    processes: &Processes,
    metric: MetricId,
    cnodes: &[CnodeId],
) -> Result<Vec<f64>> {
    let in_slice = |slice: &Slice<'_>| {
        let mut largest = Vec::new();
        slice.for_each_row(metric, cnodes, |_, row| largest.push(numbers::largest(row)))?;
        Ok(largest)
    };
    let mut all = vec![0.0; cnodes.len()];
    for_each_slice(report, processes, &[metric], in_slice, |largest| {
        all.iter_mut().zip(largest).for_each(|(most, it)| *most = it.max(*most));
    })?;
    Ok(all)
}

struct Call {
    cnode: CnodeId,
    /// With its callees and without start-up, on all locations.
    seconds: f64,
}
