//! States, stored as the steps from one stack to the next: 12 bytes for each.

use std::ops::Range;

use super::shares::{Level, Share};
use super::{cut_at, gallop, positions};
use crate::{Amount, MeasureId, StackId, Stacks, Time, ValueId};

/// What a [`Step`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// States end, and none begins.
    Leave,
    /// The innermost state of the new stack begins. Any that was as deep or deeper ends.
    Enter,
    /// Like `Enter`, but the state was only suspended, so this is no visit.
    Resume,
}

/// From `time` until the next step, `stack` holds the open states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// When it happens.
    pub time: Time,
    /// The open states after it.
    pub stack: StackId,
    /// What it does.
    pub change: Change,
}

/// One interval of a track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct State {
    /// When it begins.
    pub start: Time,
    /// When it ends.
    pub end: Time,
    /// What it is.
    pub value: ValueId,
    /// It and the states around it.
    pub stack: StackId,
    /// The number of states around it.
    pub depth: u32,
    pub(crate) first_step: u32,
    /// The step that leaves it, unless it ends along with another or by being replaced.
    pub(crate) last_step: Option<u32>,
}

/// A stack and a change in one word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark(u32);

impl Mark {
    #[inline]
    pub(super) fn stack(self) -> StackId {
        StackId(self.0 >> 2)
    }

    #[inline]
    pub(super) fn visits(self) -> u32 {
        self.0 & 1
    }

    fn change(self) -> Change {
        match self.0 & 3 {
            0 => Change::Leave,
            1 => Change::Enter,
            _ => Change::Resume,
        }
    }
}

/// The steps of a track. The last one leads to the empty stack.
#[derive(Clone, Debug, Default)]
pub struct States {
    pub(super) times: Vec<Time>,
    pub(super) marks: Vec<Mark>,
    /// Summaries of ever longer blocks of steps.
    pub(super) levels: Vec<Level>,
    /// The amounts of each measure that has some, in the order of their ends.
    amounts: Vec<(MeasureId, Vec<Amount>)>,
}

#[doc(hidden)]
impl States {
    #[inline]
    pub(crate) fn add(&mut self, time: Time, stack: StackId, change: Change) {
        self.times.push(time);
        self.marks.push(Mark(stack.0 << 2 | change as u32));
    }

    pub(crate) fn add_amount(&mut self, measure: MeasureId, amount: Amount) {
        match self.amounts.iter_mut().find(|(known, _)| *known == measure) {
            Some((_, amounts)) => amounts.push(amount),
            None => self.amounts.push((measure, vec![amount])),
        }
    }

    /// The amounts that may have a part in a range of time.
    pub(crate) fn amounts_near(
        &self,
        range: Range<Time>,
    ) -> impl Iterator<Item = (MeasureId, &Amount)> {
        self.amounts.iter().flat_map(move |(measure, amounts)| {
            let rest = &amounts[amounts.partition_point(|amount| amount.time < range.start)..];
            rest.iter().filter(move |amount| amount.since < range.end).map(|it| (*measure, it))
        })
    }

    /// When each step happens.
    pub fn times(&self) -> &[Time] {
        &self.times
    }

    /// The number of intervals.
    pub fn count(&self) -> usize {
        self.marks.iter().filter(|mark| mark.change() != Change::Leave).count()
    }

    /// The step at a position.
    #[inline]
    pub fn step(&self, position: usize) -> Step {
        let mark = self.marks[position];
        Step { time: self.times[position], stack: mark.stack(), change: mark.change() }
    }

    /// All steps, in order.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = Step> + ExactSizeIterator {
        (0..self.times.len()).map(|position| self.step(position))
    }

    /// The stack that the step at `position` starts from.
    #[inline]
    pub fn stack_before(&self, position: usize) -> StackId {
        position.checked_sub(1).map_or(StackId::EMPTY, |before| self.marks[before].stack())
    }

    /// Hands `sink` exact shares that add up to a range of time. A stack may come many times.
    ///
    /// A visit counts if it starts in the range. The cost grows with the logarithm of the steps.
    pub fn for_each_share(&self, range: Range<Time>, sink: impl FnMut(Share)) {
        self.shares_between(positions(&self.times, range.clone()), range, sink);
    }

    /// Like [`for_each_share`](Self::for_each_share) for ranges that rise, but searches only from
    /// where the last one ended. `cursor` keeps that place, and starts as 0.
    pub fn for_each_next_share(
        &self,
        cursor: &mut usize,
        range: Range<Time>,
        sink: impl FnMut(Share),
    ) {
        let first = *cursor + gallop(&self.times[*cursor..], |time| time < range.start);
        *cursor = first + gallop(&self.times[first..], |time| time < range.end);
        self.shares_between(first..*cursor, range, sink);
    }

    /// Cuts time at the rising `edges`, and hands `sink` the shares of each column, left to right.
    ///
    /// A share that fills several columns comes once, with the ticks of them all.
    pub fn sweep(&self, edges: &[Time], mut sink: impl FnMut(Range<usize>, Share)) {
        for (columns, steps) in cut_at(&self.times, edges) {
            let range = edges[columns.start]..edges[columns.end];
            self.shares_between(steps, range, |share| sink(columns.clone(), share));
        }
    }

    /// Like [`for_each_share`](Self::for_each_share), given the steps that lie in the range.
    #[inline]
    fn shares_between(&self, steps: Range<usize>, range: Range<Time>, mut sink: impl FnMut(Share)) {
        let lead_ends = if steps.is_empty() { range.end } else { self.times[steps.start] };
        if lead_ends > range.start {
            let stack = self.stack_before(steps.start);
            sink(Share { stack, visits: 0, ticks: lead_ends - range.start });
        }
        if !steps.is_empty() {
            let last = steps.end - 1;
            self.whole_steps(steps.start..last, &mut sink);
            let (mark, ticks) = (self.marks[last], range.end - self.times[last]);
            sink(Share { stack: mark.stack(), visits: mark.visits(), ticks });
        }
    }

    pub(crate) fn intervals(&self, stacks: &Stacks) -> Vec<State> {
        let mut states: Vec<State> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        for (position, step) in self.steps().enumerate() {
            let kept = step.kept(stacks);
            for (nesting, ended) in open.drain(kept..).enumerate() {
                states[ended].close(position, step, nesting == 0);
            }
            if let Some(state) = step.opens(position, stacks) {
                open.push(states.len());
                states.push(state);
            }
        }
        states
    }
}

impl Step {
    /// How many of the states that were open go on.
    #[inline]
    pub(crate) fn kept(&self, stacks: &Stacks) -> usize {
        stacks.height(self.stack) - usize::from(self.change != Change::Leave)
    }

    /// The state that begins, as yet without its end.
    pub(super) fn opens(&self, position: usize, stacks: &Stacks) -> Option<State> {
        let value = stacks.value(self.stack).filter(|_| self.change != Change::Leave)?;
        Some(State {
            start: self.time,
            end: self.time,
            value,
            stack: self.stack,
            depth: self.kept(stacks) as u32,
            first_step: position as u32,
            last_step: None,
        })
    }
}

impl State {
    pub(super) fn close(&mut self, position: usize, step: Step, is_outermost: bool) {
        self.end = step.time;
        self.last_step = (is_outermost && step.change == Change::Leave).then_some(position as u32);
    }
}
