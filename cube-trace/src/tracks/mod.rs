//! What one container holds of one type, in the order of time.

mod links;
mod search;
mod shares;
mod states;
mod variable;

use std::ops::Range;

pub use links::{Link, Links};
pub use shares::Share;
pub(crate) use shares::Tally;
pub use states::{Change, State, States, Step};
pub use variable::{Extent, Variable};

use crate::fields::Note;
use crate::{ContainerId, Kind, Time, TypeId, ValueId};

/// The entities of one type in one container.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// The container.
    pub container: ContainerId,
    /// The type.
    pub type_id: TypeId,
    /// The entities.
    pub content: Content,
    /// Sorted by record.
    pub(crate) notes: Vec<Note>,
}

/// The entities of a track.
#[derive(Clone, Debug)]
pub enum Content {
    /// Intervals, which may nest.
    States(States),
    /// Instants.
    Events(Events),
    /// A step function.
    Variable(Variable),
    /// Arrows between containers.
    Links(Links),
}

impl Content {
    pub(crate) fn empty(kind: Kind) -> Self {
        match kind {
            Kind::State => Self::States(States::default()),
            Kind::Event => Self::Events(Events::default()),
            Kind::Variable => Self::Variable(Variable::default()),
            Kind::Link => Self::Links(Links::default()),
            Kind::Container => panic!("a type of containers has no tracks"),
        }
    }
}

/// Instants in the order of time.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub(crate) times: Vec<Time>,
    pub(crate) values: Vec<ValueId>,
}

impl Events {
    /// When each happens.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// What each is.
    pub fn values(&self) -> &[ValueId] {
        &self.values
    }

    /// The positions of those in a range of time.
    pub fn within(&self, range: Range<Time>) -> Range<usize> {
        positions(&self.times, range)
    }

    /// Cuts time at the rising `edges`, and gives each column that has events with their positions.
    #[doc(hidden)]
    pub fn sweep(&self, edges: &[Time]) -> impl Iterator<Item = (usize, Range<usize>)> {
        let filled = cut_at(&self.times, edges).filter(|(_, events)| !events.is_empty());
        filled.map(|(columns, events)| (columns.start, events))
    }
}

/// The positions of the sorted `times` that lie in `range`.
fn positions(times: &[Time], range: Range<Time>) -> Range<usize> {
    let first = times.partition_point(|&time| time < range.start);
    first..first + times[first..].partition_point(|&time| time < range.end)
}

/// The columns between rising `edges`, each with the positions of its `times`.
///
/// Neighbouring columns without any come as one range.
#[inline]
fn cut_at(times: &[Time], edges: &[Time]) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let left = edges.first().copied().unwrap_or(0);
    let (mut column, mut at) = (0, times.partition_point(|&time| time < left));
    std::iter::from_fn(move || {
        let rights = edges.get(column + 1..).filter(|rights| !rights.is_empty())?;
        let next = times.get(at).copied().unwrap_or(Time::MAX);
        let columns = column..column + gallop(rights, |right| right <= next).max(1);
        let inside = at..at + gallop(&times[at..], |time| time < edges[columns.end]);
        (column, at) = (columns.end, inside.end);
        Some((columns, inside))
    })
}

/// The length of the start of `times` that is `before`, at a cost that follows that length.
#[inline]
fn gallop(times: &[Time], before: impl Fn(Time) -> bool) -> usize {
    let mut reach = 1;
    while times.get(reach - 1).is_some_and(|&time| before(time)) {
        reach *= 2;
    }
    let known = reach / 2;
    known + times[known..(reach - 1).min(times.len())].partition_point(|&time| before(time))
}
