//! The call tree with each task's callees below the places where the task ran.

use cube_format::limits;
use hashbrown::HashMap;

use crate::{Calls, CnodeId, Definitions, Flavour, MetricId, RegionId, RegionKind, Report, Result};

/// One task of the source code.
pub(super) struct Construct {
    /// Its call paths below `TASKS`: one, unless it has parameters.
    pub(super) tops: Vec<CnodeId>,
    /// The leaves of the program's tree that hold the time for which it ran.
    pub(super) leaves: Vec<CnodeId>,
}

/// A call path that gets a share of one below `TASKS`.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) construct: usize,
    /// The place among the construct's leaves.
    pub(super) leaf: usize,
    /// What it is a share of. A leaf lacks that if all calls of its task have parameters.
    pub(super) of: Option<CnodeId>,
}

/// Where the values of a call path come from.
#[derive(Clone)]
pub(super) enum Origin {
    Stored,
    /// It lay in `TASKS`, and is hidden now.
    Moved,
    /// A root, whose exclusive value is short of the tasks' that this `TASKS` repeats.
    Root {
        tasks: CnodeId,
        leaves: Vec<CnodeId>,
    },
    /// It ran these tasks, but has no leaves for them.
    Host(Vec<CnodeId>),
    Leaf(Share),
    Callee(Share),
}

pub(super) struct PlacedTree {
    pub(super) definitions: Definitions,
    pub(super) origins: Vec<Origin>,
    pub(super) constructs: Vec<Construct>,
}

/// The call paths `TASKS`, by id. They are roots, or since Score-P 6 children of a root.
pub(crate) fn task_roots(definitions: &Definitions) -> Vec<CnodeId> {
    let tree = definitions.call_tree();
    let candidates = tree.roots().flat_map(|root| tree.children(root).chain([root]));
    let is_task_root = |&id: &CnodeId| {
        definitions.cnode_name(id) == "TASKS"
            && RegionKind::is_task_root(&definitions.region(definitions.cnode(id).callee))
    };
    let mut found: Vec<_> = candidates.filter(is_task_root).collect();
    found.sort_unstable();
    found
}

/// The metric of this name, if it holds data.
pub(super) fn measured(report: &Report, name: &str) -> Option<MetricId> {
    report.definitions.find_metric(name).filter(|&id| !report.is_derived(id))
}

impl Report {
    /// False for the empty `TASKS` of a report that was saved with its tasks at their places.
    pub(crate) fn holds_tasks(&self, root: CnodeId) -> bool {
        let basic = ["time", "visits"].into_iter().filter_map(|name| measured(self, name));
        let mut metrics: Vec<_> = basic.collect();
        if metrics.is_empty() {
            metrics.extend(self.definitions.metrics().filter(|&id| !self.is_derived(id)));
        }
        // Damage is reported when values are asked for.
        metrics.into_iter().any(|metric| {
            let row = self.row(metric, Calls::Path(root, Flavour::Inclusive));
            !row.is_ok_and(|row| row.view().is_neutral())
        })
    }
}

impl PlacedTree {
    pub(super) fn unchanged(input: &Report) -> Self {
        let definitions = input.definitions.clone();
        let origins = vec![Origin::Stored; definitions.cnodes().len()];
        Self { definitions, origins, constructs: Vec::new() }
    }

    pub(super) fn new(input: &Report, warnings: &mut Vec<String>) -> Self {
        let mut placed = Self::unchanged(input);
        let roots = task_roots(&input.definitions);
        for &root in &roots {
            // Two programs' tasks cannot be told apart if one `TASKS` belongs to neither.
            let is_attached = input.definitions.call_tree().parent(root).is_some();
            if is_attached || roots.len() == 1 {
                placed.place(input, root, warnings);
            }
        }
        placed
    }

    fn place(&mut self, input: &Report, root: CnodeId, warnings: &mut Vec<String>) {
        let (stored, tree) = (&input.definitions, input.definitions.call_tree());
        if !input.holds_tasks(root) {
            return self.hide(stored, root);
        }
        let constructs = constructs(stored, root);
        let (placeable, leafless): (Vec<_>, Vec<_>) =
            constructs.into_iter().partition(|construct| !construct.leaves.is_empty());
        match tree.parent(root) {
            // Scalasca leaves the tasks' time out of the program's tree, so it counts once as it is.
            None if placeable.is_empty() => return,
            None => {}
            Some(parent) => {
                let leaves = placeable.iter().flat_map(|it| it.leaves.iter().copied()).collect();
                self.origins[parent.index()] = Origin::Root { tasks: root, leaves };
            }
        }
        self.hide(stored, root);

        let copies = placeable.iter().map(|construct| {
            let size: usize = construct.tops.iter().map(|&top| tree.subtree(top).count()).sum();
            size as u64 * construct.leaves.len() as u64
        });
        let what = "call paths at all places where tasks ran";
        match limits::check(copies.sum(), limits::EXPANDED_CNODES, what) {
            Ok(()) => placeable.into_iter().for_each(|it| self.copy_to_leaves(stored, it)),
            Err(cause) => warnings.push(left_out(&cause.to_string())),
        }

        let tops: Vec<_> = leafless.into_iter().flat_map(|construct| construct.tops).collect();
        match (tops.first(), only_host(input, root, &tops)) {
            (None, _) => {}
            (Some(_), Ok(Some(host))) => self.copy_to_host(stored, tops, host),
            (Some(&top), _) => {
                let name = stored.cnode_name(top);
                warnings.push(left_out(&format!("the report does not say where '{name}' ran")));
            }
        }
    }

