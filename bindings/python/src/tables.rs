//! The labels and columns of data frames, for one report or many runs.

use std::path::{Path, PathBuf};

use cube_analysis::export::{self, Labels, Shape};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::array::{Array, check_room};
use crate::failure::{detached, warn};
use crate::report::{Report, ViewArgument};
use crate::trees::checked;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Column>()?;
    module.add_class::<CommonPaths>()?;
    module.add_class::<Table>()?;
    module.add_class::<Runs>()
}

#[pyclass(frozen, module = "cube_rs._native")]
struct Column(export::Column);

#[pymethods]
impl Column {
    #[new]
    fn of(report: &Report, metric: usize) -> PyResult<Self> {
        let report = report.shared()?;
        let all = report.definitions();
        Ok(Self(export::Column::of(all.metric(checked(&report, all.metrics(), metric)?))))
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }
}

/// Gives the call paths that match in the reports of one frame the same path.
#[pyclass(module = "cube_rs._native")]
#[derive(Default)]
struct CommonPaths(cube_analysis::CommonPaths);

#[pymethods]
impl CommonPaths {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

/// The attributes of `_frames.Shape`.
#[derive(FromPyObject)]
struct ShapeArgument {
    inclusive: bool,
    per_location: bool,
    flat: bool,
    paths: bool,
    estimates: bool,
    child_metrics: bool,
    fold_iterations: bool,
}

impl From<ShapeArgument> for Shape {
    fn from(given: ShapeArgument) -> Self {
        let mut shape = Self::default();
        shape.inclusive = given.inclusive;
        shape.per_location = given.per_location;
        shape.flat = given.flat;
        shape.paths = given.paths;
        shape.estimates = given.estimates;
        shape.without_child_metrics = !given.child_metrics;
        shape.folds_iterations = given.fold_iterations;
        shape
    }
}

#[pyclass(frozen, module = "cube_rs._native")]
struct Table {
    report: Py<Report>,
    shape: Shape,
    /// The name of its run, if the report is a series.
    #[pyo3(get)]
    run: Option<String>,
    table: export::Table,
}

fn by_heading<'py>(
    py: Python<'py>,
    headings: &[&str],
    all_labels: Vec<Labels<'_>>,
) -> PyResult<Bound<'py, PyDict>> {
    let lists = PyDict::new(py);
    for (heading, labels) in headings.iter().zip(all_labels) {
        match labels {
            Labels::Numbers(numbers) => lists.set_item(heading, numbers)?,
            Labels::Texts(texts) => lists.set_item(heading, texts)?,
            Labels::Flags(flags) => lists.set_item(heading, flags)?,
        }
    }
    Ok(lists)
}

#[pymethods]
impl Table {
    /// The report's table or, of a series, one for each run.
    #[staticmethod]
    fn of_each_run(
        py: Python<'_>,
        report: Py<Report>,
        shape: ShapeArgument,
        paths: &mut CommonPaths,
    ) -> PyResult<Vec<Self>> {
        let shape = Shape::from(shape);
        let tables = report.get().compute(py, |report| {
            export::Table::of_each_run_among(report.clone(), shape, &mut paths.0)
        })?;
        let wrap = |(run, table)| Self { report: report.clone_ref(py), shape, run, table };
        Ok(tables.into_iter().map(wrap).collect())
    }

    /// The numbers of items and of places.
    fn counts(&self) -> (usize, usize) {
        (self.table.item_count(), self.table.place_count())
    }

    /// The numbers of processes and of threads of its run.
    fn size(&self, py: Python<'_>) -> PyResult<[usize; 2]> {
        let size = self.report.get().compute(py, |_| self.table.size())?;
        Ok([size.processes, size.threads])
    }

    /// The ids of the call paths whose values are estimates.
    fn estimates(&self) -> Vec<u32> {
        self.table.estimates().into_iter().map(cuber::CnodeId::get).collect()
    }

    fn item_labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        by_heading(py, self.shape.item_headings(), self.table.item_labels())
    }

    fn place_labels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        by_heading(py, self.shape.place_headings(), self.table.place_labels())
    }

    /// `None` if the report lacks the metric.
    fn values(&self, py: Python<'_>, column: &Column) -> PyResult<Option<Array>> {
        let (items, places) = self.counts();
        self.report.get().compute(py, |report| {
            let metric = report.definitions().find_metric(&column.0.name);
            let words = metric.map_or(0, |id| report.definitions().metric(id).value_type.fields());
            check_room([items, places, words])?;
            Ok(self.table.values(&column.0, 0..items)?.map(Array::plain))
        })
    }
}

#[pyclass(frozen, module = "cube_rs._native")]
struct Runs(export::Runs);

#[pymethods]
impl Runs {
    #[new]
    fn find(py: Python<'_>, paths: Vec<PathBuf>, view: ViewArgument) -> PyResult<Self> {
        let mut skipped = Vec::new();
        let note = |file: &Path, cause: &str| skipped.push((file.to_owned(), cause.to_owned()));
        let first = paths.first().map_or(Path::new("runs"), PathBuf::as_path);
        let runs = detached(py, first, || export::Runs::find(&paths, view.into(), note));
        for (file, cause) in skipped {
            warn(py, &file, &format!("skipped; {cause}"))?;
        }
        runs.map(Self)
    }

    fn count(&self) -> usize {
        self.0.names().len()
    }

    fn name(&self, run: usize, within: Option<&str>) -> String {
        self.0.full_name(run, within)
    }

    fn columns(&self, metrics: Vec<String>) -> PyResult<Vec<Column>> {
        let columns = self.0.columns(&metrics).map_err(|it| PyKeyError::new_err(it.to_string()))?;
        Ok(columns.into_iter().map(Column).collect())
    }

    fn open(&self, py: Python<'_>, run: usize) -> PyResult<Report> {
        let file = self.0.paths().get(run).map_or(Path::new("runs"), PathBuf::as_path);
        Report::wrap(py, detached(py, file, || self.0.open(run))?, &[])
    }
}
