//! From the rows of a view to their names.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::skeleton::Skeleton;
use crate::model::Model;
use crate::protocol::{ReportHandle, Result, RowId, Subset, Tree, View, is_default};
use crate::state::session::Request;

/// Pins travel in addresses, so rows beyond this many names stay without one.
const MAX_NAMES: usize = 500;
/// Of the rows of a tree that were opened or closed by hand, only so many are worth a name.
const MAX_FLIPPED: usize = 40;

/// A row by what it is, and not by where it is.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Pin {
    Metric(String),
    /// A place in [`Pins::calls`].
    Call(usize),
    /// A place in [`Pins::tasks`].
    Task(usize),
    /// The region of a place in [`Pins::calls`].
    Region(usize),
    /// The row "Subroutines" of such a region.
    Subroutines(usize),
    /// The names of a system node and of those above it, from the top and without the machine.
    Node(Vec<String>),
    /// The rank of a group, and that of a location in it.
    Ranks(i64, Option<i64>),
    Unnamed,
}

/// The pins for the lists of a tree's state.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct TreePins {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) selected: Vec<Pin>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) hidden: Vec<Pin>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) marked: Vec<Pin>,
    /// Those that are expanded below the levels that are open by default.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) expanded: Vec<Pin>,
    /// Those that are collapsed within these levels.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) collapsed: Vec<Pin>,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct Pins {
    /// Stays the same as long as the report numbers its rows alike.
    pub(super) stamp: String,
    /// The same for the second run, if that has cuts of its own.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) other: String,
    #[serde(skip_serializing_if = "Skeleton::is_empty")]
    pub(super) calls: Skeleton,
    #[serde(skip_serializing_if = "Skeleton::is_empty")]
    pub(super) tasks: Skeleton,
    /// The rows of each step.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) steps: Vec<Vec<Pin>>,
    /// In the order of [`Tree::ALL`].
    pub(super) trees: [TreePins; 5],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) subset: Vec<Pin>,
    #[serde(skip)]
    count: usize,
}

/// A digest of what the rows of a report stand for, before any step.
///
/// Another release may compute another digest. That costs nothing but a search by names.
pub(super) fn stamp(request: Request<'_>, handle: &ReportHandle) -> Result<String> {
    let reader = request.reader(&ReportHandle { steps: Vec::new(), ..handle.clone() })?;
    let make = || {
        let (model, mut hasher) = (&reader.model, DefaultHasher::new());
        for tree in [Tree::Metric, Tree::Call, Tree::Task] {
            let row_tree = model.row_tree(tree);
            for row in 0..row_tree.len() {
                (row_tree.depth(row) as u64, model.label(tree, row)).hash(&mut hasher);
            }
        }
        // The flat view lists regions in the order of their ids.
        for region in model.definitions().called_regions() {
            model.definitions().region_name(region).hash(&mut hasher);
        }
        // There may be millions of locations, so they count only by their number.
        let definitions = model.definitions();
        for id in definitions.groups() {
            let size = definitions.locations_of(id).len() as u64;
            (model.system_row(id) as u64, definitions.group(id).rank, size).hash(&mut hasher);
        }
        Ok((format!("{:x}", hasher.finish()), 16))
    };
    Ok(reader.cached(format_args!("stamp"), make)?.to_string())
}

