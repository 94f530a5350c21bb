//! Keeps of a process's events what the analysis needs.

use super::steps::Steps;
use crate::otf2::{Archive, Collective, Consumer, Detail, Event, Location, Moment};
use crate::otf2::{Posted, Posting, Queue};
use crate::profile::ProcessSums;
use crate::window::Window;
use crate::{Change, StackId, Time};

/// The position of a thread among those of all processes.
pub(super) type ThreadId = u32;

/// One visit of a region.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub(super) thread: ThreadId,
    /// Among the stacks of its process.
    pub(super) stack: StackId,
    pub(super) enter: Time,
    pub(super) leave: Time,
}

/// An event, and the call that it happens in.
#[derive(Clone, Copy)]
pub(super) struct InCall {
    pub(super) call: Call,
    pub(super) time: Time,
}

/// The part of a process in a collective operation.
pub(super) struct Share {
    pub(super) posted: Call,
    /// Nothing until it is complete.
    pub(super) end: Option<(Collective, InCall)>,
}

struct OpenCall {
    stack: StackId,
    enter: Time,
    /// Where its events start among the pending ones.
    first_event: usize,
}

#[derive(Default)]
pub(super) struct ThreadRecord {
    pub(super) steps: Steps,
    /// The number of steps at which it begins a team or, with `None`, ends the innermost.
    pub(super) teams: Vec<(usize, Option<u32>)>,
    open: Vec<OpenCall>,
    /// The events of MPI in open calls. A wait is no longer than its call, so they wait for its end.
    pending: Vec<(Time, Event)>,
}

pub(super) struct Recorder<'a> {
    pub(super) sums: ProcessSums<'a>,
    pub(super) first_thread: ThreadId,
    pub(super) threads: Vec<ThreadRecord>,
    pub(super) messages: Posted<InCall>,
    pub(super) collectives: Queue<Share>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(
        archive: &'a Archive<'_>,
        locations: &[Location],
        first_thread: ThreadId,
    ) -> Self {
        Self {
            sums: ProcessSums::new(archive, Window::default(), locations),
            first_thread,
            threads: locations.iter().map(|_| ThreadRecord::default()).collect(),
            messages: Posted::default(),
            collectives: Queue::default(),
        }
    }

    /// Ends the calls above the stack that remains.
    #[inline]
    fn leave(&mut self, thread: usize, time: Time, remaining: StackId) {
        while let Some(open) = self.threads[thread].open.pop_if(|it| it.stack != remaining) {
            if self.threads[thread].pending.len() > open.first_event {
                self.post_events(thread, &open, time);
            }
        }
    }

    fn post_events(&mut self, thread: usize, open: &OpenCall, leave: Time) {
        let id = self.first_thread + thread as ThreadId;
        let call = Call { thread: id, stack: open.stack, enter: open.enter, leave };
        for (time, event) in self.threads[thread].pending.drain(open.first_event..) {
            match event {
                Event::CollectiveBegin(Some(request)) => {
                    let share = Share { posted: call, end: None };
                    self.collectives.push(share, Some(Posting::Request(request)));
                }
                Event::CollectiveEnd(collective) => {
                    let end = Some((collective, InCall { call, time }));
                    let posting = collective.request.map(Posting::Request);
                    match posting.and_then(|posting| self.collectives.close(posting)) {
                        Some(Some(share)) => share.end = end,
                        _ => self.collectives.push(Share { posted: call, end }, None),
                    }
                }
                _ => self.messages.add(InCall { call, time }, event),
            }
        }
    }

    /// Ends what is still open when the trace ends.
    pub(super) fn finish(&mut self, end: Time) {
        for thread in 0..self.threads.len() {
            if !self.threads[thread].open.is_empty() {
                self.threads[thread].steps.push(end, StackId::EMPTY);
                self.leave(thread, end, StackId::EMPTY);
            }
        }
    }
}

impl Consumer<'_> for Recorder<'_> {
    fn wants_details(&self) -> bool {
        false
    }

    #[inline(always)]
    fn take(&mut self, at: Moment, event: Event, details: &[Detail<'_>]) {
        self.sums.take(at, event, details);
        let thread = &mut self.threads[at.thread];
        match event {
            Event::Step(Change::Leave) => {
                thread.steps.push(at.time, at.stack);
                self.leave(at.thread, at.time, at.stack);
            }
            Event::Step(_) => {
                thread.steps.push(at.time, at.stack);
                let first_event = thread.pending.len();
                thread.open.push(OpenCall { stack: at.stack, enter: at.time, first_event });
            }
            Event::TeamBegin(team) => thread.teams.push((thread.steps.len(), Some(team))),
            Event::TeamEnd(_) => thread.teams.push((thread.steps.len(), None)),
            Event::CollectiveBegin(None) | Event::Instant(_) => {}
            Event::Metric(..) | Event::Amount(..) => {}
            // Outside all regions there is no call that could wait, but the order must hold.
            _ if thread.open.is_empty() => {
                thread.pending.push((at.time, event));
                let instant = OpenCall { stack: at.stack, enter: at.time, first_event: 0 };
                self.post_events(at.thread, &instant, at.time);
            }
            _ => thread.pending.push((at.time, event)),
        }
    }
}
