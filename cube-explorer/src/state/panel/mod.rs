//! One tree in its state: what is expanded, hidden and selected, and the value of each row.

mod actions;
mod carry;
mod choosing;
mod columns;
mod compare;
mod layout;
mod modes;
mod rows;

use std::cell::OnceCell;
use std::sync::Arc;

use cuber::Flavour::{self, Exclusive, Inclusive};
use cuber::MetricKind;
use hashbrown::HashSet;

use crate::model::RowTree;
use crate::protocol::{Fault, Pane, Result, RowId, RowState, Tree, TreeState, refused};
use crate::state::numbers::{Numbers, PaneSelections, SelectedRows};
use crate::state::open_view::OpenView;

pub(crate) use actions::act;
pub(crate) use carry::carry;

pub(crate) struct Panel<'a> {
    pub(crate) open_view: &'a OpenView<'a>,
    pub(crate) tree: Tree,
    pub(crate) row_tree: &'a RowTree,
    pub(crate) selections: PaneSelections,
    state: &'a TreeState,
    expanded: Vec<bool>,
    /// Holds for all below a hidden row too.
    hidden: Vec<bool>,
    /// Visible rows, the latest last. Empty only if the tree is.
    pub(crate) selected: Vec<RowId>,
    numbers: OnceCell<Arc<Numbers>>,
}

impl<'a> Panel<'a> {
    pub(crate) fn new(
        open_view: &'a OpenView<'a>,
        tree: Tree,
        selections: PaneSelections,
    ) -> Result<Self> {
        let row_tree = open_view.model().row_tree(tree);
        let state = open_view.view.state(tree);
        let mut panel = Self {
            open_view,
            tree,
            row_tree,
            selections,
            state,
            expanded: row_tree.unpack(&state.expansion),
            hidden: vec![false; row_tree.len()],
            selected: Vec::new(),
            numbers: OnceCell::new(),
        };
        panel.hide()?;
        panel.selected = panel.visible_selection();
        if panel.check_selection(&panel.selected).is_err() {
            panel.selected.drain(..panel.selected.len() - 1);
        }
        Ok(panel)
    }

    pub(crate) fn with_metrics(self, metrics: SelectedRows) -> Self {
        Self { selections: self.selections.with(metrics), numbers: OnceCell::new(), ..self }
    }

    fn hide(&mut self) -> Result<()> {
        let (model, is_expert) = (self.open_view.model(), self.open_view.view.expert);
        let rows: Vec<RowId> = match self.tree {
            Tree::Metric => (0..self.row_tree.len())
                .filter(|&row| {
                    model.metric(row).val == "VOID" || model.metric(row).ghost && !is_expert
                })
                .collect(),
            _ => [self.rows_below(self.state.hide_below)?, self.state.hidden.clone()].concat(),
        };
        for row in rows.into_iter().filter(|&row| row < self.row_tree.len()) {
            if !self.hidden[row] {
                self.hidden[self.row_tree.subtree(row)].fill(true);
            }
        }
        if self.tree != Tree::Metric && self.children(None).next().is_none() {
            self.hidden.iter_mut().take(1).for_each(|first_root| *first_root = false);
        }
        Ok(())
    }

    /// The topmost rows whose inclusive value is below a percentage of the scale.
    fn rows_below(&self, percent: f64) -> Result<Vec<RowId>> {
        let (mut rows, mut row) = (Vec::new(), 0);
        if percent > 0.0 && self.tree != Tree::Metric {
            let numbers = self.numbers()?;
            let limit = numbers.range.magnitude() * percent / 100.0;
            while row < self.row_tree.len() {
                let is_small = numbers.inclusive[row].abs().max(0.0) < limit;
                rows.extend(is_small.then_some(row));
                row = if is_small { self.row_tree.subtree(row).end } else { row + 1 };
            }
        }
        Ok(rows)
    }

    /// A selected row that cannot be seen passes the selection to its nearest visible ancestor.
    fn visible_selection(&self) -> Vec<RowId> {
        // Paths upwards end where they meet one that is known, so each row is passed once.
        let mut stand_ins = hashbrown::HashMap::<RowId, Option<RowId>>::new();
        let mut selected = Vec::new();
        for &row in self.state.selected.iter().filter(|&&row| row < self.row_tree.len()) {
            let upwards = std::iter::once(row).chain(self.row_tree.ancestors(row));
            let path: Vec<_> = upwards.take_while(|row| !stand_ins.contains_key(row)).collect();
            for &row in path.iter().rev() {
                let parent = self.row_tree.parent(row);
                let above = parent.and_then(|parent| stand_ins[&parent]);
                let is_open = above == parent && parent.is_none_or(|parent| self.expanded[parent]);
                stand_ins.insert(row, if is_open && !self.hidden[row] { Some(row) } else { above });
            }
            selected.extend(stand_ins[&row]);
        }
        let mut seen = HashSet::new();
        selected = selected.into_iter().rev().filter(|&row| seen.insert(row)).collect();
        selected.reverse();
        if selected.is_empty() {
            selected.extend(self.children(None).next());
        }
        selected
    }

