//! Reads the locations of one process in turns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io;

use hashbrown::HashMap;

use super::calls::{Call, Calls, Task};
use super::events::Turn;
use super::local::Local;
use super::mpi::Probes;
use super::records::{Ending, Holding, Records};
use super::transfers::{Operation, Transfer};
use super::{Archive, Consumer, Detail, Location, Paths, Reading, Series, codes};
use crate::warnings::Warnings;
use crate::{Error, ErrorKind, Flaw, Result, StackId, Time};

/// The time of a location before its first timestamp.
pub(super) const NO_TIME: Time = Time::MIN;

/// One event can stand for a whole stack, so a small file could otherwise keep us busy for ever.
const WORK_PER_EVENT: u64 = 256;
const FREE_WORK: u64 = 1 << 22;

/// What reading a process finds besides its events.
#[derive(Debug)]
#[non_exhaustive]
pub struct Findings<'a> {
    /// Its locations, in the order that [`Moment::thread`](super::Moment::thread) counts.
    pub locations: &'a [Location],
    /// Its call paths so far.
    pub paths: Paths,
    pub(super) warnings: Warnings,
    pub(super) events: u64,
    /// The earliest and the latest time of its events, or 0.
    pub(super) start: Time,
    pub(crate) end: Time,
}

/// What the threads of a process share.
pub(super) struct Shared<'a, C> {
    pub(super) archive: &'a Archive<'a>,
    pub(super) consumer: C,
    pub(super) findings: Findings<'a>,
    /// The events, the steps, and the calls that were searched.
    pub(super) work: u64,
    free_work: u64,
    /// For each team, the call path from which it was last forked.
    pub(super) forks: HashMap<u32, StackId>,
    /// The open regions of each suspended task, outermost first. Another thread may resume it.
    pub(super) suspended: HashMap<Task, Vec<Call<'a>>>,
    pub(super) probes: Probes,
    pub(super) operations: HashMap<Operation, Transfer>,
}

/// Where a location stands.
pub(super) struct Thread<'a> {
    pub(super) position: usize,
    pub(super) location: Location,
    pub(super) local: Local,
    pub(super) time: Time,
    pub(super) calls: Calls<'a>,
    /// Those of the event that comes next.
    pub(super) attributes: Vec<Detail<'a>>,
    /// A flush of the buffer. The event that caused it comes after it, with its start as the time.
    pub(super) flush: Option<(Time, Time)>,
    /// The latest reading of each counter.
    pub(super) readings: HashMap<Series, (Time, Reading)>,
}

/// How far a thread may go in its turn.
#[derive(Clone, Copy)]
struct Limits {
    horizon: Time,
    work: u64,
    /// The time and the position of the thread whose turn is next.
    rival: (Time, usize),
}

pub(super) struct Process<'a, C> {
    shared: Shared<'a, C>,
    /// Each with its events, once its own definitions are read.
    threads: Vec<(Thread<'a>, Option<Records>)>,
    /// The time and the position of each thread that has events left.
    queue: BinaryHeap<Reverse<(Time, usize)>>,
    buffer_bytes: usize,
}

impl<'a, C: Consumer<'a>> Process<'a, C> {
    pub(super) fn new(
        archive: &'a Archive<'a>,
        locations: &'a [Location],
        buffer_bytes: usize,
        consumer: C,
    ) -> Self {
        let paths = Paths::new(archive.outline());
        let warnings = Warnings::default();
        let shared = Shared {
            archive,
            consumer,
            findings: Findings { locations, paths, warnings, events: 0, start: 0, end: 0 },
            work: 0,
            free_work: FREE_WORK / archive.global.processes.len() as u64,
            forks: HashMap::new(),
            suspended: HashMap::new(),
            probes: Probes::default(),
            operations: HashMap::new(),
        };
        let thread = |(position, &location)| Thread {
            position,
            location,
            local: Local::default(),
            time: NO_TIME,
            calls: Calls::default(),
            attributes: Vec::new(),
            flush: None,
            readings: HashMap::new(),
        };
        Self {
            shared,
            threads: locations.iter().enumerate().map(|it| (thread(it), None)).collect(),
            queue: (0..locations.len()).map(|position| Reverse((NO_TIME, position))).collect(),
            buffer_bytes,
        }
    }

    /// No event that is still to come is earlier. Nothing once all are read.
    pub(super) fn next_time(&self) -> Option<Time> {
        self.queue.peek().map(|&Reverse((time, _))| time)
    }

    pub(super) fn results(&mut self) -> (&Findings<'a>, &mut C) {
        (&self.shared.findings, &mut self.shared.consumer)
    }

    pub(super) fn finish(mut self) -> (Findings<'a>, C) {
        self.shared.findings.paths.stacks.forget_index();
        (self.shared.findings, self.shared.consumer)
    }

    /// Reads the events up to the time `horizon`, or until about this much `work` is done.
    pub(super) fn advance(&mut self, horizon: Time, work: u64) -> Result<()> {
        let work = self.shared.work.saturating_add(work);
        while self.shared.work < work
            && self.next_time().is_some_and(|time| time <= horizon)
            && let Some(Reverse((_, position))) = self.queue.pop()
        {
            let rival = self.queue.peek().map_or((Time::MAX, 0), |rival| rival.0);
            let (own, events) = &mut self.threads[position];
            let mut turn = Turn { shared: &mut self.shared, own };
            if events.is_none() {
                *events = turn.start(self.buffer_bytes)?;
            }
            let Some(events) = events else { continue };
            let flaw = match turn.run(events, Limits { horizon, work, rival }) {
                Ok(()) if events.ending.is_none() => {
                    self.queue.push(Reverse((turn.own.time, position)));
                    continue;
                }
                outcome => flaw_of(outcome, events)?,
            };
            turn.finish(flaw.is_some());
            if let Some(flaw) =
                flaw.filter(|&it| it == Flaw::CutOff || turn.own.location.has_events)
            {
                turn.warn_of_file(flaw, events, "");
            }
        }
        Ok(())
    }
}

