//! Reports made from several: match the definitions, then combine rows cell by cell.

mod cells;
mod marks;
mod mean;
mod operation;
mod source;
mod split;

use std::sync::Arc;

use cuber::{MetricId, Report, Result};

use crate::size::Size;
use crate::union::SystemPlan;
use crate::{SystemShape, invalid};
use operation::Operation;
use source::combine;

/// `minuend` minus `subtrahend`, cell by cell. A cell that one of them lacks counts as 0.
///
/// Integers become signed. A ratio, a minimum or a maximum becomes the difference of its two
/// values, at every level of every tree, and has no value where one report lacks the call path.
/// The result warns of call paths without a match.
pub fn diff(minuend: &Arc<Report>, subtrahend: &Arc<Report>, shape: SystemShape) -> Result<Report> {
    combine(&[minuend.clone(), subtrahend.clone()], &SystemPlan::Shaped(shape), Operation::Diff)
}

/// The mean of the reports, cell by cell. A call path that one of them lacks counts as 0.
///
/// A metric is averaged over the reports that have it, and a minimum or maximum over those that
/// measured it. An integer metric becomes one of doubles unless all its means are whole. Fails if
/// the runs differ in their numbers of processes or threads.
pub fn mean(inputs: &[Arc<Report>], shape: SystemShape) -> Result<Report> {
    match Size::mismatch(inputs.iter().map(|input| &**input)) {
        Some(mismatch) => Err(invalid(format!("{mismatch}; a series can hold both"))),
        None => mean_of_any_sizes(inputs, shape),
    }
}

/// Like [`mean`], but different sizes only give a warning. A missing location counts as 0.
#[doc(hidden)]
pub fn mean_of_any_sizes(inputs: &[Arc<Report>], shape: SystemShape) -> Result<Report> {
    combine(inputs, &SystemPlan::Shaped(shape), Operation::Mean)
}

/// The union of the reports. Each exclusive value comes from the last report that has its metric,
/// call path and location. Processes that the timers measured stay apart, even with equal ranks.
pub fn merge(inputs: &[Arc<Report>], shape: SystemShape) -> Result<Report> {
    combine(inputs, &SystemPlan::Merged(shape), Operation::Merge)
}

/// The same values with uncalled regions left out, and the call paths numbered in pre-order.
pub fn clean(input: &Arc<Report>, shape: SystemShape) -> Result<Report> {
    merge(std::slice::from_ref(input), shape)
}

/// Several runs side by side: the system tree has one root per run, under the name given for it.
pub fn series(runs: &[(String, Arc<Report>)]) -> Result<Report> {
    let (names, inputs): (Vec<_>, Vec<_>) = runs.iter().cloned().unzip();
    combine(&inputs, &SystemPlan::SideBySide(&names), Operation::Merge)
}

/// The report with `metrics` and all below them, or with all if none is given, times a factor.
///
/// The factor must not be negative. The metrics must be stored roots, as a parent contains its child.
///
/// An integer metric becomes one of doubles unless the factor is whole.
pub fn scale(input: &Arc<Report>, factor: f64, metrics: &[MetricId]) -> Result<Report> {
    if !(factor.is_finite() && factor >= 0.0) {
        return Err(invalid(format!("the factor {factor} is not a number of 0 or more")));
    }
    let definitions = input.definitions();
    for &id in metrics {
        let name = &definitions.metric(id).name;
        let cause = match definitions.metric_tree().ancestors(id).last() {
            Some(root) => format!("is part of '{}'; scale that", definitions.metric(root).name),
            None if definitions.metric(id).kind.is_derived() => {
                "is derived; scale the metrics that it reads".into()
            }
            None => continue,
        };
        return Err(invalid(format!("metric '{name}' {cause}")).in_file(input.path()));
    }
    let all: Vec<_> = definitions.metric_tree().roots().filter(|_| metrics.is_empty()).collect();
    let below =
        metrics.iter().chain(&all).flat_map(|&metric| definitions.metric_tree().subtree(metric));
    let names = below.map(|id| definitions.metric(id).name.clone()).collect();
    let plan = SystemPlan::Shaped(SystemShape::Keep);
    combine(std::slice::from_ref(input), &plan, Operation::Scale { factor, names })
}

/// Only the groups that are true in `kept`, by id.
pub(crate) fn only_groups(input: &Arc<Report>, kept: &[bool]) -> Result<Report> {
    combine(std::slice::from_ref(input), &SystemPlan::Only(kept), Operation::Merge)
}
