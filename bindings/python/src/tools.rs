//! Reports made from reports, saving them, and the POP efficiencies.

use std::path::PathBuf;
use std::sync::Arc;

use cube_analysis::pop::{Model, Run, Scaling};
use cube_analysis::{Cut, Remap, Spec, SystemShape};
use cuber::{Metric, MetricId, MetricKind, RegionId};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;

use crate::failure::{invalid, warn};
use crate::report::Report;
use crate::trees::calls_of;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(derive, module)?)?;
    module.add_function(wrap_pyfunction!(remap, module)?)?;
    module.add_function(wrap_pyfunction!(cut, module)?)?;
    module.add_function(wrap_pyfunction!(scale, module)?)?;
    module.add_function(wrap_pyfunction!(diff, module)?)?;
    module.add_function(wrap_pyfunction!(mean, module)?)?;
    module.add_function(wrap_pyfunction!(merge, module)?)?;
    module.add_function(wrap_pyfunction!(save, module)?)?;
    module.add_function(wrap_pyfunction!(pop, module)?)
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

fn region_ids(mut ids: Vec<u32>) -> Vec<RegionId> {
    ids.sort_unstable();
    ids.into_iter().map(RegionId::new).collect()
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

fn unknown(what: &str, given: &str, known: &str) -> PyErr {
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
        None => Spec::embedded(report)?.ok_or_else(missing),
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
fn save(py: Python<'_>, report: &Report, path: PathBuf, compress: bool) -> PyResult<()> {
    let options = cubew::Options::new().compress(compress);
    report.compute(py, |report| cube_analysis::save(report, path, options))
}

/// A report and the regions that count in it, or `None` for the whole program.
type Part = (Py<Report>, Option<Vec<u32>>);

fn measure(py: Python<'_>, (report, regions): Part) -> PyResult<Run> {
    report.get().compute(py, |report| {
        let all = report.definitions();
        let tops: Vec<_> = match regions.map(region_ids) {
            Some(regions) => calls_of(all, &regions).collect(),
            None => all.call_tree().roots().collect(),
        };
        match tops.is_empty() {
            true => Err(invalid("the region is never called")),
            false => Run::new(report, &tops),
        }
    })
}

#[pyfunction]
fn pop(
    py: Python<'_>,
    run: Part,
    reference: Option<Part>,
    model: Option<&str>,
    weak: bool,
) -> PyResult<Vec<(&'static str, Option<f64>)>> {
    let (run, reference) = (measure(py, run)?, reference.map(|it| measure(py, it)).transpose()?);
    let has_threads =
        reference.iter().chain([&run]).any(|it| it.thread_count() > it.process_count());
    let model = match model.unwrap_or(if has_threads { "multiplicative" } else { "mpi" }) {
        "mpi" => Model::Mpi,
        "multiplicative" => Model::Multiplicative,
        "additive" => Model::Additive,
        "bsc" => Model::Bsc,
        other => return Err(unknown("model", other, "mpi, multiplicative, additive and bsc")),
    };
    let scaling = if weak { Scaling::Weak } else { Scaling::Strong };
    let efficiencies = match &reference {
        Some(reference) => run.compared_with(reference, model, scaling),
        None => run.efficiencies(model),
    };
    let figures = efficiencies.into_iter().chain(run.quantities());
    Ok(figures.map(|figure| (figure.key, figure.value.ok())).collect())
}
