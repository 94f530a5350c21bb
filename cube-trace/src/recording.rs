//! Keeps the records of a range of time in memory, as the tracks of a trace.

use std::ops::Range;

use crate::fields::{Note, Texts};
use crate::sink::{Extra, Record, Sink};
use crate::tracks::Tally;
use crate::window::Window;
use crate::{Change, Content, Link, Result, StackId, Stacks, States, Step, Time, Trace, TrackId};
use crate::{Track, Variable};

/// The most records in memory. Those of a track are numbered with 32 bits.
const RECORD_LIMIT: u64 = 1_000_000_000;

pub(crate) struct Recording {
    window: Window,
    /// The first and the last time that is kept.
    range: Range<Time>,
    tracks: Vec<Track>,
    /// By track.
    carried: Vec<Carried>,
    texts: Texts,
    records: u64,
}

/// What a track carries into the range from the time before it.
#[derive(Clone, Copy)]
enum Carried {
    Nothing,
    Stack(StackId),
    Value(f64),
}

impl Recording {
    pub(crate) fn new(window: Window) -> Self {
        Self {
            window,
            range: 0..0,
            tracks: Vec::new(),
            carried: Vec::new(),
            texts: Texts::default(),
            records: 0,
        }
    }

    /// Fills the tracks of `outline`, and builds their summaries.
    pub(crate) fn into_trace(self, outline: Trace) -> Trace {
        let mut trace = outline;
        let mut tally = Tally::new(trace.stacks.count());
        for (track, kept) in trace.tracks.iter_mut().zip(self.tracks) {
            *track = kept;
            match &mut track.content {
                Content::States(states) => states.summarise(&mut tally),
                Content::Variable(variable) => variable.summarise(),
                Content::Links(links) => links.summarise(),
                Content::Events(_) => {}
            }
        }
        trace.texts = self.texts;
        let clip = |time: &mut Time| *time = (*time).clamp(self.range.start, self.range.end);
        clip(&mut trace.start);
        clip(&mut trace.end);
        for container in &mut trace.containers {
            clip(&mut container.start);
            clip(&mut container.end);
        }
        trace
    }

    /// Stores a record if it lies in the range, and then tells its number in its track.
    #[inline]
    fn store(&mut self, stacks: &Stacks, track: TrackId, record: Record<'_>) -> Option<usize> {
        let Range { start: first, end: last } = self.range;
        let carried = &mut self.carried[track.index()];
        match (&mut self.tracks[track.index()].content, record) {
            (Content::States(_), Record::Step(step)) if step.time < first => {
                *carried = Carried::Stack(step.stack);
                None
            }
            (Content::States(states), Record::Step(step)) => {
                if let Carried::Stack(stack) = std::mem::replace(carried, Carried::Nothing) {
                    resume(states, stacks, first, stack);
                }
                add_step(states, step, last)
            }
            (Content::States(states), Record::Amount(measure, amount)) => {
                if amount.time >= first && amount.since <= last {
                    states.add_amount(measure, amount);
                    self.records += 1;
                }
                None
            }
            (Content::Events(events), Record::Event { time, value }) => {
                (first..=last).contains(&time).then(|| {
                    events.times.push(time);
                    events.values.push(value);
                    events.times.len() - 1
                })
            }
            (Content::Variable(_), Record::Value { time, value, .. }) if time < first => {
                *carried = Carried::Value(value);
                None
            }
            (Content::Variable(variable), Record::Value { time, value, .. }) if time <= last => {
                carry_value(variable, carried, first);
                Some(variable.set(time, value))
            }
            (Content::Variable(variable), Record::End(time)) if time >= first => {
                carry_value(variable, carried, first);
                variable.end = time.min(last);
                None
            }
            (Content::Links(links), Record::Link { link, key }) => {
                (link.later() >= first && link.earlier() <= last).then(|| {
                    let record = self.texts.add(key);
                    links.links.push(Link { record, ..link });
                    record as usize
                })
            }
            _ => None,
        }
    }
}

/// Opens the states that were open when the range began. Their visits lie before it.
#[cold]
fn resume(states: &mut States, stacks: &Stacks, time: Time, innermost: StackId) {
    let outwards: Vec<_> = stacks.outwards(innermost).collect();
    outwards.into_iter().rev().for_each(|stack| states.add(time, stack, Change::Resume));
}

/// The first step after the `last` time of the range ends what is open there.
#[inline]
fn add_step(states: &mut States, step: Step, last: Time) -> Option<usize> {
    let position = states.times().len();
    if step.time <= last {
        states.add(step.time, step.stack, step.change);
        return Some(position);
    }
    if states.stack_before(position) != StackId::EMPTY {
        states.add(last, StackId::EMPTY, Change::Leave);
    }
    None
}

fn carry_value(variable: &mut Variable, carried: &mut Carried, time: Time) {
    if let Carried::Value(value) = std::mem::replace(carried, Carried::Nothing) {
        variable.set(time, value);
    }
}

impl Sink for Recording {
    fn begin(&mut self, outline: &Trace) {
        self.range = self.window.ticks(outline);
    }

    fn take(&mut self, outline: &Trace, track: TrackId, record: Record<'_>, extras: &[Extra<'_>]) {
        if track.index() >= self.tracks.len() {
            self.tracks.extend_from_slice(&outline.tracks[self.tracks.len()..]);
            self.carried.resize(self.tracks.len(), Carried::Nothing);
        }
        let Some(position) = self.store(&outline.stacks, track, record) else { return };
        self.records += 1;
        for extra in extras {
            let values = self.texts.add(extra.values);
            let note = Note { record: position as u32, names: extra.names, values };
            self.tracks[track.index()].notes.push(note);
        }
    }

    fn check(&mut self) -> Result<()> {
        let what = "records in memory; read a range of time or some ranks";
        cube_format::limits::check(self.records, RECORD_LIMIT, what)
    }
}