    pub(super) fn hide(&mut self, stored: &Definitions, root: CnodeId) {
        stored.call_tree().subtree(root).for_each(|id| self.origins[id.index()] = Origin::Moved);
        self.definitions.hide_cnodes(root);
    }

    pub(super) fn copy_to_leaves(&mut self, stored: &Definitions, construct: Construct) {
        let tree = stored.call_tree();
        // The leaf itself stands for the call that has no parameters.
        let plain = construct.tops.iter().copied().find(|&id| stored.parameters(id).count() == 0);
        let others = construct.tops.iter().copied().filter(|&top| Some(top) != plain);
        let callees: Vec<_> =
            plain.into_iter().flat_map(|top| tree.children(top)).chain(others).collect();
        let is_estimate = construct.leaves.len() > 1;
        for (at, &leaf) in construct.leaves.iter().enumerate() {
            let share = Share { construct: self.constructs.len(), leaf: at, of: plain };
            self.origins[leaf.index()] = Origin::Leaf(share);
            if is_estimate && !callees.is_empty() {
                self.definitions.set_estimate(leaf, true);
            }
            for &callee in &callees {
                self.copy_subtree(stored, callee, leaf, share, is_estimate);
            }
        }
        self.constructs.push(construct);
    }

    fn copy_to_host(&mut self, stored: &Definitions, tops: Vec<CnodeId>, host: CnodeId) {
        let share = Share { construct: self.constructs.len(), leaf: 0, of: None };
        tops.iter().for_each(|&top| self.copy_subtree(stored, top, host, share, false));
        self.origins[host.index()] = Origin::Host(tops.clone());
        self.constructs.push(Construct { tops, leaves: Vec::new() });
    }

    fn copy_subtree(
        &mut self,
        stored: &Definitions,
        top: CnodeId,
        parent: CnodeId,
        share: Share,
        is_estimate: bool,
    ) {
        let mut path = vec![parent];
        for step in stored.call_tree().walk_from(top) {
            let crate::Step::Enter(cnode) = step else {
                path.pop();
                continue;
            };
            let callee = stored.cnode(cnode).callee;
            let copy = self.definitions.copy_cnode(stored, cnode, callee, path.last().copied());
            self.definitions.set_estimate(copy, is_estimate || stored.cnode(cnode).is_estimate);
            self.origins.push(Origin::Callee(Share { of: Some(cnode), ..share }));
            path.push(copy);
        }
    }
}

fn left_out(cause: &str) -> String {
    format!("what some tasks call is shown only with the tasks detached: {cause}")
}

/// The call paths in which the tasks of one `TASKS` may have run.
fn program(stored: &Definitions, root: CnodeId) -> impl Iterator<Item = CnodeId> {
    let tree = stored.call_tree();
    let siblings: Vec<_> = match tree.parent(root) {
        Some(parent) => tree.children(parent).collect(),
        None => tree.roots().collect(),
    };
    siblings.into_iter().filter(move |&top| top != root).flat_map(|top| tree.subtree(top))
}

fn constructs(stored: &Definitions, root: CnodeId) -> Vec<Construct> {
    let tree = stored.call_tree();
    let mut constructs = Vec::new();
    let mut places = HashMap::<RegionId, usize>::new();
    for top in tree.children(root) {
        let place = *places.entry(stored.cnode(top).callee).or_insert_with(|| {
            constructs.push(Construct { tops: Vec::new(), leaves: Vec::new() });
            constructs.len() - 1
        });
        constructs[place].tops.push(top);
    }
    for leaf in program(stored, root).filter(|&id| tree.children(id).len() == 0) {
        if let Some(&place) = places.get(&stored.cnode(leaf).callee) {
            constructs[place].leaves.push(leaf);
        }
    }
    constructs
}

/// The one call path in which tasks without leaves can have run, if there is just one.
fn only_host(input: &Report, root: CnodeId, tops: &[CnodeId]) -> Result<Option<CnodeId>> {
    let stored = &input.definitions;
    let Some(time) = measured(input, "time").filter(|_| !tops.is_empty()) else { return Ok(None) };
    let kinds = RegionKind::of_all(stored);
    let mut hosts =
        program(stored, root).filter(|&id| kinds[stored.cnode(id).callee.index()].runs_tasks());
    let (Some(host), None) = (hosts.next(), hosts.next()) else { return Ok(None) };
    let tasks: Vec<_> = tops.iter().map(|&top| (top, Flavour::Inclusive)).collect();
    let needed = input.row(time, Calls::Paths(&tasks))?.to_f64();
    let available = input.row(time, Calls::Path(host, Flavour::Exclusive))?.to_f64();
    Ok(needed.iter().zip(available).all(|(&needed, available)| needed <= available).then_some(host))
}
