//! The order of the rows on the screen, and the rows that a search finds.

use std::borrow::Cow;
use std::sync::Arc;

use cuber::Flavour::{Exclusive, Inclusive};
use regex::{RegexBuilder, escape};

use super::Panel;
use super::compare::Comparison;
use crate::protocol::{Result, RowId, Sort, SortKey, Tree, TreeState, refused};

/// Sorts `thread 10` after `thread 9`.
fn split_number(label: &str) -> (String, Option<u128>) {
    let name = label.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (name.to_lowercase(), label[name.len()..].parse().ok())
}

impl Panel<'_> {
    /// The rows that can be seen, from the top down, with those that only the second run has.
    pub(super) fn visible(&self) -> Result<Arc<Vec<RowId>>> {
        let TreeState { expansion, sort, hide_below, hidden, .. } = self.state;
        let (view, tree) = (self.open_view.view, self.tree);
        let selections = (sort.is_some() || *hide_below > 0.0).then_some(&self.selections);
        let other = self.open_view.other().ok().map(|other| other.model.serial);
        let settings = (view.expert, view.ranks, view.zero_below, hide_below, sort, other);
        let key =
            format_args!("visible {tree:?} {expansion:?} {hidden:?} {settings:?} {selections:?}");
        self.open_view.reader.cached(key, || {
            let rows = self.arrange(|row| self.is_expanded(row))?;
            let bytes = size_of_val(&rows[..]);
            Ok((rows, bytes))
        })
    }

    pub(super) fn arrange(&self, is_open: impl Fn(RowId) -> bool) -> Result<Vec<RowId>> {
        let sort = self
            .state
            .sort
            .filter(|sort| sort.by != SortKey::Difference || self.open_view.view.other.is_some());
        let compares = sort.is_some_and(|sort| sort.by == SortKey::Difference);
        let comparison = self.comparison()?;
        let other = comparison.as_ref().filter(|_| compares).map(Comparison::values).transpose()?;
        let other = |row| other.as_ref().map_or(Ok(0.0), |other| other(row));
        let label = |row| match comparison.as_ref().and_then(|it| it.unmatched_label(row)) {
            Some(label) => label.into(),
            None => self.open_view.label(self.tree, row),
        };
        // A leaf cannot be expanded, so what the second run has below it is always shown.
        let shows_children =
            |row| self.is_own(row) && (is_open(row) || comparison.is_some() && self.is_leaf(row));
        let mut rows = Vec::new();
        let mut pending = Vec::new();
        let mut parent = None;
        loop {
            if parent.is_none_or(shows_children) {
                let first = pending.len();
                pending.extend(self.children(parent));
                pending.extend(comparison.iter().flat_map(|it| it.unmatched_below(parent)));
                if let Some(sort) = sort {
                    self.sort(&mut pending[first..], sort, label, other)?;
                }
                pending[first..].reverse();
            }
            let Some(row) = pending.pop() else { return Ok(rows) };
            rows.push(row);
            parent = Some(row);
        }
    }

    fn sort<'a>(
        &self,
        rows: &mut [RowId],
        sort: Sort,
        label: impl Fn(RowId) -> Cow<'a, str>,
        other: impl Fn(RowId) -> Result<f64>,
    ) -> Result<()> {
        match sort.by {
            SortKey::Name => rows.sort_by_cached_key(|&row| label(row).to_lowercase()),
            SortKey::Number => rows.sort_by_cached_key(|&row| split_number(&label(row))),
            by => {
                let is_exclusive = by == SortKey::Exclusive && self.tree != Tree::System;
                let keyed = |&row: &RowId| {
                    let flavour = if is_exclusive { Exclusive } else { Inclusive };
                    // A row that one run lacks counts as 0 there.
                    let own = if self.is_own(row) { self.value(row, flavour)? } else { 0.0 };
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
    pub(crate) fn found(&self) -> Result<Vec<RowId>> {
        let pattern = &self.state.find;
        let tree = self.tree;
        let ranks = self.open_view.view.ranks;
        if pattern.is_empty() {
            return Ok(Vec::new());
        }
        let all = self.open_view.reader.cached(
            format_args!("found {tree:?} {ranks} {pattern}"),
            || {
                let compile = |text: &str| RegexBuilder::new(text).case_insensitive(true).build();
                let labels = || (0..self.row_tree.len()).map(|row| self.open_view.label(tree, row));
                // A pasted name holds signs that mean something else in a pattern.
                let literal = compile(&escape(pattern)).ok();
                let literal = literal.filter(|it| labels().any(|label| it.is_match(&label)));
                let regex = literal.map_or_else(|| compile(pattern), Ok).map_err(|error| {
                    let text = error.to_string();
                    refused(text.lines().last().unwrap_or("").trim_start_matches("error: "))
                })?;
                let matches = |&row: &RowId| regex.is_match(&self.open_view.label(tree, row));
                let rows: Vec<RowId> = (0..self.row_tree.len()).filter(matches).collect();
                let bytes = size_of_val(&rows[..]);
                Ok((rows, bytes))
            },
        )?;
        Ok(all.iter().copied().filter(|&row| !self.hidden[row]).collect())
    }
}
