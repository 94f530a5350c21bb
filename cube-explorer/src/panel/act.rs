//! What a user does to a tree.

use std::sync::Arc;

use cuber::Flavour::Inclusive;
use hashbrown::HashSet;
use serde_json::{Value, json};

use super::Panel;
use super::carry::{carry_over, follow};
use crate::Result;
use crate::fault::refused;
use crate::question::Action;
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::{Step, Tree, TreeState};

/// The most rows that an action selects or hides, since every later question carries them.
const MAX_LISTED: usize = 50_000;

pub(crate) fn act(scene: &Scene<'_>, tree: Tree, action: Action) -> Result<Value> {
    let (mut view, request) = (scene.view.clone(), scene.reader.request);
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
            *view.state_mut(tree) = follow(&Scene::new(request, &leader)?, scene, tree)?;
        }
        action => *view.state_mut(tree) = scene.panel(tree)?.after(action)?,
    }
    if view.report != scene.view.report {
        let next = request.reader(&view.report)?.model;
        carry_over(scene.model(), &next, &mut view);
    }
    let scene = Scene::new(request, &view)?;
    let panel = scene.panel(tree)?;
    let (cursor, selected) = (panel.cursor(&panel.visible()?), panel.selected);
    view.state_mut(tree).selected = selected;
    Ok(json!({"view": view, "cursor": cursor}))
}

/// A selection after the cursor has passed some rows. Going back shrinks it.
fn extended(selected: &[Row], passed: &[Row]) -> Vec<Row> {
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
        let (shape, mut state) = (self.shape, self.state.clone());
        let mut expanded = self.expanded.clone();
        let all_at = |row: Option<Row>| match row {
            Some(row) => shape.check(row).map(|row| shape.subtree(row)),
            None => Ok(0..shape.len()),
        };
        state.selected.clone_from(&self.selected);
        match action {
            Action::Expand { row } => expanded[shape.check(row)?] = true,
            Action::Collapse { row } => expanded[shape.check(row)?] = false,
            Action::Toggle { row } => expanded[shape.check(row)?] ^= true,
            Action::ExpandAll { row } => expanded[all_at(row)?].fill(true),
            Action::CollapseAll { row } => expanded[all_at(row)?].fill(false),
            Action::ExpandLevel { row } => {
                let level = shape.depth(shape.check(row)?);
                expanded = (0..shape.len()).map(|row| shape.depth(row) <= level).collect();
            }
            Action::ExpandLargest { row } => {
                shape.reveal(&[self.descend(row, 0.0)?], &mut expanded)
            }
            Action::ExpandMarked => shape.reveal(&state.marked, &mut expanded),
            Action::ExpandFound => shape.reveal(&self.found()?, &mut expanded),
            Action::HideBelow { percent } => {
                state.hidden.extend(self.rows_below(percent)?);
                state.hidden.sort_unstable();
                state.hidden.dedup();
            }
            Action::ShowChildren { row } => {
                state.hidden.retain(|&hidden| shape.parent(hidden) != Some(row));
            }
            selection => {
                if let Action::Select { rows, collapse: Some(true), .. } = &selection {
                    for &row in rows {
                        expanded[shape.check(row)?] = false;
                    }
                }
                state.selected = self.selection_after(selection)?;
                self.check_selection(&state.selected)?;
                shape.reveal(&state.selected, &mut expanded);
            }
        }
        if state.selected.len().max(state.hidden.len()) > MAX_LISTED {
            return Err(refused(format!(
                "At most {MAX_LISTED} rows can be selected or hidden by hand."
            )));
        }
        Ok(TreeState { expansion: shape.pack(&expanded), ..state })
    }

    fn selection_after(&self, action: Action) -> Result<Vec<Row>> {
        let (latest, mut visible) = (self.latest()?, self.visible()?);
        if self.scene.view.other.is_some() && matches!(action, Action::Move { .. }) {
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
                rows.iter().try_for_each(|&row| self.shape.check(row).map(drop))?;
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
            Action::SelectParent => Vec::from_iter(self.shape.parent(latest)),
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
    fn descend(&self, start: Option<Row>, share: f64) -> Result<Row> {
        let magnitude = |row| self.value(row, Inclusive).map(|value| value.abs().max(0.0));
        // The roots of metrics have different units, so none is the largest.
        let own_root = self.latest().map(|row| self.shape.root(row))?;
        let mut at = start.or((self.tree == Tree::Metric).then_some(own_root));
        at.map(|row| self.shape.check(row)).transpose()?;
        loop {
            let mut largest: Option<(Row, f64)> = None;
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
