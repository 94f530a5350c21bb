//! What each column of a row of states shows.

use std::ops::Range;

use cube_trace::{StackId, States, Time, ValueId};

use super::lanes::Arrangement;
use super::tally::Tally;
use crate::protocol::TraceValue;

/// The flags of a run, as the protocol has them.
const MERGED: u32 = 1;
const BEGINS: u32 = 2;
const FILLED_SHIFT: u32 = 2;
const LIT_SHIFT: u32 = 6;

/// A first column, the column after the last, a value and flags.
pub(super) type Run = [u32; 4];

/// The scratch space of one answer, and the values that occur in it.
pub(super) struct Painter<'a> {
    pub(super) arrangement: &'a Arrangement<'a>,
    /// By stack, whether it is highlighted.
    lit: Option<&'a [bool]>,
    pub(super) stacks: Tally,
    /// Each value has two places; the second is for where it is highlighted.
    values: Tally,
    is_used: Vec<bool>,
}

/// A value's part of a column.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) value: ValueId,
    pub(super) is_lit: bool,
    pub(super) ticks: f64,
    /// How often the state that is shown began.
    visits: u64,
}

/// Any part at all shows, so that a rare state can be found.
fn eighths(part: f64, whole: f64) -> u32 {
    ((8.0 * part / whole).round() as u32).clamp(1, 8)
}

impl<'a> Painter<'a> {
    pub(super) fn new(arrangement: &'a Arrangement<'a>, lit: Option<&'a [bool]>) -> Self {
        let trace = &arrangement.loaded.trace;
        Self {
            arrangement,
            lit,
            stacks: Tally::new(trace.stacks().count()),
            values: Tally::new(2 * trace.values().len()),
            is_used: vec![false; trace.values().len()],
        }
    }

    pub(super) fn mention(&mut self, value: ValueId) -> u32 {
        self.is_used[value.index()] = true;
        value.index() as u32
    }

    pub(super) fn mention_all_of(&mut self, other: &Self) {
        self.is_used.iter_mut().zip(&other.is_used).for_each(|(own, other)| *own |= other);
    }

    pub(super) fn mentioned(&self) -> Vec<TraceValue> {
        let used = self.is_used.iter().enumerate().filter(|&(_, &is_used)| is_used);
        used.map(|(id, _)| self.arrangement.loaded.describe(ValueId::new(id))).collect()
    }

    /// Empties `stacks`, and gives what a row shows of them.
    #[inline]
    pub(super) fn parts(&mut self, level: Option<usize>) -> impl Iterator<Item = Part> {
        let stacks = self.arrangement.loaded.trace.stacks();
        for (stack, sum) in self.stacks.drain() {
            let shown = self.arrangement.shown(StackId::new(stack), level);
            let Some(value) = stacks.value(shown) else { continue };
            let is_lit = self.lit.is_some_and(|lit| lit[level.map_or(stack, |_| shown.index())]);
            let visits = if shown.index() == stack { sum.visits } else { 0 };
            self.values.add(2 * value.index() + usize::from(is_lit), sum.ticks, visits);
        }
        self.values.drain().map(|(at, sum)| Part {
            value: ValueId::new(at / 2),
            is_lit: at % 2 == 1,
            ticks: sum.ticks,
            visits: sum.visits,
        })
    }

    pub(super) fn runs(
        &mut self,
        states: &States,
        level: Option<usize>,
        edges: &[Time],
    ) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut open = 0..0;
        let mut pieces = 0;
        states.sweep(edges, |columns, share| {
            if columns.end != open.end {
                let done = std::mem::replace(&mut open, columns);
                self.close(&mut runs, done, std::mem::take(&mut pieces), level, edges);
            }
            pieces += usize::from(share.ticks > 0 || share.visits > 0);
            self.stacks.add_share(share);
        });
        self.close(&mut runs, open, pieces, level, edges);
        runs
    }

    /// Adds the columns whose shares, `pieces` in number, are in `stacks`.
    #[inline(never)]
    fn close(
        &mut self,
        runs: &mut Vec<Run>,
        columns: Range<usize>,
        pieces: usize,
        level: Option<usize>,
        edges: &[Time],
    ) {
        let mut best = None::<Part>;
        let mut kinds = 0;
        let mut visits = 0;
        let (mut filled, mut lit) = (0.0, 0.0);
        for part in self.parts(level) {
            (kinds, visits, filled) = (kinds + 1, visits + part.visits, filled + part.ticks);
            lit += if part.is_lit { part.ticks } else { 0.0 };
            if best.is_none_or(|best| (part.is_lit, part.ticks) > (best.is_lit, best.ticks)) {
                best = Some(part);
            }
        }
        let Some(best) = best else { return };
        let whole = (edges[columns.end] - edges[columns.start]) as f64;
        // Two pieces are just the border between two states.
        let is_merged = pieces > 2 && (kinds > 1 || filled < whole || visits > 1);
        let share = |ticks| if is_merged { eighths(ticks, whole) } else { 8 };
        let flags = if is_merged { MERGED } else { 0 }
            | share(filled) << FILLED_SHIFT
            | if best.is_lit { share(lit) << LIT_SHIFT } else { 0 };
        let begins = if !is_merged && best.visits > 0 { BEGINS } else { 0 };
        let (value, [start, end]) =
            (self.mention(best.value), [columns.start, columns.end].map(|it| it as u32));
        match runs.last_mut() {
            Some(last)
                if [last[1], last[2], last[3] & !BEGINS] == [start, value, flags | begins] =>
            {
                last[1] = end;
            }
            _ => runs.push([start, end, value, flags | begins]),
        }
    }
}
