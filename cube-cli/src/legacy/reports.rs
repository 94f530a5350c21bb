//! How the old tools name the reports that they read and write, and shape the latter.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::SystemShape;
pub(super) use cuber::files::with_suffix;
use cuber::{OpenOptions, Report, Tasks};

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

/// For a tool that prints: CubeLib's tree, with sums that count nothing twice.
///
/// As for all old tools, the name may leave out the suffix.
pub(super) fn open_report(name: &Path) -> Result<Report> {
    input::open_with(
        &with_suffix(name),
        OpenOptions::new().in_cubelib_layout().tasks(Tasks::Beside),
    )
}

/// For a tool that copies or dumps: CubeLib's tree and cells.
pub(super) fn open_as_stored(name: &Path) -> Result<Report> {
    input::open_with(&with_suffix(name), OpenOptions::new().as_stored())
}

/// The report of a tool that takes exactly one, and writes CubeLib's tree.
pub(super) fn open_only(arguments: &Arguments) -> Result<Arc<Report>> {
    Ok(open_all(arguments.exactly::<1>()?)?.remove(0))
}

pub(super) fn open_all(names: &[PathBuf]) -> Result<Vec<Arc<Report>>> {
    let paths: Vec<_> = names.iter().map(|name| with_suffix(name)).collect();
    input::open_all_with(&paths, OpenOptions::new().in_cubelib_layout())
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
