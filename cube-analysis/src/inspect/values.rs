//! Searches through all values of a metric.

use std::ops::ControlFlow;

use cuber::{
    CnodeId, Flavour, Id, LocationId, MetricId, Report, Result, RowBlock, SplitPart, Value, Values,
    ValuesRef,
};

/// One value and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The metric.
    pub metric: MetricId,
    /// The call path.
    pub cnode: CnodeId,
    /// The location.
    pub location: LocationId,
    /// The value.
    pub value: Value,
}

/// Hands `visit` each call path by id, with the row that `fetch` gives for it, until it breaks.
pub(super) fn scan<T>(
    report: &Report,
    metric: MetricId,
    fetch: impl Fn(&[CnodeId]) -> Result<Values>,
    mut visit: impl FnMut(CnodeId, ValuesRef<'_>) -> ControlFlow<T>,
) -> Result<Option<T>> {
    let definitions = report.definitions();
    let cnodes = Vec::from_iter(definitions.cnodes());
    let width = definitions.locations().len();
    for cnodes in cnodes.chunks(report.block_len(metric)) {
        let block = RowBlock::new(fetch(cnodes)?, width);
        for (&cnode, row) in cnodes.iter().zip(block.rows()) {
            if let ControlFlow::Break(found) = visit(cnode, row) {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

/// The first exclusive value of a stored metric or a difference that is not zero,
/// or `None` for an empty report.
pub fn first_value(report: &Report) -> Result<Option<Finding>> {
    let definitions = report.definitions();
    for metric in definitions.metric_tree().preorder() {
        let is_derived = definitions.metric(metric).kind.is_derived();
        let is_data = match SplitPart::of(definitions, metric) {
            Some(part) => part == SplitPart::Difference,
            None => !is_derived,
        };
        if !is_data || !report.has_values(metric) {
            continue;
        }
        // The difference of a minimum is NaN where a location has never been.
        let counts = |value: &Value| {
            value.to_f64().abs() >= f64::MIN_POSITIVE || value.to_f64().is_nan() && !is_derived
        };
        let fetch = |cnodes: &[CnodeId]| report.rows(metric, cnodes, Flavour::Exclusive);
        let found = scan(report, metric, fetch, |cnode, row| {
            let first =
                if row.is_neutral() { None } else { row.iter().position(|value| counts(&value)) };
            first.map_or(ControlFlow::Continue(()), |at| {
                ControlFlow::Break(Finding {
                    metric,
                    cnode,
                    location: Id::from_index(at),
                    value: row.get(at),
                })
            })
        })?;
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}
