//! Pairs sends with receives as MPI does: in the order in which they were posted.
//!
//! Only messages in flight need memory. One that is posted and open holds back the later ones of
//! its process, since a send may still be cancelled, and a receive names its sender only at its end.

use std::collections::VecDeque;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{Channel, Event, Posting};
use crate::{ContainerId, Time};

/// A send or a receive.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) is_send: bool,
    pub(super) channel: Channel,
    pub(super) thread: ContainerId,
    pub(super) time: Time,
    pub(super) bytes: u64,
}

struct Slot {
    /// Nothing if it was cancelled, or if a receive has not ended.
    end: Option<End>,
    is_open: bool,
}

/// The sends or the receives of a process, in the order in which they were posted.
#[derive(Default)]
struct Queue {
    slots: VecDeque<Slot>,
    /// How many slots have left the queue.
    released: usize,
    open: HashMap<Posting, usize>,
}

impl Queue {
    fn push(&mut self, end: Option<End>, posting: Option<Posting>) {
        if let Some(posting) = posting {
            // EZTrace records no completions, but a request that is used again has had one.
            self.close(posting);
            self.open.insert(posting, self.released + self.slots.len());
        }
        self.slots.push_back(Slot { end, is_open: posting.is_some() });
    }

    fn close(&mut self, posting: Posting) -> Option<&mut Slot> {
        let slot = &mut self.slots[self.open.remove(&posting)? - self.released];
        slot.is_open = false;
        Some(slot)
    }

    fn release(&mut self, is_finished: bool, take: &mut impl FnMut(End)) {
        while let Some(slot) = self.slots.pop_front_if(|slot| is_finished || !slot.is_open) {
            self.released += 1;
            slot.end.into_iter().for_each(&mut *take);
        }
    }
}

/// Brings the messages of a process into the order in which MPI matches them.
#[derive(Default)]
pub(super) struct Posted {
    sends: Queue,
    receives: Queue,
}

impl Posted {
    /// Notes an event, if it is one of a message.
    #[inline]
    pub(super) fn add(&mut self, thread: ContainerId, time: Time, event: Event) {
        match event {
            Event::Send { channel, bytes, request } => {
                let end = End { is_send: true, channel, thread, time, bytes };
                self.sends.push(Some(end), request.map(Posting::Request));
            }
            Event::SendComplete(request) => _ = self.sends.close(Posting::Request(request)),
            Event::PostReceive(posting) => self.receives.push(None, Some(posting)),
            Event::Receive { channel, bytes, posting } => {
                let end = Some(End { is_send: false, channel, thread, time, bytes });
                match posting.and_then(|posting| self.receives.close(posting)) {
                    Some(slot) => slot.end = end,
                    None => self.receives.push(end, None),
                }
            }
            Event::Cancel(posting) => {
                if self.receives.close(posting).is_none()
                    && let Some(slot) = self.sends.close(posting)
                {
                    slot.end = None;
                }
            }
            _ => {}
        }
    }

    /// Hands `take` the ends whose place in the order is certain, or at the finish all of them.
    pub(super) fn release(&mut self, is_finished: bool, mut take: impl FnMut(End)) {
        self.sends.release(is_finished, &mut take);
        self.receives.release(is_finished, &mut take);
    }
}

/// The ends that wait for their partners. Those of a channel are all sends or all receives.
#[derive(Default)]
pub(super) struct InFlight(HashMap<Channel, VecDeque<End>>);

impl InFlight {
    /// The send and the receive, if the partner of `end` has come before.
    pub(super) fn pair(&mut self, end: End) -> Option<[End; 2]> {
        let mut waiting = match self.0.entry(end.channel) {
            Entry::Occupied(waiting) => waiting,
            Entry::Vacant(free) => {
                free.insert([end].into());
                return None;
            }
        };
        let Some(other) = waiting.get_mut().pop_front_if(|other| other.is_send != end.is_send)
        else {
            waiting.get_mut().push_back(end);
            return None;
        };
        if waiting.get().is_empty() {
            waiting.remove();
        }
        Some(if end.is_send { [end, other] } else { [other, end] })
    }

    /// The ends without a partner, by time.
    pub(super) fn into_unpaired(self) -> Vec<End> {
        let mut ends: Vec<_> = self.0.into_values().flatten().collect();
        ends.sort_unstable_by_key(|end| (end.time, end.thread, end.channel));
        ends
    }
}
