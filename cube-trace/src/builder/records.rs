//! The records of states, events and variables.

use super::Builder;
use crate::{Change, Content, Flaw, StackId, Time, TrackId, ValueId, Variable};

impl Builder {
    /// The states that are open on a track, innermost first.
    pub(crate) fn states_outwards(&self, track: TrackId) -> impl Iterator<Item = ValueId> {
        let (stacks, innermost) = (&self.trace.stacks, self.cursors[track.index()].stack);
        let outwards = std::iter::successors(Some(innermost), |&stack| Some(stacks.parent(stack)));
        outwards.map_while(|stack| stacks.value(stack))
    }

    /// The stack that the next state of a track would continue.
    pub(crate) fn call_path(&self, track: TrackId) -> StackId {
        let cursor = &self.cursors[track.index()];
        if cursor.stack == StackId::EMPTY { cursor.caller } else { cursor.stack }
    }

    /// Sets the [`caller`](crate::Stacks::caller) of the track's coming outermost states.
    pub(crate) fn continue_from(&mut self, track: TrackId, caller: StackId) {
        self.cursors[track.index()].caller = caller;
    }

    /// How many states are open on a track.
    #[inline]
    pub fn height(&self, track: TrackId) -> usize {
        self.trace.stacks.height(self.cursors[track.index()].stack)
    }

    /// The innermost state that is open on a track.
    #[inline]
    pub fn innermost(&self, track: TrackId) -> Option<ValueId> {
        self.trace.stacks.value(self.cursors[track.index()].stack)
    }

    /// Opens a state inside those that are open.
    #[inline]
    pub fn push(&mut self, track: TrackId, time: Time, value: ValueId) {
        self.open(track, time, self.cursors[track.index()].stack, value, Change::Enter);
    }

    /// Like [`push`](Self::push), for a state that was suspended. It counts as no visit.
    pub fn resume(&mut self, track: TrackId, time: Time, value: ValueId) {
        self.open(track, time, self.cursors[track.index()].stack, value, Change::Resume);
    }

    /// Ends all open states, and opens one.
    #[inline]
    pub fn set(&mut self, track: TrackId, time: Time, value: ValueId) {
        self.open(track, time, StackId::EMPTY, value, Change::Enter);
        self.cursors[track.index()].rests_on_set = true;
    }

    /// Ends the innermost state.
    #[inline]
    pub fn pop(&mut self, track: TrackId, time: Time) {
        let Some(time) = self.advance(track, time) else { return };
        match self.cursors[track.index()].stack {
            StackId::EMPTY => self.warn_about(Flaw::StrayPop, track),
            stack => self.step(track, time, self.trace.stacks.parent(stack), Change::Leave),
        }
    }

    /// Ends all states but the `height` outermost.
    pub fn unwind(&mut self, track: TrackId, time: Time, height: usize) {
        let Some(time) = self.advance(track, time) else { return };
        let before = self.cursors[track.index()].stack;
        let surplus = self.height(track).saturating_sub(height);
        let stack = (0..surplus).fold(before, |stack, _| self.trace.stacks.parent(stack));
        if stack != before {
            self.step(track, time, stack, Change::Leave);
        }
    }

    /// Adds an instant.
    pub fn event(&mut self, track: TrackId, time: Time, value: ValueId) {
        let Some(time) = self.advance(track, time) else { return };
        let Content::Events(events) = self.content(track) else { panic!("not a track of events") };
        events.times.push(time);
        events.values.push(value);
        self.latest = Some((track, events.times.len() as u32 - 1));
    }

    /// Gives a variable a value. Of several at the same time, the last holds.
    pub fn set_variable(&mut self, track: TrackId, time: Time, value: f64) {
        let Some(time) = self.advance(track, time) else { return };
        let variable = self.variable(track);
        if variable.times.last() == Some(&time) {
            variable.values.pop();
        } else {
            variable.times.push(time);
        }
        variable.values.push(value);
        self.latest = Some((track, variable.times.len() as u32 - 1));
    }

    /// Adds to the value of a variable.
    pub fn add_to_variable(&mut self, track: TrackId, time: Time, amount: f64) {
        let before = self.variable(track).values.last().copied();
        if before.is_none() {
            self.warn_about(Flaw::UnsetVariable, track);
        }
        self.set_variable(track, time, before.unwrap_or(0.0) + amount);
    }

    fn variable(&mut self, track: TrackId) -> &mut Variable {
        match self.content(track) {
            Content::Variable(variable) => variable,
            _ => panic!("not the track of a variable"),
        }
    }

    #[inline]
    pub(super) fn content(&mut self, track: TrackId) -> &mut Content {
        &mut self.trace.tracks[track.index()].content
    }

    /// The time that the track's next record gets, unless it is to be skipped.
    #[inline]
    fn advance(&mut self, track: TrackId, time: Time) -> Option<Time> {
        let time = self.admit(track, time)?;
        let cursor = &mut self.cursors[track.index()];
        cursor.time = cursor.time.max(time);
        let reached = cursor.time;
        if time < reached {
            self.warn_about(Flaw::TimeRunsBackwards, track);
        }
        Some(reached)
    }

    #[inline]
    fn open(&mut self, track: TrackId, time: Time, base: StackId, value: ValueId, how: Change) {
        let Some(time) = self.advance(track, time) else { return };
        let stacks = &mut self.trace.stacks;
        let (known, caller) = match base {
            StackId::EMPTY => (&mut self.outermost, self.cursors[track.index()].caller),
            _ => (&mut self.stacks, base),
        };
        let stack =
            *known.entry((caller, value)).or_insert_with(|| stacks.add(base, caller, value));
        self.cursors[track.index()].rests_on_set &= base != StackId::EMPTY;
        self.step(track, time, stack, how);
    }

    #[inline]
    pub(super) fn step(&mut self, track: TrackId, time: Time, stack: StackId, change: Change) {
        let Content::States(states) = self.content(track) else { panic!("not a track of states") };
        states.add(time, stack, change);
        self.latest = Some((track, states.times().len() as u32 - 1));
        self.cursors[track.index()].stack = stack;
    }
}
