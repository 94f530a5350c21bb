//! The size of a run.

use std::fmt;
use std::ops::Range;

use cuber::{Definitions, GroupId, GroupKind, LocationId, LocationKind, Places, Report, Result};

/// The CPU threads of all processes apart from `VOID` ones, process by process.
pub(crate) fn threads(definitions: &Definitions) -> Vec<LocationId> {
    let is_thread =
        definitions.location_test(|it| it.kind == LocationKind::Thread && !it.is_void());
    let is_process = |&id: &GroupId| {
        let group = definitions.group(id);
        group.kind == GroupKind::Process && !group.is_void()
    };
    let mut threads = Vec::with_capacity(definitions.locations().len());
    for process in definitions.groups().filter(is_process) {
        threads.extend(definitions.locations_of(process).filter(|&id| is_thread(id)));
    }
    threads
}

/// Cuts some of the [`threads`] into those of each process.
fn teams_of<'a>(
    definitions: &Definitions,
    mut threads: &'a [LocationId],
) -> impl Iterator<Item = &'a [LocationId]> {
    std::iter::from_fn(move || {
        let process = definitions.group_of(*threads.first()?);
        let most = threads.len().min(definitions.locations_of(process).len());
        let count = threads[..most].partition_point(|&id| definitions.group_of(id) == process);
        threads.split_off(..count)
    })
}

/// The [`threads`] of one run, and the processes that they belong to.
#[derive(Clone, Debug)]
pub(crate) struct Processes {
    pub(crate) threads: Vec<LocationId>,
    /// For each process, its part of `threads`. The first is its master.
    pub(crate) teams: Vec<Range<usize>>,
    pub(crate) ranks: Vec<i64>,
    /// The locations that a row has for them.
    pub(crate) columns: Range<usize>,
    /// Whether `threads` are all of `columns`, in their order.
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
        for team in teams_of(definitions, &threads) {
            let start = teams.last().map_or(0, |before| before.end);
            teams.push(start..start + team.len());
            ranks.push(definitions.group(definitions.group_of(team[0])).rank);
        }
        Ok(Self::in_columns(threads, teams, ranks, 0..definitions.locations().len()))
    }

    fn in_columns(
        threads: Vec<LocationId>,
        teams: Vec<Range<usize>>,
        ranks: Vec<i64>,
        columns: Range<usize>,
    ) -> Self {
        let is_everything = threads.iter().map(|id| id.index()).eq(columns.clone());
        Self { threads, teams, ranks, columns, is_everything }
    }

    /// Some of the processes, with the columns from their first thread to the next process's.
    /// The threads must ascend.
    pub(crate) fn part(&self, processes: Range<usize>) -> Self {
        let column = |process: usize| match self.teams.get(process) {
            None => self.columns.end,
            Some(_) if process == 0 => self.columns.start,
            Some(team) => self.threads[team.start].index(),
        };
        let teams = &self.teams[processes.clone()];
        let (first, end) = (teams[0].start, teams[teams.len() - 1].end);
        Self::in_columns(
            self.threads[first..end].to_vec(),
            teams.iter().map(|team| team.start - first..team.end - first).collect(),
            self.ranks[processes.clone()].to_vec(),
            column(processes.start)..column(processes.end),
        )
    }

    pub(crate) fn size(&self) -> Size {
        Size { processes: self.teams.len(), threads: self.threads.len() }
    }

    /// Of a number for each column, those of the threads. They may be copied into `buffer`.
    pub(crate) fn of_threads<'a>(&self, row: &'a [f64], buffer: &'a mut Vec<f64>) -> &'a [f64] {
        if self.is_everything {
            return row;
        }
        buffer.clear();
        buffer.extend(self.threads.iter().map(|id| row[id.index() - self.columns.start]));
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
        Self { processes: teams_of(definitions, &threads).count(), threads: threads.len() }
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
