//! Derived metrics: their compiled expressions, and the answers to the engine's queries.
//!
//! All arithmetic is in doubles, and the cast to the metric's type comes last. A [`Sweep`] gives
//! rows, call path by call path. A [`Query`] gives values over sets of call paths and locations.

mod cycles;
mod facts;
mod operators;
mod order;
mod point;
mod prederived;
mod prepare;
mod query;
mod sweep;
mod tables;

use std::sync::{Arc, OnceLock};

use cubepl::{Evaluator, Failure, Lanes, Library, Program};

use crate::{
    CnodeId, Error, ErrorKind, Flavour, MetricId, Places, Report, Result, SplitPart, ValueType,
    Values, ValuesRef,
};
use facts::{ReportFacts, SysIds};
use query::{Axes, Query};
use sweep::Sweep;

/// A call path with its flavour.
type Term = (CnodeId, Flavour);

/// All is empty in a report without derived metrics.
#[derive(Default)]
pub(crate) struct Derived {
    pub(crate) reads_environment: bool,
    compiled: Compiled,
    tables: tables::Tables,
    sys_ids: OnceLock<SysIds>,
}

#[derive(Clone, Default)]
struct Compiled {
    library: Option<Library>,
    /// By metric.
    formulas: Vec<Option<Arc<Formula>>>,
    /// By metric, why asking for its values is an error.
    failures: hashbrown::HashMap<MetricId, Error>,
    /// The metrics whose main expression could not be compiled.
    faulty: hashbrown::HashSet<MetricId>,
    /// All that is wrong with any expression.
    faults: Vec<Error>,
}

#[derive(Default)]
struct Formula {
    main: Program,
    init: Option<Program>,
    plus: Option<Program>,
    minus: Option<Program>,
    aggregate: Option<Program>,
}

impl Formula {
    fn programs(&self) -> impl Iterator<Item = &Program> {
        let others = [&self.init, &self.plus, &self.minus, &self.aggregate];
        others.into_iter().flatten().chain([&self.main])
    }

    fn has_operators(&self) -> bool {
        self.plus.is_some() || self.minus.is_some() || self.aggregate.is_some()
    }
}

impl Derived {
    pub(crate) fn is_faulty(&self, metric: MetricId) -> bool {
        self.compiled.faulty.contains(&metric)
    }

    /// The operands of a derived metric, if it is a sum of them, each times a constant.
    pub(crate) fn summands(&self, metric: MetricId) -> Option<impl Iterator<Item = MetricId>> {
        let program = &self.compiled.formulas.get(metric.index())?.as_ref()?.main;
        program.is_linear().then(|| self.operands(metric))
    }

    /// Whether it has no expression, or one that [is linear](Program::is_linear_in_each_cell).
    pub(crate) fn is_linear_in_each_cell(&self, metric: MetricId) -> bool {
        let formula = self.compiled.formulas.get(metric.index()).and_then(Option::as_ref);
        formula.is_none_or(|formula| formula.main.is_linear_in_each_cell())
    }

    /// The metrics whose values a metric's expression reads.
    pub(crate) fn operands(&self, metric: MetricId) -> impl Iterator<Item = MetricId> {
        let formula = self.compiled.formulas.get(metric.index()).and_then(Option::as_ref);
        let references = formula.into_iter().flat_map(|formula| formula.main.references());
        references.map(|it| crate::Id::from_index(it.metric))
    }

    pub(crate) fn forget_tables(&mut self) {
        self.tables = Default::default();
    }
}

fn flavour_of(modifier: cubepl::Flavour) -> Flavour {
    match modifier {
        cubepl::Flavour::Inclusive => Flavour::Inclusive,
        cubepl::Flavour::Exclusive => Flavour::Exclusive,
    }
}

fn numbers_or_nan(values: ValuesRef<'_>) -> Vec<f64> {
    values.iter().map(|value| if value.is_absent() { f64::NAN } else { value.to_f64() }).collect()
}

fn expression_error(error: &cubepl::Error) -> Error {
    Error::new(
        if error.is_limit() { ErrorKind::Limit } else { ErrorKind::Syntax },
        error.to_string(),
    )
}

impl Report {
    pub(crate) fn derived_value(
        &self,
        metric: MetricId,
        terms: &[Term],
        places: Places<'_>,
    ) -> Result<[Values; 1]> {
        self.answer(metric, Axes::Point(terms, places), [1])
    }

    pub(crate) fn derived_row(&self, metric: MetricId, terms: &[Term]) -> Result<[Values; 1]> {
        self.answer(metric, Axes::Row(terms), [self.width()])
    }

    pub(crate) fn derived_call_tree(
        &self,
        metric: MetricId,
        places: Places<'_>,
    ) -> Result<[Values; 2]> {
        self.answer(metric, Axes::CallTree(places), [self.definitions.cnodes().len(); 2])
    }

