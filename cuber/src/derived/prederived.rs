//! Aggregates of the metrics whose expression is evaluated per call path and location.

use cubepl::Lanes;

use super::Term;
use super::operators::Operators;
use super::order::Order;
use super::query::{Axes, Query, flat_terms};
use super::sweep::{Sweep, conversion_reach, own_flavour};
use crate::engine::Columns;
use crate::{
    CallTreeValues, CnodeId, Error, Flavour, MetricId, Places, Report, Result, Values, parallel,
};

/// A thread's share of the rows at a time, in blocks.
const BLOCKS_PER_TASK: usize = 16;

const FLAVOURS: [Flavour; 2] = [Flavour::Inclusive, Flavour::Exclusive];

/// The call paths of the terms that have a flavour, and where those terms stand.
fn having(terms: &[Term], flavour: Flavour) -> (Vec<CnodeId>, Vec<usize>) {
    let matching = terms.iter().zip(0..).filter(|((_, of_term), _)| *of_term == flavour);
    matching.map(|(&(cnode, _), at)| (cnode, at)).unzip()
}

pub(super) fn concatenated(parts: &[Values]) -> Vec<f64> {
    parts.iter().flat_map(Values::to_f64).collect()
}

/// A prederived metric, or a postderived one that has an `aggr` expression.
pub(super) struct Prederived<'a> {
    pub(super) report: &'a Report,
    pub(super) metric: MetricId,
}

