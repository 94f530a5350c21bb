//! Pairs sends with receives as MPI does: in the order in which they were posted.

use std::cmp::Ordering;
use std::fmt::Write;

use hashbrown::HashMap;

use super::communicators::Communicators;
use crate::{Builder, ContainerId, Flaw, Link, Time};

/// Messages that agree in all this do not overtake each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Channel {
    pub(super) sender: ContainerId,
    pub(super) receiver: ContainerId,
    pub(super) communicator: u32,
    pub(super) tag: u32,
}

/// A send or a receive.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub(super) channel: Channel,
    pub(super) thread: ContainerId,
    pub(super) time: Time,
    pub(super) bytes: u64,
}

/// When a call was posted, and a number that orders those of one tick.
type Turn = (Time, u64);

#[derive(Default)]
pub(super) struct Messages {
    /// A cancelled send has no turn.
    sends: Vec<(End, Option<Turn>)>,
    receives: Vec<(End, Option<Turn>)>,
    /// By process and request, as another thread may complete what one has posted.
    open_sends: HashMap<(ContainerId, u64), usize>,
    open_receives: HashMap<(ContainerId, u64), Turn>,
    turns: u64,
}

impl Messages {
    fn turn(&mut self, time: Time) -> Turn {
        self.turns += 1;
        (time, self.turns)
    }

    pub(super) fn send(&mut self, end: End, request: Option<u64>) {
        self.open_sends.extend(request.map(|id| ((end.channel.sender, id), self.sends.len())));
        let turn = self.turn(end.time);
        self.sends.push((end, Some(turn)));
    }

    pub(super) fn post_receive(&mut self, process: ContainerId, request: u64, time: Time) {
        let turn = self.turn(time);
        self.open_receives.insert((process, request), turn);
    }

    pub(super) fn receive(&mut self, end: End, request: Option<u64>) {
        let posted = request.and_then(|id| self.open_receives.remove(&(end.channel.receiver, id)));
        let turn = posted.unwrap_or_else(|| self.turn(end.time));
        self.receives.push((end, Some(turn)));
    }

    pub(super) fn complete_send(&mut self, process: ContainerId, request: u64) {
        self.open_sends.remove(&(process, request));
    }

    pub(super) fn cancel(&mut self, process: ContainerId, request: u64) {
        self.open_receives.remove(&(process, request));
        if let Some(position) = self.open_sends.remove(&(process, request)) {
            self.sends[position].1 = None;
        }
    }

    /// Makes a link of each pair. Its value is the communicator, and its key the tag.
    pub(super) fn link(self, builder: &mut Builder, communicators: &mut Communicators) {
        let [mut sends, mut receives] = [self.sends, self.receives].map(|mut ends| {
            ends.retain(|(_, turn)| turn.is_some());
            ends.sort_unstable_by_key(|&(end, turn)| (end.channel, turn));
            ends.into_iter().map(|(end, _)| end).peekable()
        });
        let mut key = String::new();
        loop {
            let order = match (sends.peek(), receives.peek()) {
                (Some(send), Some(receive)) => send.channel.cmp(&receive.channel),
                (Some(_), None) => Ordering::Less,
                (None, _) => Ordering::Greater,
            };
            match (sends.next_if(|_| order.is_le()), receives.next_if(|_| order.is_ge())) {
                (Some(send), Some(receive)) => {
                    let Channel { communicator, tag, .. } = send.channel;
                    let Some(value) = communicators.value(builder, communicator) else { continue };
                    let link =
                        Link::new((send.thread, send.time), (receive.thread, receive.time), value);
                    let track = builder.track(ContainerId::ROOT, communicators.link_type);
                    key.clear();
                    write!(key, "tag {tag}").expect("a string takes any text");
                    builder.link(track, Link { bytes: send.bytes, ..link }, &key);
                }
                (Some(end), None) | (None, Some(end)) => warn_of_unpaired(builder, end),
                (None, None) => return,
            }
        }
    }
}

fn warn_of_unpaired(builder: &mut Builder, end: End) {
    let Channel { sender, receiver, tag, .. } = end.channel;
    let [sender, receiver] = [sender, receiver].map(|id| &builder.so_far()[id].name);
    let subject = format!("tag {tag} from {sender} to {receiver}");
    builder.count_record(end.time);
    builder.warn(Flaw::UnpairedLink, subject);
}
