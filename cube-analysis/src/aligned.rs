//! One report's rows, laid out on the axes of a [`Union`](crate::Union).

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cuber::{CnodeId, Metric, MetricId, MetricKind, Report, Result, ValueType, Values};

use crate::rows::stored_flavour;
use crate::signed::{has_negative, needs_sign, with_signs};
use crate::union::Origins;

pub(crate) struct Aligned {
    pub(crate) report: Arc<Report>,
    signed: OnceLock<Option<Report>>,
    /// A metric that is switched off counts as missing.
    metrics: Vec<Option<MetricId>>,
    cnodes: Vec<Option<CnodeId>>,
    /// Runs of the report's columns, each with the union's column at which it starts.
    runs: Vec<(Range<usize>, usize)>,
    pub(crate) width: usize,
}

impl Aligned {
    pub(crate) fn new(report: Arc<Report>, origins: Origins) -> Self {
        let Origins { mut metrics, cnodes, locations } = origins;
        for metric in &mut metrics {
            *metric = metric.filter(|&id| !report.definitions().is_void(id));
        }
        let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
        for (column, origin) in locations.iter().enumerate() {
            let Some(origin) = origin.map(|id| id.index()) else { continue };
            match runs.last_mut() {
                Some((run, start)) if run.end == origin && *start + run.len() == column => {
                    run.end += 1
                }
                _ => runs.push((origin..origin + 1, column)),
            }
        }
        Self { report, signed: OnceLock::new(), metrics, cnodes, runs, width: locations.len() }
    }

    /// The report's own definition of a metric of the union.
    pub(crate) fn metric(&self, metric: MetricId) -> Option<&Metric> {
        self.metrics[metric.index()].map(|id| self.report.definitions().metric(id))
    }

    /// The report to ask for exclusive values of one of its own metrics that may be negative.
    fn signed(&self, own: MetricId) -> Option<&Report> {
        let is_needed = needs_sign(self.report.definitions().metric(own));
        is_needed.then(|| self.signed.get_or_init(|| with_signs(&self.report)).as_ref())?
    }

    /// Whether the metric is an inclusive count with a negative exclusive value.
    pub(crate) fn is_negative_count(&self, metric: MetricId) -> Result<bool> {
        let signed = self.metrics[metric.index()].and_then(|own| Some((self.signed(own)?, own)));
        signed.map_or(Ok(false), |(signed, own)| has_negative(signed, own))
    }

    pub(crate) fn has_cnode(&self, cnode: CnodeId) -> bool {
        self.cnodes[cnode.index()].is_some()
    }

    pub(crate) fn has_all_cnodes(&self) -> bool {
        self.cnodes.iter().all(Option::is_some)
    }

    /// Whether the report has every location, in the union's order.
    pub(crate) fn has_same_columns(&self) -> bool {
        self.runs == [(0..self.report.definitions().locations().len(), 0)]
            && self.runs[0].0.end == self.width
    }

    /// Whether the row may hold anything, in a metric of `kind`.
    pub(crate) fn has_row(
        &self,
        metric: MetricId,
        kind: MetricKind,
        cnode: CnodeId,
    ) -> Result<bool> {
        let (Some(metric), Some(cnode)) =
            (self.metrics[metric.index()], self.cnodes[cnode.index()])
        else {
            return Ok(false);
        };
        Ok(self.report.definitions().metric(metric).kind != kind
            || self.report.has_row(metric, cnode)?)
    }

    /// The rows of `cnodes` as a metric of `kind` and `value_type` holds them; neutral where missing.
    pub(crate) fn rows(
        &self,
        metric: MetricId,
        (kind, value_type): (MetricKind, ValueType),
        cnodes: &[CnodeId],
    ) -> Result<Values> {
        let mut rows = None;
        self.lay_over(&mut rows, metric, (kind, value_type), cnodes)?;
        Ok(rows.unwrap_or_else(|| Values::neutral(value_type, cnodes.len() * self.width)))
    }

    /// Puts the cells that the report has into `target`, where `None` stands for neutral rows.
    /// It touches no others, so joining a report for each rank is not quadratic.
    pub(crate) fn lay_over(
        &self,
        target: &mut Option<Values>,
        metric: MetricId,
        (kind, value_type): (MetricKind, ValueType),
        cnodes: &[CnodeId],
    ) -> Result<()> {
        let Some(metric) = self.metrics[metric.index()] else { return Ok(()) };
        let origins =
            cnodes.iter().enumerate().filter_map(|(at, id)| Some((at, self.cnodes[id.index()]?)));
        let (places, own_cnodes): (Vec<usize>, Vec<CnodeId>) = origins.unzip();
        let signed = (kind == MetricKind::Exclusive).then(|| self.signed(metric)).flatten();
        let rows =
            signed.unwrap_or(&self.report).rows(metric, &own_cnodes, stored_flavour(kind))?;
        let rows = rows.into_type(value_type).map_err(|error| error.in_file(self.report.path()))?;
        if own_cnodes.len() == cnodes.len() && self.has_same_columns() {
            *target = Some(rows);
            return Ok(());
        }
        let spread =
            target.get_or_insert_with(|| Values::neutral(value_type, cnodes.len() * self.width));
        let own_width = self.report.definitions().locations().len();
        for (index, place) in places.into_iter().enumerate() {
            let row = rows.slice(index * own_width..(index + 1) * own_width);
            for (run, start) in &self.runs {
                spread.copy_at(place * self.width + start, row.slice(run.clone()));
            }
        }
        Ok(())
    }
}
