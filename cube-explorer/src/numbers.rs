//! Turns selections of rows into queries to the reader, and keeps the results.

use std::any::Any;
use std::fmt::Arguments;
use std::sync::{Arc, OnceLock};

use cuber::Flavour::{self, Exclusive, Inclusive};
use cuber::{Calls, LocationId, MetricChoice, MetricKind, Places, Values};

use crate::model::{Model, Term};
use crate::shape::{Row, Shape};
use crate::view::{Pane, Part, Tree};
use crate::{Request, Result, parts};

/// Rows of one tree, each in a state.
#[derive(Clone, Debug)]
pub(crate) struct Pick {
    pub(crate) tree: Tree,
    pub(crate) rows: Vec<(Row, Flavour)>,
}

impl Pick {
    pub(crate) fn whole(tree: Tree, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { tree, rows: rows.into_iter().map(|row| (row, Inclusive)).collect() }
    }
}

/// A choice in each pane. Without one, all call paths or locations count, but no metric does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Context(pub(crate) [Option<Pick>; 3]);

impl Context {
    pub(crate) fn with(&self, pick: Pick) -> Self {
        let (mut context, pane) = (self.clone(), pick.tree.pane());
        context.0[pane as usize] = Some(pick);
        context
    }

    pub(crate) fn pick(&self, pane: Pane) -> Option<&Pick> {
        self.0[pane as usize].as_ref()
    }

    pub(crate) fn metrics(&self) -> &[(Row, Flavour)] {
        self.pick(Pane::Metric).map_or(&[], |pick| &pick.rows)
    }

