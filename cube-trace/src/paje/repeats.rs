//! A short cut for lines that repeat an earlier one but for their time, as most do.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::header::Action;
use super::lines::word_end;
use crate::{Builder, Time, TrackId, ValueId};

/// Bounds on the memory for lines that may never come again.
const MOST_LINES: usize = 1 << 18;
const LONGEST_LINE: usize = 128;

/// A record of a state or an event, without its time.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    pub(super) action: Action,
    pub(super) track: TrackId,
    pub(super) value: Option<ValueId>,
}

impl Effect {
    #[inline]
    pub(super) fn apply(self, builder: &mut Builder, time: Time) {
        match (self.action, self.value) {
            (Action::Push, Some(value)) => builder.push(self.track, time, value),
            (Action::Set, Some(value)) => builder.set(self.track, time, value),
            (_, Some(value)) => builder.event(self.track, time, value),
            (Action::Pop, None) => builder.pop(self.track, time),
            (_, None) => builder.unwind(self.track, time, 0),
        }
    }
}

/// A whole line that starts with two plain words.
pub(super) struct Parts<'a> {
    id: &'a [u8],
    pub(super) time: &'a str,
    tail: &'a [u8],
    /// With the line's end.
    pub(super) length: usize,
}

impl<'a> Parts<'a> {
    /// Those of the first line of `text`.
    #[inline]
    pub(super) fn of(text: &'a str) -> Option<Self> {
        let bytes = text.as_bytes();
        let id_end = word_end(bytes, 0);
        let [b' ' | b'\t', b'0'..=b'9', ..] = bytes[id_end..] else { return None };
        let time_end = word_end(bytes, id_end + 1);
        let end = time_end + memchr::memchr(b'\n', &bytes[time_end..])?;
        let (id, time, tail) =
            (&bytes[..id_end], &text[id_end + 1..time_end], &bytes[time_end..end]);
        Some(Self { id, time, tail, length: end + 1 })
    }
}

struct Known {
    /// The id, then the tail, which starts with what no id has.
    text: Box<[u8]>,
    hash: u64,
    effect: Effect,
}

#[derive(Default)]
pub(super) struct Repeats {
    lines: HashTable<Known>,
    hasher: DefaultHashBuilder,
}

impl Repeats {
    #[inline]
    fn hash(&self, parts: &Parts<'_>) -> u64 {
        let id = parts.id.iter().fold(0_u64, |sum, &byte| sum.rotate_left(8) ^ u64::from(byte));
        self.hasher.hash_one((id, parts.tail))
    }

    #[inline]
    pub(super) fn find(&self, parts: &Parts<'_>) -> Option<Effect> {
        let is_same = |known: &Known| {
            let Some((id, tail)) = known.text.split_at_checked(parts.id.len()) else {
                return false;
            };
            id.iter().eq(parts.id) && tail == parts.tail
        };
        self.lines.find(self.hash(parts), is_same).map(|known| known.effect)
    }

    /// Notes what a line that [`find`](Self::find) did not know has done.
    pub(super) fn add(&mut self, parts: &Parts<'_>, fields: &[&str], effect: Effect) {
        // Quotes or a leading blank would make the words something other than the fields.
        let is_plain = fields[0].as_bytes() == parts.id && fields[1] == parts.time;
        if is_plain && self.lines.len() < MOST_LINES && parts.length <= LONGEST_LINE {
            let (text, hash) = ([parts.id, parts.tail].concat().into(), self.hash(parts));
            self.lines.insert_unique(hash, Known { text, hash, effect }, |known| known.hash);
        }
    }

    /// For when a definition may have changed what a name means.
    pub(super) fn forget(&mut self) {
        self.lines = HashTable::new();
    }
}
