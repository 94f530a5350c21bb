//! From names back to rows, in a report that may have changed since.

use cuber::CnodeId;

use super::pins::{Pin, Pins, node_names, stamp};
use crate::model::Model;
use crate::protocol::{Expansion, Fault, Fitted, Result, RowId, Step, Subset, Tree, View};
use crate::state::session::Request;

pub(super) fn words_for(step: &Step) -> String {
    match step {
        Step::Remap { .. } => "remapping".into(),
        Step::SetRoot { .. } => "the new root".into(),
        Step::Prune { .. } => "a pruning".into(),
        Step::SetLeaf { .. } => "a leaf".into(),
        Step::SetLoop { .. } => "the loop".into(),
        Step::HideIterations => "hiding iterations".into(),
        Step::DefineMetric { metric } => format!("the metric {}", metric.name),
        Step::RemoveMetric { name } => format!("the removal of {name}"),
    }
}

/// Finds the rows of pins in the models of one report.
struct Finder<'a> {
    pins: &'a Pins,
    /// By place, the match of each pinned call path.
    calls: Vec<Option<CnodeId>>,
    tasks: Vec<Option<CnodeId>>,
}

impl Finder<'_> {
    fn row(&self, model: &Model, pin: &Pin) -> Option<RowId> {
        let system = 0..model.system.len();
        match *pin {
            Pin::Metric(ref name) => model.metric_row(name),
            Pin::Call(place) => model.calls.rows.get((*self.calls.get(place)?)?.index()),
            Pin::Task(place) => model.source(Tree::Task).row((*self.tasks.get(place)?)?),
            Pin::Region(place) => {
                let definitions = model.definitions();
                let matched = self.calls.get(place)?.map(|cnode| definitions.callee(cnode));
                // The region may still be there under other callers.
                let name = self.pins.calls.name(place);
                let is_namesake = |&id: &_| definitions.region_name(id) == name;
                model.flat_row(
                    matched
                        .or_else(|| definitions.called_regions().into_iter().find(is_namesake))?,
                )
            }
            Pin::Subroutines(place) => {
                let region = self.row(model, &Pin::Region(place))?;
                model.row_tree(Tree::Flat).children(Some(region)).next()
            }
            Pin::Node(ref names) => system
                .filter(|&row| model.ranks(row).is_none())
                .find(|&row| node_names(model, row) == *names),
            Pin::Ranks(group, location) => {
                system.into_iter().find(|&row| model.ranks(row) == Some((group, location)))
            }
            Pin::Unnamed => None,
        }
    }

    fn name(&self, pin: &Pin) -> String {
        match *pin {
            Pin::Metric(ref name) => name.clone(),
            Pin::Call(place) | Pin::Region(place) | Pin::Subroutines(place) => {
                self.pins.calls.name(place).into()
            }
            Pin::Task(place) => self.pins.tasks.name(place).into(),
            Pin::Node(ref names) => names.join("/"),
            Pin::Ranks(group, None) => format!("rank {group}"),
            Pin::Ranks(group, Some(location)) => format!("thread {location} of rank {group}"),
            Pin::Unnamed => "more rows than a link can name".into(),
        }
    }

    /// The rows that are still there. The names of the others go to `missing`.
    fn rows(
        &self,
        model: &Model,
        tree: Tree,
        pins: &[Pin],
        missing: &mut Vec<String>,
    ) -> Vec<RowId> {
        let mut rows = Vec::new();
        for pin in pins {
            match self.row(model, pin).filter(|&row| row < model.row_tree(tree).len()) {
                Some(row) => rows.push(row),
                None => missing.push(self.name(pin)),
            }
        }
        rows
    }

    fn renumber_trees(&self, model: &Model, view: &mut View, missing: &mut Vec<String>) {
        for (tree, pins) in Tree::ALL.into_iter().zip(&self.pins.trees) {
            let state = view.state_mut(tree);
            let row_tree = model.row_tree(tree);
            state.selected = self.rows(model, tree, &pins.selected, missing);
            state.marked = self.rows(model, tree, &pins.marked, missing);
            state.hidden = self.rows(model, tree, &pins.hidden, missing);
            let mut expanded =
                row_tree.unpack(&Expansion { depth: state.expansion.depth, flips: Vec::new() });
            let was_expanded = self.rows(model, tree, &pins.expanded, &mut Vec::new());
            let was_collapsed = self.rows(model, tree, &pins.collapsed, &mut Vec::new());
            was_expanded.into_iter().for_each(|row| expanded[row] = true);
            was_collapsed.into_iter().for_each(|row| expanded[row] = false);
            row_tree.reveal(&state.selected, &mut expanded);
            state.expansion = row_tree.pack(&expanded);
        }
        if matches!(view.subset, Some(Subset::Rows(_))) {
            let rows = self.rows(model, Tree::System, &self.pins.subset, missing);
            view.subset = (!rows.is_empty()).then_some(Subset::Rows(rows));
        }
    }
}

/// A view as far as it fits its report today. Without pins, its numbers are taken on trust.
pub(crate) fn fit(request: Request<'_>, mut view: View, pins: Option<&Pins>) -> Result<Fitted> {
    view.report.check_limits()?;
    let steps = std::mem::take(&mut view.report.steps);
    let mut left_out = Vec::new();
    let mut model = request.model(&view.report)?;
    let today = stamp(request, &view.report)?;
    let finder = pins.filter(|pins| pins.stamp != today).map(|pins| Finder {
        pins,
        calls: pins.calls.matches_in(model.opened.definitions()),
        tasks: pins.tasks.matches_in(model.source(Tree::Task).report.definitions()),
    });
    for (at, step) in steps.into_iter().enumerate() {
        let fitting = match &finder {
            Some(finder) => {
                let pins = finder.pins.steps.get(at).map_or(&[][..], Vec::as_slice);
                step.with_rows(finder.rows(&model, Tree::Call, pins, &mut left_out))
            }
            None => Some(step.clone()),
        };
        let Some(fitting) = fitting else {
            left_out.push(words_for(&step));
            continue;
        };
        view.report.steps.push(fitting);
        match request.model(&view.report) {
            Ok(next) => model = next,
            Err(cancelled @ Fault::Cancelled(_)) => return Err(cancelled),
            Err(_) => left_out.extend(view.report.steps.pop().as_ref().map(words_for)),
        }
    }
    if let Some(finder) = &finder {
        finder.renumber_trees(&model, &mut view, &mut left_out);
    }
    left_out.extend(fit_other(request, &mut view, pins.map_or("", |pins| &pins.other)));
    let mut seen = hashbrown::HashSet::new();
    left_out.retain(|words| seen.insert(words.clone()));
    Ok(Fitted { view: Box::new(view), left_out, is_renumbered: finder.is_some() })
}

/// Drops the second run if it cannot be opened, and its own cuts if it has changed.
fn fit_other(request: Request<'_>, view: &mut View, pinned: &str) -> Option<String> {
    let other = view.other.as_mut()?;
    let name = other.paths.join(", ");
    let has_changed =
        !pinned.is_empty() && stamp(request, other).is_ok_and(|today| today != pinned);
    if has_changed {
        other.steps.retain(|step| step.rows().is_empty());
    }
    if request.model(other).is_err() {
        view.other = None;
        return Some(format!("the comparison with {name}"));
    }
    has_changed.then(|| format!("the cuts of {name}"))
}
