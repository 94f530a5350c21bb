//! Reads Cube performance reports: `.cubex`, and the older `.cube`.
//!
//! ```
//! use cuber::{Calls, Flavour, Places, Report};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let report = Report::open(path)?;
//! let definitions = report.definitions();
//! let time = report.find_metric("time")?;
//!
//! // One number: the whole program on the whole system.
//! assert_eq!(report.value(time, Calls::All, Places::All)?.to_f64(), 3441.0);
//!
//! // Every call path in one pass.
//! let values = report.call_tree_values(time, Places::All)?;
//! for cnode in definitions.call_tree().preorder() {
//!     let seconds = values.exclusive(cnode).to_f64();
//!     println!("{} {seconds}", definitions.cnode_name(cnode));
//! }
//!
//! // One call path on every location.
//! let root = report.find_call_path(["main"])?;
//! let row = report.row(time, Calls::Path(root, Flavour::Inclusive))?;
//! assert_eq!(row.as_f64(), Some(&[15.0, 150.0, 1500.0][..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! That sample is in all examples here. It has three locations, and the call paths `main`,
//! `main/solve`, `main/solve/send`, `main/send` and `idle`. Their exclusive `time` is 1, 2, 4, 8 and
//! 16 on the first location, ten times that on the second, and a hundred times on the third.
//!
//! A report is *interpreted*: each second and each visit counts once, names are demangled, and
//! what was not measured has no value. [`OpenOptions::as_stored`] gives CubeLib's view instead.
//!
//! Opening reads the definitions and next to no rows. A [`Report`] can be shared between threads, and its
//! results do not depend on how many it uses itself.

#![forbid(unsafe_code)]

mod block;
mod derived;
mod engine;
#[doc(hidden)]
pub mod files;
mod meaning;
mod members;
mod open;
#[doc(hidden)]
pub mod parallel;
mod query;
mod report;
mod sources;
mod stream;
mod warnings;

pub use block::RowBlock;
#[doc(hidden)]
pub use block::{visit_blocks, visit_blocks_of};
pub use cube_format::model::*;
pub use cube_format::{ByteSource, Error, ErrorKind, Result};
#[doc(hidden)]
pub use cube_format::{Cells, anchor::escape_xml, text};
pub use engine::{CallTreeValues, FlatProfile, SystemTreeValues};
pub use meaning::{
    Activity, Clusters, Derivation, Family, RegionKind, RunScope, SplitPart, Tasks, names, runs,
};
#[doc(hidden)]
pub use meaning::{RUN_CLASS, mark_computed};
pub use open::OpenOptions;
pub use query::{Calls, Flavour, MetricChoice, Places};
pub use report::Report;
#[doc(hidden)]
pub use sources::{Piece, RowSink, RowSource};

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

fn not_a_report(cause: &str) -> Error {
    Error::new(ErrorKind::NotAReport, format!("not a Cube report: {cause}"))
}

fn damaged(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, message)
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/rust.md")]
struct ManualExamples;
