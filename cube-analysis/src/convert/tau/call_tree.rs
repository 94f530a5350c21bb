//! Makes a call tree of TAU's call paths, of which it keeps only the last few calls.

use cuber::{Cnode, CnodeId, Definitions, RegionId};
use hashbrown::HashMap;

/// Defines a call path for each of `paths`.
///
/// A path of the greatest length may have lost its start. It is grafted onto its caller if only
/// one path ends like its start, and otherwise begins at a root of its own.
pub(super) fn build(paths: &[&[RegionId]], definitions: &mut Definitions) -> Vec<CnodeId> {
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
    let (mut callees, mut starts) = (vec![Vec::new(); paths.len()], Vec::new());
    for (at, path) in paths.iter().enumerate() {
        caller(path).map_or(&mut starts, |caller| &mut callees[caller]).push(at);
    }
    let mut known = HashMap::new();
    let mut call = |parent: Option<CnodeId>, &callee: &RegionId| {
        let define = || definitions.add_cnode(Cnode::new(callee), parent);
        Some(*known.entry((parent, callee)).or_insert_with(define))
    };
    let mut cnodes = vec![None; paths.len()];
    // Paths that only call each other are reached from no start, so all get a second turn.
    for start in starts.into_iter().chain(0..paths.len()) {
        let mut pending = vec![(start, None)];
        while let Some((at, parent)) = pending.pop() {
            if cnodes[at].is_none() {
                let steps = &paths[at][if parent.is_some() { depth - 1 } else { 0 }..];
                cnodes[at] = steps.iter().fold(parent, &mut call);
                pending.extend(callees[at].iter().rev().map(|&callee| (callee, cnodes[at])));
            }
        }
    }
    cnodes.into_iter().flatten().collect()
}
