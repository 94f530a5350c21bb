//! Finds the calls that a program repeats for most of its time.

use cuber::{CnodeId, Flavour, Places, Report, Result, Step};

use super::{PathTime, Use};
use crate::numbers;
use crate::pop::{Execution, measured};

/// A call is repeated if it has so many times the visits of its caller.
const LEAST_REPEATS: f64 = 3.0;
const LEAST_SHARE: f64 = 0.5;

/// The outermost call paths of the main loop, or none. They have one caller.
pub(super) fn find(report: &Report, paths: &[PathTime]) -> Result<Vec<CnodeId>> {
    let tree = report.definitions().call_tree();
    let Some(visits) = measured(report, "visits") else { return Ok(Vec::new()) };
    let mut seconds = Execution::of(report)?.totals(report, Places::All)?;
    // Without MPI or threads in it, a loop has no efficiency.
    let mut is_parallel: Vec<_> =
        paths.iter().map(|it| it.is_parallel || it.usage == Use::Mpi).collect();
    let mut has_startup: Vec<_> = paths.iter().map(|it| it.usage == Use::Startup).collect();
    for step in tree.walk() {
        let Step::Leave(cnode) = step else { continue };
        if matches!(paths[cnode.index()].usage, Use::Startup | Use::Overhead) {
            seconds[cnode.index()] = 0.0;
        }
        if let Some(parent) = tree.parent(cnode) {
            seconds[parent.index()] += seconds[cnode.index()];
            is_parallel[parent.index()] |= is_parallel[cnode.index()];
            has_startup[parent.index()] |= has_startup[cnode.index()];
        }
    }
    let enough = LEAST_SHARE * tree.roots().map(|root| seconds[root.index()]).sum::<f64>();
    let mut callees: Vec<_> = tree.roots().collect();
    let mut callers_visits = 1.0;
    loop {
        let mut most_visits = Vec::new();
        for block in callees.chunks(report.block_len(visits)) {
            let rows = report.row_block(visits, block, Flavour::Exclusive)?;
            most_visits.extend(rows.rows().map(|row| numbers::largest(&row.to_f64())));
        }
        let counted = || callees.iter().copied().zip(most_visits.iter().copied());
        // Sampling counts a new visit of `main` whenever it has lost sight of it.
        let repeated = counted().filter(|&(cnode, visits)| {
            visits >= LEAST_REPEATS * callers_visits && !has_startup[cnode.index()]
        });
        let repeated: Vec<_> = repeated.map(|(cnode, _)| cnode).collect();
        if repeated.iter().map(|cnode| seconds[cnode.index()]).sum::<f64>() > enough {
            let has_efficiency = repeated.iter().any(|cnode| is_parallel[cnode.index()]);
            return Ok(if has_efficiency { repeated } else { Vec::new() });
        }
        let Some((caller, visits)) = counted().find(|(cnode, _)| seconds[cnode.index()] > enough)
        else {
            return Ok(Vec::new());
        };
        callees = tree.children(caller).collect();
        callers_visits = if has_startup[caller.index()] { 1.0 } else { visits.max(1.0) };
    }
}
