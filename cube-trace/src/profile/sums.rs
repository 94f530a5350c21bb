//! Sums up the steps of a trace as they are read.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use cuber::{Cells, Report};
use hashbrown::HashMap;

use super::Profiler;
use super::rows::{Quantity, Rows};
use crate::otf2::{Archive, Consumer, Detail, Event, Findings, Location, Moment};
use crate::sink::{Extra, Record, Sink};
use crate::window::Window;
use crate::{Amount, Change, MeasureId, Result, StackId, Step, Time, Trace, TrackId};

/// A sum over a range of time.
#[derive(Clone, Copy, Default)]
struct Sum<T> {
    inside: T,
    /// What happens at the very end of the range. It counts only if the trace ends there too,
    /// since otherwise the next range counts it.
    at_end: T,
}

#[derive(Clone, Copy, Default)]
struct Share {
    visits: Sum<u64>,
    ticks: Time,
}

/// The sums of one track.
#[derive(Clone)]
struct TrackSums {
    /// The step that lasts until the next.
    current: Step,
    shares: HashMap<StackId, Share>,
    amounts: HashMap<(StackId, MeasureId), Sum<f64>>,
}

impl Default for TrackSums {
    fn default() -> Self {
        let current = Step { time: 0, stack: StackId::EMPTY, change: Change::Leave };
        Self { current, shares: HashMap::new(), amounts: HashMap::new() }
    }
}

impl TrackSums {
    #[inline]
    fn add_step(&mut self, range: &Range<Time>, next: Step) {
        let Step { time, stack, change } = std::mem::replace(&mut self.current, next);
        if stack == StackId::EMPTY || next.time < range.start || time > range.end {
            return;
        }
        let share = self.shares.entry(stack).or_default();
        share.ticks += next.time.min(range.end) - time.max(range.start);
        if change == Change::Enter {
            share.visits.inside += u64::from(range.contains(&time));
            share.visits.at_end += u64::from(time == range.end);
        }
    }

    #[inline]
    fn add_amount(&mut self, range: &Range<Time>, outline: &Trace, id: MeasureId, amount: Amount) {
        let sum = self.amounts.entry((amount.stack, id)).or_default();
        sum.inside += amount.within(range, &outline.measures[id.index()]);
        if amount.since == range.end && amount.time == range.end {
            sum.at_end += amount.value;
        }
    }

    /// Hands its sums to `rows` in a fixed order, since several stacks may share a call path.
    fn add_to(self, rows: &mut Rows<'_>, ends_with_trace: bool) {
        let mut shares: Vec<_> = self.shares.into_iter().collect();
        shares.sort_unstable_by_key(|&(stack, _)| stack);
        for (stack, Share { visits, ticks }) in shares {
            let visits = visits.inside + if ends_with_trace { visits.at_end } else { 0 };
            rows.add(stack, Quantity::Visits, visits as f64);
            rows.add(stack, Quantity::Ticks, ticks as f64);
        }
        let mut amounts: Vec<_> = self.amounts.into_iter().collect();
        amounts.sort_unstable_by_key(|&(key, _)| key);
        for ((stack, measure), sum) in amounts {
            let value = sum.inside + if ends_with_trace { sum.at_end } else { 0.0 };
            rows.add(stack, Quantity::Measure(measure), value);
        }
    }
}

/// The sums of all tracks.
pub(crate) struct Sums {
    window: Window,
    range: Range<Time>,
    tracks: Vec<TrackSums>,
}

impl Sums {
    pub(crate) fn new(window: Window) -> Self {
        Self { window, range: 0..0, tracks: Vec::new() }
    }

    pub(crate) fn into_cells(self, profiler: &Profiler, outline: &Trace) -> Cells {
        let mut rows = Rows::new(profiler, outline);
        for (track, sums) in outline.tracks().iter().zip(self.tracks) {
            sums.add_to(&mut rows, self.range.end >= outline.end());
            rows.end_track(track.container);
        }
        rows.into_cells()
    }

    pub(crate) fn into_report(self, outline: &Trace, name: &Path) -> Result<Report> {
        let profiler = Profiler::new(outline)?;
        let cells = self.into_cells(&profiler, outline);
        Ok(Report::from_cells(name, profiler.definitions, cells))
    }
}

