//! Smaller call trees with the same totals.

use std::sync::Arc;

use cuber::{CnodeId, RegionId, Report, Result};

use super::source::{Origin, Reshaped};
use crate::freeze::freeze_prederived;
use crate::{SystemShape, Union, clean, invalid};

/// Where to cut a call tree. Each list names regions, and holds wherever they are called.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cut {
    /// Their outermost calls become the roots, and all else is dropped. If empty, the roots stay.
    pub roots: Vec<RegionId>,
    /// Their calls go, and their inclusive values join the caller's exclusive value.
    pub prune: Vec<RegionId>,
    /// All that they call goes, and they keep their inclusive values.
    pub leaves: Vec<RegionId>,
    /// What the system tree looks like afterwards.
    pub shape: SystemShape,
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Outside,
    Pruned,
    Kept(CnodeId),
}

/// Cuts the call tree. What stays keeps its inclusive values.
///
/// Prederived metrics become data, since their expressions would see other call paths afterwards.
pub fn cut(input: &Arc<Report>, cut: &Cut) -> Result<Report> {
    let definitions = input.definitions();
    let tree = definitions.call_tree();
    let [roots, prune, leaves] = [&cut.roots, &cut.prune, &cut.leaves]
        .map(|list| list.iter().copied().collect::<hashbrown::HashSet<_>>());
    let callee = |cnode| definitions.cnode(cnode).callee;
    let is_root = |cnode| {
        if roots.is_empty() { tree.parent(cnode).is_none() } else { roots.contains(&callee(cnode)) }
    };
    let is_pruned = |cnode, caller: Option<CnodeId>| {
        prune.contains(&callee(cnode))
            || caller.is_some_and(|caller| leaves.contains(&callee(caller)))
    };
    restrict(input, is_root, is_pruned, cut.shape)
}

/// Each report with only the call paths that all of them have. The others are pruned.
pub fn common_call_trees(inputs: &[Arc<Report>]) -> Result<Vec<Report>> {
    let all: Vec<_> = inputs.iter().map(|input| input.definitions()).collect();
    let union = Union::new(&all, SystemShape::Keep);
    let is_common =
        |&cnode: &CnodeId| (0..all.len()).all(|place| union.cnode_in(place, cnode).is_some());
    let common: Vec<CnodeId> = union.definitions().cnodes().filter(is_common).collect();
    let restrict_one = |(place, input): (usize, &Arc<Report>)| {
        let mut is_kept = vec![false; all[place].cnodes().len()];
        common
            .iter()
            .filter_map(|&id| union.cnode_in(place, id))
            .for_each(|id| is_kept[id.index()] = true);
        let is_root = |cnode| all[place].call_tree().parent(cnode).is_none();
        restrict(input, is_root, |cnode, _| !is_kept[cnode.index()], SystemShape::Keep)
    };
    inputs.iter().enumerate().map(restrict_one).collect()
}

/// `is_pruned` is asked about each call path inside the new roots, with its caller if that stays.
fn restrict(
    input: &Arc<Report>,
    is_root: impl Fn(CnodeId) -> bool,
    is_pruned: impl Fn(CnodeId, Option<CnodeId>) -> bool,
    shape: SystemShape,
) -> Result<Report> {
    let before = input.definitions();
    let mut definitions = before.clone();
    definitions.clear_cnodes();
    freeze_prederived(&mut definitions);
    let mut fates = vec![Fate::Outside; before.cnodes().len()];
    let mut origins: Vec<Origin> = Vec::new();
    for cnode in before.call_tree().preorder() {
        let parent =
            match before.call_tree().parent(cnode).map_or(Fate::Outside, |id| fates[id.index()]) {
                Fate::Kept(parent) => Some(parent),
                Fate::Outside if is_root(cnode) => None,
                inherited => {
                    fates[cnode.index()] = inherited;
                    continue;
                }
            };
        let caller = parent.map(|parent| origins[parent.index()].cnode);
        fates[cnode.index()] = if is_pruned(cnode, caller) {
            if let Some(parent) = parent {
                origins[parent.index()].pruned.push(cnode);
            }
            Fate::Pruned
        } else {
            origins.push(Origin { cnode, pruned: Vec::new() });
            Fate::Kept(definitions.copy_cnode(before, cnode, before.cnode(cnode).callee, parent))
        };
    }
    if origins.is_empty() {
        return Err(invalid("no call path would be left").in_file(input.path()));
    }
    let mut source = Reshaped::new(input);
    source.origins = Some(origins);
    clean(&Arc::new(source.into_report(definitions)), shape)
}
