//! Which stacks of a trace are which call paths of a report.

use std::sync::Arc;

use cube_analysis::TraceMatches;
use cube_trace::{StackId, ValueId};
use cuber::{CnodeId, Definitions, Flavour};

use super::lanes::flags;
use crate::model::{LoadedTrace, Model, Term};
use crate::protocol::{Highlight, Pane, Result, RowId, Tree};
use crate::state::{OpenView, PaneSelections, Request, SelectedRows};

pub(super) struct Highlighted {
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

impl Matches {
    fn get(open_view: &OpenView<'_>, loaded: &LoadedTrace, tree: Tree) -> Result<Arc<Self>> {
        let (model, wants_tasks) = (open_view.model(), tree == Tree::Task);
        let key =
            format!("matches {} {:?} {} {wants_tasks}", model.serial, loaded.path, loaded.version);
        open_view.reader.request.session.results.get(&key, || {
            let profiler = loaded.profiler()?;
            let stacks = 0..loaded.trace.stacks().count();
            let traced = stacks.map(|stack| profiler.cnode(StackId::new(stack)));
            let handle = &open_view.view.report;
            let is_own =
                !handle.waits && matches!(&handle.paths[..], [path] if *path == loaded.path);
            let matches = if is_own {
                Self {
                    by_cnode: model.definitions().cnodes().collect(),
                    by_stack: traced.collect(),
                }
            } else {
                let report = definitions_of(model, tree);
                let found = TraceMatches::between(report, profiler.definitions(), wants_tasks);
                let by_stack = traced.map(|cnode| found.of_traced[cnode?.index()]).collect();
                Self { by_cnode: found.first_alike, by_stack }
            };
            let bytes = 8 * (matches.by_cnode.len() + matches.by_stack.len());
            Ok((matches, bytes))
        })
    }
}

/// The row of the call tree that a stack is, if the report has it.
pub(super) fn call_row(
    open_view: &OpenView<'_>,
    loaded: &LoadedTrace,
    stack: StackId,
) -> Result<Option<RowId>> {
    let cnode = Matches::get(open_view, loaded, Tree::Call)?.by_stack[stack.index()];
    Ok(cnode.and_then(|cnode| open_view.model().calls.rows.get(cnode.index())))
}

/// The call tree that a trace is matched with: the one before any cut, or that of the tasks.
fn definitions_of(model: &Model, tree: Tree) -> &Definitions {
    if tree == Tree::Task { model.source(tree).report.definitions() } else { model.definitions() }
}

/// Some rows, as call paths of that tree.
fn terms_of(model: &Model, selection: &SelectedRows) -> Result<Vec<Term>> {
    let terms = model.terms(selection.tree, &selection.rows)?;
    if selection.tree == Tree::Task {
        return Ok(terms);
    }
    let row = |(cnode, flavour)| Some((model.source(Tree::Call).row(cnode)?, flavour));
    Ok(model.uncut_terms(&terms.into_iter().filter_map(row).collect::<Vec<_>>()))
}

fn selection(open_view: &OpenView<'_>, loaded: &LoadedTrace) -> Result<Highlighted> {
    let tree = open_view.tree(Pane::Call);
    let stacks = loaded.trace.stacks();
    let selection = open_view.panel(tree)?.selected_rows();
    let matches = Matches::get(open_view, loaded, tree)?;
    // By call path, whether it is selected with all that it calls.
    let mut chosen = vec![None; matches.by_cnode.len()];
    for (cnode, flavour) in terms_of(open_view.model(), &selection)? {
        let is_whole = chosen[matches.by_cnode[cnode.index()].index()].get_or_insert(false);
        *is_whole |= flavour == Flavour::Inclusive;
    }
    // A selected root that only gathers others stands for its children.
    let calls = definitions_of(open_view.model(), tree).call_tree();
    let mut is_inside = vec![false; chosen.len()];
    for cnode in calls.preorder() {
        is_inside[cnode.index()] = chosen[cnode.index()] == Some(true)
            || calls.parent(cnode).is_some_and(|parent| is_inside[parent.index()]);
    }
    let mut whole = vec![false; stacks.count()];
    let mut lit = vec![false; stacks.count()];
    let mut instances = lit.clone();
    for (stack, ..) in stacks.iter() {
        let at = stack.index();
        let caller = stacks.caller(stack).index();
        let cnode = matches.by_stack[at].map(CnodeId::index);
        whole[at] = whole[caller] || cnode.is_some_and(|cnode| is_inside[cnode]);
        lit[at] = whole[at] || cnode.is_some_and(|cnode| chosen[cnode].is_some());
        instances[at] = lit[at] && !whole[caller];
    }
    Ok(Highlighted {
        label: open_view.subject(&PaneSelections::default().with(selection)),
        stacks: lit,
        instances,
    })
}

impl Highlight {
    pub(super) fn resolve(
        &self,
        request: Request<'_>,
        loaded: &LoadedTrace,
    ) -> Result<Highlighted> {
        let (trace, stacks) = (&loaded.trace, loaded.trace.stacks());
        match *self {
            Self::Selection(ref view) => selection(&OpenView::new(request, view)?, loaded),
            Self::Value(id) => {
                let own = stacks.iter().filter(|&(.., value)| value == ValueId::new(id));
                let own: Vec<_> = own.map(|(stack, ..)| stack.index()).collect();
                let label = trace.values().get(id).map(|it| it.name.clone()).unwrap_or_default();
                let lit = flags(stacks.count(), &own);
                Ok(Highlighted { label, instances: lit.clone(), stacks: lit })
            }
        }
    }
}
