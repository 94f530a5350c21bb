//! Rows of a derived metric, in one pass over blocks of call paths.
//!
//! Each metric and flavour that the result depends on is a *column* of the block, computed when
//! it is first needed. Those that sum over children are computed for every block, children first,
//! and keep nothing but their running sums from one block to the next.

use cubepl::{Context, Evaluator, Lanes, Reference, Scope, Target};
use hashbrown::HashMap;

use super::operators::Operators;
use super::order::{Order, Pending, Reach, Visit, WHOLE_SUBTREE};
use super::point::{Point, is_about_places};
use super::{Term, flavour_of};
use crate::{
    CnodeId, Error, Flavour, Id, LocationId, MetricId, MetricKind, Places, Report, Result, Values,
};

/// The values of one column in one block. Several columns fit the processor's cache.
const BLOCK_VALUES: usize = 1 << 15;

enum Rule<'a> {
    Zero,
    /// The engine gives these rows without a pass over the subtree.
    Stored,
    StoredSubtree(Pending<Values>),
    Expression(Box<Evaluator<'a>>),
    /// The other flavour of a prederived metric, from the column of its expression.
    Converted(usize, Box<Operators<'a>>),
    Truncated(usize),
}

struct Column<'a> {
    metric: MetricId,
    flavour: Flavour,
    rule: Rule<'a>,
    reach: Reach,
    /// Empty until it is computed for the current block.
    rows: Vec<Lanes>,
}

pub(super) struct Sweep<'a> {
    report: &'a Report,
    /// Each comes after those that it needs, and the result is the last.
    columns: Vec<Column<'a>>,
    /// The columns that hold metrics as expressions see them.
    operands: HashMap<(MetricId, Flavour), usize>,
    /// The columns that hold metrics before the cast to their types.
    uncast: HashMap<(MetricId, Flavour), usize>,
    block: Vec<Visit>,
}

/// The flavour in which a prederived metric's expression is evaluated.
pub(super) fn own_flavour(kind: MetricKind) -> Option<Flavour> {
    match kind {
        MetricKind::PrederivedExclusive => Some(Flavour::Exclusive),
        MetricKind::PrederivedInclusive => Some(Flavour::Inclusive),
        _ => None,
    }
}

/// What it takes to get from a prederived metric's own values to those of a flavour.
pub(super) fn conversion_reach(own: Flavour, wanted: Flavour) -> Reach {
    match (own, wanted) {
        (Flavour::Exclusive, Flavour::Inclusive) => WHOLE_SUBTREE,
        (Flavour::Inclusive, Flavour::Exclusive) => 1,
        _ => 0,
    }
}

impl<'a> Sweep<'a> {
    pub(super) fn new(report: &'a Report, metric: MetricId, flavour: Flavour) -> Result<Self> {
        let (columns, operands, uncast, block) = Default::default();
        let mut sweep = Self { report, columns, operands, uncast, block };
        sweep.plan(metric, flavour).map(|_| sweep)
    }

    /// Whether each row can be computed without any other.
    pub(super) fn is_local(&self) -> bool {
        self.reach() == 0
    }

    pub(super) fn block_len(&self) -> usize {
        (BLOCK_VALUES / self.report.width().max(16)).max(1)
    }

    fn reach(&self) -> Reach {
        self.columns.last().map_or(0, |result| result.reach)
    }

    /// Hands `emit` the row of each of `cnodes` with its place in that list, in a fixed order.
    pub(super) fn run<E: From<Error>>(
        mut self,
        cnodes: &[CnodeId],
        mut emit: impl FnMut(usize, Lanes) -> Result<(), E>,
    ) -> Result<(), E> {
        let order = Order::new(self.report, cnodes, self.reach());
        let (result, block_len) = (self.columns.len() - 1, self.block_len());
        let mut wanted = order.wanted.into_iter().peekable();
        for (first, block) in (0..).step_by(block_len).zip(order.visits.chunks(block_len)) {
            block.clone_into(&mut self.block);
            self.columns.iter_mut().for_each(|column| column.rows.clear());
            for column in 0..self.columns.len() {
                if let Rule::StoredSubtree(_) | Rule::Converted(..) = self.columns[column].rule {
                    self.rows(column)?;
                }
            }
            while let Some((place, at)) = wanted.next_if(|&(place, _)| place < first + block_len) {
                emit(at, self.rows(result)?[place - first].clone())?;
            }
        }
        Ok(())
    }

    fn plan(&mut self, metric: MetricId, flavour: Flavour) -> Result<usize> {
        if let Some(&column) = self.uncast.get(&(metric, flavour)) {
            return Ok(column);
        }
        let (report, kind) = (self.report, self.report.definitions.metric(metric).kind);
        let (rule, reach) = match (own_flavour(kind), flavour) {
            _ if report.counts_as_zero(metric) => (Rule::Zero, 0),
            (_, Flavour::Inclusive) if kind == MetricKind::Exclusive => {
                (Rule::StoredSubtree(Pending::new()), WHOLE_SUBTREE)
            }
            _ if !kind.is_derived() => (Rule::Stored, 0),
            (Some(own), _) if own != flavour => {
                let column = self.plan(metric, own)?;
                let operators = Box::new(Operators::new(report, metric, report.width())?);
                let reach =
                    conversion_reach(own, flavour).saturating_add(self.columns[column].reach);
                (Rule::Converted(column, operators), reach)
            }
            _ => {
                let (program, mut reach) = (&report.formula(metric)?.main, 0);
                for Reference { metric: other, target, .. } in program.references() {
                    if let Target::Here(calls, _) = target {
                        let calls = calls.map_or(flavour, flavour_of);
                        let column = self.plan_operand(MetricId::from_index(other), calls)?;
                        reach = reach.max(self.columns[column].reach);
                    }
                }
                (Rule::Expression(Box::new(report.evaluator(metric, program))), reach)
            }
        };
        self.columns.push(Column { metric, flavour, rule, reach, rows: Vec::new() });
        self.uncast.insert((metric, flavour), self.columns.len() - 1);
        Ok(self.columns.len() - 1)
    }

