//! Arrows, sorted so that those in a range of time are found without a pass over all.

use std::ops::Range;

use crate::{ContainerId, Time, ValueId};

const BLOCK: usize = 256;

/// An arrow from one container to another, such as a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// When it leaves.
    pub start: Time,
    /// When it arrives, which is before it leaves if clocks disagree.
    pub end: Time,
    /// Where it leaves.
    pub from: ContainerId,
    /// Where it arrives.
    pub to: ContainerId,
    /// What it is.
    pub value: ValueId,
    /// The size of the message, or 0 if the trace does not say.
    pub bytes: u64,
    /// The id of its key among the trace's texts.
    pub(crate) record: u32,
}

impl Link {
    /// A link between two ends, each a container and a time.
    pub fn new(from: (ContainerId, Time), to: (ContainerId, Time), value: ValueId) -> Self {
        Self { start: from.1, end: to.1, from: from.0, to: to.0, value, bytes: 0, record: 0 }
    }

    /// The number by which [`Trace::fields`](crate::Trace::fields) knows it.
    pub fn record(&self) -> usize {
        self.record as usize
    }

    pub(crate) fn earlier(&self) -> Time {
        self.start.min(self.end)
    }

    pub(crate) fn later(&self) -> Time {
        self.start.max(self.end)
    }
}

/// The links of a track, in the order of their earlier ends.
#[derive(Clone, Debug, Default)]
pub struct Links {
    pub(crate) links: Vec<Link>,
    /// The latest end in each block of links.
    reach: Vec<Time>,
}

impl Links {
    /// All of them.
    pub fn all(&self) -> &[Link] {
        &self.links
    }

    /// Those whose earlier end is in a range of time.
    pub fn beginning_in(&self, range: Range<Time>) -> &[Link] {
        let rest = &self.links[self.count_before(range.start)..];
        &rest[..rest.partition_point(|link| link.earlier() < range.end)]
    }

    /// Those that began before `time` and have not ended before it.
    pub fn under_way(&self, time: Time) -> impl Iterator<Item = &Link> {
        let blocks = self.links[..self.count_before(time)].chunks(BLOCK).zip(&self.reach);
        let reaching = blocks.filter(move |&(_, &reach)| reach >= time);
        reaching.flat_map(|(block, _)| block).filter(move |link| link.later() >= time)
    }

    fn count_before(&self, time: Time) -> usize {
        self.links.partition_point(|link| link.earlier() < time)
    }

    pub(crate) fn summarise(&mut self) {
        self.links.shrink_to_fit();
        self.links.sort_unstable_by_key(|link| (link.earlier(), link.record));
        let blocks = self.links.chunks(BLOCK);
        self.reach = blocks.filter_map(|block| block.iter().map(Link::later).max()).collect();
    }
}
