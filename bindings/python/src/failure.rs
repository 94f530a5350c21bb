//! Errors and panics as exceptions, and warnings as Python's.

use std::ffi::CString;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cuber::{Error, ErrorKind};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    cube_rs,
    ReportWarning,
    PyUserWarning,
    "A file is odd but can be used, or was skipped."
);

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("ReportWarning", module.py().get_type::<ReportWarning>())
}

/// An `OSError` such as `FileNotFoundError` if the system refused, and else a `ValueError`.
pub(crate) fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io(io::ErrorKind::OutOfMemory) => PyMemoryError::new_err(error.to_string()),
        ErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// Runs `work` while other Python threads go on. What it raises names `file`, if no other.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    file: &Path,
    work: impl FnOnce() -> cuber::Result<T> + Send,
) -> PyResult<T> {
    let result = py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str);
        let cause = cause.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        PyRuntimeError::new_err(format!("{}: internal error: {cause}", file.display()))
    })?;
    result.map_err(|error| exception(error.in_file(file)))
}

/// Issues a `ReportWarning`, which the user may have turned into an exception.
pub(crate) fn warn(py: Python<'_>, file: &Path, warning: &str) -> PyResult<()> {
    // An error's text has control characters escaped.
    let text = CString::new(invalid(warning).in_file(file).to_string())?;
    PyErr::warn(py, &py.get_type::<ReportWarning>(), &text, 2)
}
