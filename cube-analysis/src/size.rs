//! The size of a run.

use std::fmt;

use cuber::{Definitions, GroupKind, LocationId, LocationKind, Report};

/// The CPU threads of all processes apart from `VOID` ones, process by process.
pub(crate) fn threads(definitions: &Definitions) -> Vec<LocationId> {
    let is_thread = |&id: &LocationId| {
        definitions.location(id).kind == LocationKind::Thread && !definitions.is_void_location(id)
    };
    let processes =
        definitions.groups().filter(|&id| definitions.group(id).kind == GroupKind::Process);
    processes.flat_map(|id| definitions.locations_of(id)).filter(is_thread).collect()
}

/// How many processes and [`threads`] a run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    processes: usize,
    threads: usize,
}

impl Size {
    fn of(definitions: &Definitions) -> Self {
        let threads = threads(definitions);
        let teams = threads.chunk_by(|&a, &b| definitions.group_of(a) == definitions.group_of(b));
        Self { processes: teams.count(), threads: threads.len() }
    }

    /// Names the first report whose size is not that of the first one, and both sizes.
    pub(crate) fn mismatch<'a>(mut reports: impl Iterator<Item = &'a Report>) -> Option<String> {
        let with_size =
            |report: &'a Report| (report.path().display(), Self::of(report.definitions()));
        let (first, expected) = with_size(reports.next()?);
        let (other, found) = reports.map(with_size).find(|&(_, size)| size != expected)?;
        Some(format!("the sizes differ: {first} has {expected}, and {other} has {found}"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { processes, threads } = *self;
        write!(f, "{processes} {}", if processes == 1 { "process" } else { "processes" })?;
        if threads == processes { Ok(()) } else { write!(f, " with {threads} threads") }
    }
}
