//! The `cube` program, for the package's console script.

use std::ffi::OsString;
use std::panic::catch_unwind;

use pyo3::prelude::*;

/// What a Rust program exits with after a panic.
const PANIC_STATUS: u8 = 101;

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run_program, module)?)
}

#[pyfunction]
fn run_program(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| catch_unwind(|| cube_cli::run(words)).unwrap_or(PANIC_STATUS))
}
