//! What is counted on call paths besides time and visits: bytes, and hardware counters.

use std::ops::Range;

use cuber::ValueType;

use crate::{StackId, Time};

/// Something that a profile has a metric for.
#[derive(Clone, Debug)]
pub(crate) struct Measure {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) description: String,
    pub(crate) value_type: ValueType,
    /// Whether the trace has an amount of it, at any time.
    pub(crate) occurs: bool,
}

/// By how much a measure grew between two times, while a stack was open.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Amount {
    /// When it began to grow. Bytes come at an instant, and then this equals `time`.
    pub since: Time,
    /// When it had grown by `value`.
    pub time: Time,
    /// The open states.
    pub stack: StackId,
    /// The growth.
    pub value: f64,
}

impl Amount {
    /// Its part in a range of time, had it grown evenly. The parts of adjacent ranges add up.
    #[inline]
    pub(crate) fn within(&self, range: &Range<Time>, measure: &Measure) -> f64 {
        if self.since == self.time {
            return if range.contains(&self.time) { self.value } else { 0.0 };
        }
        let grown_by = |time: Time| {
            if time >= self.time {
                return self.value;
            }
            let share =
                (time.max(self.since) - self.since) as f64 / (self.time - self.since) as f64;
            let part = self.value * share;
            if measure.value_type.is_integer() { part.trunc() } else { part }
        };
        grown_by(range.end) - grown_by(range.start)
    }
}
