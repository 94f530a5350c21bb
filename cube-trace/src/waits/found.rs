//! The waits of all threads, while they are found and explained.

use hashbrown::HashMap;

use super::kind::{Completion, WaitKind};
use super::recorder::{Call, ThreadId};
use super::steps::Steps;
use crate::warnings::Warnings;
use crate::{ContainerId, Flaw, StackId, Time, Trace};

/// One wait of a thread.
#[derive(Clone, Copy, Debug)]
pub(super) struct RawWait {
    pub(super) start: Time,
    pub(super) end: Time,
    /// Less than from `start` to `end` if it ran tasks meanwhile.
    pub(super) ticks: Time,
    /// When it last synchronised with its causer before.
    pub(super) since: Time,
    pub(super) stack: StackId,
    /// The thread that has ended the wait.
    pub(super) causer: ThreadId,
    /// Where that spent most more time than the waiter.
    pub(super) cause: StackId,
    /// The share of the wait that the causer has only passed on from waits of its own.
    pub(super) passed_on: f32,
    pub(super) kind: WaitKind,
    pub(super) is_wrong_order: bool,
}

impl RawWait {
    pub(super) fn new(kind: WaitKind, call: Call, end: Time, causer: ThreadId) -> Self {
        Self {
            start: call.enter,
            end,
            ticks: end - call.enter,
            since: Time::MIN,
            stack: call.stack,
            causer,
            cause: StackId::EMPTY,
            passed_on: 0.0,
            kind,
            is_wrong_order: false,
        }
    }
}

pub(super) struct Thread {
    pub(super) container: ContainerId,
    /// The position of its process.
    pub(super) process: u32,
    pub(super) steps: Steps,
    /// Once they are settled, in the order of their ends.
    pub(super) waits: Vec<RawWait>,
    /// The stack in which it waits at each time, or the empty one.
    pub(super) waiting: Steps,
    /// For each message: when the call that received it began, and when the one that sent it did.
    pub(super) receives: Vec<(Time, Time)>,
    pub(super) completions: HashMap<(Completion, StackId), Time>,
}

/// Those who have all met at some times: the processes of a communicator, or a team of threads.
pub(super) struct Group {
    /// Positions of processes or of threads, ascending.
    pub(super) members: Vec<u32>,
    pub(super) is_team: bool,
    pub(super) meetings: Vec<Time>,
}

pub(super) struct Found<'a> {
    pub(super) outline: &'a Trace,
    pub(super) threads: Vec<Thread>,
    pub(super) groups: Vec<Group>,
    pub(super) warnings: Warnings,
}

impl Found<'_> {
    pub(super) fn thread(&mut self, id: ThreadId) -> &mut Thread {
        &mut self.threads[id as usize]
    }

    /// Notes that a call waits for another to be entered, as far as that happens while it lasts.
    #[inline]
    pub(super) fn add_wait(&mut self, kind: WaitKind, waiter: Call, causer: Call) {
        let end = causer.enter.min(waiter.leave);
        if end > waiter.enter && waiter.thread != causer.thread {
            self.thread(waiter.thread).waits.push(RawWait::new(kind, waiter, end, causer.thread));
        }
    }

    pub(super) fn add_completion(&mut self, kind: Completion, call: Call, since: Time) {
        if call.leave > since {
            let sums = &mut self.thread(call.thread).completions;
            *sums.entry((kind, call.stack)).or_default() += call.leave - since;
        }
    }

    #[cold]
    pub(super) fn warn(&mut self, flaw: Flaw, at: Call) {
        let container = self.threads[at.thread as usize].container;
        self.warnings.add(flaw, None, || {
            let seconds = self.outline.seconds(at.enter);
            format!("{} at {seconds:.6} s", self.outline.place_name(container))
        });
    }
}
