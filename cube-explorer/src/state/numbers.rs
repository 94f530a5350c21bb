//! Turns selections of rows into queries to the reader, and keeps the results.

use std::any::Any;
use std::fmt::Arguments;
use std::sync::{Arc, OnceLock};

use cube_analysis::inspect::parts;
use cuber::Flavour::{self, Inclusive};
use cuber::{Calls, LocationId, MetricChoice, Places, Report, RunScope, Values};

use crate::model::{Model, RowTree, Term};
use crate::protocol::{Pane, Part, ReportHandle, Result, RowId, Tree};
use crate::state::session::Request;

/// Rows of one tree, each in a state.
#[derive(Clone, Debug)]
pub(crate) struct SelectedRows {
    pub(crate) tree: Tree,
    pub(crate) rows: Vec<(RowId, Flavour)>,
}

impl SelectedRows {
    pub(crate) fn whole(tree: Tree, rows: impl IntoIterator<Item = RowId>) -> Self {
        Self { tree, rows: rows.into_iter().map(|row| (row, Inclusive)).collect() }
    }
}

/// What is selected in each pane. Without one, all call paths or locations count, but no metric does.
#[derive(Clone, Debug, Default)]
pub(crate) struct PaneSelections(pub(crate) [Option<SelectedRows>; 3]);

impl PaneSelections {
    pub(crate) fn with(&self, selection: SelectedRows) -> Self {
        let mut selections = self.clone();
        let pane = selection.tree.pane();
        selections.0[pane as usize] = Some(selection);
        selections
    }

    pub(crate) fn in_pane(&self, pane: Pane) -> Option<&SelectedRows> {
        self.0[pane as usize].as_ref()
    }

    pub(crate) fn metrics(&self) -> &[(RowId, Flavour)] {
        self.in_pane(Pane::Metric).map_or(&[], |selection| &selection.rows)
    }

    fn is_defined(&self) -> bool {
        !self.metrics().is_empty()
            && self.0.iter().flatten().all(|selection| !selection.rows.is_empty())
    }
}

/// A part of the program, and the report that has its values.
pub(crate) struct Program<'a> {
    pub(crate) report: &'a Report,
    /// In place of the terms, where the report knows better how to add up.
    named: Option<Calls<'static>>,
    terms: Vec<Term>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(report: &'a Report, terms: Vec<Term>) -> Self {
        Self { report, named: None, terms }
    }

    pub(crate) fn calls(&self) -> Calls<'_> {
        self.named.unwrap_or(Calls::Paths(&self.terms))
    }
}

/// The values of a tree, by row. NaN stands for no value.
pub(crate) struct Numbers {
    pub(crate) inclusive: Vec<f64>,
    /// Empty for the system tree, whose inner rows have none.
    pub(crate) exclusive: Vec<f64>,
    pub(crate) range: Range,
    levels: OnceLock<Vec<Range>>,
}

/// The least and the greatest of some finite numbers; NaN if there are none.
#[derive(Clone, Copy)]
pub(crate) struct Range(pub(crate) f64, pub(crate) f64);

impl Range {
    pub(crate) const EMPTY: Self = Self(f64::NAN, f64::NAN);

    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Self {
        values.into_iter().fold(Self::EMPTY, Self::with)
    }

    pub(crate) fn with(self, value: f64) -> Self {
        if value.is_finite() { Self(self.0.min(value), self.1.max(value)) } else { self }
    }

    pub(crate) fn magnitude(self) -> f64 {
        (-self.0).max(self.1).max(0.0)
    }

    /// Rounding error in an exclusive value does not count.
    pub(crate) fn has_negative(self) -> bool {
        self.0 < -1e-9 * self.magnitude()
    }
}

impl Numbers {
    fn new([inclusive, exclusive]: [Vec<f64>; 2]) -> Self {
        let range = Range::of(inclusive.iter().chain(&exclusive).copied());
        Self { inclusive, exclusive, range, levels: OnceLock::new() }
    }

