//! The audit and the scaling study, each in all its forms.

use std::path::{Path, PathBuf};

use cube_analysis::OpenedRun;
use cube_analysis::document::Document;
use cube_analysis::pop::Scaling;
use cube_analysis::scaling::study;
use pyo3::prelude::*;

use crate::failure::{detached, warn};
use crate::report::Report;
use crate::traces::Trace;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(audit, module)?)?;
    module.add_function(wrap_pyfunction!(scaling, module)?)
}

/// The attributes of `_audit._Forms`.
#[derive(IntoPyObject)]
struct Forms {
    json: String,
    text: String,
    markdown: String,
    page: String,
    fragment: String,
}

impl Forms {
    fn new(json: serde_json::Result<String>, document: &Document) -> Self {
        Self {
            json: json.expect("all keys are strings"),
            text: document.to_text(),
            markdown: document.to_markdown(),
            page: document.to_html(),
            fragment: document.to_html_fragment(),
        }
    }
}

#[derive(FromPyObject)]
enum RunArgument {
    Report(Py<Report>),
    Trace(Py<Trace>),
    Path(PathBuf),
}

fn open(py: Python<'_>, path: &Path) -> PyResult<OpenedRun> {
    let run = detached(py, path, || OpenedRun::open(path, cuber::OpenOptions::new()))?;
    let mut warnings = run.warnings.iter().chain(run.report.warnings());
    warnings.try_for_each(|warning| warn(py, path, warning))?;
    Ok(run)
}

#[pyfunction]
fn audit(py: Python<'_>, run: RunArgument) -> PyResult<Forms> {
    let run = match run {
        RunArgument::Report(report) => report.get().shared()?.into(),
        RunArgument::Trace(trace) => trace.get().as_run(py)?,
        RunArgument::Path(path) => open(py, &path)?,
    };
    let found = detached(py, run.report.path(), || cube_analysis::audit::audit(&run))?;
    Ok(Forms::new(serde_json::to_string(&found), &found.document()))
}

#[pyfunction]
fn scaling(py: Python<'_>, runs: Vec<(String, Py<Report>)>, weak: bool) -> PyResult<Forms> {
    let shared = |(name, report): (String, Py<Report>)| Ok((name, report.get().shared()?));
    let runs = runs.into_iter().map(shared).collect::<PyResult<Vec<_>>>()?;
    let scaling = if weak { Scaling::Weak } else { Scaling::Strong };
    let found = detached(py, Path::new("runs"), || study(&runs, scaling))?;
    Ok(Forms::new(serde_json::to_string(&found), &found.document()))
}
