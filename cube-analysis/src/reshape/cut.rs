//! Smaller call trees with the same totals.

use std::sync::Arc;

use cuber::{CnodeId, Definitions, Flavour, RegionId, Report, Result};
use hashbrown::HashSet;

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

/// Like [`Cut`], with single call paths in place of regions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PathCut {
    /// The outermost of them become the roots, and all else is dropped. If empty, the roots stay.
    pub roots: Vec<CnodeId>,
    /// They go, and their inclusive values join their callers' exclusive values.
    pub prune: Vec<CnodeId>,
    /// All that they call goes, and they keep their inclusive values.
    pub leaves: Vec<CnodeId>,
}

/// A report with another call tree. Metrics, regions and locations keep their ids.
#[derive(Debug)]
#[non_exhaustive]
pub struct NewTree {
    /// Its call paths are numbered in pre-order.
    pub report: Report,
    /// For each call path of the input, the one that stands for it now.
    pub targets: Vec<Option<CnodeId>>,
}

/// Cuts the call tree. What stays keeps its inclusive values.
///
/// Prederived metrics become data, since their expressions would see other call paths afterwards.
pub fn cut(input: &Arc<Report>, cut: &Cut) -> Result<Report> {
    let calls = |regions: &[RegionId]| input.definitions().calls_of(regions);
    let paths =
        PathCut { roots: calls(&cut.roots), prune: calls(&cut.prune), leaves: calls(&cut.leaves) };
    if paths.roots.is_empty() && !cut.roots.is_empty() {
        return Err(nothing_left(input));
    }
    clean(&Arc::new(cut_paths(input, &paths)?.report), cut.shape)
}

/// Like [`cut()`], at single call paths.
pub fn cut_paths(input: &Arc<Report>, cut: &PathCut) -> Result<NewTree> {
    let tree = input.definitions().call_tree();
    let [roots, prune, leaves] = [&cut.roots, &cut.prune, &cut.leaves]
        .map(|list| list.iter().copied().collect::<HashSet<_>>());
    let is_root = |cnode| {
        if roots.is_empty() { tree.parent(cnode).is_none() } else { roots.contains(&cnode) }
    };
    let is_pruned = |cnode, caller: Option<CnodeId>| {
        prune.contains(&cnode) || caller.is_some_and(|caller| leaves.contains(&caller))
    };
    restrict(input, is_root, is_pruned)
}

fn nothing_left(input: &Report) -> cuber::Error {
    invalid("no call path would be left").in_file(input.path())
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
        let common = restrict(input, is_root, |cnode, _| !is_kept[cnode.index()])?;
        clean(&Arc::new(common.report), SystemShape::Keep)
    };
    inputs.iter().enumerate().map(restrict_one).collect()
}

/// `is_pruned` is asked about each call path inside the new roots, with its caller if that stays.
fn restrict(
    input: &Arc<Report>,
    is_root: impl Fn(CnodeId) -> bool,
    is_pruned: impl Fn(CnodeId, Option<CnodeId>) -> bool,
) -> Result<NewTree> {
    let before = input.definitions();
    let tree = before.call_tree();
    let mut definitions = before.clone();
    definitions.clear_cnodes();
    let mut targets: Vec<Option<CnodeId>> = vec![None; before.cnodes().len()];
    let mut is_gone = vec![false; targets.len()];
    let mut origins: Vec<Origin> = Vec::new();
    for cnode in tree.preorder() {
        let caller = tree.parent(cnode);
        let parent = caller.and_then(|caller| targets[caller.index()]);
        if caller.is_some_and(|caller| is_gone[caller.index()]) {
            is_gone[cnode.index()] = true;
        } else if parent.is_none() && !is_root(cnode) {
            continue;
        } else if is_pruned(cnode, parent.and(caller)) {
            is_gone[cnode.index()] = true;
            if let Some(parent) = parent {
                origins[parent.index()].absorbed.push((cnode, Flavour::Inclusive));
            }
        } else {
            origins.push(Origin::new(cnode));
            let copy = definitions.copy_cnode(before, cnode, before.cnode(cnode).callee, parent);
            targets[cnode.index()] = Some(copy);
        }
    }
    if origins.is_empty() {
        return Err(nothing_left(input));
    }
    Ok(NewTree::new(input, definitions, origins, targets))
}

impl NewTree {
    pub(super) fn new(
        input: &Arc<Report>,
        mut definitions: Definitions,
        origins: Vec<Origin>,
        targets: Vec<Option<CnodeId>>,
    ) -> Self {
        freeze_prederived(&mut definitions);
        let mut source = Reshaped::new(input);
        source.origins = Some(origins);
        Self { report: source.into_report(definitions), targets }
    }
}
