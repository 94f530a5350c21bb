//! The size of a run.

use std::fmt;
use std::ops::Range;

use cuber::{Definitions, GroupId, GroupKind, LocationId, LocationKind, Places, Report, Result};

/// The CPU threads of all processes apart from `VOID` ones, process by process.
pub(crate) fn threads(definitions: &Definitions) -> Vec<LocationId> {
    let is_thread = |&id: &LocationId| {
        let location = definitions.location(id);
        location.kind == LocationKind::Thread && !location.is_void()
    };
    let is_process = |&id: &GroupId| {
        let group = definitions.group(id);
        group.kind == GroupKind::Process && !group.is_void()
    };
    let mut threads = Vec::with_capacity(definitions.locations().len());
    for process in definitions.groups().filter(is_process) {
        threads.extend(definitions.locations_of(process).filter(is_thread));
    }
    threads
}

/// The [`threads`] of one run, and the processes that they belong to.
#[derive(Clone, Debug)]
pub(crate) struct Processes {
    pub(crate) threads: Vec<LocationId>,
    /// For each process, its part of `threads`. The first is its master.
    pub(crate) teams: Vec<Range<usize>>,
    pub(crate) ranks: Vec<i64>,
    /// Whether `threads` are all locations, in their order.
    is_everything: bool,
}

impl Processes {
    pub(crate) fn new(report: &Report, places: Places<'_>) -> Result<Self> {
        let definitions = report.definitions();
        let mut threads = threads(definitions);
        if places != Places::All {
            let mut is_chosen = vec![false; definitions.locations().len()];
            report.locations_in(places)?.iter().for_each(|id| is_chosen[id.index()] = true);
            threads.retain(|id| is_chosen[id.index()]);
        }
        let mut teams = Vec::<Range<usize>>::new();
        let mut ranks = Vec::new();
        for team in threads.chunk_by(|&a, &b| definitions.group_of(a) == definitions.group_of(b)) {
            let start = teams.last().map_or(0, |before| before.end);
            teams.push(start..start + team.len());
            ranks.push(definitions.group(definitions.group_of(team[0])).rank);
        }
        let is_everything = threads.iter().copied().eq(definitions.locations());
        Ok(Self { threads, teams, ranks, is_everything })
    }

    pub(crate) fn size(&self) -> Size {
        Size { processes: self.teams.len(), threads: self.threads.len() }
    }

    /// Of a number for each location, those of the threads. They may be copied into `buffer`.
    pub(crate) fn of_threads<'a>(&self, row: &'a [f64], buffer: &'a mut Vec<f64>) -> &'a [f64] {
        if self.is_everything {
            return row;
        }
        buffer.clear();
        buffer.extend(self.threads.iter().map(|id| row[id.index()]));
        buffer
    }

    /// Of a number for each thread, those of the masters.
    pub(crate) fn of_masters(&self, row: &[f64]) -> impl Iterator<Item = f64> + Clone {
        self.teams.iter().map(|team| row[team.start])
    }
}

/// How many processes and CPU threads a run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Size {
    /// The number of processes.
    pub processes: usize,
    /// The number of threads in all processes together.
    pub threads: usize,
}

impl Size {
    /// What a table calls its two numbers.
    #[doc(hidden)]
    pub const HEADINGS: [&str; 2] = ["processes", "threads"];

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
