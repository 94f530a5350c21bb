//! Where a thread was at each time, in eight bytes for each step.

use std::ops::Range;

use hashbrown::HashMap;

use crate::{StackId, Time};

/// The fewest steps between two checkpoints, and the number for each stack that occurs. So they
/// take a byte for each step, and a sum over any time costs no more than the stacks are many.
const LEAST_STRIDE: usize = 256;
const STEPS_PER_STACK: usize = 8;

#[derive(Clone, Copy)]
struct Step {
    /// Since the origin of its block.
    ticks: u32,
    stack: StackId,
}

/// The steps from `first` on, as long as their times fit in 32 bits.
struct Block {
    origin: Time,
    first: usize,
}

/// The ticks that each stack has had up to a time.
struct Checkpoint {
    time: Time,
    sums: Vec<Time>,
}

/// The stacks of a thread, each from its time until the next one's.
#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    blocks: Vec<Block>,
    /// Those that occur, in the order of a checkpoint's sums.
    stacks: Vec<StackId>,
    stride: usize,
    checkpoints: Vec<Checkpoint>,
}

impl Steps {
    #[inline]
    pub(super) fn push(&mut self, time: Time, stack: StackId) {
        let in_block = self.blocks.last().and_then(|it| u32::try_from(time - it.origin).ok());
        let ticks = in_block.unwrap_or_else(|| {
            self.blocks.push(Block { origin: time, first: self.steps.len() });
            0
        });
        self.steps.push(Step { ticks, stack });
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    /// From the first step to the last.
    pub(super) fn lifetime(&self) -> Option<Range<Time>> {
        let (last, _) = self.iter_from(self.len().checked_sub(1)?).next()?;
        Some(self.blocks[0].origin..last)
    }

    /// The time and the stack of each step from a position on.
    #[inline]
    pub(super) fn iter_from(&self, first: usize) -> impl Iterator<Item = (Time, StackId)> {
        let mut block = self.blocks.partition_point(|it| it.first <= first).saturating_sub(1);
        (first..).zip(&self.steps[first..]).map(move |(at, step)| {
            if self.blocks.get(block + 1).is_some_and(|next| next.first == at) {
                block += 1;
            }
            (self.blocks[block].origin + Time::from(step.ticks), step.stack)
        })
    }

    /// The position of the step that is current at a time, or of the first.
    fn position(&self, time: Time) -> usize {
        let Some(at) = self.blocks.partition_point(|it| it.origin <= time).checked_sub(1) else {
            return 0;
        };
        let Block { origin, first } = self.blocks[at];
        let end = self.blocks.get(at + 1).map_or(self.len(), |next| next.first);
        first + self.steps[first..end].partition_point(|it| origin + Time::from(it.ticks) <= time)
            - 1
    }

    /// The stack just before a time.
    pub(super) fn stack_before(&self, time: Time) -> StackId {
        self.steps.get(self.position(time - 1)).map_or(StackId::EMPTY, |step| step.stack)
    }

    /// Each stretch of a range in which the stack stays the same. Those of no length are left out.
    #[inline]
    pub(super) fn stretches(
        &self,
        range: Range<Time>,
    ) -> impl Iterator<Item = (Range<Time>, StackId)> {
        self.stretches_from(self.position(range.start), range)
    }

    #[inline]
    fn stretches_from(
        &self,
        first: usize,
        range: Range<Time>,
    ) -> impl Iterator<Item = (Range<Time>, StackId)> {
        let mut steps = self.iter_from(first);
        let mut current = steps.next();
        let next_stretch = move || {
            let (start, stack) = current.filter(|&(start, _)| start < range.end)?;
            current = steps.next();
            Some((start.max(range.start)..current?.0.min(range.end), stack))
        };
        std::iter::from_fn(next_stretch).filter(|(stretch, _)| !stretch.is_empty())
    }

    /// Gives the steps other stacks, and prepares [`sum_up`](Self::sum_up).
    pub(super) fn finish(&mut self, renumber: impl Fn(StackId) -> StackId) {
        self.steps.shrink_to_fit();
        self.steps.iter_mut().for_each(|step| step.stack = renumber(step.stack));
        self.stride = LEAST_STRIDE;
        if self.len() < 4 * LEAST_STRIDE {
            return;
        }
        let mut places = HashMap::new();
        for step in &self.steps {
            places.entry(step.stack).or_insert_with(|| {
                self.stacks.push(step.stack);
                self.stacks.len() - 1
            });
        }
        self.stride = LEAST_STRIDE.max(STEPS_PER_STACK * self.stacks.len());
        let mut sums = vec![0; self.stacks.len()];
        let mut checkpoints = Vec::new();
        let pairs = self.iter_from(0).zip(self.iter_from(1));
        for (at, ((time, stack), (next, _))) in pairs.enumerate() {
            if at % self.stride == 0 {
                checkpoints.push(Checkpoint { time, sums: sums.clone() });
            }
            sums[places[&stack]] += next - time;
        }
        self.checkpoints = checkpoints;
    }

    /// Tells `add` the ticks of each stack in a range, perhaps in several parts.
    #[inline]
    pub(super) fn sum_up(&self, range: Range<Time>, add: &mut impl FnMut(StackId, Time)) {
        let mut add_each = |first, range| {
            for (stretch, stack) in self.stretches_from(first, range) {
                add(stack, stretch.end - stretch.start);
            }
        };
        let first = self.position(range.start);
        let later = self.checkpoints.get(first / self.stride + 1..).unwrap_or(&[]);
        if later.get(1).is_none_or(|second| second.time > range.end) {
            return add_each(first, range);
        }
        let last = later.partition_point(|it| it.time <= range.end) - 1;
        add_each(first, range.start..later[0].time);
        add_each(self.position(later[last].time), later[last].time..range.end);
        for (at, &stack) in self.stacks.iter().enumerate() {
            add(stack, later[last].sums[at] - later[0].sums[at]);
        }
    }
}

#[test]
fn sums_over_checkpoints_and_blocks_are_those_of_the_steps() {
    const LONG: Time = 1 << 24;
    let mut steps = Steps::default();
    (0..=3000).for_each(|at| steps.push(at * LONG, StackId::new(at as usize % 3)));
    steps.finish(|stack| stack);
    let sums = |range| {
        let mut sums = [0; 3];
        steps.sum_up(range, &mut |stack, ticks| sums[stack.index()] += ticks);
        sums
    };
    assert_eq!(sums(-5..Time::MAX), [1000 * LONG; 3]);
    assert_eq!(sums(LONG - 1..2701 * LONG + 2), [900 * LONG + 1, 900 * LONG + 2, 900 * LONG]);
    assert_eq!(sums(LONG + 5..LONG + 7), [0, 2, 0]);
}