    pub(crate) fn derived_flat_profile(
        &self,
        metric: MetricId,
        places: Places<'_>,
    ) -> Result<[Values; 3]> {
        self.answer(metric, Axes::Flat(places), [self.definitions.regions().len(); 3])
    }

    pub(crate) fn derived_system_tree(
        &self,
        metric: MetricId,
        terms: &[Term],
    ) -> Result<[Values; 3]> {
        let (nodes, groups) = (self.definitions.nodes(), self.definitions.groups());
        self.answer(metric, Axes::SystemTree(terms), [nodes.len(), groups.len(), self.width()])
    }

    pub(crate) fn derived_rows(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        flavour: Flavour,
    ) -> Result<Values> {
        let width = self.width();
        let mut rows = Values::neutral(self.value_type(metric), cnodes.len() * width);
        Sweep::new(self, metric, flavour)?.run::<Error>(cnodes, |at, row| {
            self.with_row(metric, row, |row| {
                rows.copy_at(at * width, row);
                Ok(())
            })
        })?;
        Ok(rows)
    }

    pub(crate) fn for_each_derived_row<E: From<Error>>(
        &self,
        metric: MetricId,
        flavour: Flavour,
        mut emit: impl FnMut(CnodeId, ValuesRef<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let cnodes: Vec<_> = self.definitions.call_tree().preorder().collect();
        Sweep::new(self, metric, flavour)?
            .run(&cnodes, |at, row| self.with_row(metric, row, |row| emit(cnodes[at], row)))
    }

    /// Lends out a row in the metric's type, unless it is all zeros.
    fn with_row<E: From<Error>>(
        &self,
        metric: MetricId,
        row: Lanes,
        take: impl FnOnce(ValuesRef<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        match &row {
            Lanes::Same(0.0) => Ok(()),
            Lanes::Each(numbers) if !self.value_type(metric).is_integer() => {
                take((&**numbers).into())
            }
            _ => take(self.cast(metric, row.into_vec(self.width()))?.view()),
        }
    }

    /// A query's numbers in the metric's type, in parts of the given lengths.
    fn answer<const N: usize>(
        &self,
        metric: MetricId,
        axes: Axes<'_>,
        lengths: [usize; N],
    ) -> Result<[Values; N]> {
        let numbers = Query::new(self, axes).uncast(metric)?;
        let all = self.cast(metric, numbers.into_vec(lengths.iter().sum()))?;
        let mut end = 0;
        Ok(lengths.map(|length| {
            end += length;
            all.slice(end - length..end).to_values()
        }))
    }

    /// Whether expressions read a minimum or maximum of nothing as NaN, and not as 0.
    fn keeps_absence(&self, metric: MetricId) -> bool {
        SplitPart::of(&self.definitions, metric) == Some(SplitPart::Operand)
            && matches!(self.value_type(metric), ValueType::MinDouble | ValueType::MaxDouble)
    }

    /// A negative number wraps around in an unsigned type.
    fn cast(&self, metric: MetricId, numbers: Vec<f64>) -> Result<Values> {
        let value_type = self.value_type(metric);
        if !value_type.is_integer() {
            return Ok(numbers.into());
        }
        let is_signed = Values::neutral(value_type, 0).as_i64().is_some();
        let unused_bits = 64 - 8 * value_type.size();
        let word = |number: f64| match (is_signed, number < 0.0) {
            (true, _) => ((number as i64) << unused_bits >> unused_bits) as u64,
            (false, true) => (number as i64 as u64) << unused_bits >> unused_bits,
            (false, false) => (number as u64) << unused_bits >> unused_bits,
        };
        Values::from(numbers.into_iter().map(word).collect::<Vec<u64>>()).into_type(value_type)
    }

    /// Whether other expressions see this metric's numbers without their fractions.
    fn truncates(&self, metric: MetricId) -> bool {
        self.is_derived(metric) && self.value_type(metric).is_integer()
    }

    /// The expressions of a metric that is derived.
    fn formula(&self, metric: MetricId) -> Result<&Formula> {
        let compiled = &self.derived.compiled;
        if let Some(error) = compiled.failures.get(&metric) {
            return Err(self.blame(error.clone()));
        }
        Ok(compiled.formulas[metric.index()].as_ref().expect("derived metrics are compiled"))
    }

    fn evaluator<'a>(&'a self, metric: MetricId, program: &'a Program) -> Evaluator<'a> {
        let library = self.derived.compiled.library.as_ref().expect("a program has a library");
        Evaluator::new(library, program, ReportFacts { report: self, metric })
    }

    fn blame_failure(&self, metric: MetricId, failure: Failure<Error>) -> Error {
        match failure {
            Failure::Expression(error) => self.blame_metric(metric, expression_error(&error)),
            Failure::Scope(error) => error,
        }
    }

    fn warn(&self, metric: MetricId, warning: Error) {
        let warning = self.about(metric, warning).to_string();
        if let (true, Some(listener)) =
            (self.late_warnings.add(&self.warnings, &warning), self.listener)
        {
            listener(&self.path, &warning);
        }
    }
}
