//! The order of the rows on the screen, and the rows that a search finds.

use std::sync::Arc;

use cuber::Flavour::{Exclusive, Inclusive};
use regex::RegexBuilder;

use super::Panel;
use crate::Result;
use crate::fault::refused;
use crate::shape::Row;
use crate::view::{Sort, SortKey, Tree, TreeState};

/// Sorts `thread 10` after `thread 9`.
fn split_number(label: &str) -> (String, Option<u128>) {
    let name = label.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name.to_lowercase(), label[name.len()..].parse().ok())
}

impl Panel<'_> {
    /// The rows that can be seen, from the top down.
    pub(super) fn visible(&self) -> Result<Arc<Vec<Row>>> {
        let TreeState { expansion, sort, hide_below, hidden, .. } = self.state;
        let (view, tree) = (self.scene.view, self.tree);
        let context = (sort.is_some() || *hide_below > 0.0).then_some(&self.context);
        let compares = sort.is_some_and(|sort| sort.by == SortKey::Difference);
        let other = compares.then(|| self.scene.other().ok()).flatten().map(|it| it.model.serial);
        let settings = (view.expert, view.ranks, view.zero_below, hide_below, sort, other);
        let key =
            format_args!("visible {tree:?} {expansion:?} {hidden:?} {settings:?} {context:?}");
        self.scene.reader.cached(key, || {
            let rows = self.arrange(|row| self.is_expanded(row))?;
            let bytes = size_of_val(&rows[..]);
            Ok((rows, bytes))
        })
    }

    pub(super) fn arrange(&self, is_open: impl Fn(Row) -> bool) -> Result<Vec<Row>> {
        let sort = self
            .state
            .sort
            .filter(|sort| sort.by != SortKey::Difference || self.scene.view.other.is_some());
        let compares = sort.is_some_and(|sort| sort.by == SortKey::Difference);
        let other = compares.then(|| self.other_values()).transpose()?;
        let (mut rows, mut pending, mut parent) = (Vec::new(), Vec::new(), None);
        loop {
            if parent.is_none_or(&is_open) {
                let first = pending.len();
                pending.extend(self.children(parent));
                if let Some(sort) = sort {
                    self.sort(&mut pending[first..], sort, |row| match &other {
                        Some(other) => other(row),
                        None => Ok(0.0),
                    })?;
                }
                pending[first..].reverse();
            }
            let Some(row) = pending.pop() else { return Ok(rows) };
            rows.push(row);
            parent = Some(row);
        }
    }

    fn sort(&self, rows: &mut [Row], sort: Sort, other: impl Fn(Row) -> Result<f64>) -> Result<()> {
        let label = |row| self.scene.label(self.tree, row);
        match sort.by {
            SortKey::Name => rows.sort_by_cached_key(|&row| label(row).to_lowercase()),
            SortKey::Number => rows.sort_by_cached_key(|&row| split_number(&label(row))),
            by => {
                let is_exclusive = by == SortKey::Exclusive && self.tree != Tree::System;
                let keyed = |&row: &Row| {
                    let own = self.value(row, if is_exclusive { Exclusive } else { Inclusive })?;
                    // A row that the other run lacks is all growth.
                    let key = own - Some(other(row)?).filter(|it| !it.is_nan()).unwrap_or(0.0);
                    Ok((if key.is_nan() { f64::NEG_INFINITY } else { key }, row))
                };
                let mut keyed = rows.iter().map(keyed).collect::<Result<Vec<_>>>()?;
                keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
                rows.iter_mut().zip(keyed).for_each(|(place, (_, row))| *place = row);
            }
        }
        if sort.reverse {
            rows.reverse();
        }
        Ok(())
    }

    /// The unhidden rows that match the search, ascending.
    pub(super) fn found(&self) -> Result<Vec<Row>> {
        let (pattern, tree, ranks) = (&self.state.find, self.tree, self.scene.view.ranks);
        if pattern.is_empty() {
            return Ok(Vec::new());
        }
        let all =
            self.scene.reader.cached(format_args!("found {tree:?} {ranks} {pattern}"), || {
                let regex =
                    RegexBuilder::new(pattern).case_insensitive(true).build().map_err(|error| {
                        let text = error.to_string();
                        refused(text.lines().last().unwrap_or("").trim_start_matches("error: "))
                    })?;
                let matches = |&row: &Row| regex.is_match(&self.scene.label(tree, row));
                let rows: Vec<Row> = (0..self.shape.len()).filter(matches).collect();
                let bytes = size_of_val(&rows[..]);
                Ok((rows, bytes))
            })?;
        Ok(all.iter().copied().filter(|&row| !self.hidden[row]).collect())
    }
}