    fn plan_operand(&mut self, metric: MetricId, flavour: Flavour) -> Result<usize> {
        let mut column = self.plan(metric, flavour)?;
        if self.report.truncates(metric) && !self.operands.contains_key(&(metric, flavour)) {
            let (rule, reach) = (Rule::Truncated(column), self.columns[column].reach);
            column = self.columns.len();
            self.columns.push(Column { metric, flavour, rule, reach, rows: Vec::new() });
        }
        Ok(*self.operands.entry((metric, flavour)).or_insert(column))
    }

    #[inline]
    fn rows(&mut self, column: usize) -> Result<&[Lanes]> {
        if self.columns[column].rows.is_empty() {
            let Column { metric, flavour, .. } = self.columns[column];
            let mut rule = std::mem::replace(&mut self.columns[column].rule, Rule::Zero);
            self.columns[column].rows = self.compute(metric, flavour, &mut rule)?;
            self.columns[column].rule = rule;
        }
        Ok(&self.columns[column].rows)
    }

    fn compute(
        &mut self,
        metric: MetricId,
        flavour: Flavour,
        rule: &mut Rule<'a>,
    ) -> Result<Vec<Lanes>> {
        let (report, mut rows) = (self.report, Vec::with_capacity(self.block.len()));
        match rule {
            Rule::Zero => rows.resize(self.block.len(), Lanes::ZERO),
            Rule::Stored => return self.stored(metric, flavour, None),
            Rule::StoredSubtree(sums) => {
                return self.stored(metric, Flavour::Exclusive, Some(sums));
            }
            Rule::Truncated(column) => {
                rows.extend(self.rows(*column)?.iter().map(|row| row.clone().map(f64::trunc)));
            }
            Rule::Converted(column, operators) => {
                for at in 0..self.block.len() {
                    let own = self.rows(*column)?[at].clone();
                    rows.push(operators.convert(self.block[at], own)?);
                }
            }
            Rule::Expression(evaluator) => {
                for at in 0..self.block.len() {
                    let term = (self.block[at].cnode, flavour);
                    let row = evaluator.evaluate(&mut Row { sweep: self, metric, term, at });
                    rows.push(row.map_err(|failure| report.blame_failure(metric, failure))?);
                }
            }
        }
        Ok(rows)
    }

    /// A stored metric aggregates in its own type, and only then becomes doubles.
    fn stored(
        &self,
        metric: MetricId,
        flavour: Flavour,
        mut sums: Option<&mut Pending<Values>>,
    ) -> Result<Vec<Lanes>> {
        let cnodes: Vec<_> = self.block.iter().map(|visit| visit.cnode).collect();
        let (mut values, width) =
            (self.report.rows(metric, &cnodes, flavour)?, self.report.width());
        let mut rows = Vec::with_capacity(cnodes.len());
        let keeps_absence = self.report.keeps_absence(metric);
        for (at, &Visit { cnode, parent }) in self.block.iter().enumerate() {
            if let Some(children) = sums.as_mut().and_then(|sums| sums.take(cnode).next()) {
                values.add_at(at * width, children.view());
            }
            let row = values.slice(at * width..(at + 1) * width);
            if let Some((sums, parent)) = sums.as_mut().zip(parent) {
                let mut siblings = sums.take(parent).next();
                siblings.iter_mut().for_each(|siblings| siblings.add_at(0, row));
                sums.leave(parent, siblings.unwrap_or_else(|| row.to_values()));
            }
            let is_zero = row.value_type().is_scalar() && row.is_neutral();
            rows.push(match (keeps_absence, is_zero) {
                (true, _) => super::numbers_or_nan(row).into(),
                (_, true) => Lanes::ZERO,
                _ => row.to_f64().into(),
            });
        }
        Ok(rows)
    }
}

/// One call path on every location.
struct Row<'s, 'a> {
    sweep: &'s mut Sweep<'a>,
    metric: MetricId,
    term: Term,
    /// The call path's place in the block.
    at: usize,
}

impl Scope for Row<'_, '_> {
    type Error = Error;

    fn lanes(&self) -> usize {
        self.sweep.report.width()
    }

    fn reference(&mut self, reference: Reference) -> Result<Lanes> {
        let (report, (cnode, flavour)) = (self.sweep.report, self.term);
        let other = MetricId::from_index(reference.metric);
        let is_postderived =
            || report.definitions.metric(self.metric).kind == MetricKind::Postderived;
        let number = match reference.target {
            Target::Here(calls, _) => {
                let column = self.sweep.operands[&(other, calls.map_or(flavour, flavour_of))];
                return Ok(self.sweep.rows(column)?[self.at].clone());
            }
            Target::Fixed if is_postderived() => report.on_whole_system(other, self.term),
            Target::Fixed => report.grand_total(other),
            Target::WholeSystem(calls) => {
                report.on_whole_system(other, (cnode, calls.map_or(flavour, flavour_of)))
            }
            Target::Call(calls, system) => report.value_at(other, calls, system),
        };
        number.map(Lanes::Same)
    }

    fn context(&self, context: Context, index: usize, lane: usize) -> Option<f64> {
        let places = Places::Location(LocationId::from_index(lane));
        let point = Point { metric: self.metric, terms: &[self.term], places };
        point.context(self.sweep.report, context, index)
    }

    fn varies(&self, context: Context) -> bool {
        is_about_places(context)
    }
}