impl Sink for Sums {
    fn wants_fields(&self) -> bool {
        false
    }

    fn begin(&mut self, outline: &Trace) {
        self.range = self.window.ticks(outline);
    }

    fn take(&mut self, outline: &Trace, track: TrackId, record: Record<'_>, _: &[Extra<'_>]) {
        if track.index() >= self.tracks.len() {
            self.tracks.resize_with(track.index() + 1, TrackSums::default);
        }
        let sums = &mut self.tracks[track.index()];
        match record {
            Record::Step(step) => sums.add_step(&self.range, step),
            Record::Amount(id, amount) => sums.add_amount(&self.range, outline, id, amount),
            _ => {}
        }
    }
}

/// The sums of the threads of one process, by that process's own stacks.
pub(crate) struct ProcessSums<'a> {
    outline: &'a Trace,
    range: Range<Time>,
    /// Nothing for a thread without states.
    threads: Vec<Option<TrackSums>>,
}

impl<'a> ProcessSums<'a> {
    pub(crate) fn new(archive: &'a Archive<'_>, window: Window, locations: &[Location]) -> Self {
        let outline = archive.outline();
        Self { outline, range: window.ticks(outline), threads: vec![None; locations.len()] }
    }
}

impl Consumer<'_> for ProcessSums<'_> {
    fn wants_details(&self) -> bool {
        false
    }

    #[inline(always)]
    fn take(&mut self, at: Moment, event: Event, _: &[Detail<'_>]) {
        match event {
            Event::Step(change) => {
                let step = Step { time: at.time, stack: at.stack, change };
                self.threads[at.thread].get_or_insert_default().add_step(&self.range, step);
            }
            Event::Amount(id, amount) => {
                let sums = self.threads[at.thread].get_or_insert_default();
                sums.add_amount(&self.range, self.outline, id, amount);
            }
            _ => {}
        }
    }
}

/// Sums up each process on its own, in parallel, since a profile pairs no messages.
pub(crate) fn sum_up_otf2(
    archive: &Archive<'_>,
    window: Window,
    threads: NonZeroUsize,
) -> Result<(Trace, Sums)> {
    let processes =
        archive.read_each(threads, |locations| ProcessSums::new(archive, window, locations))?;
    let (findings, sums): (Vec<_>, Vec<_>) = processes.into_iter().unzip();
    let Joined { outline, sums, .. } = join_processes(archive, window, &findings, sums)?;
    Ok((outline, sums))
}

/// The sums of all processes, on the stacks of the whole trace.
pub(crate) struct Joined {
    pub(crate) outline: Trace,
    pub(crate) sums: Sums,
    /// By process, the trace's id for each of its own stacks.
    pub(crate) stacks: Vec<Vec<StackId>>,
}

pub(crate) fn join_processes(
    archive: &Archive<'_>,
    window: Window,
    findings: &[Findings<'_>],
    processes: Vec<ProcessSums<'_>>,
) -> Result<Joined> {
    let mut outline = archive.outline().clone();
    let range = window.ticks(&outline);
    archive.conclude(&mut outline, findings.iter());
    let last_step = Step { time: outline.end(), stack: StackId::EMPTY, change: Change::Leave };
    let mut tracks = Vec::new();
    let mut all_stacks = Vec::new();
    for (findings, process) in findings.iter().zip(processes) {
        let mut stacks = Vec::new();
        findings.paths.merge_into(&mut outline, &mut stacks)?;
        for (location, sums) in findings.locations.iter().zip(process.threads) {
            let Some(mut sums) = sums else { continue };
            sums.add_step(&range, last_step);
            let global = |stack: StackId| stacks[stack.index()];
            sums.shares = sums.shares.into_iter().map(|(stack, it)| (global(stack), it)).collect();
            for ((stack, measure), sum) in std::mem::take(&mut sums.amounts) {
                outline.measures[measure.index()].occurs = true;
                sums.amounts.insert((global(stack), measure), sum);
            }
            outline.add_track(location.container, archive.region_type());
            tracks.push(sums);
        }
        all_stacks.push(stacks);
    }
    Ok(Joined { outline, sums: Sums { window, range, tracks }, stacks: all_stacks })
}