    fn is_defined(&self, model: &Model) -> bool {
        let has_values = |Pick { tree, rows }: &Pick| {
            let is_known = |&(row, flavour): &(Row, Flavour)| model.flat().is_known(row, flavour);
            !rows.is_empty() && (*tree != Tree::Flat || rows.iter().all(is_known))
        };
        !self.metrics().is_empty() && self.0.iter().flatten().all(has_values)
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
    pub(crate) fn levels(&self, shape: &Shape) -> &[Range] {
        self.levels.get_or_init(|| {
            let mut levels = Vec::new();
            for (row, &value) in self.inclusive.iter().enumerate() {
                let depth = shape.depth(row);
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
}

impl Reader<'_> {
    /// `make` gives the result and its size in bytes.
    pub(crate) fn cached<T: Any + Send + Sync>(
        &self,
        key: Arguments<'_>,
        make: impl FnOnce() -> Result<(T, usize)>,
    ) -> Result<Arc<T>> {
        self.request.check()?;
        let key = format!("{} {:?} {key}", self.model.serial, self.part);
        let make = || make().map(|(result, bytes)| (result, bytes + key.len()));
        self.request.explorer.results.get(&key, make)
    }

    /// Whether the value of several rows is the sum of their values.
    pub(crate) fn is_summable(&self, context: &Context) -> bool {
        let is_summable = |row| {
            let metric = self.model.metric(row);
            let operators =
                [&metric.formulas.plus, &metric.formulas.minus, &metric.formulas.aggregate];
            !matches!(metric.kind, MetricKind::Postderived | MetricKind::Simple)
                && metric.value_type.is_additive()
                && metric.value_type.is_scalar()
                && operators.iter().all(|text| text.trim().is_empty())
        };
        context.metrics().iter().all(|&(row, flavour)| {
            let mut children = self.model.metrics.children(Some(row));
            is_summable(row) && (flavour == Inclusive || children.all(is_summable))
        })
    }

    pub(crate) fn terms(&self, context: &Context) -> Vec<Term> {
        let all = || Pick::whole(Tree::Call, self.model.calls.shape.children(None));
        let pick = context.pick(Pane::Call).cloned().unwrap_or_else(all);
        self.model.terms(pick.tree, &pick.rows)
    }

    /// `None` stands for all.
    pub(crate) fn locations(&self, context: &Context) -> Option<Vec<LocationId>> {
        let rows = context.pick(Pane::System)?.rows.iter().map(|&(row, _)| row);
        Some(self.model.locations_below(rows))
    }

    /// Adds up what `query` gives for each metric of the context.
    pub(crate) fn over_metrics<const N: usize>(
        &self,
        context: &Context,
        query: impl Fn(MetricChoice, Places<'_>) -> cuber::Result<[Values; N]>,
    ) -> Result<[Vec<f64>; N]> {
        let locations = self.locations(context);
        let places = locations.as_deref().map_or(Places::All, Places::Locations);
        let mut sums = [const { Vec::new() }; N];
        for &(row, flavour) in context.metrics() {
            self.request.check()?;
            let parts = query(MetricChoice(self.model.metric_id(row), flavour), places)?;
            for (sum, part) in sums.iter_mut().zip(parts.map(|it| parts::numbers(&it, self.part))) {
                match sum.is_empty() {
                    true => *sum = part,
                    false => sum.iter_mut().zip(part).for_each(|(sum, value)| *sum += value),
                }
            }
        }
        Ok(sums)
    }

    /// The one value of a context.
    pub(crate) fn total(&self, context: &Context) -> Result<f64> {
        Ok(*self.cached(format_args!("total {context:?}"), || Ok((self.evaluate(context)?, 8)))?)
    }

    fn evaluate(&self, context: &Context) -> Result<f64> {
        if !context.is_defined(&self.model) {
            return Ok(f64::NAN);
        }
        let terms = self.terms(context);
        let [sum] = self.over_metrics(context, |metric, places| {
            let value = self.model.report.value(metric, Calls::Paths(&terms), places)?;
            Ok([vec![parts::number(&value, self.part)].into()])
        })?;
        Ok(sum[0])
    }

    /// The value of some call paths on every location, by id.
    pub(crate) fn by_location(&self, context: &Context, terms: &[Term]) -> Result<Vec<f64>> {
        if !context.is_defined(&self.model) {
            return Ok(vec![f64::NAN; self.model.definitions().locations().len()]);
        }
        let row =
            |metric, _: Places<'_>| Ok([self.model.report.row(metric, Calls::Paths(terms))?]);
        self.over_metrics(context, row).map(|[row]| row)
    }

    /// The values of any tree but that of the metrics, which is computed row by row.
    pub(crate) fn numbers(&self, tree: Tree, context: &Context) -> Result<Arc<Numbers>> {
        self.cached(format_args!("{tree:?} {context:?}"), || {
            let len = self.model.shape(tree).len();
            let numbers = match tree {
                _ if !context.is_defined(&self.model) => [vec![f64::NAN; len], Vec::new()],
                Tree::System => [self.system_numbers(context)?, Vec::new()],
                Tree::Flat => self.flat_numbers(context)?,
                _ => self.call_numbers(tree, context)?,
            };
            let bytes = 8 * (numbers[0].len() + numbers[1].len());
            Ok((Numbers::new(numbers), bytes))
        })
    }

    fn system_numbers(&self, context: &Context) -> Result<Vec<f64>> {
        let (terms, shape) = (self.terms(context), &self.model.system);
        let [nodes, groups, locations] = self.over_metrics(context, |metric, _| {
            let values = self.model.report.system_tree_values(metric, Calls::Paths(&terms))?;
            Ok([values.nodes, values.groups, values.locations])
        })?;
        let inner = [nodes, groups].concat();
        let value =
            |entity: usize| *inner.get(entity).unwrap_or_else(|| &locations[entity - inner.len()]);
        Ok((0..shape.len()).map(|row| value(shape.entity(row))).collect())
    }

    fn call_numbers(&self, tree: Tree, context: &Context) -> Result<[Vec<f64>; 2]> {
        let outline = self.model.outline(tree);
        let by_cnode = self.over_metrics(context, |metric, places| {
            let values = self.model.report.call_tree_values(metric, places)?;
            Ok([values.inclusive, values.exclusive])
        })?;
        let entities = || (0..outline.shape.len()).map(|row| outline.shape.entity(row));
        let mut numbers: [Vec<f64>; 2] =
            by_cnode.each_ref().map(|values| entities().map(|at| values[at]).collect());
        let is_summable = self.is_summable(context);
        for (&(row, flavour), terms) in &outline.merged {
            numbers[flavour as usize][row] = match is_summable {
                true => terms.iter().map(|&(id, part)| by_cnode[part as usize][id.index()]).sum(),
                false => self.evaluate(&context.with(Pick { tree, rows: vec![(row, flavour)] }))?,
            };
        }
        Ok(numbers)
    }

    fn flat_numbers(&self, context: &Context) -> Result<[Vec<f64>; 2]> {
        let flat = self.model.flat();
        let is_summable = self.is_summable(context);
        let mut trees = [None, None];
        let mut profile = None;
        if is_summable {
            trees[0] = Some(self.numbers(Tree::Call, context)?);
            trees[1] =
                self.model.has_tasks().then(|| self.numbers(Tree::Task, context)).transpose()?;
        } else if !self.model.is_cut && !self.model.has_tasks() {
            profile = Some(self.over_metrics(context, |metric, places| {
                let values = self.model.report.flat_profile(metric, places)?;
                Ok([values.inclusive, values.exclusive, values.subroutines])
            })?);
        }
        let mut numbers = [vec![0.0; flat.shape.len()], vec![0.0; flat.shape.len()]];
        for row in 0..flat.shape.len() {
            let region_row = flat.shape.parent(row);
            for flavour in [Inclusive, Exclusive] {
                numbers[flavour as usize][row] = match (&profile, region_row) {
                    _ if !flat.is_known(row, flavour) => f64::NAN,
                    (_, Some(_)) if flavour == Exclusive => numbers[0][row],
                    (Some(profile), _) => {
                        profile[region_row.map_or(flavour as usize, |_| 2)]
                            [flat.region(row).index()]
                    }
                    _ if !is_summable => {
                        let rows = vec![(row, flavour)];
                        self.evaluate(&context.with(Pick { tree: Tree::Flat, rows }))?
                    }
                    (_, Some(region_row)) => numbers[0][region_row] - numbers[1][region_row],
                    (_, None) => (flat.calls(row).iter())
                        .filter(|call| call.is_outermost || flavour == Exclusive)
                        .filter_map(|call| {
                            let tree = trees[usize::from(call.tree == Tree::Task)].as_ref()?;
                            Some([&tree.inclusive, &tree.exclusive][flavour as usize][call.row])
                        })
                        .sum(),
                };
            }
        }
        Ok(numbers)
    }
}
