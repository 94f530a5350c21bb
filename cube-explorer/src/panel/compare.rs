//! A tree beside that of the second run. Rows which only that has are numbered after the own.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Panel;
use crate::Result;
use crate::numbers::{Context, Reader};
use crate::other::Stranger;
use crate::shape::{Row, RowMap};
use crate::view::{Column, Tree};

pub(crate) struct Comparison<'a> {
    own: &'a Panel<'a>,
    other: Reader<'a>,
    context: Context,
    matches: Arc<RowMap>,
    strangers: Arc<Vec<Stranger>>,
}

impl<'a> Panel<'a> {
    pub(crate) fn comparison(&'a self) -> Result<Option<Comparison<'a>>> {
        let (scene, tree) = (self.scene, self.tree);
        if scene.view.other.is_none() {
            return Ok(None);
        }
        let other = scene.other()?;
        Ok(Some(Comparison {
            own: self,
            context: scene.translate(&other, &self.context)?,
            matches: scene.matches(&other, tree)?,
            strangers: scene.strangers(&other, tree)?,
            other,
        }))
    }

    pub(super) fn is_own(&self, row: Row) -> bool {
        row < self.shape.len()
    }
}

impl Comparison<'_> {
    fn stranger(&self, row: Row) -> Option<Stranger> {
        Some(self.strangers[row.checked_sub(self.own.shape.len())?])
    }

    /// The row of the second run.
    pub(super) fn like(&self, row: Row) -> Option<Row> {
        self.stranger(row).map(|(_, like)| like).or_else(|| self.matches.get(row))
    }

    pub(super) fn strangers_below(&self, parent: Option<Row>) -> impl Iterator<Item = Row> {
        let from = self.strangers.partition_point(|&(place, _)| place < parent);
        let to = self.strangers.partition_point(|&(place, _)| place <= parent);
        let first = self.own.shape.len();
        first + from..first + to
    }

    pub(super) fn stranger_label(&self, row: Row) -> Option<String> {
        Some(self.other.model.label(self.own.tree, self.stranger(row)?.1).into_owned())
    }

    /// Gives each row's inclusive value in the second run.
    pub(crate) fn values(&self) -> Result<impl Fn(Row) -> Result<f64> + '_> {
        let value = self.other.inclusive_values(self.own.tree, &self.context)?;
        Ok(move |row| Ok(self.own.cleaned(self.like(row).map_or(Ok(f64::NAN), &value)?)))
    }

    /// The line of a row that only the second run has.
    pub(super) fn describe(&self, row: Row, columns: &[Column]) -> Result<Option<Value>> {
        let Some((place, like)) = self.stranger(row) else { return Ok(None) };
        let is_integer = match self.own.tree {
            Tree::Metric => self.other.model.metric(like).value_type.is_integer(),
            _ => self.own.scene.unit(self.own.context.metrics()).1,
        };
        let value = self.values()?(row)?;
        let cell = |&column: &Column| (column == Column::Other).then_some(value);
        Ok(Some(json!({
            "id": row,
            "last": row,
            "onlyIn": "B",
            "depth": place.map_or(0, |place| self.own.shape.depth(place) + 1),
            "label": self.stranger_label(row),
            "state": "leaf",
            "selected": false,
            "value": null,
            "absolute": null,
            "colour": null,
            "max": 0,
            "unit": "",
            "isInteger": is_integer,
            "columns": columns.iter().map(cell).collect::<Vec<_>>(),
            "isEstimate": false,
            "compared": null,
            "hiddenShare": null,
            "found": null,
            "marked": null,
        })))
    }
}