    /// The range of the inclusive values at each depth.
    pub(crate) fn levels(&self, row_tree: &RowTree) -> &[Range] {
        self.levels.get_or_init(|| {
            let mut levels = Vec::new();
            for (row, &value) in self.inclusive.iter().enumerate() {
                let depth = row_tree.depth(row);
                levels.resize(levels.len().max(depth + 1), Range::EMPTY);
                levels[depth] = levels[depth].with(value);
            }
            levels
        })
    }
}

/// The numbers of one model, for one question.
#[derive(Clone)]
pub(crate) struct Reader<'a> {
    pub(crate) request: Request<'a>,
    pub(crate) model: Arc<Model>,
    pub(crate) part: Option<Part>,
    /// Of a series, the run that counts where no system rows are chosen.
    pub(crate) run: usize,
}

impl<'a> Request<'a> {
    pub(crate) fn reader(self, handle: &ReportHandle) -> Result<Reader<'a>> {
        Ok(Reader { request: self, model: self.model(handle)?, part: None, run: 0 })
    }
}

impl Reader<'_> {
    /// `make` gives the result and its size in bytes.
    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        key: Arguments<'_>,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        self.request.check()?;
        let key = format!("{} {:?} {} {key}", self.model.serial, self.part, self.run);
        let make = || make().map(|(result, bytes)| (result, bytes + key.len()));
        self.request.session.results.get(&key, make)
    }

    /// Whether the value of several rows is the sum of their values.
    pub(crate) fn adds_up(&self, selections: &PaneSelections) -> bool {
        let adds_up = |row| self.model.uncut.adds_up(self.model.metric_id(row));
        selections.metrics().iter().all(|&(row, flavour)| {
            let mut children = self.model.metrics.children(Some(row));
            adds_up(row) && (flavour == Inclusive || children.all(adds_up))
        })
    }

    pub(crate) fn run(&self) -> RunScope<'_> {
        let scopes = self.model.uncut.run_scopes();
        *scopes.get(self.run).unwrap_or(&scopes[0])
    }

    pub(crate) fn program(&self, selections: &PaneSelections) -> Result<Program<'_>> {
        let selection = selections.in_pane(Pane::Call);
        let report =
            &self.model.source(selection.map_or(Tree::Call, |selection| selection.tree)).report;
        let named = |calls| Program { report, named: Some(calls), terms: Vec::new() };
        Ok(match selection.map(|selection| (selection.tree, &selection.rows[..])) {
            None => named(Calls::All),
            Some((Tree::Flat, &[(row, flavour)])) => named(self.model.flat_calls(row, flavour)),
            Some((tree, rows)) => Program::new(report, self.model.terms(tree, rows)?),
        })
    }

    /// A row of the metric tree in one of the model's reports.
    pub(crate) fn metric_in(
        &self,
        report: &Report,
        (row, flavour): (RowId, Flavour),
    ) -> Result<MetricChoice> {
        let id = self.model.metric_id(row);
        let name = &self.model.metric(row).name;
        let all = report.definitions();
        // The tasks' report is remapped on its own.
        let is_same = id.index() < all.metrics().len() && all.metric(id).name == *name;
        Ok(MetricChoice(if is_same { id } else { report.find_metric(name)? }, flavour))
    }

    /// `None` stands for the whole [run](Self::run).
    pub(crate) fn locations(&self, selections: &PaneSelections) -> Option<Vec<LocationId>> {
        let rows = selections.in_pane(Pane::System)?.rows.iter().map(|&(row, _)| row);
        Some(self.model.locations_below(rows))
    }

    /// Adds up what `query` gives for each metric of the selections.
    pub(crate) fn over_metrics<const N: usize>(
        &self,
        selections: &PaneSelections,
        report: &Report,
        query: impl Fn(MetricChoice, Places<'_>) -> cuber::Result<[Values; N]>,
    ) -> Result<[Vec<f64>; N]> {
        let locations = self.locations(selections);
        let places = locations.as_deref().map_or(self.run().places, Places::Locations);
        let mut sums = [const { Vec::new() }; N];
        for &metric in selections.metrics() {
            self.request.check()?;
            let parts = query(self.metric_in(report, metric)?, places)?;
            for (sum, part) in sums.iter_mut().zip(parts.map(|it| parts::numbers(it, self.part))) {
                if sum.is_empty() {
                    *sum = part;
                } else {
                    sum.iter_mut().zip(part).for_each(|(sum, value)| *sum += value);
                }
            }
        }
        Ok(sums)
    }

    /// The one value of some selections.
    pub(crate) fn total(&self, selections: &PaneSelections) -> Result<f64> {
        Ok(*self
            .cached(format_args!("total {selections:?}"), || Ok((self.evaluate(selections)?, 8)))?)
    }

    fn evaluate(&self, selections: &PaneSelections) -> Result<f64> {
        if !selections.is_defined() {
            return Ok(f64::NAN);
        }
        let program = self.program(selections)?;
        let [sum] = self.over_metrics(selections, program.report, |metric, places| {
            let value = program.report.value(metric, program.calls(), places)?;
            Ok([vec![parts::number(&value, self.part)].into()])
        })?;
        Ok(sum[0])
    }

    /// The value of some call paths on every location, by id.
    pub(crate) fn by_location(
        &self,
        selections: &PaneSelections,
        program: &Program<'_>,
    ) -> Result<Vec<f64>> {
        if !selections.is_defined() {
            return Ok(vec![f64::NAN; self.model.definitions().locations().len()]);
        }
        let row = |metric, _: Places<'_>| Ok([program.report.row(metric, program.calls())?]);
        self.over_metrics(selections, program.report, row).map(|[row]| row)
    }

    /// The values of any tree but that of the metrics, which is computed row by row.
    pub(crate) fn numbers(&self, tree: Tree, selections: &PaneSelections) -> Result<Arc<Numbers>> {
        self.cached(format_args!("{tree:?} {selections:?}"), || {
            let len = self.model.row_tree(tree).len();
            let numbers = match tree {
                _ if !selections.is_defined() => [vec![f64::NAN; len], Vec::new()],
                Tree::System => [self.system_numbers(selections)?, Vec::new()],
                Tree::Flat => self.flat_numbers(selections)?,
                _ => self.call_numbers(tree, selections)?,
            };
            let bytes = 8 * (numbers[0].len() + numbers[1].len());
            Ok((Numbers::new(numbers), bytes))
        })
    }

    fn system_numbers(&self, selections: &PaneSelections) -> Result<Vec<f64>> {
        let (program, row_tree) = (self.program(selections)?, &self.model.system);
        let [nodes, groups, locations] =
            self.over_metrics(selections, program.report, |metric, _| {
                let values = program.report.system_tree_values(metric, program.calls())?;
                Ok([values.nodes, values.groups, values.locations])
            })?;
        let inner = [nodes, groups].concat();
        let value =
            |entity: usize| *inner.get(entity).unwrap_or_else(|| &locations[entity - inner.len()]);
        Ok((0..row_tree.len()).map(|row| value(row_tree.entity(row))).collect())
    }

    fn call_numbers(&self, tree: Tree, selections: &PaneSelections) -> Result<[Vec<f64>; 2]> {
        let source = self.model.source(tree);
        let by_cnode = self.over_metrics(selections, &source.report, |metric, places| {
            let values = source.report.call_tree_values(metric, places)?;
            Ok([values.inclusive, values.exclusive])
        })?;
        let rows = 0..source.row_tree.len();
        Ok(by_cnode
            .map(|values| rows.clone().map(|row| values[source.cnode(row).index()]).collect()))
    }

    fn flat_numbers(&self, selections: &PaneSelections) -> Result<[Vec<f64>; 2]> {
        let report = &self.model.source(Tree::Flat).report;
        let row_tree = self.model.row_tree(Tree::Flat);
        let [inclusive, exclusive, subroutines] =
            self.over_metrics(selections, report, |metric, places| {
                let values = report.flat_profile(metric, places)?;
                Ok([values.inclusive, values.exclusive, values.subroutines])
            })?;
        Ok([inclusive, exclusive].map(|own| {
            let value = |row| {
                let values = if row_tree.depth(row) == 0 { &own } else { &subroutines };
                values[self.model.callee(Tree::Flat, row).index()]
            };
            (0..row_tree.len()).map(value).collect()
        }))
    }
}
