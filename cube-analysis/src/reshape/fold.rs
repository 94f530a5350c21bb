//! The iterations of a loop, folded into one.

use std::sync::Arc;

use cuber::{CnodeId, Definitions, Flavour, RegionKind, Report, names};
use hashbrown::{HashMap, HashSet};

use super::NewTree;
use super::source::Origin;

/// The call paths whose callees are all iterations of a dynamic region, in pre-order.
pub fn loops(definitions: &Definitions) -> Vec<CnodeId> {
    let tree = definitions.call_tree();
    let is_iteration =
        |id| RegionKind::is_iteration(&definitions.region(definitions.cnode(id).callee));
    let is_loop =
        |&id: &CnodeId| tree.children(id).len() > 0 && tree.children(id).all(is_iteration);
    tree.preorder().filter(is_loop).collect()
}

/// The report with the iterations of all its [`loops`] [folded](fold_iterations).
pub fn fold_all_iterations(input: &Arc<Report>) -> Report {
    fold_iterations(input, &loops(input.definitions())).report
}

/// A call path of the new tree, before that is numbered.
struct Draft {
    origin: Origin,
    children: Vec<usize>,
    is_estimate: bool,
}

/// Takes the callees of each of `loops` for its iterations, and adds those up.
///
/// An iteration's exclusive values join the loop's, and like calls of all iterations become one.
/// Prederived metrics become data, as in a [cut](crate::cut()).
pub fn fold_iterations(input: &Arc<Report>, loops: &[CnodeId]) -> NewTree {
    let before = input.definitions();
    let (mut drafts, roots, draft_of) = draft(before, &loops.iter().copied().collect());
    let mut definitions = before.clone();
    definitions.clear_cnodes();
    let mut copies = vec![CnodeId::new(0); drafts.len()];
    let mut origins = Vec::new();
    let mut pending: Vec<_> = roots.into_iter().rev().map(|at| (at, None)).collect();
    while let Some((at, parent)) = pending.pop() {
        let Draft { origin, children, is_estimate } = &mut drafts[at];
        let cnode = origin.cnode;
        copies[at] = definitions.copy_cnode(before, cnode, before.cnode(cnode).callee, parent);
        definitions.set_estimate(copies[at], *is_estimate);
        origins.push(std::mem::replace(origin, Origin::new(cnode)));
        pending.extend(children.iter().rev().map(|&child| (child, Some(copies[at]))));
    }
    let targets = draft_of.into_iter().map(|draft| Some(copies[draft?])).collect();
    NewTree::new(input, definitions, origins, targets)
}

/// The drafts, those of them that are roots, and the draft that each old call path goes to.
fn draft(
    before: &Definitions,
    loops: &HashSet<CnodeId>,
) -> (Vec<Draft>, Vec<usize>, Vec<Option<usize>>) {
    let tree = before.call_tree();
    let kinds = RegionKind::of_all(before);
    let count = before.cnodes().len();
    let mut drafts = Vec::<Draft>::new();
    let mut roots = Vec::new();
    let mut draft_of: Vec<Option<usize>> = vec![None; count];
    let (mut is_in_loop, mut is_in_task) = (vec![false; count], vec![false; count]);
    let mut by_call = HashMap::new();
    for cnode in tree.preorder() {
        let at = cnode.index();
        let call = before.cnode(cnode);
        let caller = tree.parent(cnode);
        let parent = caller.and_then(|caller| draft_of[caller.index()]);
        let inherits = |flags: &[bool]| caller.is_some_and(|caller| flags[caller.index()]);
        let is_iteration = caller.is_some_and(|caller| loops.contains(&caller));
        is_in_loop[at] = is_iteration || inherits(&is_in_loop);
        is_in_task[at] = kinds[call.callee.index()].is_task() || inherits(&is_in_task);
        if let Some(parent) = parent.filter(|_| is_iteration) {
            drafts[parent].origin.absorbed.push((cnode, Flavour::Exclusive));
            draft_of[at] = Some(parent);
            continue;
        }
        let fresh = drafts.len();
        let key =
            || (parent, call.callee, call.module, call.line, names::parameters(before, cnode));
        let draft = if is_in_loop[at] { *by_call.entry(key()).or_insert(fresh) } else { fresh };
        if draft == fresh {
            // The shares of clusters add up to what was measured. Those of tasks need not.
            let is_estimate = call.is_estimate && (is_in_task[at] || !is_in_loop[at]);
            drafts.push(Draft { origin: Origin::new(cnode), children: Vec::new(), is_estimate });
            parent.map_or(&mut roots, |parent| &mut drafts[parent].children).push(fresh);
        } else {
            drafts[draft].origin.merged.push(cnode);
        }
        draft_of[at] = Some(draft);
    }
    (drafts, roots, draft_of)
}
