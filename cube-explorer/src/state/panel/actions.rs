//! What a user does to a tree.

use std::sync::Arc;

use cuber::Flavour::Inclusive;
use hashbrown::HashSet;

use super::Panel;
use super::carry::{carry_over, follow};
use crate::protocol::{Action, Answer, Result, RowId, Step, Tree, TreeState, refused};
use crate::state::open_view::OpenView;

/// The most rows that an action selects or hides, since every later question carries them.
const MAX_LISTED: usize = 50_000;

pub(crate) fn act(open_view: &OpenView<'_>, tree: Tree, action: Action) -> Result<Answer> {
    let (mut view, request) = (open_view.view.clone(), open_view.reader.request);
    match action {
        Action::AddStep { step } => view.report.steps.push(step),
        Action::Undo => {
            let undone =
                view.report.steps.pop().ok_or_else(|| refused("There is nothing to undo."))?;
            // Metrics match by name, so the second run is remapped only while the first is.
            if let (Step::Remap { .. }, Some(other)) = (undone, &mut view.other) {
                other.steps.retain(|step| !matches!(step, Step::Remap { .. }));
            }
        }
        Action::Follow { leader } => {
            *view.state_mut(tree) = follow(&OpenView::new(request, &leader)?, open_view, tree)?;
        }
        action => *view.state_mut(tree) = open_view.panel(tree)?.after(action)?,
    }
    if view.report != open_view.view.report {
        let next = request.reader(&view.report)?.model;
        carry_over(open_view.model(), &next, &mut view);
    }
    let open_view = OpenView::new(request, &view)?;
    let panel = open_view.panel(tree)?;
    let (cursor, selected) = (panel.cursor(&panel.visible()?), panel.selected);
    view.state_mut(tree).selected = selected;
    Ok(Answer::Act { view: Box::new(view), cursor })
}

/// A selection after the cursor has passed some rows. Going back shrinks it.
fn extended(selected: &[RowId], passed: &[RowId]) -> Vec<RowId> {
    let mut rows = selected.to_vec();
    for &row in passed {
        match rows[..] {
            [.., before, _] if before == row => _ = rows.pop(),
            _ => rows.push(row),
        }
    }
    rows
}

