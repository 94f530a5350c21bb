//! Reads OTF2, the trace format of Score-P, as a stream of events for each location.
//!
//! Beside the anchor `NAME.otf2` lie the definitions in `NAME.def`, and each location's own
//! definitions and events in `NAME/ID.def` and `NAME/ID.evt`.
//!
//! An [`Archive`] holds the definitions. It gives the [`Event`]s of each process to a [`Consumer`]
//! of its own, and reads processes in parallel: each to its end, or all side by side in rounds, so
//! that their messages can be paired on the way.

mod anchor;
mod archive;
mod calls;
mod codes;
mod communicators;
mod details;
mod events;
mod fields;
mod global;
mod local;
mod lookup;
mod messages;
mod metrics;
mod mpi;
mod paths;
mod process;
mod records;
mod replay;
mod stream;
mod system;
mod transfers;

use std::path::{Path, PathBuf};

pub use archive::Archive;
pub use communicators::Channel;
pub(crate) use messages::{End, InFlight, Posted, Queue};
pub use metrics::{Reading, Series};
pub use paths::Paths;
pub use process::Findings;
pub(crate) use replay::replay;
pub use stream::{Collective, Consumer, Detail, DetailValue, Event, Moment, Posting};
pub use system::Location;

use crate::{Error, ErrorKind, Result};

fn damaged(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, cause)
}

pub(crate) fn is_anchor(path: &Path) -> bool {
    crate::files::has_suffix(path, &["otf2"])
}

/// The anchor in an experiment folder.
pub(crate) fn anchor_in(folder: &Path) -> Result<PathBuf> {
    let paths = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut anchors = paths.collect::<Result<Vec<_>>>()?;
    anchors.retain(|path| is_anchor(path) && !crate::files::is_apple_double(path));
    // `gzip --keep` leaves each file beside its packed twin.
    let twins: Vec<_> = anchors.iter().map(|path| path.with_added_extension("gz")).collect();
    anchors.retain(|path| !twins.contains(path));
    let cause = match anchors.len() {
        1 => return Ok(anchors.remove(0)),
        0 => "there is no OTF2 trace, such as traces.otf2, in this folder",
        _ => "there are several OTF2 traces in this folder; name one",
    };
    Err(Error::new(ErrorKind::NotAReport, cause))
}