/// What is wrong with a file that has been read, if the rest of the trace is still of use.
fn flaw_of(outcome: Result<()>, records: &Records) -> Result<Option<Flaw>> {
    let is_missing = |error: &Error| error.kind() == ErrorKind::Io(io::ErrorKind::NotFound);
    match outcome {
        Ok(()) => Ok((records.ending == Some(Ending::CutOff)).then_some(Flaw::CutOff)),
        Err(error) if is_missing(&error) => Ok(Some(Flaw::MissingFile)),
        Err(error) => Err(error),
    }
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    /// Reads the location's own definitions, and gives its events unless those are of no use.
    fn start(&mut self, buffer_bytes: usize) -> Result<Option<Records>> {
        let archive = self.shared.archive;
        let location = self.own.location;
        let mut definitions = archive.records(&location, Holding::Definitions, buffer_bytes);
        let outcome =
            definitions.for_each(archive.files, |code, _, fields| self.own.local.add(code, fields));
        // Other writers may use the trace's ids in events, and then need no such file.
        let needs_mappings = archive.global.is_by_scorep && location.has_events;
        match flaw_of(outcome, &definitions)? {
            // Without all mappings, the events would get the names of other regions.
            Some(flaw) if flaw == Flaw::CutOff || needs_mappings => {
                self.warn_of_file(flaw, &definitions, ", whose events make no sense without it");
                Ok(None)
            }
            _ => Ok(Some(archive.records(&location, Holding::Events, buffer_bytes))),
        }
    }

    fn warn_of_file(&mut self, flaw: Flaw, records: &Records, remark: &str) {
        let archive = self.shared.archive;
        let place = archive.outline().place_name(self.own.location.container);
        let subject = || format!("{} of {place}{remark}", archive.short_name(&records.file));
        self.shared.findings.warnings.add(flaw, None, subject);
    }

    /// Takes events until a limit is reached or the file ends.
    fn run(&mut self, events: &mut Records, limits: Limits) -> Result<()> {
        let files = self.shared.archive.files;
        while let Some(frame) = events.peek(files)? {
            let offset = events.offset();
            let outcome = if frame.code == codes::TIMESTAMP {
                self.timestamp(events.take(frame))
            } else if self.must_wait(frame.code, limits) {
                return Ok(());
            } else {
                self.event(frame.code, events.take(frame)).and_then(|()| self.check_work())
            };
            outcome.map_err(|error| events.locate(error, offset))?;
        }
        Ok(())
    }

    /// A thread runs ahead of the others until it meets an event that concerns them.
    #[inline(always)]
    fn must_wait(&self, code: u8, limits: Limits) -> bool {
        let is_ahead = (self.own.time, self.own.position) > limits.rival;
        let is_at_limit = self.own.time > limits.horizon
            || self.shared.work >= limits.work
            || (is_ahead && codes::concerns_other_threads(code));
        // Workers may begin before the thread that forked them, and need its call path by then.
        is_at_limit
            && !(self.own.calls.is_forking && matches!(code, codes::TEAM_BEGIN | codes::ATTRIBUTES))
    }

    #[inline(always)]
    fn check_work(&self) -> Result<()> {
        let Shared { work, free_work, findings, .. } = &*self.shared;
        let allowed = free_work + WORK_PER_EVENT * findings.events;
        if *work <= allowed {
            return Ok(());
        }
        cube_format::limits::check(*work, allowed, "states for this many events")
    }
}
