//! The rows of one report for changed definitions that keep its metric ids and its locations.

use std::ops::Range;
use std::sync::Arc;

use cuber::{
    CnodeId, Definitions, Flavour, MetricId, MetricKind, Piece, Report, Result, RowBlock, RowSink,
    RowSource, Values, visit_blocks,
};

use crate::rows::{report_with_members, stored_flavour};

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
    /// Other call paths that have become one with it.
    pub(super) merged: Vec<CnodeId>,
    /// Values of callees that are gone, which are now part of its exclusive value.
    pub(super) absorbed: Vec<(CnodeId, Flavour)>,
}

impl Origin {
    pub(super) fn new(cnode: CnodeId) -> Self {
        Self { cnode, merged: Vec::new(), absorbed: Vec::new() }
    }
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

    /// The old call path of a new one, and what is added to its row.
    fn origin(&self, metric: MetricId, cnode: CnodeId) -> (CnodeId, Vec<(CnodeId, Flavour)>) {
        let Some(origins) = &self.origins else { return (cnode, Vec::new()) };
        let Origin { cnode, merged, absorbed } = &origins[cnode.index()];
        let kind = self.kinds[metric.index()];
        let merged = merged.iter().map(|&other| (other, stored_flavour(kind)));
        let absorbed = absorbed.iter().copied().filter(|_| kind == MetricKind::Exclusive);
        (*cnode, merged.chain(absorbed).collect())
    }

    fn is_converted(&self, metric: MetricId) -> bool {
        self.input.definitions().metric(metric).kind != self.kinds[metric.index()]
    }

    fn rows(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let definitions = self.input.definitions();
        let width = definitions.locations().len();
        let (own, additions): (Vec<_>, Vec<_>) =
            cnodes.iter().map(|&cnode| self.origin(metric, cnode)).unzip();
        let mut rows =
            self.input.row_block(metric, &own, stored_flavour(self.kinds[metric.index()]))?;

        for flavour in [Flavour::Inclusive, Flavour::Exclusive] {
            let terms = additions.iter().enumerate().flat_map(|(at, terms)| {
                terms.iter().filter(move |term| term.1 == flavour).map(move |term| (at, term.0))
            });
            for terms in terms.collect::<Vec<_>>().chunks(RowBlock::capacity(width)) {
                let others: Vec<CnodeId> = terms.iter().map(|&(_, other)| other).collect();
                let added = self.input.row_block(metric, &others, flavour)?;
                terms
                    .iter()
                    .zip(added.rows())
                    .for_each(|(&(at, _), row)| rows.add_into(at, 0, row));
            }
        }
        for columns in self.voided.iter().filter(|_| definitions.metric(metric).name != "visits") {
            let neutral = Values::neutral(definitions.metric(metric).value_type, columns.len());
            (0..cnodes.len()).for_each(|at| rows.copy_into(at, columns.start, neutral.view()));
        }
        Ok(rows.into_values())
    }
}

impl RowSource for Reshaped {
    fn warnings(&self) -> Vec<String> {
        self.input.warnings().to_vec()
    }

    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let (cnode, additions) = self.origin(metric, cnode);
        let is_computed = self.is_converted(metric) || !additions.is_empty();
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
