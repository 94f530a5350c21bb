//! How a derived metric's values combine along the call tree and over locations.

use std::convert::Infallible;

use cubepl::{Context, Evaluator, Failure, Lanes, Reference, Scope};

use super::expression_error;
use super::order::{Pending, Visit};
use crate::engine::Columns;
use crate::{MetricId, MetricKind, Piece, Report, Result, ValueType, Values, invalid};

pub(super) struct Operators<'a> {
    report: &'a Report,
    metric: MetricId,
    /// The numbers in each operand of `plus` and `minus`.
    lanes: usize,
    plus: Option<Evaluator<'a>>,
    minus: Option<Evaluator<'a>>,
    aggregate: Option<Evaluator<'a>>,
    pending: Pending<Lanes>,
}

impl<'a> Operators<'a> {
    pub(super) fn new(report: &'a Report, metric: MetricId, lanes: usize) -> Result<Self> {
        let formula = report.formula(metric)?;
        let [plus, minus, aggregate] = [&formula.plus, &formula.minus, &formula.aggregate]
            .map(|program| program.as_ref().map(|program| report.evaluator(metric, program)));
        Ok(Self { report, metric, lanes, plus, minus, aggregate, pending: Pending::new() })
    }

    fn arguments(&self, lanes: usize, values: [Lanes; 2]) -> Arguments<'a> {
        Arguments { report: self.report, metric: self.metric, lanes, values }
    }

    /// Adds to a total that may not have begun.
    pub(super) fn plus(&mut self, total: Option<Lanes>, value: Lanes) -> Result<Lanes> {
        let Some(total) = total else { return Ok(value) };
        self.arguments(self.lanes, [total, value]).apply(&mut self.plus, Lanes::plus)
    }

    /// Turns a call path's own value into the one of the other flavour. Children must come first.
    pub(super) fn convert(&mut self, visit: Visit, own: Lanes) -> Result<Lanes> {
        let kind = self.report.definitions.metric(self.metric).kind;
        if kind == MetricKind::PrederivedInclusive {
            let children = self.pending.take(visit.cnode).next();
            self.add_to_siblings(visit, own.clone())?;
            let Some(children) = children else { return Ok(own) };
            return self
                .arguments(self.lanes, [own, children])
                .apply(&mut self.minus, Lanes::minus);
        }
        if self.plus.is_none() {
            let children = self.pending.take(visit.cnode).next();
            let inclusive = children.unwrap_or(Lanes::ZERO).plus(own);
            return self.add_to_siblings(visit, inclusive.clone()).map(|()| inclusive);
        }
        // An operator of the metric's own need not be associative, so the children wait apart.
        let mut inclusive = own;
        for child in self.pending.take(visit.cnode).collect::<Vec<_>>() {
            inclusive = self.plus(Some(inclusive), child)?;
        }
        visit.parent.inspect(|&parent| self.pending.leave(parent, inclusive.clone()));
        Ok(inclusive)
    }

    fn add_to_siblings(&mut self, visit: Visit, value: Lanes) -> Result<()> {
        if let Some(parent) = visit.parent {
            let siblings = self.pending.take(parent).next();
            let sum = self.plus(siblings, value)?;
            self.pending.leave(parent, sum);
        }
        Ok(())
    }

    /// Aggregates some locations of a row, starting from the first. None give 0.
    pub(super) fn fold(&mut self, row: &Lanes, columns: &Columns) -> Result<f64> {
        match row {
            _ if self.aggregate.is_some() => {
                let mut numbers = columns.runs().flatten().map(|column| row.get(column));
                let first = numbers.next().unwrap_or_default();
                numbers.try_fold(first, |total, number| {
                    let arguments = self.arguments(1, [total, number].map(Lanes::Same));
                    Ok(arguments.apply(&mut self.aggregate, Lanes::plus)?.get(0))
                })
            }
            Lanes::Same(number) => {
                Ok(columns.runs().fold(0.0, |total, run| total + number * run.len() as f64))
            }
            Lanes::Each(numbers) => {
                let mut total = Values::neutral(ValueType::Double, 1);
                let values = (&**numbers).into();
                columns.add_total(&mut total, Piece { index: 0, first_column: 0, values });
                Ok(total.get(0).to_f64())
            }
        }
    }
}

/// `arg1` and `arg2`.
struct Arguments<'a> {
    report: &'a Report,
    metric: MetricId,
    lanes: usize,
    values: [Lanes; 2],
}

impl Arguments<'_> {
    #[inline]
    fn apply(
        mut self,
        custom: &mut Option<Evaluator<'_>>,
        usual: impl FnOnce(Lanes, Lanes) -> Lanes,
    ) -> Result<Lanes> {
        let Some(evaluator) = custom else {
            let [first, second] = self.values;
            return Ok(usual(first, second));
        };
        evaluator.evaluate(&mut self).map_err(|Failure::Expression(error)| {
            self.report.blame_metric(self.metric, expression_error(&error).context("aggregation"))
        })
    }
}

impl Scope for Arguments<'_> {
    type Error = Infallible;

    fn lanes(&self) -> usize {
        self.lanes
    }

    fn reference(&mut self, _: Reference) -> Result<Lanes, Infallible> {
        let cause = "in a plus, minus or aggr expression, the value of a metric is 0";
        self.report.warn(self.metric, invalid(cause));
        Ok(Lanes::ZERO)
    }

    fn context(&self, context: Context, index: usize, lane: usize) -> Option<f64> {
        match (context, index) {
            (Context::FirstArgument, 0) => Some(self.values[0].get(lane)),
            (Context::SecondArgument, 0) => Some(self.values[1].get(lane)),
            (Context::Metric, 0) => Some(self.metric.get().into()),
            _ => None,
        }
    }

    fn varies(&self, context: Context) -> bool {
        matches!(context, Context::FirstArgument | Context::SecondArgument)
    }
}
