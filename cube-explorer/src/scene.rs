//! A view together with its open reports.

use std::borrow::Cow;
use std::sync::Arc;

use cuber::Flavour;
use serde_json::{Value, json};

use crate::fault::{bad_question, refused};
use crate::model::{Model, matching};
use crate::numbers::{Context, Pick, Range, Reader};
use crate::panel::Panel;
use crate::shape::{Row, RowMap};
use crate::view::{Pane, Tree, View};
use crate::{Request, Result};

pub(crate) struct Scene<'a> {
    pub(crate) view: &'a View,
    pub(crate) reader: Reader<'a>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(request: Request<'a>, view: &'a View) -> Result<Self> {
        let [first, second, third] = view.order();
        if first == second || second == third || first == third {
            return Err(bad_question("the order must name each pane once"));
        }
        Ok(Self { view, reader: request.reader(&view.report)? })
    }

    pub(crate) fn model(&self) -> &Model {
        &self.reader.model
    }

    /// The tree that a pane shows.
    pub(crate) fn tree(&self, pane: Pane) -> Tree {
        match (pane, self.view.call_tab) {
            (Pane::Metric, _) => Tree::Metric,
            (Pane::System, _) => Tree::System,
            (Pane::Call, Some(Tree::Flat)) => Tree::Flat,
            (Pane::Call, Some(Tree::Task)) if self.model().has_tasks() => Tree::Task,
            (Pane::Call, _) => Tree::Call,
        }
    }

    /// The tree of call paths that plots follow.
    pub(crate) fn call_tree(&self) -> Tree {
        if self.tree(Pane::Call) == Tree::Task { Tree::Task } else { Tree::Call }
    }

    /// A tree under the selections to its left.
    pub(crate) fn panel(&self, tree: Tree) -> Result<Panel<'_>> {
        let mut context = Context::default();
        for pane in self.view.order().into_iter().take_while(|&pane| pane != tree.pane()) {
            let left = Panel::new(self, self.tree(pane), context.clone())?;
            let pick = left.pick();
            let is_everything = pane == Pane::System
                && pick.rows.len() == left.shape.children(None).count()
                && pick.rows.iter().all(|&(row, _)| left.shape.depth(row) == 0);
            if !is_everything {
                context = context.with(pick);
            }
        }
        Panel::new(self, tree, context)
    }

    /// Like [`panel`](Self::panel), but with the selected metrics wherever their pane is.
    pub(crate) fn plotted(&self, tree: Tree) -> Result<Panel<'_>> {
        let metrics = self.panel(Tree::Metric)?.pick();
        Ok(self.panel(tree)?.with_metrics(metrics))
    }

    pub(crate) fn label(&self, tree: Tree, row: Row) -> Cow<'_, str> {
        let (model, label) = (self.model(), self.model().label(tree, row));
        let shows_rank = self.view.ranks && tree == Tree::System && model.system.is_leaf(row);
        match shows_rank.then(|| model.ranks(row)).flatten() {
            Some((group, Some(own))) => format!("{label} ({group}.{own})").into(),
            Some((group, None)) => format!("{label} ({group})").into(),
            None => label,
        }
    }

    /// The unit of some metrics, and whether they all count in whole numbers.
    pub(crate) fn unit(&self, metrics: &[(Row, Flavour)]) -> (&str, bool) {
        let mut metrics = metrics.iter().map(|&(row, _)| self.model().metric(row));
        let is_integer = metrics.clone().all(|metric| metric.value_type.is_integer());
        metrics.next_back().map_or(("", false), |last| (&last.unit, is_integer))
    }

    /// The scale of absolute values.
    pub(crate) fn scale(&self, metrics: &[(Row, Flavour)], range: Range) -> Value {
        let (unit, is_integer) = self.unit(metrics);
        json!({
            "unit": unit,
            "isInteger": is_integer,
            "max": range.magnitude(),
            "hasNegative": range.has_negative(),
        })
    }

    pub(crate) fn other(&self) -> Result<Reader<'a>> {
        let handle = self.view.other.as_ref();
        self.reader.request.reader(handle.ok_or_else(|| refused("Choose a second run first."))?)
    }

    /// For each row, its like in the other run.
    pub(crate) fn matches(&self, other: &Reader<'_>, tree: Tree) -> Result<Arc<RowMap>> {
        self.reader.cached(format_args!("matches {} {tree:?}", other.model.serial), || {
            let bytes = 4 * self.model().shape(tree).len();
            Ok((matching::by_name(self.model(), &other.model, tree), bytes))
        })
    }

    /// The same choices in the other run, as far as it has them.
    pub(crate) fn translate(&self, other: &Reader<'_>, context: &Context) -> Result<Context> {
        let mut translated = Context::default();
        for Pick { tree, rows } in context.0.iter().flatten() {
            let matches = self.matches(other, *tree)?;
            let rows = rows.iter().filter_map(|&(row, flavour)| Some((matches.get(row)?, flavour)));
            translated = translated.with(Pick { tree: *tree, rows: rows.collect() });
        }
        Ok(translated)
    }
}
