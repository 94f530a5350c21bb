//! The explorer's answers and its page, for a notebook.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use cube_explorer::AddedFiles;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::failure::detached;
use crate::report::Report;
use crate::traces::Trace;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Explorer>()?;
    module.add_function(wrap_pyfunction!(widget_files, module)?)
}

/// The widget's module, and the page that it shows.
#[pyfunction]
fn widget_files() -> PyResult<(&'static str, &'static str)> {
    let both = || Ok((cube_explorer::widget_module()?, cube_explorer::whole_page()?));
    both().map_err(PyRuntimeError::new_err::<&str>)
}

#[pyclass(frozen, module = "cube_rs._native")]
struct Explorer {
    files: AddedFiles,
    explorer: cube_explorer::Explorer,
}

#[pymethods]
impl Explorer {
    #[new]
    fn new() -> Self {
        let files = AddedFiles::default();
        Self { explorer: cube_explorer::Explorer::new(files.clone()), files }
    }

    /// The files beside a report are taken only if it `is_stored`: what its file holds.
    fn add(&self, py: Python<'_>, name: &str, report: &Report, is_stored: bool) -> PyResult<()> {
        report.compute(py, |report| {
            self.files.add_report(name, report.clone());
            if is_stored && report.path().is_file() {
                self.files.add_companions(name, report.path())
            } else {
                Ok(())
            }
        })
    }

    /// Links a trace with the report of this name.
    fn add_trace(&self, name: &str, trace: &Trace) {
        self.files.add_trace(name, &trace.path, trace.options);
    }

    fn answer(&self, py: Python<'_>, question: &str) -> PyResult<String> {
        let answer = || Ok(self.explorer.answer(question, &AtomicBool::new(false)));
        detached(py, Path::new("the explorer"), answer)
    }
}
