//! Reports made from reports, and saving them.

use std::path::PathBuf;
use std::sync::Arc;

use cube_analysis::{Cut, Remap, Spec, SystemShape};
use cuber::{Metric, MetricId, MetricKind};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::failure::{invalid, warn};
use crate::report::Report;
use crate::trees::region_ids;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(derive, module)?)?;
    module.add_function(wrap_pyfunction!(remap, module)?)?;
    module.add_function(wrap_pyfunction!(cut, module)?)?;
    module.add_function(wrap_pyfunction!(scale, module)?)?;
    module.add_function(wrap_pyfunction!(diff, module)?)?;
    module.add_function(wrap_pyfunction!(mean, module)?)?;
    module.add_function(wrap_pyfunction!(merge, module)?)?;
    module.add_function(wrap_pyfunction!(series, module)?)?;
    module.add_function(wrap_pyfunction!(fold_iterations, module)?)?;
    module.add_function(wrap_pyfunction!(with_tasks_placed, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)
}

type Inputs = [Arc<cuber::Report>];

fn make(
    py: Python<'_>,
    reports: &[&Report],
    tool: impl FnOnce(&Inputs) -> cuber::Result<cuber::Report> + Send,
) -> PyResult<Report> {
    let first = reports.first().ok_or_else(|| PyValueError::new_err("no report is given"))?;
    let inputs = reports.iter().map(|report| report.shared()).collect::<PyResult<Vec<_>>>()?;
    Report::wrap(py, Arc::new(first.compute(py, |_| tool(&inputs))?), &inputs)
}

/// `texts` are the name, the expression, the init expression and the unit.
#[pyfunction]
fn derive(
    py: Python<'_>,
    report: &Report,
    texts: (String, String, String, String),
    kind: &str,
    parent: Option<u32>,
) -> PyResult<Report> {
    let kind = match kind {
        "postderived" => MetricKind::Postderived,
        "exclusive" => MetricKind::PrederivedExclusive,
        "inclusive" => MetricKind::PrederivedInclusive,
        _ => return Err(unknown("kind", kind, "postderived, exclusive and inclusive")),
    };
    let (name, expression, init, unit) = texts;
    let mut metric = Metric::derived(&name, kind, &expression).with_unit(&unit);
    metric.formulas.init = init;
    for name in cube_analysis::operands(&metric) {
        let found = report.shared()?.find_metric(&name);
        found.map_err(|error| PyKeyError::new_err(error.to_string()))?;
    }
    make(py, &[report], |it| cube_analysis::derive(&it[0], metric, parent.map(MetricId::new)))
}

pub(crate) fn unknown(what: &str, given: &str, known: &str) -> PyErr {
    PyValueError::new_err(format!("the {what} '{given}' is none of {known}"))
}

#[pyfunction]
fn remap(
    py: Python<'_>,
    report: &Report,
    spec: Option<PathBuf>,
    store: bool,
    scalasca: bool,
) -> PyResult<Report> {
    let missing = || invalid("it holds no remapping spec; pass one");
    let spec = report.compute(py, |report| match spec {
        Some(file) => Spec::open(file),
        None => Spec::of(report)?.ok_or_else(missing),
    })?;
    spec.warnings().iter().try_for_each(|warning| warn(py, spec.name(), warning))?;
    let mut options = Remap::default();
    (options.store, options.scalasca_metrics) = (store, scalasca);
    make(py, &[report], |it| cube_analysis::remap(&it[0], &spec, options))
}

#[pyfunction]
fn cut(
    py: Python<'_>,
    report: &Report,
    roots: Vec<u32>,
    prune: Vec<u32>,
    leaves: Vec<u32>,
) -> PyResult<Report> {
    let mut cut = Cut::default();
    [cut.roots, cut.prune, cut.leaves] = [roots, prune, leaves].map(region_ids);
    make(py, &[report], |it| cube_analysis::cut(&it[0], &cut))
}

#[pyfunction]
fn scale(py: Python<'_>, report: &Report, factor: f64, metrics: Vec<u32>) -> PyResult<Report> {
    let metrics: Vec<_> = metrics.into_iter().map(MetricId::new).collect();
    make(py, &[report], |it| cube_analysis::scale(&it[0], factor, &metrics))
}

#[pyfunction]
fn diff(py: Python<'_>, minuend: &Report, subtrahend: &Report) -> PyResult<Report> {
    make(py, &[minuend, subtrahend], |it| cube_analysis::diff(&it[0], &it[1], SystemShape::Keep))
}

#[pyfunction]
fn mean(py: Python<'_>, reports: Vec<Py<Report>>) -> PyResult<Report> {
    let reports: Vec<_> = reports.iter().map(Py::get).collect();
    make(py, &reports, |inputs| cube_analysis::mean(inputs, SystemShape::Keep))
}

#[pyfunction]
fn merge(py: Python<'_>, reports: Vec<Py<Report>>) -> PyResult<Report> {
    let reports: Vec<_> = reports.iter().map(Py::get).collect();
    make(py, &reports, |inputs| cube_analysis::merge(inputs, SystemShape::Keep))
}

#[pyfunction]
fn series(py: Python<'_>, names: Vec<String>, reports: Vec<Py<Report>>) -> PyResult<Report> {
    let reports: Vec<_> = reports.iter().map(Py::get).collect();
    make(py, &reports, |inputs| {
        cube_analysis::series(&names.into_iter().zip(inputs.iter().cloned()).collect::<Vec<_>>())
    })
}

#[pyfunction]
fn fold_iterations(py: Python<'_>, report: &Report) -> PyResult<Report> {
    make(py, &[report], |inputs| {
        let placed = inputs[0].with_tasks_placed().map_or_else(|| inputs[0].clone(), Arc::new);
        Ok(cube_analysis::fold_all_iterations(&placed))
    })
}

/// The view in which the call tree has each task once, unless the report is that.
#[pyfunction]
fn with_tasks_placed(py: Python<'_>, report: &Report) -> PyResult<Option<Report>> {
    let placed = report.compute(py, |report| Ok(report.with_tasks_placed()))?;
    placed.map(|placed| Report::wrap(py, Arc::new(placed), &[report.shared()?])).transpose()
}

#[pyfunction]
fn save(py: Python<'_>, report: &Report, path: PathBuf, compress: bool) -> PyResult<()> {
    let options = cubew::Options::new().compress(compress);
    report.compute(py, |report| cube_analysis::save(report, path, options))
}