impl Prederived<'_> {
    /// The number for each lane of a query. `calls` replaces the flavours of a flat profile.
    pub(super) fn numbers(&self, axes: Axes<'_>, calls: Option<Flavour>) -> Result<Vec<f64>> {
        match axes {
            Axes::Point(terms, places) => Ok(vec![self.value(terms, places)?]),
            Axes::Row(terms) => Ok(self.row(terms)?.into_vec(self.report.width())),
            Axes::CallTree(places) => Ok(self.call_tree(places)?.concat()),
            Axes::Flat(places) => self.flat_profile(places, calls),
            Axes::SystemTree(terms) => self.system_tree(terms),
        }
    }

    fn operators(&self, lanes: usize) -> Result<Operators<'_>> {
        Operators::new(self.report, self.metric, lanes)
    }

    fn own_flavour(&self) -> Option<Flavour> {
        own_flavour(self.report.definitions.metric(self.metric).kind)
    }

    /// The metric's own flavour, if locations are folded before call paths combine.
    ///
    /// The order matters only to operators of the metric's own, and CubeLib's depends on the places.
    fn folds_first(&self, places: Places<'_>) -> Result<Option<Flavour>> {
        let has_operators = self.report.formula(self.metric)?.has_operators();
        Ok(self.own_flavour().filter(|_| !has_operators || places == Places::All))
    }

    fn row(&self, terms: &[Term]) -> Result<Lanes> {
        if self.own_flavour().is_none() {
            return Query::new(self.report, Axes::Row(terms)).uncast(self.metric);
        }
        let (mut operators, mut total) = (self.operators(self.report.width())?, None);
        for flavour in FLAVOURS {
            let sweep = Sweep::new(self.report, self.metric, flavour)?;
            sweep.run::<Error>(&having(terms, flavour).0, |_, row| {
                total = Some(operators.plus(total.take(), row)?);
                Ok(())
            })?;
        }
        Ok(total.unwrap_or(Lanes::ZERO))
    }

    fn value(&self, terms: &[Term], places: Places<'_>) -> Result<f64> {
        let columns = self.report.columns(places)?;
        let Some(own) = self.folds_first(places)? else {
            return self.operators(1)?.fold(&self.row(terms)?, &columns);
        };
        let mut numbers = vec![0.0; terms.len()];
        for (flavour, half) in FLAVOURS.into_iter().zip(0..) {
            let (cnodes, places) = having(terms, flavour);
            let totals = self.totals(&cnodes, (own, flavour), &columns)?;
            places.into_iter().zip(&totals[half]).for_each(|(at, &total)| numbers[at] = total);
        }
        self.sum(numbers)
    }

    fn sum(&self, numbers: impl IntoIterator<Item = f64>) -> Result<f64> {
        let (mut operators, mut total) = (self.operators(1)?, None);
        for number in numbers {
            total = Some(operators.plus(total, Lanes::Same(number))?);
        }
        Ok(total.map_or(0.0, |total| total.get(0)))
    }

    /// The inclusive and exclusive values of `cnodes`, of which only the two flavours given are set.
    fn totals(
        &self,
        cnodes: &[CnodeId],
        (own, wanted): (Flavour, Flavour),
        columns: &Columns,
    ) -> Result<[Vec<f64>; 2]> {
        let order = Order::new(self.report, cnodes, conversion_reach(own, wanted));
        let visited: Vec<_> = order.visits.iter().map(|visit| visit.cnode).collect();
        let folded = self.folded_rows(&visited, own, columns)?;
        let mut operators = self.operators(1)?;
        let convert = |(&visit, &own)| Ok(operators.convert(visit, Lanes::Same(own))?.get(0));
        let converted =
            order.visits.iter().zip(&folded).map(convert).collect::<Result<Vec<_>>>()?;
        Ok(FLAVOURS.map(|flavour| {
            let (mut totals, all) =
                (vec![0.0; cnodes.len()], if flavour == own { &folded } else { &converted });
            order.wanted.iter().for_each(|&(place, at)| totals[at] = all[place]);
            totals
        }))
    }

    fn folded_rows(
        &self,
        cnodes: &[CnodeId],
        flavour: Flavour,
        columns: &Columns,
    ) -> Result<Vec<f64>> {
        let sweep = || Sweep::new(self.report, self.metric, flavour);
        let plan = sweep()?;
        let share = if plan.is_local() { BLOCKS_PER_TASK * plan.block_len() } else { usize::MAX };
        let tasks: Vec<_> = cnodes.chunks(share).collect();
        let parts = parallel::map(self.report.threads, &tasks, |cnodes| {
            let (mut totals, mut operators) = (vec![0.0; cnodes.len()], self.operators(1)?);
            sweep()?
                .run(cnodes, |at, row| operators.fold(&row, columns).map(|x| totals[at] = x))?;
            Ok(totals)
        })?;
        Ok(parts.concat())
    }

    fn call_tree(&self, places: Places<'_>) -> Result<[Vec<f64>; 2]> {
        let columns = self.report.columns(places)?;
        let cnodes: Vec<_> = self.report.definitions.cnodes().collect();
        match self.folds_first(places)? {
            Some(own @ Flavour::Exclusive) => self.totals(&cnodes, (own, FLAVOURS[0]), &columns),
            Some(own @ Flavour::Inclusive) => self.totals(&cnodes, (own, FLAVOURS[1]), &columns),
            None => {
                let [inclusive, exclusive] =
                    FLAVOURS.map(|flavour| self.folded_rows(&cnodes, flavour, &columns));
                Ok([inclusive?, exclusive?])
            }
        }
    }

    fn flat_profile(&self, places: Places<'_>, calls: Option<Flavour>) -> Result<Vec<f64>> {
        let report = self.report;
        let lanes = 0..Axes::Flat(places).lanes(report);
        if self.folds_first(places)?.is_none() {
            return lanes
                .map(|lane| self.value(&flat_terms(report, lane, calls), places))
                .collect();
        }
        let [inclusive, exclusive] = self.call_tree(places)?.map(Values::from);
        let tree = CallTreeValues { inclusive, exclusive };
        if calls.is_none() && !report.formula(self.metric)?.has_operators() {
            return Ok(concatenated(&report.flatten(&tree)?));
        }
        let number = |(cnode, flavour): Term| tree.of(flavour).get(cnode.index()).to_f64();
        lanes
            .map(|lane| self.sum(flat_terms(report, lane, calls).into_iter().map(number)))
            .collect()
    }

    fn system_tree(&self, terms: &[Term]) -> Result<Vec<f64>> {
        let (report, row) = (self.report, self.row(terms)?);
        if report.formula(self.metric)?.aggregate.is_none() {
            return Ok(concatenated(&report.system_totals(row.into_vec(report.width()).into())));
        }
        let mut operators = self.operators(1)?;
        let value = |lane| {
            let places = Places::resource(report.resource_at(lane), Flavour::Inclusive);
            operators.fold(&row, &report.columns(places)?)
        };
        (0..Axes::SystemTree(terms).lanes(report)).map(value).collect()
    }
}
