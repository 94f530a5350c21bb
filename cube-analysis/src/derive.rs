//! Adds a metric that a CubePL expression computes.

use std::collections::BTreeSet;
use std::sync::Arc;

use cubepl::Library;
use cuber::{Metric, MetricId, MetricKind, Report, Result};

use crate::freeze::make_stored;
use crate::remap::Plan;

/// The report with one more derived metric, as [`Report::add_metric`] adds it. Ids may change.
pub fn derive(input: &Arc<Report>, metric: Metric, parent: Option<MetricId>) -> Result<Report> {
    let mut report = Plan::copy(input).into_report(input.path(), input);
    report.add_metric(metric, parent)?;
    let (ordered, _) = Plan::copy_some(&Arc::new(report), |_| true);
    Ok(ordered.into_report(input.path(), input))
}

/// Like [`derive()`], but the new metric holds its values as data, which needs no CubePL to read.
///
/// Fails for a postderived metric, whose values over several locations no data can give.
pub fn derive_data(
    input: &Arc<Report>,
    metric: Metric,
    parent: Option<MetricId>,
) -> Result<Report> {
    let kind = match metric.kind {
        MetricKind::PrederivedInclusive => MetricKind::Inclusive,
        MetricKind::PrederivedExclusive => MetricKind::Exclusive,
        _ => return Err(crate::invalid("only a prederived metric can be stored as data")),
    };
    let name = metric.name.clone();
    let derived = Arc::new(derive(input, metric, parent)?);
    let mut plan = Plan::copy(&derived);
    make_stored(&mut plan.definitions, derived.find_metric(&name)?, kind);
    Ok(plan.into_report(input.path(), input))
}

/// The names of the metrics that a derived metric needs from its report.
///
/// One that is missing counts as 0, so check those that a user has typed. There are none for a
/// faulty expression, which [`derive()`] refuses.
pub fn operands(metric: &Metric) -> Vec<String> {
    let mut texts = vec![metric.formulas.expression.clone(), metric.formulas.init.clone()];
    let mut defined = BTreeSet::from([metric.name.clone()]);
    let mut used = BTreeSet::new();
    while let Some(text) = texts.pop() {
        let Ok(program) = Library::default().compile(&text) else { return Vec::new() };
        used.extend(program.unknown_metrics().map(str::to_owned));
        defined.extend(program.ghosts().iter().map(|ghost| ghost.name.clone()));
        texts.extend(program.ghosts().iter().map(|ghost| ghost.expression.clone()));
    }
    used.difference(&defined).cloned().collect()
}
