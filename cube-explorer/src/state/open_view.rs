//! A view together with its open reports.

use std::borrow::Cow;

use cuber::{Flavour, Metric};

use crate::model::Model;
use crate::protocol::{Pane, Part, Result, RowId, Scale, Tree, View, bad_question};
use crate::state::numbers::{PaneSelections, Range, Reader, SelectedRows};
use crate::state::session::Request;

pub(crate) struct OpenView<'a> {
    pub(crate) view: &'a View,
    pub(crate) reader: Reader<'a>,
}

impl<'a> OpenView<'a> {
    pub(crate) fn new(request: Request<'a>, view: &'a View) -> Result<Self> {
        let [first, second, third] = view.order();
        if first == second || second == third || first == third {
            return Err(bad_question("the order must name each pane once"));
        }
        request.check_version(view)?;
        let reader = request.reader(&view.report)?;
        let system = &reader.model.system;
        let latest = view.system.selected.last().filter(|&&row| row < system.len());
        let root = latest.map(|&row| system.root(row));
        let run = reader.model.runs().iter().position(|&run| Some(run) == root).unwrap_or(0);
        Ok(Self { view, reader: Reader { part: view.part.map(|it| it.0), run, ..reader } })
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

    pub(crate) fn label(&self, tree: Tree, row: RowId) -> Cow<'_, str> {
        let model = self.model();
        let label = self.model().label(tree, row);
        let shows_rank = self.view.ranks && tree == Tree::System && model.system.is_leaf(row);
        match shows_rank.then(|| model.ranks(row)).flatten() {
            Some((group, Some(own))) => format!("{label} ({group}.{own})").into(),
            Some((group, None)) => format!("{label} ({group})").into(),
            None => label,
        }
    }

    /// The unit of some metrics, and whether they all count in whole numbers.
    pub(crate) fn unit(&self, metrics: &[(RowId, Flavour)]) -> (&str, bool) {
        let mut metrics = metrics.iter().map(|&(row, _)| self.model().metric(row));
        let is_counted = |metric: &Metric| Part::all_of(metric.value_type).contains(&Part::Count);
        if self.reader.part == Some(Part::Count) && metrics.clone().any(is_counted) {
            return ("occ", true);
        }
        let is_integer = metrics.clone().all(|metric| metric.value_type.is_integer());
        metrics.next_back().map_or(("", false), |last| (&last.unit, is_integer))
    }

    pub(crate) fn cleaned(&self, value: f64) -> f64 {
        if value.abs() < self.view.zero_below || value == 0.0 { 0.0 } else { value }
    }

    /// What the numbers under some selections are of, in a few words.
    pub(crate) fn subject(&self, selections: &PaneSelections) -> String {
        let words = |SelectedRows { tree, rows }: &SelectedRows| match rows[..] {
            [] => "no value".to_owned(),
            [(row, flavour)] => {
                let exclusive = if flavour == Flavour::Exclusive { " (exclusive)" } else { "" };
                let estimate =
                    if self.model().is_estimate(*tree, row) { " (estimate)" } else { "" };
                format!("{}{exclusive}{estimate}", self.label(*tree, row))
            }
            _ => format!(
                "{} {}",
                rows.len(),
                ["metrics", "call paths", "regions", "call paths", "system rows"][*tree as usize]
            ),
        };
        selections.0.iter().flatten().map(words).collect::<Vec<_>>().join(" · ")
    }

    /// The scale of absolute values.
    pub(crate) fn scale(&self, selections: &PaneSelections, range: Range) -> Scale {
        let (unit, is_integer) = self.unit(selections.metrics());
        let range = Range(self.cleaned(range.0), self.cleaned(range.1));
        let spread = range.1 - range.0;
        Scale {
            unit: unit.to_owned(),
            is_integer,
            max: range.magnitude(),
            has_negative: range.has_negative(),
            spread: if spread.is_finite() { spread } else { 0.0 },
            subject: self.subject(selections),
        }
    }
}
