//! How the old tools name the reports that they read and write, and shape the latter.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::SystemShape;
use cuber::Report;
pub(super) use cuber::files::with_suffix;

use super::Arguments;
use crate::writing::Destination;
use crate::{Result, input};

/// Appends the help for the options that [`shape`] reads.
macro_rules! with_shared_options {
    ($($text:literal)*) => {
        concat!($($text, "\n",)* "  -c       keep only machines, nodes and node cards above the processes\n",
            "  -C       hang all processes on one virtual node")
    };
}
pub(super) use with_shared_options;

/// Like [`input::open`], but the name may leave out the suffix.
pub(super) fn open_report(name: &Path) -> Result<Report> {
    input::open(&with_suffix(name))
}

/// The report of a tool that takes exactly one.
pub(super) fn open_only(arguments: &Arguments) -> Result<Arc<Report>> {
    let [name] = arguments.exactly()?;
    open_report(name).map(Arc::new)
}

pub(super) fn open_all(names: &[PathBuf]) -> Result<Vec<Arc<Report>>> {
    input::open_all(&names.iter().map(|name| with_suffix(name)).collect::<Vec<_>>())
}

pub(super) fn save(arguments: &Arguments, report: &Report, default_name: &str) -> Result<()> {
    Destination::plain(arguments.path('o')).save(report, default_name)
}

pub(super) fn shape(arguments: &Arguments) -> SystemShape {
    match (arguments.has('C'), arguments.has('c')) {
        (true, _) => SystemShape::Collapse,
        (false, true) => SystemShape::Reduce,
        (false, false) => SystemShape::Keep,
    }
}
