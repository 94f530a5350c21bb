//! Writes Cube performance reports (`.cubex`).
//!
//! [`ReportBuilder`] makes one from names and samples in ten lines. [`Writer`] streams one of any
//! size, row by row:
//!
//! ```
//! use cubew::{
//!     Cnode, Definitions, Group, Location, Metric, MetricKind, Node, Region, Rows, ValueType, Writer,
//! };
//!
//! let mut definitions = Definitions::new();
//! let time = Metric::new("time", ValueType::Double, MetricKind::Exclusive).with_unit("sec");
//! let time = definitions.add_metric(time, None);
//!
//! let main = definitions.add_region(Region::new("main"));
//! let solve = definitions.add_region(Region::new("solve").with_source("solver.rs", 10, 80));
//! let root = definitions.add_cnode(Cnode::new(main), None);
//! let leaf = definitions.add_cnode(Cnode::new(solve), Some(root));
//!
//! let host = definitions.add_node(Node::new("node01", "node"), None);
//! let process = definitions.add_group(Group::process("Rank 0", 0), host);
//! definitions.add_location(Location::thread("Main thread", 0), process);
//! definitions.add_location(Location::thread("Worker", 1), process);
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("profile.cubex");
//! let mut writer = Writer::create(path, definitions)?;
//! let mut rows = writer.metric(time, Rows::All)?;
//! rows.write(leaf, &[4.0, 3.5])?; // one value per location, rows in any order
//! rows.write(root, &[0.25, 0.0])?;
//! writer.finish()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The report grows under a temporary name and is renamed by [`Writer::finish`], so it is whole or
//! absent, and an earlier report of that name survives a failure. Memory is the definitions, a few
//! bytes per call path and a bounded buffer. The writer starts no threads.

#![deny(unsafe_code)]

mod archive;
mod builder;
mod held;
mod metric;
mod options;
mod replace;
mod reserved;
mod sparse;
mod spool;
mod window;
mod writer;

pub use builder::ReportBuilder;
pub use cube_format::model::*;
#[doc(hidden)]
pub use cube_format::text;
pub use cube_format::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use held::HeldRows;
pub use metric::Rows;
pub use options::Options;
pub use replace::{is_stream, remove_temporary_files_on_signals, write_whole};
pub use reserved::ReservedRows;
pub use writer::{MetricWriter, Writer};

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