    fn check_selection(&self, rows: &[RowId]) -> Result<()> {
        let model = self.open_view.model();
        let is_in_other_root =
            |&row: &RowId| self.row_tree.root(row) != self.row_tree.root(rows[0]);
        if self.tree == Tree::System
            && !model.runs().is_empty()
            && rows.iter().any(is_in_other_root)
        {
            return Err(refused("The runs of a series are not added up. Select within one."));
        }
        if self.tree != Tree::Metric || rows.len() < 2 {
            return Ok(());
        }
        let is_formula = |row| model.metric(row).kind == MetricKind::Postderived;
        let unit =
            |row| &model.metric(if is_formula(row) { row } else { self.row_tree.root(row) }).unit;
        // Within a tree, as after remapping, a derived metric is a share of its root.
        let is_apart = |row| self.row_tree.depth(row) == 0 && self.row_tree.is_leaf(row);
        if let Some(&row) = rows.iter().find(|&&row| is_formula(row) && is_apart(row)) {
            let name = model.label(Tree::Metric, row);
            return Err(refused(format!(
                "'{name}' is postderived and part of no sum, so it can only be selected alone."
            )));
        }
        match rows.iter().map(|&row| unit(row)).find(|&other| other != unit(rows[0])) {
            Some(other) => Err(refused(format!(
                "Metrics in '{}' and in '{other}' cannot be added.",
                unit(rows[0])
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn latest(&self) -> Result<RowId> {
        self.selected.last().copied().ok_or_else(|| refused("This tree is empty."))
    }

    /// The children that are not hidden or, without a row, such roots.
    pub(crate) fn children(&self, parent: Option<RowId>) -> impl Iterator<Item = RowId> + '_ {
        self.row_tree.children(parent).filter(|&child| !self.hidden[child])
    }

    /// Unlisted metrics cannot be shown, so they do not make their parent expandable.
    fn is_leaf(&self, row: RowId) -> bool {
        self.row_tree.is_leaf(row)
            || self.tree == Tree::Metric && self.children(Some(row)).next().is_none()
    }

    pub(crate) fn is_expanded(&self, row: RowId) -> bool {
        self.expanded[row] && !self.is_leaf(row)
    }

    pub(crate) fn row_state(&self, row: RowId) -> RowState {
        match (self.is_leaf(row), self.expanded[row]) {
            (true, _) => RowState::Leaf,
            (false, true) => RowState::Expanded,
            (false, false) => RowState::Collapsed,
        }
    }

    /// The hidden children whose values an expanded row shows.
    fn hidden_parts(&self, row: RowId) -> impl Iterator<Item = (RowId, Flavour)> + '_ {
        let shows_them = self.tree != Tree::Metric && self.is_expanded(row);
        let children = self.row_tree.children(Some(row)).take_while(move |_| shows_them);
        children.filter(|&child| self.hidden[child]).map(|child| (child, Inclusive))
    }

    /// What makes up the number of a row in its current state.
    fn parts(&self, row: RowId) -> impl Iterator<Item = (RowId, Flavour)> + '_ {
        let own = match (self.is_expanded(row), self.tree) {
            (false, _) => Some((row, Inclusive)),
            (true, Tree::System) => None,
            (true, _) => Some((row, Exclusive)),
        };
        own.into_iter().chain(self.hidden_parts(row))
    }

    /// What the selection passes to the right.
    pub(crate) fn selected_rows(&self) -> SelectedRows {
        SelectedRows {
            tree: self.tree,
            rows: self.selected.iter().flat_map(|&row| self.parts(row)).collect(),
        }
    }

    /// The metrics that a row's number is about.
    fn metrics_of(&self, row: RowId) -> Vec<(RowId, Flavour)> {
        if self.tree == Tree::Metric {
            vec![(row, Inclusive)]
        } else {
            self.selections.metrics().to_vec()
        }
    }

    pub(crate) fn numbers(&self) -> Result<&Numbers> {
        if let Some(numbers) = self.numbers.get() {
            return Ok(numbers);
        }
        let numbers = self.open_view.reader.numbers(self.tree, &self.selections)?;
        Ok(self.numbers.get_or_init(|| numbers))
    }

    fn cleaned(&self, value: f64) -> f64 {
        self.open_view.cleaned(value)
    }

    pub(crate) fn value(&self, row: RowId, flavour: Flavour) -> Result<f64> {
        Ok(self.cleaned(self.exact_value(row, flavour)?))
    }

    fn exact_value(&self, row: RowId, flavour: Flavour) -> Result<f64> {
        let flavour =
            if self.tree.pane() != Pane::Call && self.is_leaf(row) { Inclusive } else { flavour };
        if self.tree == Tree::Metric {
            let selection = SelectedRows { tree: self.tree, rows: vec![(row, flavour)] };
            // One faulty metric must not take the others with it. Selecting it shows the fault.
            return match self.open_view.reader.total(&self.selections.with(selection)) {
                Err(Fault::Report(_)) => Ok(f64::NAN),
                total => total,
            };
        }
        let Numbers { inclusive, exclusive, .. } = self.numbers()?;
        Ok([inclusive, exclusive][flavour as usize].get(row).copied().unwrap_or(f64::NAN))
    }

    /// Several values together, by the metric's own operation.
    pub(crate) fn total(&self, parts: impl IntoIterator<Item = (RowId, Flavour)>) -> Result<f64> {
        let (rows, reader): (Vec<_>, _) = (parts.into_iter().collect(), &self.open_view.reader);
        // Regions overlap where one calls another.
        let is_sum = || self.tree != Tree::Flat && reader.adds_up(&self.selections);
        Ok(self.cleaned(match rows.len() {
            0 => f64::NAN,
            len if len == 1 || self.tree == Tree::Metric || is_sum() => rows
                .iter()
                .map(|&(row, flavour)| self.exact_value(row, flavour))
                .sum::<Result<_>>()?,
            _ => reader.total(&self.selections.with(SelectedRows { tree: self.tree, rows }))?,
        }))
    }
}
