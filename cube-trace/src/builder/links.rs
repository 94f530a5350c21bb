//! Links, given whole or as halves that pair by their key.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::Builder;
use crate::sink::{Extra, Record};
use crate::{ContainerId, FieldNames, Flaw, Link, Time, TrackId, ValueId};

/// One end of a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkHalf {
    /// Whether the link leaves here. Otherwise it arrives.
    pub(crate) is_start: bool,
    pub(crate) container: ContainerId,
    pub(crate) time: Time,
    pub(crate) value: ValueId,
    /// The size of the message, or 0.
    pub(crate) bytes: u64,
}

/// A half that waits for the other.
struct Held {
    half: LinkHalf,
    line: Option<u64>,
    extra_names: Option<FieldNames>,
    extra_values: String,
}

/// The halves of one key, which pair first in, first out.
#[derive(Default)]
struct Queue {
    key: String,
    halves: VecDeque<Held>,
}

/// The links that have one end.
#[derive(Default)]
pub(super) struct Waiting {
    queues: HashTable<(TrackId, Queue)>,
    hasher: DefaultHashBuilder,
    /// Allocations to use again, since most keys serve one link.
    spare_queues: Vec<Queue>,
    spare_texts: Vec<String>,
}

impl Waiting {
    fn hold(&mut self, hash: u64, track: TrackId, key: &str, held: Held) {
        let is_wanted = |(own, queue): &(TrackId, Queue)| *own == track && queue.key == key;
        let rehash = |(own, queue): &(TrackId, Queue)| self.hasher.hash_one((*own, &*queue.key));
        let entry = self.queues.entry(hash, is_wanted, rehash).or_insert_with(|| {
            let mut queue = self.spare_queues.pop().unwrap_or_default();
            key.clone_into(&mut queue.key);
            queue.halves.reserve_exact(1);
            (track, queue)
        });
        entry.into_mut().1.halves.push_back(held);
    }

    /// The oldest half of a key, if it is the other end of `half`.
    fn partner(&mut self, hash: u64, track: TrackId, key: &str, half: &LinkHalf) -> Option<Held> {
        let is_wanted = |(own, queue): &(TrackId, Queue)| *own == track && queue.key == key;
        let mut entry = self.queues.find_entry(hash, is_wanted).ok()?;
        let halves = &mut entry.get_mut().1.halves;
        let held = halves.pop_front_if(|held| held.half.is_start != half.is_start)?;
        if halves.is_empty() {
            let ((_, queue), _) = entry.remove();
            self.spare_queues.push(queue);
        }
        Some(held)
    }
}

impl Builder<'_> {
    /// Adds a link of which both ends are known. Links may come in any order.
    pub fn link(&mut self, track: TrackId, link: Link, key: &str) {
        let end = self.count_record(link.end);
        if let Some(start) = self.admit(track, link.start) {
            self.emit(track, Record::Link { link: Link { start, end, ..link }, key });
        }
    }

    /// Adds one end of a link, whose other end has the same `key`. Ends may come in any order.
    pub(crate) fn link_half(&mut self, track: TrackId, half: LinkHalf, key: &str) {
        let Some(time) = self.admit(track, half.time) else { return };
        let half = LinkHalf { time, ..half };
        let hash = self.waiting.hasher.hash_one((track, key));
        if let Some(first) = self.waiting.partner(hash, track, key, &half) {
            return self.complete(track, key, first, half);
        }
        let mut extra_values = self.waiting.spare_texts.pop().unwrap_or_default();
        if self.extra_names.is_some() {
            extra_values.clone_from(&self.extra_values);
        }
        let held = Held { half, line: self.line, extra_names: self.extra_names, extra_values };
        self.waiting.hold(hash, track, key, held);
    }

    fn complete(&mut self, track: TrackId, key: &str, first: Held, second: LinkHalf) {
        let [start, end] =
            if second.is_start { [second, first.half] } else { [first.half, second] };
        let value = first.half.value;
        let link = Link::new((start.container, start.time), (end.container, end.time), value);
        let link = Link { bytes: start.bytes.max(end.bytes), ..link };
        let extras = [
            first.extra_names.map(|names| Extra { names, values: &first.extra_values }),
            self.extra_names.map(|names| Extra { names, values: &self.extra_values }),
        ];
        let extras = match &extras {
            [Some(first), Some(second)] => &[*first, *second],
            [only, None] | [None, only] => only.as_slice(),
        };
        self.sink.take(&self.outline, track, Record::Link { link, key }, extras);
        self.waiting.spare_texts.push(first.extra_values);
        if value != second.value {
            self.warn(Flaw::LinkValuesDiffer, format_args!("key {key}"));
        }
    }

    /// For when all records have come.
    pub(crate) fn warn_of_unpaired_links(&mut self) {
        let waiting = std::mem::take(&mut self.waiting);
        let mut unpaired = Vec::new();
        for (_, queue) in &waiting.queues {
            unpaired.extend(queue.halves.iter().map(|it| (it.line, &queue.key, it.half.container)));
        }
        unpaired.sort_unstable();
        for (line, key, container) in unpaired {
            self.line = line;
            let place = self.outline.place_name(container);
            self.warn(Flaw::UnpairedLink, format_args!("key {key} in {place}"));
        }
    }
}
