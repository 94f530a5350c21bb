//! The extension module `cube_rs._native`. It converts and calls; `cube_rs/` gives it its shape.
//!
//! Each job is a module with a `register` function, and has its names in `cube_rs/_native.pyi`.

#![forbid(unsafe_code)]

mod analyses;
mod array;
mod audit;
mod comparing;
mod explorer;
mod failure;
mod program;
mod report;
mod tables;
mod timers;
mod tools;
mod traces;
mod trees;
mod values;
mod writer;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    analyses::register(module)?;
    audit::register(module)?;
    comparing::register(module)?;
    explorer::register(module)?;
    failure::register(module)?;
    program::register(module)?;
    report::register(module)?;
    tables::register(module)?;
    timers::register(module)?;
    tools::register(module)?;
    traces::register(module)?;
    trees::register(module)?;
    values::register(module)?;
    writer::register(module)?;
    Ok(())
}
