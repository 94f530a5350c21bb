//! Turns the definition of a derived metric into that of data.

use cuber::{Definitions, Metric, MetricId, MetricKind};

/// Turns into data those prederived metrics that allow it and that aggregate like data.
pub(crate) fn freeze_prederived(definitions: &mut Definitions) {
    for id in definitions.metrics() {
        let metric = definitions.metric(id);
        if metric.convertible && !metric.formulas.has_operators() {
            match metric.kind {
                MetricKind::PrederivedExclusive => {
                    make_stored(definitions, id, MetricKind::Exclusive)
                }
                MetricKind::PrederivedInclusive => {
                    make_stored(definitions, id, MetricKind::Inclusive)
                }
                _ => {}
            }
        }
    }
}

/// Gives a metric a stored kind. Its init expression moves to a ghost, since the metrics that stay
/// derived may read the variables that it sets.
pub(crate) fn make_stored(definitions: &mut Definitions, id: MetricId, kind: MetricKind) {
    let metric = definitions.metric_mut(id);
    if !std::mem::replace(&mut metric.kind, kind).is_derived() {
        return;
    }
    let holder = init_holder(metric);
    metric.formulas = Default::default();
    if let Some(holder) = holder {
        definitions.add_metric(holder, None);
    }
}

/// A ghost that keeps a metric's init expression, whose variables other metrics may read.
pub(crate) fn init_holder(metric: &Metric) -> Option<Metric> {
    let mut holder =
        Metric::derived(&format!("{}::init", metric.name), MetricKind::Postderived, "0");
    (holder.ghost, holder.convertible) = (true, false);
    holder.formulas.init.clone_from(&metric.formulas.init);
    (!holder.formulas.init.trim().is_empty()).then_some(holder)
}
