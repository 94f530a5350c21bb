//! Inclusive counts as signed numbers.
//!
//! Children can have more than their parent: Score-P's `TASKS` do. An unsigned exclusive value
//! stops at 0 there, so the inclusive one would not come back from exclusive values alone.

use std::ops::Range;
use std::sync::Arc;

use cuber::{
    CnodeId, Flavour, Metric, MetricId, MetricKind, Piece, Report, Result, RowSource, ValueType,
};

use crate::rows::{report_with_members, stored_flavour};

pub(crate) fn needs_sign(metric: &Metric) -> bool {
    metric.kind == MetricKind::Inclusive
        && metric.value_type.is_integer()
        && metric.value_type != ValueType::Int64
}

/// A report to ask for the metrics that [need a sign](needs_sign), if there are any.
pub(crate) fn with_signs(input: &Arc<Report>) -> Option<Report> {
    let own = input.definitions();
    let metrics: Vec<_> = own.metrics().filter(|&id| needs_sign(own.metric(id))).collect();
    (!metrics.is_empty()).then(|| signing(input, &metrics))
}

/// The report with a sign for each metric that has a negative exclusive value.
pub(crate) fn with_signs_where_negative(input: &Arc<Report>) -> Result<Arc<Report>> {
    let Some(signed) = with_signs(input) else { return Ok(input.clone()) };
    let mut negative = Vec::new();
    for id in input.definitions().metrics().filter(|&id| needs_sign(input.definitions().metric(id)))
    {
        negative.extend(has_negative(&signed, id)?.then_some(id));
    }
    Ok(if negative.is_empty() { input.clone() } else { Arc::new(signing(input, &negative)) })
}

/// Whether a metric of a report [with signs](with_signs) has a negative exclusive value.
pub(crate) fn has_negative(signed: &Report, metric: MetricId) -> Result<bool> {
    let mut found = false;
    signed.for_each_row(metric, Flavour::Exclusive, |_, row| {
        found |= row.as_i64().is_some_and(|numbers| numbers.iter().any(|&number| number < 0));
        Result::<()>::Ok(())
    })?;
    Ok(found)
}

fn signing(input: &Arc<Report>, metrics: &[MetricId]) -> Report {
    let mut definitions = input.definitions().clone();
    metrics.iter().for_each(|&id| definitions.metric_mut(id).value_type = ValueType::Int64);
    let types = definitions.metrics().map(|id| definitions.metric(id).value_type).collect();
    report_with_members(input.path(), definitions, Signed(input.clone(), types), input)
}

struct Signed(Arc<Report>, Vec<ValueType>);

impl RowSource for Signed {
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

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
        cuber::visit_blocks(cnodes, self.0.definitions().locations().len(), sink, |cnodes| {
            let flavour = stored_flavour(self.0.definitions().metric(metric).kind);
            self.0.rows(metric, cnodes, flavour)?.into_type(self.1[metric.index()])
        })
    }
}

#[test]
fn a_signed_report_keeps_the_warnings_of_its_input() {
    let with_derived = |expression| {
        let folder = tempfile::tempdir().unwrap();
        let mut report = Report::open(cube_testkit::sample(folder.path())).unwrap();
        report
            .add_metric(Metric::derived("odd", MetricKind::Postderived, expression), None)
            .unwrap();
        Arc::new(report)
    };
    let merged = crate::merge(&[with_derived("1"), with_derived("2")], crate::SystemShape::Keep);
    let merged = Arc::new(merged.unwrap());
    assert_eq!(merged.warnings().len(), 1);
    assert_eq!(signing(&merged, &[]).warnings(), merged.warnings());
}
