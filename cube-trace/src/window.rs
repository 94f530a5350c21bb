//! The part of a trace's time that is read.

use std::ops::Range;

use crate::{Error, ErrorKind, Result, TIME_LIMIT, Time, Trace};

/// A range of time in seconds, which may be open at either end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Window {
    pub(crate) from: Option<f64>,
    pub(crate) to: Option<f64>,
}

impl Window {
    pub(crate) fn ticks(self, trace: &Trace) -> Range<Time> {
        let start = self.from.map_or(-TIME_LIMIT, |seconds| trace.ticks(seconds));
        let end = self.to.map_or(TIME_LIMIT, |seconds| trace.ticks(seconds));
        start..end.max(start)
    }

    pub(crate) fn check(self, trace: &Trace) -> Result<()> {
        let range = self.ticks(trace);
        if range.start > trace.end() || range.end < trace.start() {
            let [start, end] = [trace.start(), trace.end()].map(|time| trace.seconds(time));
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("the range lies outside the trace, which runs from {start} to {end} s"),
            ));
        }
        Ok(())
    }
}
