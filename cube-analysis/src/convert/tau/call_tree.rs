//! Makes a call tree of TAU's call paths, of which it keeps only the last few calls.

use cuber::{CnodeId, Definitions, LocationId, RegionId};
use cubew::ReportBuilder;
use hashbrown::HashMap;

/// A call path, a location and a value.
pub(super) type Entry = (CnodeId, LocationId, f64);

/// TAU rounds its numbers, and its clock runs on while it writes them.
const TOLERANCE: f64 = 1e-4;

/// The call path that `callees` lead to from `caller`.
pub(super) fn descend(
    builder: &mut ReportBuilder,
    caller: Option<CnodeId>,
    callees: &[RegionId],
) -> Option<CnodeId> {
    callees.iter().fold(caller, |caller, &callee| Some(builder.call(caller, callee)))
}

/// Whether each root's inclusive value, on each thread, is the sum of the tree below it.
///
/// It is not if TAU has left out call paths, since callees then have roots of their own.
pub(super) fn gives_inclusive_values(
    definitions: &Definitions,
    exclusive: &[Entry],
    inclusive: &[Entry],
) -> bool {
    let tree = definitions.call_tree();
    let mut roots: Vec<_> = definitions.cnodes().collect();
    for root in tree.roots() {
        tree.subtree(root).for_each(|id| roots[id.index()] = root);
    }
    let mut sums = HashMap::<(CnodeId, LocationId), f64>::new();
    for &(cnode, location, value) in exclusive {
        *sums.entry((roots[cnode.index()], location)).or_default() += value;
    }
    inclusive.iter().all(|&(cnode, location, value)| {
        sums.get(&(cnode, location)).is_none_or(|sum| value - sum <= TOLERANCE * value.abs())
    })
}

/// Defines a call path for each of `paths`.
///
/// A path of the greatest length may have lost its start. It is grafted onto its caller if only
/// one path ends like its start, and otherwise begins at a root of its own.
pub(super) fn add_timers(builder: &mut ReportBuilder, paths: &[&[RegionId]]) -> Vec<CnodeId> {
    let depth = paths.iter().map(|path| path.len()).max().unwrap_or(0);
    let mut only_path_ending: HashMap<&[RegionId], Option<usize>> = HashMap::new();
    for (at, path) in paths.iter().enumerate().filter(|(_, path)| path.len() + 1 >= depth) {
        let ending = &path[path.len() + 1 - depth..];
        only_path_ending.entry(ending).and_modify(|only| *only = None).or_insert(Some(at));
    }
    let caller = |path: &[RegionId]| {
        let is_cut = depth > 1 && path.len() == depth;
        only_path_ending.get(&path[..path.len() - 1]).copied().flatten().filter(|_| is_cut)
    };
    let mut callees = vec![Vec::new(); paths.len()];
    let mut starts = Vec::new();
    for (at, path) in paths.iter().enumerate() {
        caller(path).map_or(&mut starts, |caller| &mut callees[caller]).push(at);
    }
    let mut cnodes = vec![None; paths.len()];
    // Paths that only call each other are reached from no start, so all get a second turn.
    for start in starts.into_iter().chain(0..paths.len()) {
        let mut pending = vec![(start, None)];
        while let Some((at, parent)) = pending.pop() {
            if cnodes[at].is_none() {
                let steps = &paths[at][if parent.is_some() { depth - 1 } else { 0 }..];
                cnodes[at] = descend(builder, parent, steps);
                pending.extend(callees[at].iter().rev().map(|&callee| (callee, cnodes[at])));
            }
        }
    }
    cnodes.into_iter().flatten().collect()
}
