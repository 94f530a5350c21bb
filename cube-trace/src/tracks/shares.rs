//! Exact summaries of states at several resolutions.
//!
//! A level cuts the steps into blocks of equal count, and lists the time and the visits of each
//! stack in each block. A level is kept only if it is at most a third as long as the one below,
//! so all levels together cost no more than 8 bytes per step, whatever the trace.

use std::ops::Range;

use super::States;
use crate::{StackId, Time};

/// The shortest blocks have 2 to this power steps.
const FIRST_SHIFT: u32 = 5;

/// Time spent with exactly this stack open, and how often its innermost state was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The open states.
    pub stack: StackId,
    /// How often the innermost was entered.
    pub visits: u32,
    /// How long they were open with nothing nested in them.
    pub ticks: Time,
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    /// A block has 2 to this power steps.
    shift: u32,
    /// Where the shares of each block start, and where the last ones end.
    bounds: Vec<u32>,
    shares: Vec<Share>,
}

impl Level {
    #[inline]
    fn block(&self, block: usize) -> &[Share] {
        &self.shares[self.bounds[block] as usize..self.bounds[block + 1] as usize]
    }
}

/// For each stack, where its share was last put. One serves all tracks.
#[derive(Debug)]
pub(crate) struct Tally(Vec<u32>);

impl Tally {
    pub(crate) fn new(stacks: usize) -> Self {
        Self(vec![0; stacks])
    }

    /// Adds `share` to the block that starts at `first` and ends `shares`.
    #[inline]
    fn add(&mut self, shares: &mut Vec<Share>, first: usize, share: Share) {
        let slot = &mut self.0[share.stack.index()];
        match shares.get_mut(*slot as usize) {
            Some(sum) if *slot as usize >= first && sum.stack == share.stack => {
                sum.ticks += share.ticks;
                sum.visits += share.visits;
            }
            _ => {
                *slot = shares.len() as u32;
                shares.push(share);
            }
        }
    }
}

#[doc(hidden)]
impl States {
    pub(crate) fn summarise(&mut self, tally: &mut Tally) {
        self.times.shrink_to_fit();
        self.marks.shrink_to_fit();
        // The last step has no duration, so it is in no block.
        let steps = self.times.len().saturating_sub(1);
        for shift in (FIRST_SHIFT..32).step_by(2).take_while(|&shift| steps >> shift > 0) {
            let below = self.levels.last().map_or(steps, |level| level.shares.len());
            if let Some(level) = self.level(shift, steps >> shift, below / 3, tally) {
                self.levels.push(level);
            }
        }
    }

    fn level(&self, shift: u32, blocks: usize, most: usize, tally: &mut Tally) -> Option<Level> {
        let (mut bounds, mut shares) = (vec![0], Vec::new());
        for block in 0..blocks {
            let first = shares.len();
            let steps = block << shift..(block + 1) << shift;
            self.whole_steps(steps, &mut |share| tally.add(&mut shares, first, share));
            if shares.len() > most {
                return None;
            }
            bounds.push(shares.len() as u32);
        }
        shares.shrink_to_fit();
        Some(Level { shift, bounds, shares })
    }

    /// The shares of steps that each last until the next, from the longest blocks that fit.
    #[inline]
    pub(super) fn whole_steps(&self, steps: Range<usize>, sink: &mut impl FnMut(Share)) {
        let mut at = steps.start;
        while at < steps.end {
            let longest = at.trailing_zeros().min((steps.end - at).ilog2());
            if let Some(level) = self.levels.iter().take_while(|l| l.shift <= longest).last() {
                level.block(at >> level.shift).iter().for_each(|&share| sink(share));
                at += 1 << level.shift;
                continue;
            }
            let next_block = |level: &Level| ((at >> level.shift) + 1) << level.shift;
            let until = self.levels.first().map_or(steps.end, next_block).min(steps.end);
            for (mark, times) in self.marks[at..until].iter().zip(self.times[at..].windows(2)) {
                let ticks = times[1] - times[0];
                sink(Share { stack: mark.stack(), visits: mark.visits(), ticks });
            }
            at = until;
        }
    }
}
