//! The rows of a report that others use too.

use std::ops::Range;
use std::sync::Arc;

use super::{Piece, RowSink, RowSource};
use crate::{CnodeId, MetricId, Report, Result};

pub(crate) struct SharedRows(pub(crate) Arc<Report>);

impl RowSource for SharedRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        self.0.source.has_row(metric, cnode)
    }

    fn knows_rows(&self, metric: MetricId) -> bool {
        self.0.source.knows_rows(metric)
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        self.0.source.visit(metric, cnodes, columns, sink)
    }

    fn stream(&self, metric: MetricId, sink: &mut RowSink<'_>) -> Option<Result<()>> {
        self.0.source.stream(metric, sink)
    }

    fn least_block_values(&self) -> usize {
        self.0.source.least_block_values()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }
}