pub(crate) fn pin(request: Request<'_>, view: &View) -> Result<Pins> {
    request.check_version(view)?;
    let mut pins = Pins { stamp: stamp(request, &view.report)?, ..Pins::default() };
    let has_cuts = |other: &&ReportHandle| other.steps.iter().any(|step| !step.rows().is_empty());
    if let Some(other) = view.other.as_ref().filter(has_cuts) {
        pins.other = stamp(request, other)?;
    }
    let mut handle = ReportHandle { steps: Vec::new(), ..view.report.clone() };
    for step in &view.report.steps {
        // A step without rows needs no model, which the cache may have dropped.
        let rows = match step.rows() {
            [] => Vec::new(),
            rows => pins.of_rows(&*request.model(&handle)?, Tree::Call, rows),
        };
        pins.steps.push(rows);
        handle.steps.push(step.clone());
    }
    let model = request.model(&handle)?;
    // The selections come first, since there may be more rows than names.
    for tree in Tree::ALL {
        pins.trees[tree as usize].selected = pins.of_rows(&model, tree, &view.state(tree).selected);
    }
    if let Some(Subset::Rows(rows)) = &view.subset {
        pins.subset = pins.of_rows(&model, Tree::System, rows);
    }
    for tree in Tree::ALL {
        let state = view.state(tree);
        let row_tree = model.row_tree(tree);
        pins.trees[tree as usize].marked = pins.of_rows(&model, tree, &state.marked);
        pins.trees[tree as usize].hidden = pins.of_rows(&model, tree, &state.hidden);
        if !state.expansion.flips.is_empty() {
            let expanded = row_tree.unpack(&state.expansion);
            let is_flipped = |&row: &RowId| {
                row < row_tree.len()
                    && !row_tree.is_leaf(row)
                    && expanded[row] != (row_tree.depth(row) < state.expansion.depth)
            };
            // The state of a selected row decides whether its callees count.
            let selected = state.selected.iter().copied().filter(is_flipped);
            let others = (0..row_tree.len()).filter(is_flipped).take(MAX_FLIPPED);
            let (open, closed): (Vec<_>, Vec<_>) =
                selected.chain(others).partition(|&row| expanded[row]);
            pins.trees[tree as usize].expanded = pins.of_rows(&model, tree, &open);
            pins.trees[tree as usize].collapsed = pins.of_rows(&model, tree, &closed);
        }
    }
    Ok(pins)
}

impl Pins {
    /// If the names run out, the last pin stands for all remaining rows.
    fn of_rows(&mut self, model: &Model, tree: Tree, rows: &[RowId]) -> Vec<Pin> {
        let mut pins = Vec::new();
        for &row in rows.iter().filter(|&&row| row < model.row_tree(tree).len()) {
            if self.count.max(self.calls.len() + self.tasks.len()) >= MAX_NAMES {
                pins.push(Pin::Unnamed);
                break;
            }
            self.count += 1;
            pins.push(self.of_row(model, tree, row));
        }
        pins
    }

    fn of_row(&mut self, model: &Model, tree: Tree, row: RowId) -> Pin {
        let measured = model.opened.definitions();
        match tree {
            Tree::Metric => Pin::Metric(model.metric(row).name.clone()),
            Tree::Call => Pin::Call(self.calls.add(measured, model.origin(tree, row))),
            Tree::Task => {
                let tasks = model.source(tree);
                Pin::Task(self.tasks.add(tasks.report.definitions(), tasks.cnode(row)))
            }
            Tree::Flat => {
                let region = model.callee(tree, row);
                let is_its_call = |&call: &RowId| model.callee(Tree::Call, call) == region;
                let Some(call) = (0..model.calls.len()).find(is_its_call) else {
                    return Pin::Unnamed;
                };
                let place = self.calls.add(measured, model.origin(Tree::Call, call));
                if model.row_tree(tree).depth(row) == 0 {
                    Pin::Region(place)
                } else {
                    Pin::Subroutines(place)
                }
            }
            Tree::System => match model.ranks(row) {
                Some((group, location)) => Pin::Ranks(group, location),
                None => Pin::Node(node_names(model, row)),
            },
        }
    }
}

pub(super) fn node_names(model: &Model, row: RowId) -> Vec<String> {
    let upwards = std::iter::once(row).chain(model.system.ancestors(row));
    let mut names: Vec<_> =
        upwards.map(|row| model.label(Tree::System, row).into_owned()).collect();
    // Machines are the same whatever they are called, but the runs of a series are not.
    if model.runs().is_empty() {
        names.pop();
    }
    names.reverse();
    names
}
