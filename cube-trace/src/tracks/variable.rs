//! A step function, with its extremes and its integral at several resolutions.

use std::ops::Range;

use super::{cut_at, positions};
use crate::Time;

/// Each level sums up this many entries of the one below.
const FAN: usize = 16;

/// The values of a variable. Each holds until the next, and the last until [`end`](Self::end).
#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub(crate) times: Vec<Time>,
    pub(crate) values: Vec<f64>,
    pub(crate) end: Time,
    levels: Vec<Vec<Extent>>,
}

/// What a variable does over some time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// The sum of each value times its ticks.
    pub integral: f64,
    /// For how long the variable has a value.
    pub ticks: Time,
}

impl Extent {
    fn join(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            integral: self.integral + other.integral,
            ticks: self.ticks + other.ticks,
        }
    }

    /// The mean over time.
    pub fn mean(&self) -> f64 {
        if self.ticks > 0 && self.min < self.max {
            self.integral / self.ticks as f64
        } else {
            self.max
        }
    }
}

impl Variable {
    /// When each value is taken. No two times are equal.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// The values.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// When the last value ends.
    pub fn end(&self) -> Time {
        self.end
    }

    /// When the value at a position ends.
    pub fn end_of(&self, position: usize) -> Time {
        self.times.get(position + 1).copied().unwrap_or(self.end)
    }

    /// The position of the value that holds at `time`.
    pub fn position_at(&self, time: Time) -> Option<usize> {
        let after = self.times.partition_point(|&start| start <= time);
        after.checked_sub(1).filter(|_| time <= self.end)
    }

    /// What it does in a range of time, if it has a value there.
    #[doc(hidden)]
    pub fn extent(&self, range: Range<Time>) -> Option<Extent> {
        self.extent_between(positions(&self.times, range.clone()), range)
    }

    /// Cuts time at the rising `edges`, and gives the columns in which it has a value, left to right.
    ///
    /// Columns over which it stays the same come as one range.
    #[doc(hidden)]
    pub fn sweep(&self, edges: &[Time]) -> impl Iterator<Item = (Range<usize>, Extent)> {
        let living = edges.partition_point(|&edge| edge <= self.end) + 1;
        cut_at(&self.times, &edges[..living.min(edges.len())]).filter_map(|(columns, changes)| {
            let range = edges[columns.start]..edges[columns.end];
            Some((columns, self.extent_between(changes, range)?))
        })
    }

    /// Like [`extent`](Self::extent), given the changes that lie in the range.
    fn extent_between(&self, changes: Range<usize>, range: Range<Time>) -> Option<Extent> {
        let last = changes.end.checked_sub(1)?;
        if range.is_empty() || range.start > self.end {
            return None;
        }
        let starts_with_change = self.times.get(changes.start) == Some(&range.start);
        let first = changes.start.saturating_sub(usize::from(!starts_with_change));
        let mut sum = self.clipped(first, &range);
        if last > first {
            sum = sum.join(self.clipped(last, &range));
        }
        let (mut from, mut to) = (first + 1, last);
        for height in 0..=self.levels.len() {
            let is_top = height == self.levels.len();
            while from < to && (is_top || !from.is_multiple_of(FAN)) {
                sum = sum.join(self.entry(height, from));
                from += 1;
            }
            while from < to && !to.is_multiple_of(FAN) {
                to -= 1;
                sum = sum.join(self.entry(height, to));
            }
            if from >= to {
                break;
            }
            (from, to) = (from / FAN, to / FAN);
        }
        Some(sum)
    }

    fn clipped(&self, position: usize, range: &Range<Time>) -> Extent {
        let ticks = self.end_of(position).min(range.end) - self.times[position].max(range.start);
        let value = self.values[position];
        Extent { min: value, max: value, integral: value * ticks as f64, ticks }
    }

    fn entry(&self, height: usize, position: usize) -> Extent {
        match height.checked_sub(1) {
            Some(level) => self.levels[level][position],
            None => self.clipped(position, &(Time::MIN..Time::MAX)),
        }
    }

    /// Adds a value, in place of the last if that has the same time, and tells its position.
    pub(crate) fn set(&mut self, time: Time, value: f64) -> usize {
        if self.times.last() == Some(&time) {
            self.values.pop();
        } else {
            self.times.push(time);
        }
        self.values.push(value);
        self.values.len() - 1
    }

    pub(crate) fn summarise(&mut self) {
        self.times.shrink_to_fit();
        self.values.shrink_to_fit();
        let mut count = self.times.len() / FAN;
        while count > 0 {
            let entry = |position| self.entry(self.levels.len(), position);
            let block =
                |first| (first + 1..first + FAN).map(entry).fold(entry(first), Extent::join);
            let level = (0..count).map(|index| block(index * FAN)).collect();
            self.levels.push(level);
            count /= FAN;
        }
    }
}
