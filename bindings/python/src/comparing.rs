//! Two runs against each other: equality, their values side by side, and the regression check.

use cube_analysis::Unmatched;
use cube_analysis::inspect::{Change, Order, SideBySide, Where};
use cube_analysis::regression::{self, Cause, Criterion};
use cuber::{Flavour, Places, names};
use pyo3::prelude::*;

use crate::report::Report;
use crate::tools::unknown;
use crate::trees::{Fields, fields};
use crate::values::flavour;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(compare, module)?)?;
    module.add_function(wrap_pyfunction!(side_by_side, module)?)?;
    module.add_function(wrap_pyfunction!(check, module)?)
}

/// How many differences there are, and the first ones as sentences.
#[pyfunction]
fn compare(
    py: Python<'_>,
    first: &Report,
    second: &Report,
    tolerance: f64,
) -> PyResult<(u64, Vec<String>)> {
    let second = second.shared()?;
    let found = first.compute(py, |first| cube_analysis::compare(first, &second, tolerance))?;
    Ok((found.count, found.differences.iter().map(ToString::to_string).collect()))
}

type Changes = Vec<(String, Change)>;

fn changes_by_region(
    trees: &SideBySide<'_>,
    metric: &str,
    flavour: Flavour,
) -> cuber::Result<Changes> {
    let (all, changes) = (trees.definitions(), trees.flat_changes(metric, flavour)?);
    let regions = all.called_regions().into_iter();
    Ok(regions.map(|id| (all.region_name(id).to_owned(), changes[id.index()])).collect())
}

fn changes_by_path(
    trees: &SideBySide<'_>,
    reports: [&cuber::Report; 2],
    metric: &str,
    flavour: Flavour,
) -> cuber::Result<Changes> {
    let column = |input: usize| {
        trees.column((input, Places::All), reports[input].find_metric(metric)?, Where::Everywhere)
    };
    let columns = [&column(0)?, &column(1)?];
    let mut paths = names::paths(trees.definitions())?;
    let line = |id: cuber::CnodeId| {
        (std::mem::take(&mut paths[id.index()]), trees.change(columns, id, flavour))
    };
    Ok(trees.definitions().call_tree().preorder().map(line).collect())
}

/// The label, both values, the difference and the ratio of each call path or region.
#[pyfunction]
fn side_by_side(
    py: Python<'_>,
    reports: [Py<Report>; 2],
    metric: &str,
    shape: (bool, bool),
    sort: Option<&str>,
) -> PyResult<Vec<(String, [f64; 4])>> {
    let (inclusive, flat) = shape;
    let order = match sort {
        None => None,
        Some("difference") => Some(Order::Difference),
        Some("ratio") => Some(Order::Ratio),
        Some(other) => return Err(unknown("order", other, "difference and ratio")),
    };
    let second = reports[1].get().shared()?;
    let (mut changes, warnings) = reports[0].get().compute(py, |first| {
        let both = [&**first, &*second];
        both.iter().try_for_each(|report| report.check_single_run("give the runs' own reports"))?;
        let trees = SideBySide::new(both);
        let changes = if flat {
            changes_by_region(&trees, metric, flavour(inclusive))?
        } else {
            changes_by_path(&trees, both, metric, flavour(inclusive))?
        };
        Ok((changes, trees.warnings()?))
    })?;
    warnings.iter().try_for_each(|warning| reports[0].get().warn_once(py, warning))?;
    if let Some(order) = order {
        changes.sort_by(|(_, a), (_, b)| order.compare(a, b));
    }
    let numbers = |Change { first, second, difference, ratio, .. }| {
        [first, second, difference, ratio].map(|number| number.unwrap_or(f64::NAN))
    };
    Ok(changes.into_iter().map(|(label, change)| (label, numbers(change))).collect())
}

/// The fields of `_comparing.Verdict`.
#[pyfunction]
fn check<'py>(
    py: Python<'py>,
    runs: Vec<Py<Report>>,
    baseline: Vec<Py<Report>>,
    threshold: f64,
    subject: (Option<String>, Option<String>),
) -> Fields<'py> {
    let shared = |side: &[Py<Report>]| -> PyResult<Vec<_>> {
        side.iter().map(|report| report.get().shared()).collect()
    };
    let sides = [shared(&runs)?, shared(&baseline)?];
    let mut criterion = Criterion::new(threshold);
    (criterion.metric, criterion.region) = subject;
    let first = runs.first().ok_or_else(|| pyo3::exceptions::PyValueError::new_err("no run"))?;
    let verdict =
        first.get().compute(py, |_| regression::check(&sides[0], &sides[1], &criterion))?;
    verdict.note.iter().try_for_each(|note| first.get().warn_once(py, note))?;

    let cause = |Cause { path, added, before, after, .. }: &Cause| -> Fields<'py> {
        fields!(py, path: path, added: added, before: before, after: after)
    };
    fields!(py,
        outcome: verdict.outcome.key(),
        percent: verdict.percent(),
        unit: &verdict.unit,
        run: &verdict.run.values,
        baseline: &verdict.baseline.values,
        unmatched: verdict.unmatched.map(|Unmatched { count, .. }| count).iter().sum::<usize>(),
        _causes: verdict.causes.iter().map(cause).collect::<PyResult<Vec<_>>>()?,
    )
}
