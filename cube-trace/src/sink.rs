//! Where the records of a trace go while it is read.

use crate::{Amount, FieldNames, Link, MeasureId, Result, Step, Time, Trace, TrackId, ValueId};

/// Something that happens on a track. The records of a track come in the order of time, but for
/// links and amounts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Record<'a> {
    /// The open states change. The last step of a track leads to the empty stack.
    Step(Step),
    Event {
        time: Time,
        value: ValueId,
    },
    /// A variable takes a value, which may replace one of the same time.
    Value {
        time: Time,
        value: f64,
        replaces: bool,
    },
    /// The last value of a variable ends.
    End(Time),
    Link {
        link: Link,
        key: &'a str,
    },
    Amount(MeasureId, Amount),
}

/// Extra fields of a record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extra<'a> {
    pub(crate) names: FieldNames,
    /// Each on a line of its own.
    pub(crate) values: &'a str,
}

/// Keeps, sums up or prints records.
///
/// Its methods get the *outline* of the trace: the definitions so far, with empty tracks.
pub(crate) trait Sink {
    /// Whether it has a use for extra fields, which take time to read.
    fn wants_fields(&self) -> bool {
        true
    }

    /// Comes before any record, once the rate of the clock is known.
    fn begin(&mut self, _outline: &Trace) {}

    fn take(&mut self, outline: &Trace, track: TrackId, record: Record<'_>, extras: &[Extra<'_>]);

    /// Fails if reading should stop. Readers ask now and then.
    fn check(&mut self) -> Result<()> {
        Ok(())
    }
}

/// Passes on what belongs to some of the containers.
pub(crate) struct Filter<'a> {
    /// By container.
    pub(crate) is_kept: &'a [bool],
    pub(crate) sink: &'a mut dyn Sink,
}

impl Sink for Filter<'_> {
    fn wants_fields(&self) -> bool {
        self.sink.wants_fields()
    }

    fn begin(&mut self, outline: &Trace) {
        self.sink.begin(outline);
    }

    fn take(&mut self, outline: &Trace, track: TrackId, record: Record<'_>, extras: &[Extra<'_>]) {
        let holder = outline[track].container;
        let containers = match record {
            Record::Link { link, .. } => [link.from, link.to],
            _ => [holder, holder],
        };
        if containers.iter().all(|id| self.is_kept.get(id.index()) == Some(&true)) {
            self.sink.take(outline, track, record, extras);
        }
    }

    fn check(&mut self) -> Result<()> {
        self.sink.check()
    }
}
