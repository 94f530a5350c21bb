//! One report's rows, laid out on the axes of a [`Union`](crate::Union).
//!
//! The work for one report follows that report's size and not the union's. Otherwise joining a
//! report for each rank would be quadratic.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cuber::{CnodeId, Metric, MetricId, MetricKind, Report, Result, ValueType, Values, ValuesRef};

use crate::rows::stored_flavour;
use crate::signed::{has_negative, needs_sign, with_signs};
use crate::union::{Mapping, Origins};

pub(crate) struct Aligned {
    pub(crate) report: Arc<Report>,
    signed: OnceLock<Option<Report>>,
    metrics: Mapping<MetricId>,
    cnodes: Mapping<CnodeId>,
    /// Runs of the report's columns, each with the union's column at which it starts.
    runs: Vec<(Range<usize>, usize)>,
    pub(crate) width: usize,
}

/// Some rows of one metric of the union, as a metric of `kind` and `value_type` holds them.
pub(crate) struct Block<'a> {
    pub(crate) metric: MetricId,
    kind: MetricKind,
    pub(crate) value_type: ValueType,
    pub(crate) cnodes: &'a [CnodeId],
    /// Each of `cnodes` with its place among them, sorted.
    by_id: OnceCell<Vec<(CnodeId, usize)>>,
}

impl<'a> Block<'a> {
    pub(crate) fn new(
        metric: MetricId,
        (kind, value_type): (MetricKind, ValueType),
        cnodes: &'a [CnodeId],
    ) -> Self {
        Self { metric, kind, value_type, cnodes, by_id: OnceCell::new() }
    }

    fn places_of(&self, cnode: CnodeId) -> impl Iterator<Item = usize> {
        let by_id = self.by_id.get_or_init(|| {
            let mut by_id: Vec<_> = self.cnodes.iter().copied().zip(0..).collect();
            by_id.sort_unstable();
            by_id
        });
        let from = &by_id[by_id.partition_point(|&(id, _)| id < cnode)..];
        from.iter().take_while(move |&&(id, _)| id == cnode).map(|&(_, place)| place)
    }
}

/// The cells of a [`Block`] that one report has.
pub(crate) struct Cells<'a> {
    input: &'a Aligned,
    /// The report's own rows, and the place of each in the block.
    rows: Values,
    places: Vec<usize>,
    /// Whether `rows` is the whole block as it stands.
    is_whole: bool,
}

impl Cells<'_> {
    /// Hands `visit` each run of adjacent cells, with the index in the block at which it starts.
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(usize, ValuesRef<'_>)) {
        if self.is_whole {
            return visit(0, self.rows.view());
        }
        let own_width = self.input.report.definitions().locations().len();
        for (index, place) in self.places.iter().enumerate() {
            let row = self.rows.slice(index * own_width..(index + 1) * own_width);
            for (run, start) in &self.input.runs {
                visit(place * self.input.width + start, row.slice(run.clone()));
            }
        }
    }
}

impl Aligned {
    pub(crate) fn new(report: Arc<Report>, origins: Origins) -> Self {
        let Origins { metrics, cnodes, locations, .. } = origins;
        let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
        for (column, origin) in locations.pairs().map(|(united, own)| (united.index(), own.index()))
        {
            match runs.last_mut() {
                Some((run, start)) if run.end == origin && *start + run.len() == column => {
                    run.end += 1
                }
                _ => runs.push((origin..origin + 1, column)),
            }
        }
        Self {
            report,
            signed: OnceLock::new(),
            metrics,
            cnodes,
            runs,
            width: locations.united_len(),
        }
    }

    /// A metric that is switched off counts as missing.
    fn own_metric(&self, metric: MetricId) -> Option<MetricId> {
        let counts = |&own: &MetricId| {
            !self.report.definitions().is_void(own) && self.report.has_values(own)
        };
        self.metrics.get(metric).filter(counts)
    }

    /// The metrics of the union that the report has.
    pub(crate) fn metrics(&self) -> impl Iterator<Item = MetricId> {
        self.metrics.pairs().map(|(united, _)| united).filter(|&id| self.own_metric(id).is_some())
    }

    /// The metrics of the union that the report has switched off.
    pub(crate) fn void_metrics(&self) -> impl Iterator<Item = MetricId> {
        let pairs = self.metrics.pairs();
        pairs.filter(|&(_, own)| self.report.definitions().is_void(own)).map(|(united, _)| united)
    }

    /// Whether a metric of the union passes a test in the report, if that has it.
    pub(crate) fn test(
        &self,
        metric: MetricId,
        test: fn(&Report, MetricId) -> bool,
    ) -> Option<bool> {
        self.own_metric(metric).map(|own| test(&self.report, own))
    }

