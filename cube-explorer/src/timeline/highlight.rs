//! Which stacks of a trace are which call paths of a report.

use std::sync::Arc;

use cube_trace::{StackId, ValueId};
use cuber::{CnodeId, Definitions, Flavour, RegionKind, Role};
use hashbrown::HashMap;
use serde::Deserialize;

use super::lanes::flags;
use super::loaded::Loaded;
use crate::model::{Model, Term};
use crate::numbers::{Context, Pick};
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::{Pane, Tree, View};
use crate::{Request, Result};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Highlight {
    Value(usize),
    Selection(Box<View>),
}

pub(super) struct Lit {
    pub(super) label: String,
    /// By stack, whether its time belongs to what is highlighted.
    pub(super) stacks: Vec<bool>,
    /// By stack, whether its innermost state is an instance of that.
    pub(super) instances: Vec<bool>,
}

/// Call paths that a trace cannot tell apart are represented by the first of them.
struct Matches {
    by_cnode: Vec<CnodeId>,
    by_stack: Vec<Option<CnodeId>>,
}

/// Score-P splits a call path by its parameters and iterations, which a trace does not.
fn is_split(definitions: &Definitions, cnode: CnodeId, parent: CnodeId) -> bool {
    let name = definitions.cnode_name(cnode);
    RegionKind::is_iteration(&definitions.region(definitions.cnode(cnode).callee))
        || name == definitions.cnode_name(parent) && definitions.parameters(cnode).next().is_some()
}

impl Matches {
    /// `wants_tasks` matches a task to the task tree, and not to the place where it runs.
    fn by_name(definitions: &Definitions, loaded: &Loaded, wants_tasks: bool) -> Self {
        let tree = definitions.call_tree();
        let mut by_cnode: Vec<_> = definitions.cnodes().collect();
        let (mut children, mut detached) = (HashMap::new(), HashMap::new());
        for cnode in tree.preorder() {
            let name = definitions.cnode_name(cnode);
            let parent = tree.parent(cnode).map(|parent| by_cnode[parent.index()]);
            let first = match parent.filter(|&parent| is_split(definitions, cnode, parent)) {
                Some(parent) => parent,
                None => *children.entry((parent, name)).or_insert(cnode),
            };
            by_cnode[cnode.index()] = first;
            // A trace lacks the roots that only gather others, such as TASKS and KERNELS.
            let gatherer = parent.map(|it| definitions.region(definitions.cnode(it).callee));
            if let Some(gatherer) =
                gatherer.filter(|it| RegionKind::of(it).role == Role::Artificial)
            {
                detached.entry((RegionKind::is_task_root(&gatherer), name)).or_insert(first);
            }
        }
        let stacks = loaded.trace.stacks();
        let mut by_stack = vec![None; stacks.count()];
        for (stack, _, value) in stacks.iter() {
            let (name, caller) = (loaded.trace[value].name.as_str(), stacks.caller(stack));
            let task = detached.get(&(true, name)).filter(|_| wants_tasks);
            let found = task.or_else(|| match by_stack[caller.index()] {
                Some(parent) => children.get(&(Some(parent), name)),
                // The report may lack the outermost state, such as the program.
                None if stacks.caller(caller) == StackId::EMPTY => {
                    children.get(&(None, name)).or_else(|| detached.get(&(false, name)))
                }
                None => None,
            });
            by_stack[stack.index()] = found.copied();
        }
        Self { by_cnode, by_stack }
    }

    fn get(scene: &Scene<'_>, loaded: &Loaded, tree: Tree) -> Result<Arc<Self>> {
        let (model, wants_tasks) = (scene.model(), tree == Tree::Task);
        let key = format!("matches {} {} {wants_tasks}", model.serial, loaded.key);
        scene.reader.request.explorer.results.get(&key, || {
            let is_own = matches!(&scene.view.report.paths[..], [path] if *path == loaded.path);
            let matches = if is_own {
                let (profiler, count) = (loaded.profiler()?, loaded.trace.stacks().count());
                let by_stack = (0..count).map(|it| profiler.cnode(StackId::new(it))).collect();
                Self { by_cnode: model.definitions().cnodes().collect(), by_stack }
            } else {
                Self::by_name(definitions_of(model, tree), loaded, wants_tasks)
            };
            let bytes = 8 * (matches.by_cnode.len() + matches.by_stack.len());
            Ok((matches, bytes))
        })
    }
}

