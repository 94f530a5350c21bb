//! A short cut for lines that repeat an earlier one but for their time, as most do.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::header::Action;
use super::lines::word_end;
use crate::{Builder, Time, TrackId, ValueId};

/// Bounds on the memory for lines that may never come again.
const MOST_LINES: usize = 1 << 18;
const LONGEST_TAIL: usize = 43;

/// A record of a state or an event, without its time.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) action: Action,
    pub(super) track: TrackId,
    pub(super) value: Option<ValueId>,
}

impl Effect {
    #[inline]
    pub(super) fn apply(self, builder: &mut Builder<'_>, time: Time) {
        match (self.action, self.value) {
            (Action::Push, Some(value)) => builder.push(self.track, time, value),
            (Action::Set, Some(value)) => builder.set(self.track, time, value),
            (_, Some(value)) => builder.event(self.track, time, value),
            (Action::Pop, None) => builder.pop(self.track, time),
            (_, None) => builder.unwind(self.track, time, 0),
        }
    }
}

/// A whole line that starts with a short number, a blank and a time.
pub(super) struct Parts<'a> {
    /// The number after a 1, since ids are matched as text and `07` is not `7`.
    id: u32,
    pub(super) time: &'a str,
    tail: &'a [u8],
    /// With the line's end.
    pub(super) length: usize,
}

impl<'a> Parts<'a> {
    /// Those of the first line of `text`, if its id is wanted.
    #[inline]
    fn of(text: &'a str, is_wanted: impl FnOnce(u32) -> bool) -> Option<Self> {
        let bytes = text.as_bytes();
        let mut id = 1;
        let mut id_end = 0;
        while let Some(digit @ b'0'..=b'9') = bytes.get(id_end).filter(|_| id_end < 8) {
            (id, id_end) = (10 * id + u32::from(digit - b'0'), id_end + 1);
        }
        let [b' ' | b'\t', b'0'..=b'9', ..] = bytes[id_end..] else { return None };
        if id_end == 0 || !is_wanted(id) {
            return None;
        }
        let time_end = word_end(bytes, id_end + 1);
        let end = time_end + memchr::memchr(b'\n', &bytes[time_end..])?;
        let (time, tail) = (&text[id_end + 1..time_end], &bytes[time_end..end]);
        Some(Self { id, time, tail, length: end + 1 })
    }
}

/// It fills one line of the processor's cache.
#[repr(align(64))]
struct Known {
    id: u32,
    tail: [u8; LONGEST_TAIL],
    tail_length: u8,
    effect: Effect,
}

impl Known {
    #[inline]
    fn key(&self) -> (u32, &[u8]) {
        (self.id, &self.tail[..self.tail_length.into()])
    }
}

#[derive(Default)]
pub(super) struct Repeats {
    lines: HashTable<Known>,
    hasher: DefaultHashBuilder,
    /// A bit for each class of ids that has a line here, which spares the others the search.
    classes: u64,
}

/// Ids that count up from any start fall into different classes.
#[inline]
fn class(id: u32) -> u64 {
    1 << (id % 61)
}

impl Repeats {
    /// The parts of the first line of `text` and what it does, if it is known.
    #[inline]
    pub(super) fn find<'a>(&self, text: &'a str) -> Option<(Parts<'a>, Effect)> {
        let parts = Parts::of(text, |id| self.classes & class(id) != 0)?;
        let key = (parts.id, parts.tail);
        let known = self.lines.find(self.hasher.hash_one(key), |known| known.key() == key)?;
        Some((parts, known.effect))
    }

    /// Notes what the first line of `text` has done, which [`find`](Self::find) did not know.
    pub(super) fn add(&mut self, text: &str, effect: Effect) {
        let Self { lines, hasher, classes } = self;
        let Some(Parts { id, tail, .. }) = Parts::of(text, |_| true) else { return };
        if lines.len() < MOST_LINES && tail.len() <= LONGEST_TAIL {
            let mut known = Known { id, tail: [0; _], tail_length: tail.len() as u8, effect };
            known.tail[..tail.len()].copy_from_slice(tail);
            lines.insert_unique(hasher.hash_one((id, tail)), known, |it| hasher.hash_one(it.key()));
            *classes |= class(id);
        }
    }

    /// For when a definition may have changed what a name means.
    pub(super) fn forget(&mut self) {
        self.lines = HashTable::new();
    }
}
