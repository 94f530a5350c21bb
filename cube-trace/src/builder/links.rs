//! Links, given whole or as halves that pair by their key.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::Builder;
use crate::{ContainerId, Content, Flaw, Link, Time, Trace, TrackId, ValueId};

/// One end of a link.
#[derive(Clone, Copy, Debug)]
pub struct LinkHalf<'a> {
    /// Whether the link leaves here. Otherwise it arrives.
    pub is_start: bool,
    /// Where it does.
    pub container: ContainerId,
    /// When it does.
    pub time: Time,
    /// What the link is.
    pub value: ValueId,
    /// The size of the message, or 0.
    pub bytes: u64,
    /// What the other half has too. Halves that share a key pair first in, first out.
    pub key: &'a str,
}

/// Stands for the container of an end that has not come yet.
const MISSING: ContainerId = ContainerId(u32::MAX);

/// The links that have one end. Each is in its track already, and keeps its line as the other time.
#[derive(Debug, Default)]
pub(super) struct Waiting {
    /// The oldest of each key, as a track and a position.
    oldest: HashTable<(TrackId, u32)>,
    /// Those behind it, for keys that are used again before they are paired.
    queues: hashbrown::HashMap<(TrackId, u32), VecDeque<u32>>,
    hasher: DefaultHashBuilder,
}

fn links_of(trace: &Trace, track: TrackId) -> &[Link] {
    match &trace[track].content {
        Content::Links(links) => &links.links,
        _ => panic!("not a track of links"),
    }
}

impl Builder {
    /// Adds a link of which both ends are known. Links may come in any order.
    pub fn link(&mut self, track: TrackId, mut link: Link, key: &str) {
        link.end = self.count_record(link.end);
        if let Some(start) = self.admit(track, link.start) {
            self.store(track, Link { start, ..link }, key);
        }
    }

    /// Adds one end of a link. Ends may come in any order.
    pub fn link_half(&mut self, track: TrackId, half: LinkHalf<'_>) {
        let Some(time) = self.admit(track, half.time) else { return };
        let (trace, Waiting { oldest, queues, hasher }) = (&self.trace, &mut self.waiting);
        let key_of = |&(track, at): &(TrackId, u32)| {
            (track, trace.key(&links_of(trace, track)[at as usize]))
        };
        let (links, wanted) = (links_of(trace, track), (track, half.key));
        let (hash, next) = (hasher.hash_one(wanted), links.len() as u32);
        match oldest.find_entry(hash, |held| held.0 == track && key_of(held) == wanted) {
            Ok(mut found) => {
                let held = *found.get();
                if (links[held.1 as usize].from == MISSING) == half.is_start {
                    let mut queue = queues.remove(&held).unwrap_or_default();
                    match queue.pop_front() {
                        Some(behind) => {
                            found.get_mut().1 = behind;
                            queues.insert((track, behind), queue);
                        }
                        None => drop(found.remove()),
                    }
                    return self.complete(track, held.1, time, half);
                }
                queues.entry(held).or_default().push_back(next);
            }
            Err(_) => {
                oldest.insert_unique(hash, (track, next), |held| hasher.hash_one(key_of(held)));
            }
        }
        let (here, absent) = ((half.container, time), (MISSING, self.line.unwrap_or(0) as Time));
        let (from, to) = if half.is_start { (here, absent) } else { (absent, here) };
        self.store(track, Link { bytes: half.bytes, ..Link::new(from, to, half.value) }, half.key);
    }

    fn links(&mut self, track: TrackId) -> &mut Vec<Link> {
        match self.content(track) {
            Content::Links(links) => &mut links.links,
            _ => panic!("not a track of links"),
        }
    }

    fn store(&mut self, track: TrackId, link: Link, key: &str) {
        let record = self.trace.texts.add(key);
        self.links(track).push(Link { record, ..link });
        self.latest = Some((track, record));
    }

    fn complete(&mut self, track: TrackId, position: u32, time: Time, half: LinkHalf<'_>) {
        let link = &mut self.links(track)[position as usize];
        match half.is_start {
            true => (link.from, link.start) = (half.container, time),
            false => (link.to, link.end) = (half.container, time),
        }
        link.bytes = link.bytes.max(half.bytes);
        let (record, value) = (link.record, link.value);
        self.latest = Some((track, record));
        if value != half.value {
            self.warn(Flaw::LinkValuesDiffer, format_args!("key {}", half.key));
        }
    }

    pub(super) fn drop_unpaired_links(&mut self) {
        if std::mem::take(&mut self.waiting).oldest.is_empty() {
            return;
        }
        let mut unpaired = Vec::new();
        for track in &mut self.trace.tracks {
            let Content::Links(links) = &mut track.content else { continue };
            let halves = links.links.extract_if(.., |link| link.from.max(link.to) == MISSING);
            let line = |link: &Link| if link.from == MISSING { link.start } else { link.end };
            unpaired.extend(halves.map(|link| (line(&link) as u64, link.record)));
        }
        unpaired.sort_unstable();
        for (line, key) in unpaired {
            self.line = (line > 0).then_some(line);
            self.warn_with(Flaw::UnpairedLink, |trace| format!("key {}", trace.texts.get(key)));
        }
    }
}
