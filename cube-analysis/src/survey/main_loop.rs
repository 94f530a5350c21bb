//! Finds the calls that a program repeats for most of its time.

use cuber::{Calls, CnodeId, Flavour, Report, Result};
use hashbrown::HashMap;

use super::{Category, PathTime};
use crate::numbers;
use crate::pop::{Execution, measured};

/// A call is repeated if it has so many times the visits of its caller.
const LEAST_REPEATS: f64 = 3.0;
const LEAST_SHARE: f64 = 0.5;

/// The outermost call paths of the main loop, or none. They have one caller.
pub(super) fn find(report: &Report, paths: &[PathTime]) -> Result<Vec<CnodeId>> {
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
    let most_visits = |cnode: CnodeId| -> Result<f64> {
        // Sampling counts a new visit of `main` whenever it has lost sight of it.
        if startup.contains_key(&cnode) {
            return Ok(1.0);
        }
        let row = report.row(visits, Calls::Path(cnode, Flavour::Exclusive))?;
        Ok(numbers::largest(&row.to_f64()).max(1.0))
    };

    let mut calls = tree.roots().map(describe).collect::<Result<Vec<_>>>()?;
    let enough = LEAST_SHARE * calls.iter().map(|call| call.seconds).sum::<f64>();
    while let Some(caller) = calls.iter().find(|call| call.seconds > enough).map(|call| call.cnode)
    {
        let least_visits = LEAST_REPEATS * most_visits(caller)?;
        calls = tree.children(caller).map(describe).collect::<Result<_>>()?;
        let (mut repeated, mut seconds) = (Vec::new(), 0.0);
        for call in &calls {
            if most_visits(call.cnode)? >= least_visits {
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

struct Call {
    cnode: CnodeId,
    /// With its callees and without start-up, on all locations.
    seconds: f64,
}
