//! Pairs sends with receives as MPI does: in the order in which they were posted.
//!
//! Only messages in flight need memory. One that is posted and open holds back the later ones of
//! its process, since a send may still be cancelled, and a receive names its sender only at its end.

use std::collections::VecDeque;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{Channel, Event, Posting};
use crate::{ContainerId, Flaw, Trace};

/// A send or a receive, and what the caller keeps about it.
#[derive(Clone, Copy)]
pub(crate) struct End<T> {
    pub(crate) is_send: bool,
    pub(crate) channel: Channel,
    pub(crate) bytes: u64,
    /// The event that gave it its place in the order of matching.
    pub(crate) posted: T,
    /// The event at which it was complete. Some writers record none for a send.
    pub(crate) completed: Option<T>,
}

struct Slot<T> {
    /// Nothing if it was cancelled.
    item: Option<T>,
    is_open: bool,
}

/// Operations of a process, in the order in which they were posted.
pub(crate) struct Queue<T> {
    slots: VecDeque<Slot<T>>,
    /// How many slots have left the queue.
    released: usize,
    open: HashMap<Posting, usize>,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self { slots: VecDeque::new(), released: 0, open: HashMap::new() }
    }
}

impl<T> Queue<T> {
    /// With a `posting`, the item is open until that is closed.
    pub(crate) fn push(&mut self, item: T, posting: Option<Posting>) {
        if let Some(posting) = posting {
            // EZTrace records no completions, but a request that is used again has had one.
            self.close(posting);
            self.open.insert(posting, self.released + self.slots.len());
        }
        self.slots.push_back(Slot { item: Some(item), is_open: posting.is_some() });
    }

    /// Gives the place of the item, for a last change.
    pub(crate) fn close(&mut self, posting: Posting) -> Option<&mut Option<T>> {
        let slot = &mut self.slots[self.open.remove(&posting)? - self.released];
        slot.is_open = false;
        Some(&mut slot.item)
    }

    /// Hands `take` the items before the first open one, or at the finish all of them.
    pub(crate) fn release(&mut self, is_finished: bool, mut take: impl FnMut(T)) {
        while let Some(slot) = self.slots.pop_front_if(|slot| is_finished || !slot.is_open) {
            self.released += 1;
            slot.item.into_iter().for_each(&mut take);
        }
    }
}

enum Receive<T> {
    Posted(T),
    Ended(End<T>),
}

/// Brings the messages of a process into the order in which MPI matches them.
pub(crate) struct Posted<T> {
    sends: Queue<End<T>>,
    receives: Queue<Receive<T>>,
}

impl<T> Default for Posted<T> {
    fn default() -> Self {
        Self { sends: Queue::default(), receives: Queue::default() }
    }
}

impl<T: Copy> Posted<T> {
    /// Notes an event, if it is one of a message. `at` is what the caller keeps about the event.
    #[inline]
    pub(crate) fn add(&mut self, at: T, event: Event) {
        match event {
            Event::Send { channel, bytes, request } => {
                let completed = request.is_none().then_some(at);
                let end = End { is_send: true, channel, bytes, posted: at, completed };
                self.sends.push(end, request.map(Posting::Request));
            }
            Event::SendComplete(request) => {
                if let Some(Some(end)) = self.sends.close(Posting::Request(request)) {
                    end.completed = Some(at);
                }
            }
            Event::PostReceive(posting) => self.receives.push(Receive::Posted(at), Some(posting)),
            Event::Receive { channel, bytes, posting } => {
                let end =
                    |posted| End { is_send: false, channel, bytes, posted, completed: Some(at) };
                match posting.and_then(|posting| self.receives.close(posting)) {
                    Some(slot @ &mut Some(Receive::Posted(posted))) => {
                        *slot = Some(Receive::Ended(end(posted)));
                    }
                    _ => self.receives.push(Receive::Ended(end(at)), None),
                }
            }
            Event::Cancel(posting) => {
                if self.receives.close(posting).is_none()
                    && let Some(slot) = self.sends.close(posting)
                {
                    *slot = None;
                }
            }
            _ => {}
        }
    }

    /// Hands `take` the ends whose place in the order is certain, or at the finish all of them.
    pub(crate) fn release(&mut self, is_finished: bool, mut take: impl FnMut(End<T>)) {
        self.sends.release(is_finished, &mut take);
        self.receives.release(is_finished, |receive| {
            if let Receive::Ended(end) = receive {
                take(end);
            }
        });
    }
}

/// The ends that wait for their partners. Those of a channel are all sends or all receives.
pub(crate) struct InFlight<T>(HashMap<Channel, VecDeque<End<T>>>);

impl<T> Default for InFlight<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> InFlight<T> {
    /// The send and the receive, if the partner of `end` has come before.
    pub(crate) fn pair(&mut self, end: End<T>) -> Option<[End<T>; 2]> {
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

    /// Warns of the ends without a partner. The first by `order` is named.
    pub(crate) fn warn_of_unpaired<K: Ord>(
        self,
        outline: &mut Trace,
        order: impl Fn(&End<T>) -> K,
    ) {
        let mut ends: Vec<_> = self.0.into_values().flatten().collect();
        ends.sort_unstable_by_key(|end| (order(end), end.channel));
        let Trace { containers, warnings, .. } = outline;
        for End { is_send, channel: Channel { sender, receiver, tag, .. }, .. } in ends {
            warnings.add(Flaw::UnpairedLink, None, || {
                let [sender, receiver] = [sender, receiver].map(|id| match id {
                    ContainerId::ROOT => "the other group",
                    _ => &containers[id.index()].name,
                });
                let what = if is_send { "send" } else { "receive" };
                format!("the {what} of tag {tag} from {sender} to {receiver}")
            });
        }
    }
}