    /// The report's own definition of a metric of the union.
    pub(crate) fn metric(&self, metric: MetricId) -> Option<&Metric> {
        self.own_metric(metric).map(|id| self.report.definitions().metric(id))
    }

    /// The report to ask for exclusive values of one of its own metrics that may be negative.
    fn signed(&self, own: MetricId) -> Option<&Report> {
        let is_needed = needs_sign(self.report.definitions().metric(own));
        is_needed.then(|| self.signed.get_or_init(|| with_signs(&self.report)).as_ref())?
    }

    /// Whether the metric is an inclusive count with a negative exclusive value.
    pub(crate) fn is_negative_count(&self, metric: MetricId) -> Result<bool> {
        let signed = self.own_metric(metric).and_then(|own| Some((self.signed(own)?, own)));
        signed.map_or(Ok(false), |(signed, own)| has_negative(signed, own))
    }

    pub(crate) fn has_all_cnodes(&self) -> bool {
        self.cnodes.len() == self.cnodes.united_len()
    }

    /// Whether the report has every cell of a block.
    pub(crate) fn covers(&self, block: &Block<'_>) -> bool {
        self.has_same_columns() && block.cnodes.iter().all(|&id| self.cnodes.get(id).is_some())
    }

    /// Whether the report has every location, in the union's order.
    fn has_same_columns(&self) -> bool {
        self.runs == [(0..self.report.definitions().locations().len(), 0)]
            && self.runs[0].0.end == self.width
    }

    /// The union's call paths whose row may hold anything, in a metric of `kind`.
    pub(crate) fn cnodes_with_row(
        &self,
        metric: MetricId,
        kind: MetricKind,
    ) -> Result<Vec<CnodeId>> {
        let Some(metric) = self.own_metric(metric) else { return Ok(Vec::new()) };
        let definitions = self.report.definitions();
        let is_converted = definitions.metric(metric).kind != kind;
        let mut has_row = vec![is_converted; definitions.cnodes().len()];
        if !is_converted && !kind.is_derived() {
            self.report.stored_cnodes(metric)?.iter().for_each(|own| has_row[own.index()] = true);
        }
        let pairs = self.cnodes.pairs().filter(|(_, own)| has_row[own.index()]);
        Ok(pairs.map(|(united, _)| united).collect())
    }

    /// The rows of `cnodes` as a metric of this kind and type holds them; neutral where missing.
    pub(crate) fn rows(
        &self,
        metric: MetricId,
        storage: (MetricKind, ValueType),
        cnodes: &[CnodeId],
    ) -> Result<Values> {
        self.block(&Block::new(metric, storage, cnodes))
    }

    /// A whole block; neutral where the report lacks a cell.
    pub(crate) fn block(&self, block: &Block<'_>) -> Result<Values> {
        let cells = self.cells(block)?;
        if cells.is_whole {
            return Ok(cells.rows);
        }
        let mut rows = Values::neutral(block.value_type, block.cnodes.len() * self.width);
        cells.for_each_run(|start, run| rows.copy_at(start, run));
        Ok(rows)
    }

    pub(crate) fn cells(&self, block: &Block<'_>) -> Result<Cells<'_>> {
        let Some(metric) = self.own_metric(block.metric) else {
            let rows = Values::neutral(block.value_type, 0);
            return Ok(Cells { input: self, rows, places: Vec::new(), is_whole: false });
        };
        let (places, own_cnodes) = self.own_cnodes(block);
        let signed = (block.kind == MetricKind::Exclusive).then(|| self.signed(metric)).flatten();
        let rows =
            signed.unwrap_or(&self.report).rows(metric, &own_cnodes, stored_flavour(block.kind))?;
        let rows =
            rows.into_type(block.value_type).map_err(|error| error.in_file(self.report.path()))?;
        let is_whole = own_cnodes.len() == block.cnodes.len() && self.has_same_columns();
        Ok(Cells { input: self, rows, places, is_whole })
    }

    /// The places in a block that the report has a call path for, ascending, and those call paths.
    fn own_cnodes(&self, block: &Block<'_>) -> (Vec<usize>, Vec<CnodeId>) {
        if block.cnodes.len() <= self.cnodes.len() {
            let wanted = block.cnodes.iter().enumerate();
            let count = wanted.len();
            let mut found = (Vec::with_capacity(count), Vec::with_capacity(count));
            found.extend(wanted.filter_map(|(at, &id)| Some((at, self.cnodes.get(id)?))));
            return found;
        }
        let places = |(united, own)| block.places_of(united).map(move |at| (at, own));
        let mut found: Vec<_> = self.cnodes.pairs().flat_map(places).collect();
        found.sort_unstable();
        found.into_iter().unzip()
    }
}
