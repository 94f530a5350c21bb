//! The rows of one report for changed definitions that keep its metric ids and its locations.

use std::ops::Range;
use std::sync::Arc;

use cuber::{
    CnodeId, Definitions, Flavour, MetricId, MetricKind, Piece, Report, Result, RowSink, RowSource,
    Values,
};

use crate::rows::{block_len, report_with_members, stored_flavour, visit_blocks};

pub(super) struct Reshaped {
    input: Arc<Report>,
    /// For each new call path, if the call tree has changed.
    pub(super) origins: Option<Vec<Origin>>,
    /// Columns that become neutral, in every metric but `visits`.
    pub(super) voided: Vec<Range<usize>>,
    kinds: Vec<MetricKind>,
}

pub(super) struct Origin {
    pub(super) cnode: CnodeId,
    /// Its children that are gone, whose inclusive values are now its own.
    pub(super) pruned: Vec<CnodeId>,
}

impl Reshaped {
    pub(super) fn new(input: &Arc<Report>) -> Self {
        Self { input: input.clone(), origins: None, voided: Vec::new(), kinds: Vec::new() }
    }

    pub(super) fn into_report(self, definitions: Definitions) -> Report {
        let input = self.input.clone();
        let kinds = definitions.metrics().map(|id| definitions.metric(id).kind).collect();
        report_with_members(input.path(), definitions, Self { kinds, ..self }, &input)
    }

    fn origin(&self, metric: MetricId, cnode: CnodeId) -> (CnodeId, &[CnodeId]) {
        let Some(origins) = &self.origins else { return (cnode, &[]) };
        let Origin { cnode, pruned } = &origins[cnode.index()];
        (*cnode, if self.kinds[metric.index()] == MetricKind::Exclusive { pruned } else { &[] })
    }

    fn is_converted(&self, metric: MetricId) -> bool {
        self.input.definitions().metric(metric).kind != self.kinds[metric.index()]
    }

    fn rows(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let definitions = self.input.definitions();
        let width = definitions.locations().len();
        let origins = || cnodes.iter().map(|&cnode| self.origin(metric, cnode));
        let own: Vec<CnodeId> = origins().map(|(cnode, _)| cnode).collect();
        let mut rows = self.input.rows(metric, &own, stored_flavour(self.kinds[metric.index()]))?;

        let pruned = origins()
            .enumerate()
            .flat_map(|(at, (_, pruned))| pruned.iter().map(move |&id| (at, id)));
        for pruned in pruned.collect::<Vec<_>>().chunks(block_len(width)) {
            let tops: Vec<CnodeId> = pruned.iter().map(|&(_, top)| top).collect();
            let sums = self.input.rows(metric, &tops, Flavour::Inclusive)?;
            for (index, &(at, _)) in pruned.iter().enumerate() {
                rows.add_at(at * width, sums.slice(index * width..(index + 1) * width));
            }
        }
        for columns in self.voided.iter().filter(|_| definitions.metric(metric).name != "visits") {
            let neutral = Values::neutral(rows.value_type(), columns.len());
            (0..cnodes.len())
                .for_each(|at| rows.copy_at(at * width + columns.start, neutral.view()));
        }
        Ok(rows)
    }
}

impl RowSource for Reshaped {
    fn warnings(&self) -> Vec<String> {
        self.input.warnings().to_vec()
    }

    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let (cnode, pruned) = self.origin(metric, cnode);
        let is_computed = self.is_converted(metric) || !pruned.is_empty();
        Ok(!self.input.definitions().is_void(metric)
            && (is_computed || self.input.has_row(metric, cnode)?))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let width = self.input.definitions().locations().len();
        visit_blocks(cnodes, width, sink, |cnodes| self.rows(metric, cnodes))
    }

    fn stream(&self, metric: MetricId, sink: &mut RowSink<'_>) -> Option<Result<()>> {
        let is_plain = self.origins.is_none() && self.voided.is_empty();
        let flavour = stored_flavour(self.kinds[metric.index()]);
        (is_plain && self.is_converted(metric))
            .then(|| self.input.for_each_row(metric, flavour, sink))
    }
}
