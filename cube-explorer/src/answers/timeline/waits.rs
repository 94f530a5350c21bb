//! Waiting, its causes and the critical path on the timeline.

use cube_trace::waits::{Wait, WaitKind, WaitStates};
use cube_trace::{Content, State, States, Time, TrackId, ValueId};
use cuber::CnodeId;

use super::lanes::Arrangement;
use crate::protocol::{LinkEnd, TraceWait};

/// Neighbouring columns whose middles show the same: the first, the one after the last, and that.
fn runs<T: PartialEq>(edges: &[Time], at: impl Fn(Time) -> Option<T>) -> Vec<(usize, usize, T)> {
    let mut runs: Vec<(usize, usize, T)> = Vec::new();
    for (column, ends) in edges.windows(2).enumerate() {
        let Some(shown) = at(ends[0].midpoint(ends[1])) else { continue };
        match runs.last_mut() {
            Some((_, end, last)) if *end == column && *last == shown => *end += 1,
            _ => runs.push((column, column + 1, shown)),
        }
    }
    runs
}

pub(super) struct Waits<'a> {
    pub(super) arrangement: &'a Arrangement<'a>,
    pub(super) found: &'a WaitStates,
}

impl Waits<'_> {
    fn is_call_of(&self, cnode: Option<CnodeId>, value: ValueId) -> bool {
        let name = &self.arrangement.loaded.trace[value].name;
        cnode.is_some_and(|cnode| self.found.report.definitions().cnode_name(cnode) == name)
    }

    /// A thread that waits at a barrier may run a task meanwhile.
    fn lasts_at(&self, wait: &Wait, states: &States, time: Time) -> bool {
        let is_in_call = || {
            let step = states.times().partition_point(|&it| it <= time).checked_sub(1)?;
            let value = self.arrangement.loaded.trace.stacks().value(states.step(step).stack)?;
            Some(self.is_call_of(wait.cnode, value))
        };
        let is_unbroken = wait.ticks == wait.end - wait.start;
        wait.start <= time && (is_unbroken || is_in_call() == Some(true))
    }

    /// The columns in which a track's thread waits. An idle one has no state to shade.
    pub(super) fn columns(&self, track: TrackId, edges: &[Time]) -> Vec<usize> {
        let track = &self.arrangement.loaded.trace[track];
        let Content::States(states) = &track.content else { return Vec::new() };
        let is_waiting = |time| {
            let wait = self.found.waits_after(track.container, time).next()?;
            (wait.kind != WaitKind::IdleThreads && self.lasts_at(&wait, states, time)).then_some(())
        };
        runs(edges, is_waiting).into_iter().flat_map(|(first, end, ())| [first, end]).collect()
    }

    /// The columns of the critical path, with their rows as `slot` places them.
    pub(super) fn critical_path(
        &self,
        edges: &[Time],
        slot: impl Fn(usize) -> isize,
    ) -> Vec<(usize, usize, isize)> {
        runs(edges, |time| {
            let (thread, stretch) = self.found.critical_path_after(time).next()?;
            self.arrangement.row_of[thread.index()].filter(|_| stretch.start <= time).map(&slot)
        })
    }

    /// The longest wait of a state itself.
    pub(super) fn of_state(&self, track: TrackId, state: &State) -> Option<TraceWait> {
        let loaded = self.arrangement.loaded;
        let later = self.found.waits_after(loaded.trace[track].container, state.start);
        let inside = later.take_while(|wait| wait.end <= state.end);
        let wait =
            inside.filter(|it| self.is_call_of(it.cnode, state.value)).max_by_key(|it| it.ticks)?;
        let cause = wait.cause;
        let mut values = (0..loaded.trace.values().len()).map(ValueId::new);
        let since = wait.since.unwrap_or(wait.start).max(loaded.trace.start());
        Some(TraceWait {
            kind: wait.kind.name(),
            ticks: wait.ticks,
            causer: LinkEnd {
                place: loaded.place(wait.causer),
                row: self.arrangement.row_of[wait.causer.index()],
            },
            range: [loaded.offset(since), loaded.offset(wait.end)],
            cause: values.find(|&it| self.is_call_of(cause, it)).map(|it| loaded.describe(it)),
        })
    }
}
