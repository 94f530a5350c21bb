//! What the analysis gives its callers.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use cuber::{CnodeId, LocationId, Report};

use hashbrown::HashMap;

use super::found::RawWait;
use super::kind::WaitKind;
use super::recorder::ThreadId;
use crate::{ContainerId, Profiler, Time, Warning};

/// One wait of one thread. Times are ticks of the trace's clock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wait {
    /// Why it waits.
    pub kind: WaitKind,
    /// The thread that waits.
    pub thread: ContainerId,
    /// The call that waits. An idle thread is in none.
    pub cnode: Option<CnodeId>,
    /// When it begins.
    pub start: Time,
    /// When its causer ends it.
    pub end: Time,
    /// Its length, without the tasks that the thread runs meanwhile.
    pub ticks: Time,
    /// The thread that it waits for.
    pub causer: ContainerId,
    /// When the two had last synchronised, if they had.
    pub since: Option<Time>,
    /// The call path in which the causer has spent most more time than the waiter since then.
    /// There is none if it has mostly waited itself.
    pub cause: Option<CnodeId>,
    /// The share of the wait, from 0 to 1, that the causer only passes on from waits of its own.
    pub passed_on: f64,
}

/// The work of one thread in one call path, and the waiting that it has caused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The call path.
    pub cnode: CnodeId,
    /// The thread.
    pub location: LocationId,
    /// The waiting, be it caused directly or by way of other waits.
    pub seconds: f64,
}

/// All waits of one kind in one call path.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaitSite {
    /// Why they wait.
    pub kind: WaitKind,
    /// The call that waits. Idle threads are in none.
    pub cnode: Option<CnodeId>,
    /// The number of waits.
    pub count: u64,
    /// Their time on all threads together.
    pub seconds: f64,
    /// The seconds of each thread that waits here.
    pub waiters: Vec<(LocationId, f64)>,
    /// The root causes, the largest first. They add up to `seconds`.
    pub causes: Vec<Cause>,
}

/// The result of [`TraceReader::wait_states`](crate::TraceReader::wait_states).
#[non_exhaustive]
pub struct WaitStates {
    /// The profile of the trace with the waiting, the delay costs and the critical path. Its `time`
    /// includes that of idle threads.
    pub report: Arc<Report>,
    /// The ten sites with the most waiting, the largest first.
    pub largest: Vec<WaitSite>,
    /// What the analysis does not look into, such as `one-sided access`, with its seconds.
    pub unanalysed: Vec<(&'static str, f64)>,
    /// What was odd about the trace; show these to your users.
    pub warnings: Vec<Warning>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    /// The rate of the trace's clock.
    pub ticks_per_second: f64,
    pub(super) threads: Vec<(ContainerId, Vec<RawWait>)>,
    /// The position of each thread in `threads`.
    pub(super) positions: HashMap<ContainerId, usize>,
    pub(super) critical_path: Vec<(ThreadId, Range<Time>)>,
    pub(super) profiler: Profiler,
}

impl fmt::Debug for WaitStates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WaitStates").field("largest", &self.largest).finish_non_exhaustive()
    }
}

impl WaitStates {
    fn describe(&self, thread: ContainerId, raw: &RawWait) -> Wait {
        Wait {
            kind: raw.kind,
            thread,
            cnode: self.profiler.cnode(raw.stack),
            start: raw.start,
            end: raw.end,
            ticks: raw.ticks,
            causer: self.threads[raw.causer as usize].0,
            since: (raw.since != Time::MIN).then_some(raw.since),
            cause: self.profiler.cnode(raw.cause).filter(|_| raw.passed_on < 0.5),
            passed_on: raw.passed_on.into(),
        }
    }

    /// All waits, thread by thread and in the order of their ends.
    pub fn waits(&self) -> impl Iterator<Item = Wait> {
        self.threads.iter().flat_map(|(id, waits)| waits.iter().map(|raw| self.describe(*id, raw)))
    }

    /// The waits of one thread that end after a time.
    pub fn waits_after(&self, thread: ContainerId, time: Time) -> impl Iterator<Item = Wait> {
        let waits = self.positions.get(&thread).map_or(&[][..], |&at| &self.threads[at].1);
        let first = waits.partition_point(|raw| raw.end <= time);
        waits[first..].iter().map(move |raw| self.describe(thread, raw))
    }

    /// The stretches of the critical path that end after a time, each with its thread.
    pub fn critical_path_after(
        &self,
        time: Time,
    ) -> impl Iterator<Item = (ContainerId, Range<Time>)> {
        let first = self.critical_path.partition_point(|(_, stretch)| stretch.end <= time);
        let stretches = self.critical_path[first..].iter();
        stretches.map(|(id, stretch)| (self.threads[*id as usize].0, stretch.clone()))
    }

    /// The location of a thread in the report.
    pub fn location(&self, thread: ContainerId) -> Option<LocationId> {
        self.profiler.location(thread)
    }
}
