//! Which call paths of a report are which of a trace.
//!
//! A trace knows no parameters and no iterations, and lacks the roots that only gather others, such
//! as `KERNELS`. So both trees are first reduced to what they can have in common.

use cuber::{Cnode, CnodeId, Definitions, Region, RegionKind, Role};
use hashbrown::HashMap;

use super::Matches;

/// The matches between a report and the profile of a trace.
#[derive(Clone, Debug)]
pub struct TraceMatches {
    /// For each call path of the report, the first of those that a trace cannot tell from it.
    pub first_alike: Vec<CnodeId>,
    /// For each call path of the trace, that first one in the report.
    pub of_traced: Vec<Option<CnodeId>>,
}

impl TraceMatches {
    /// With `only_tasks`, tasks match the tree below `TASKS`, and not the places where they ran.
    pub fn between(report: &Definitions, traced: &Definitions, only_tasks: bool) -> Self {
        let tree = report.call_tree();
        let is_wanted =
            |&root: &CnodeId| !only_tasks || RegionKind::is_task_root(&callee(report, root));
        let wanted = tree.roots().filter(is_wanted).flat_map(|root| tree.subtree(root));
        let own = Outline::of(report, wanted, only_tasks);
        let other = Outline::of(traced, traced.call_tree().preorder(), only_tasks);
        let matches = Matches::between(&other.tree, &own.tree).cnodes;

        let first = |place: CnodeId| own.firsts[place.index()];
        let first_alike = |id: CnodeId| own.places[id.index()].map_or(id, first);
        let of_traced = |&place: &Option<CnodeId>| matches[place?.index()].map(first);
        Self {
            first_alike: report.cnodes().map(first_alike).collect(),
            of_traced: other.places.iter().map(of_traced).collect(),
        }
    }
}

/// A call tree in which siblings of one name are one.
struct Outline {
    tree: Definitions,
    /// For each call path of the input, its place in `tree`.
    places: Vec<Option<CnodeId>>,
    /// For each call path of `tree`, the first of the input that it stands for.
    firsts: Vec<CnodeId>,
}

impl Outline {
    fn of(
        input: &Definitions,
        preorder: impl Iterator<Item = CnodeId>,
        tasks_are_roots: bool,
    ) -> Self {
        let mut tree = Definitions::new();
        let regions: Vec<_> = input.regions().map(|id| tree.add_region(input.region(id))).collect();
        let kinds = RegionKind::of_all(input);
        let kind = |id: CnodeId| kinds[input.cnode(id).callee.index()];
        let mut places = vec![None; input.cnodes().len()];
        let mut firsts = Vec::new();
        let mut by_name = HashMap::new();
        for id in preorder {
            let parent = input.call_tree().parent(id);
            if let Some(parent) = parent.filter(|&parent| is_split(input, id, parent)) {
                places[id.index()] = places[parent.index()];
                continue;
            }
            let is_root = tasks_are_roots && kind(id).is_task();
            let caller = parent.filter(|&parent| !is_root && kind(parent).role != Role::Artificial);
            let above = caller.and_then(|caller| places[caller.index()]);
            let place = by_name.entry((above, input.cnode_name(id))).or_insert_with(|| {
                firsts.push(id);
                tree.add_cnode(Cnode::new(regions[input.cnode(id).callee.index()]), above)
            });
            places[id.index()] = Some(*place);
        }
        Self { tree, places, firsts }
    }
}

fn callee(input: &Definitions, id: CnodeId) -> Region<'_> {
    input.region(input.cnode(id).callee)
}

/// Whether a call path only holds its parent's visits with some parameters, or one iteration.
fn is_split(input: &Definitions, id: CnodeId, parent: CnodeId) -> bool {
    let has_parameters = input.parameters(id).next().is_some();
    RegionKind::is_iteration(&callee(input, id))
        || has_parameters && input.cnode_name(id) == input.cnode_name(parent)
}