impl Panel<'_> {
    fn after(&self, action: Action) -> Result<TreeState> {
        let (row_tree, mut state) = (self.row_tree, self.state.clone());
        let mut expanded = self.expanded.clone();
        let all_at = |row: Option<RowId>| match row {
            Some(row) => row_tree.check(row).map(|row| row_tree.subtree(row)),
            None => Ok(0..row_tree.len()),
        };
        state.selected.clone_from(&self.selected);
        match action {
            Action::Expand { row } => expanded[row_tree.check(row)?] = true,
            Action::Collapse { row } => expanded[row_tree.check(row)?] = false,
            Action::Toggle { row } => expanded[row_tree.check(row)?] ^= true,
            Action::ExpandAll { row } => expanded[all_at(row)?].fill(true),
            Action::CollapseAll { row } => expanded[all_at(row)?].fill(false),
            Action::ExpandLevel { row } => {
                let level = row_tree.depth(row_tree.check(row)?);
                expanded = (0..row_tree.len()).map(|row| row_tree.depth(row) <= level).collect();
            }
            Action::ExpandLargest { row } => {
                row_tree.reveal(&[self.descend(row, 0.0)?], &mut expanded)
            }
            Action::ExpandMarked => row_tree.reveal(&state.marked, &mut expanded),
            Action::ExpandFound => row_tree.reveal(&self.found()?, &mut expanded),
            Action::HideBelow { percent } => {
                state.hidden.extend(self.rows_below(percent)?);
                state.hidden.sort_unstable();
                state.hidden.dedup();
            }
            Action::ShowChildren { row } => {
                state.hidden.retain(|&hidden| row_tree.parent(hidden) != Some(row));
            }
            selection => {
                if let Action::Select { rows, collapse: Some(true), .. } = &selection {
                    for &row in rows {
                        expanded[row_tree.check(row)?] = false;
                    }
                }
                state.selected = self.selection_after(selection)?;
                self.check_selection(&state.selected)?;
                row_tree.reveal(&state.selected, &mut expanded);
            }
        }
        if state.selected.len().max(state.hidden.len()) > MAX_LISTED {
            return Err(refused(format!(
                "At most {MAX_LISTED} rows can be selected or hidden by hand."
            )));
        }
        Ok(TreeState { expansion: row_tree.pack(&expanded), ..state })
    }

    fn selection_after(&self, action: Action) -> Result<Vec<RowId>> {
        let latest = self.latest()?;
        let mut visible = self.visible()?;
        if self.open_view.view.other.is_some() && matches!(action, Action::Move { .. }) {
            Arc::make_mut(&mut visible).retain(|&row| self.is_own(row));
        }
        let between = |from: usize, to: usize| {
            let [from, to] = [from, to].map(|at| at.min(visible.len() - 1));
            let rows = visible[from.min(to)..=from.max(to)].iter().copied();
            let rows = rows.filter(|&row| self.is_own(row));
            if from <= to { rows.collect() } else { rows.rev().collect::<Vec<_>>() }
        };
        let rows = match action {
            Action::Select { rows, toggle, .. } => {
                rows.iter().try_for_each(|&row| self.row_tree.check(row).map(drop))?;
                let kept = if toggle == Some(true) { &self.selected[..] } else { &[] };
                let (old, new): (HashSet<_>, HashSet<_>) =
                    (kept.iter().collect(), rows.iter().collect());
                let both = kept.iter().chain(&rows);
                both.filter(|row| old.contains(row) != new.contains(row)).copied().collect()
            }
            Action::SelectRange { from, to } => between(from, to),
            Action::Move { by, extend } => {
                let from = self.cursor(&visible);
                let passed =
                    between(from, usize::try_from(by.saturating_add(from as i64)).unwrap_or(0));
                match extend {
                    Some(true) => extended(&self.selected, &passed[1..]),
                    _ => passed[passed.len() - 1..].to_vec(),
                }
            }
            Action::SelectParent => Vec::from_iter(self.row_tree.parent(latest)),
            Action::HotPath { row } => vec![self.descend(row, 0.5)?],
            Action::SelectFound if self.tree == Tree::Metric => {
                return Err(refused("Select metrics one by one."));
            }
            Action::SelectFound => self.found()?,
            Action::FindNext | Action::FindPrevious => {
                let (found, mut order) = (self.found()?, self.arrange(|_| true)?);
                if matches!(action, Action::FindPrevious) {
                    order.reverse();
                }
                let (before, after) = order.split_at(self.cursor(&order) + 1);
                let next = after.iter().chain(before).find(|row| found.binary_search(row).is_ok());
                Vec::from_iter(next.copied())
            }
            _ => Vec::new(),
        };
        Ok(if rows.is_empty() { self.selected.clone() } else { rows })
    }

    /// Follows the largest child while it holds at least a share of its parent.
    fn descend(&self, start: Option<RowId>, share: f64) -> Result<RowId> {
        let magnitude = |row| self.value(row, Inclusive).map(|value| value.abs().max(0.0));
        // The roots of metrics have different units, so none is the largest.
        let own_root = self.latest().map(|row| self.row_tree.root(row))?;
        let mut at = start.or((self.tree == Tree::Metric).then_some(own_root));
        at.map(|row| self.row_tree.check(row)).transpose()?;
        loop {
            let mut largest: Option<(RowId, f64)> = None;
            for child in self.children(at) {
                let value = magnitude(child)?;
                largest = largest.filter(|&(_, most)| most >= value).or(Some((child, value)));
            }
            let needed = share * at.map_or(Ok(0.0), magnitude)?;
            match largest.filter(|&(_, value)| value >= needed && (value > 0.0 || share == 0.0)) {
                Some((child, _)) => at = Some(child),
                None => return Ok(at.unwrap_or(own_root)),
            }
        }
    }
}
