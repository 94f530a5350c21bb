//! The records of states, events and variables.

use super::Builder;
use crate::sink::Record;
use crate::{Amount, Change, Flaw, MeasureId, StackId, Step, Time, TrackId, ValueId};

impl Builder<'_> {
    /// How many states are open on a track.
    #[inline]
    pub fn height(&self, track: TrackId) -> usize {
        self.outline.stacks.height(self.cursors[track.index()].stack)
    }

    pub(super) fn innermost(&self, track: TrackId) -> Option<ValueId> {
        self.outline.stacks.value(self.cursors[track.index()].stack)
    }

    /// Opens a state inside those that are open.
    #[inline]
    pub fn push(&mut self, track: TrackId, time: Time, value: ValueId) {
        self.open(track, time, self.cursors[track.index()].stack, value);
    }

    /// Ends all open states, and opens one.
    #[inline]
    pub fn set(&mut self, track: TrackId, time: Time, value: ValueId) {
        self.open(track, time, StackId::EMPTY, value);
        self.cursors[track.index()].rests_on_set = true;
    }

    /// Ends the innermost state.
    #[inline]
    pub fn pop(&mut self, track: TrackId, time: Time) {
        let Some(time) = self.advance(track, time) else { return };
        match self.cursors[track.index()].stack {
            StackId::EMPTY => self.warn_about(Flaw::StrayPop, track, None),
            stack => self.step(track, time, self.outline.stacks.parent(stack), Change::Leave),
        }
    }

    /// Ends all states but the `height` outermost.
    pub fn unwind(&mut self, track: TrackId, time: Time, height: usize) {
        let Some(time) = self.advance(track, time) else { return };
        let before = self.cursors[track.index()].stack;
        let surplus = self.height(track).saturating_sub(height);
        let stack = (0..surplus).fold(before, |stack, _| self.outline.stacks.parent(stack));
        if stack != before {
            self.step(track, time, stack, Change::Leave);
        }
    }

    /// Adds a step of a reader that keeps the stacks itself.
    #[inline]
    pub(crate) fn add_step(&mut self, track: TrackId, step: Step) {
        if let Some(time) = self.advance(track, step.time) {
            self.step(track, time, step.stack, step.change);
        }
    }

    /// Adds the growth of a measure to a track of states.
    pub(crate) fn add_amount(&mut self, track: TrackId, measure: MeasureId, amount: Amount) {
        self.outline.measures[measure.index()].occurs = true;
        self.emit(track, Record::Amount(measure, amount));
    }

    /// Adds an instant.
    pub fn event(&mut self, track: TrackId, time: Time, value: ValueId) {
        if let Some(time) = self.advance(track, time) {
            self.emit(track, Record::Event { time, value });
        }
    }

    /// Gives a variable a value. Of several at the same time, the last holds.
    pub fn set_variable(&mut self, track: TrackId, time: Time, value: f64) {
        let time_before = self.cursors[track.index()].time;
        let Some(time) = self.advance(track, time) else { return };
        self.cursors[track.index()].value = Some(value);
        self.emit(track, Record::Value { time, value, replaces: time == time_before });
    }

    /// Adds to the value of a variable.
    pub fn add_to_variable(&mut self, track: TrackId, time: Time, amount: f64) {
        let before = self.cursors[track.index()].value;
        if before.is_none() {
            self.warn_about(Flaw::UnsetVariable, track, None);
        }
        self.set_variable(track, time, before.unwrap_or(0.0) + amount);
    }

    /// The time that the track's next record gets, unless it is to be skipped.
    #[inline]
    fn advance(&mut self, track: TrackId, time: Time) -> Option<Time> {
        let time = self.admit(track, time)?;
        let cursor = &mut self.cursors[track.index()];
        cursor.time = cursor.time.max(time);
        let reached = cursor.time;
        if time < reached {
            self.warn_about(Flaw::TimeRunsBackwards, track, self.innermost(track));
        }
        Some(reached)
    }

    #[inline]
    fn open(&mut self, track: TrackId, time: Time, base: StackId, value: ValueId) {
        let Some(time) = self.advance(track, time) else { return };
        let stack = self.outline.stacks.intern(base, base, value);
        self.cursors[track.index()].rests_on_set &= base != StackId::EMPTY;
        self.step(track, time, stack, Change::Enter);
    }

    #[inline]
    pub(super) fn step(&mut self, track: TrackId, time: Time, stack: StackId, change: Change) {
        self.cursors[track.index()].stack = stack;
        self.emit(track, Record::Step(Step { time, stack, change }));
    }
}