/// The row of the call tree that a stack is, if the report has it.
pub(super) fn call_row(scene: &Scene<'_>, loaded: &Loaded, stack: StackId) -> Result<Option<Row>> {
    let cnode = Matches::get(scene, loaded, Tree::Call)?.by_stack[stack.index()];
    Ok(cnode.and_then(|cnode| scene.model().calls.rows.get(cnode.index())))
}

/// The call tree that a trace is matched with: the one before any cut, or that of the tasks.
fn definitions_of(model: &Model, tree: Tree) -> &Definitions {
    if tree == Tree::Task { model.source(tree).report.definitions() } else { model.definitions() }
}

/// Some rows, as call paths of that tree.
fn terms_of(model: &Model, pick: &Pick) -> Result<Vec<Term>> {
    let terms = model.terms(pick.tree, &pick.rows)?;
    if pick.tree == Tree::Task {
        return Ok(terms);
    }
    let row = |(cnode, flavour)| Some((model.source(Tree::Call).row(cnode)?, flavour));
    Ok(model.uncut_terms(&terms.into_iter().filter_map(row).collect::<Vec<_>>()))
}

fn selection(scene: &Scene<'_>, loaded: &Loaded) -> Result<Lit> {
    let (tree, stacks) = (scene.tree(Pane::Call), loaded.trace.stacks());
    let (pick, matches) = (scene.panel(tree)?.pick(), Matches::get(scene, loaded, tree)?);
    // By call path, whether it is selected with all that it calls.
    let mut chosen = vec![None; matches.by_cnode.len()];
    for (cnode, flavour) in terms_of(scene.model(), &pick)? {
        let is_whole = chosen[matches.by_cnode[cnode.index()].index()].get_or_insert(false);
        *is_whole |= flavour == Flavour::Inclusive;
    }
    // A selected root that only gathers others stands for its children.
    let calls = definitions_of(scene.model(), tree).call_tree();
    let mut is_inside = vec![false; chosen.len()];
    for cnode in calls.preorder() {
        is_inside[cnode.index()] = chosen[cnode.index()] == Some(true)
            || calls.parent(cnode).is_some_and(|parent| is_inside[parent.index()]);
    }
    let (mut whole, mut lit) = (vec![false; stacks.count()], vec![false; stacks.count()]);
    let mut instances = lit.clone();
    for (stack, ..) in stacks.iter() {
        let (at, caller) = (stack.index(), stacks.caller(stack).index());
        let cnode = matches.by_stack[at].map(CnodeId::index);
        whole[at] = whole[caller] || cnode.is_some_and(|cnode| is_inside[cnode]);
        lit[at] = whole[at] || cnode.is_some_and(|cnode| chosen[cnode].is_some());
        instances[at] = lit[at] && !whole[caller];
    }
    Ok(Lit { label: scene.subject(&Context::default().with(pick)), stacks: lit, instances })
}

impl Highlight {
    pub(super) fn resolve(&self, request: Request<'_>, loaded: &Loaded) -> Result<Lit> {
        let (trace, stacks) = (&loaded.trace, loaded.trace.stacks());
        match *self {
            Self::Selection(ref view) => selection(&Scene::new(request, view)?, loaded),
            Self::Value(id) => {
                let own = stacks.iter().filter(|&(.., value)| value == ValueId::new(id));
                let own: Vec<_> = own.map(|(stack, ..)| stack.index()).collect();
                let label = trace.values().get(id).map(|it| it.name.clone()).unwrap_or_default();
                let lit = flags(stacks.count(), &own);
                Ok(Lit { label, instances: lit.clone(), stacks: lit })
            }
        }
    }
}
