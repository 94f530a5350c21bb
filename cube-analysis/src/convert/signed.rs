//! Inclusive counts as signed numbers.
//!
//! Children can have more than their parent: Score-P's `TASKS` do. An unsigned exclusive value
//! stops at 0 there, so the inclusive one would not come back from a format that stores no others.

use std::ops::Range;
use std::sync::Arc;

use cuber::{
    CnodeId, Flavour, Metric, MetricId, MetricKind, Piece, Report, Result, RowSource, ValueType,
};

use crate::aligned::visit_blocks;

pub(super) fn needs_sign(metric: &Metric) -> bool {
    metric.kind == MetricKind::Inclusive
        && metric.value_type.is_integer()
        && metric.value_type != ValueType::Int64
}

/// A report to ask for the metrics that [need a sign](needs_sign), if there are any.
pub(super) fn with_signs(input: &Arc<Report>) -> Option<Report> {
    let own = input.definitions();
    let mut metrics = own.metrics().filter(|&id| needs_sign(own.metric(id))).peekable();
    let mut definitions = metrics.peek().map(|_| own.clone())?;
    metrics.for_each(|id| definitions.metric_mut(id).value_type = ValueType::Int64);
    Some(Report::from_source(input.path(), definitions, Signed(input.clone())))
}

struct Signed(Arc<Report>);

impl RowSource for Signed {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        self.0.has_row(metric, cnode)
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        visit_blocks(cnodes, self.0.definitions().locations().len(), sink, |cnodes| {
            self.0.rows(metric, cnodes, Flavour::Inclusive)?.into_type(ValueType::Int64)
        })
    }
}
