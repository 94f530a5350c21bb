//! A tree beside that of the second run. Rows which only that has are numbered after the own.

use std::sync::Arc;

use super::Panel;
use crate::model::RowMap;
use crate::protocol::{Column, Number, Result, Row, RowId, RowState, Side, Tree};
use crate::state::comparison::Unmatched;
use crate::state::numbers::{PaneSelections, Reader};

pub(crate) struct Comparison<'a> {
    own: &'a Panel<'a>,
    other: Reader<'a>,
    selections: PaneSelections,
    matches: Arc<RowMap>,
    unmatched: Arc<Vec<Unmatched>>,
}

impl<'a> Panel<'a> {
    pub(crate) fn comparison(&'a self) -> Result<Option<Comparison<'a>>> {
        let (open_view, tree) = (self.open_view, self.tree);
        if open_view.view.other.is_none() {
            return Ok(None);
        }
        let other = open_view.other()?;
        Ok(Some(Comparison {
            own: self,
            selections: open_view.translate(&other, &self.selections)?,
            matches: open_view.matches(&other, tree)?,
            unmatched: open_view.unmatched(&other, tree)?,
            other,
        }))
    }

    pub(super) fn is_own(&self, row: RowId) -> bool {
        row < self.row_tree.len()
    }
}

impl Comparison<'_> {
    fn unmatched_row(&self, row: RowId) -> Option<Unmatched> {
        Some(self.unmatched[row.checked_sub(self.own.row_tree.len())?])
    }

    /// The row of the second run.
    pub(super) fn counterpart(&self, row: RowId) -> Option<RowId> {
        self.unmatched_row(row)
            .map(|(_, counterpart)| counterpart)
            .or_else(|| self.matches.get(row))
    }

    pub(super) fn unmatched_below(&self, parent: Option<RowId>) -> impl Iterator<Item = RowId> {
        let from = self.unmatched.partition_point(|&(place, _)| place < parent);
        let to = self.unmatched.partition_point(|&(place, _)| place <= parent);
        let first = self.own.row_tree.len();
        first + from..first + to
    }

    pub(super) fn unmatched_label(&self, row: RowId) -> Option<String> {
        Some(self.other.model.label(self.own.tree, self.unmatched_row(row)?.1).into_owned())
    }

    /// Gives each row's inclusive value in the second run.
    pub(crate) fn values(&self) -> Result<impl Fn(RowId) -> Result<f64> + '_> {
        let value = self.other.inclusive_values(self.own.tree, &self.selections)?;
        Ok(move |row| Ok(self.own.cleaned(self.counterpart(row).map_or(Ok(f64::NAN), &value)?)))
    }

    /// The line of a row that only the second run has.
    pub(super) fn describe(&self, row: RowId, columns: &[Column]) -> Result<Option<Row>> {
        let Some((place, counterpart)) = self.unmatched_row(row) else { return Ok(None) };
        let is_integer = match self.own.tree {
            Tree::Metric => self.other.model.metric(counterpart).value_type.is_integer(),
            _ => self.own.open_view.unit(self.own.selections.metrics()).1,
        };
        let value = self.values()?(row)?;
        let cell = |&column: &Column| Number::or_none((column == Column::Other).then_some(value));
        Ok(Some(Row {
            id: row,
            last: row,
            only_in: Some(Side::B),
            depth: place.map_or(0, |place| self.own.row_tree.depth(place) + 1),
            label: self.other.model.label(self.own.tree, counterpart).into_owned(),
            state: RowState::Leaf,
            selected: false,
            value: Number::NONE,
            absolute: Number::NONE,
            colour: Number::NONE,
            max: Number(0.0),
            unit: String::new(),
            is_integer,
            columns: columns.iter().map(cell).collect(),
            is_estimate: false,
            compared: None,
            hidden_share: Number::NONE,
            found: None,
            marked: None,
        }))
    }
}
