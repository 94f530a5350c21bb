//! Charges each wait to its causes, from the last wait back to the first.
//!
//! Since a waiter and its causer last met, the causer has spent more time in some call paths, and
//! may have waited longer itself. The wait is shared among those in proportion. What falls to the
//! causer's own waits goes on to their causes, as a long-term cost.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use super::found::{RawWait, Thread};
use super::order::{WaitId, wait};
use super::recorder::ThreadId;
use crate::{StackId, Time};

/// By thread and stack, the ticks that it has cost. Waits are kept apart in some accounts, and
/// there is a short-term cost for each account and then a long-term one for each.
pub(super) type Costs = HashMap<(ThreadId, StackId), Vec<f64>>;

/// How much longer the causer was in each stack than the waiter.
struct Excess {
    by_stack: Vec<Time>,
    touched: Vec<StackId>,
    positive: Vec<(StackId, Time)>,
}

impl Excess {
    /// Adds a thread's time in each stack, without its waiting.
    fn add(&mut self, thread: &Thread, range: &Range<Time>, sign: Time) {
        for (steps, sign) in [(&thread.steps, sign), (&thread.waiting, -sign)] {
            steps.sum_up(range.clone(), &mut |stack, ticks| {
                if self.by_stack[stack.index()] == 0 {
                    self.touched.push(stack);
                }
                self.by_stack[stack.index()] += sign * ticks;
            });
        }
    }

    fn between(
        &mut self,
        causer: &Thread,
        waiter: &Thread,
        range: Range<Time>,
    ) -> &[(StackId, Time)] {
        self.add(causer, &range, 1);
        self.add(waiter, &range, -1);
        self.positive.clear();
        for stack in self.touched.drain(..) {
            let ticks = std::mem::take(&mut self.by_stack[stack.index()]);
            if ticks > 0 && stack != StackId::EMPTY {
                self.positive.push((stack, ticks));
            }
        }
        &self.positive
    }
}

/// What later waits have passed on to those of one thread that are still to be charged: either to
/// its waits for processes, or to those for threads.
struct Inheritance {
    /// The waits before this position are still to be charged.
    remaining: usize,
    /// For each position, the ticks of those waits before it.
    ticks_before: Vec<Time>,
    /// By account, the cost for each tick of the wait that is charged next.
    rates: Vec<f64>,
    /// By position, the part of the rates that holds for no wait before it.
    changes: BTreeMap<usize, Vec<f64>>,
}

impl Inheritance {
    fn new(waits: &[RawWait], is_mpi: bool, accounts: usize) -> Self {
        let sums = waits.iter().scan(0, |sum, wait| {
            *sum += if wait.kind.is_mpi() == is_mpi { wait.ticks } else { 0 };
            Some(*sum)
        });
        Self {
            remaining: waits.len(),
            ticks_before: std::iter::once(0).chain(sums).collect(),
            rates: vec![0.0; accounts],
            changes: BTreeMap::new(),
        }
    }

    /// Of the remaining waits that end after a time: the position of the first, and their ticks.
    fn since(&self, waits: &[RawWait], time: Time) -> (usize, Time) {
        let first = waits[..self.remaining].partition_point(|it| it.end <= time);
        (first, self.ticks_before[self.remaining] - self.ticks_before[first])
    }

    /// Passes on a cost to each tick of the waits from position `first` on.
    fn add(&mut self, first: usize, rates: impl Iterator<Item = f64>) {
        let sums = self.changes.entry(first).or_insert_with(|| vec![0.0; self.rates.len()]);
        for ((rate, sum), total) in rates.zip(sums).zip(&mut self.rates) {
            *sum += rate;
            *total += rate;
        }
    }

    /// Adds to `costs` what the next wait has inherited.
    fn take(&mut self, costs: &mut [f64]) {
        self.remaining -= 1;
        let ticks = self.ticks_before[self.remaining + 1] - self.ticks_before[self.remaining];
        costs.iter_mut().zip(&self.rates).for_each(|(cost, rate)| *cost += rate * ticks as f64);
        let Some(ended) = self.changes.remove(&self.remaining) else { return };
        // Rounding must leave no remainder, which would be charged to unrelated waits.
        let is_last = self.changes.is_empty();
        for (rate, ended) in self.rates.iter_mut().zip(ended) {
            *rate = if is_last { 0.0 } else { (*rate - ended).max(0.0) };
        }
    }
}

/// The time in which a waiter and its causer have drifted apart. As long as both are still in the
/// calls in which they met, such as a send and its receive, they are doing one thing together.
fn apart(wait: &RawWait, both: [&Thread; 2], is_mpi_call: &[bool]) -> Range<Time> {
    let end_of_call = |thread: &Thread| {
        let (stretch, stack) = thread.steps.stretches(wait.since..wait.end).next()?;
        (stretch.start == wait.since && is_mpi_call[stack.index()]).then_some(stretch.end)
    };
    let [first, second] = both.map(end_of_call);
    let parting = first.zip(second).map_or(wait.since, |(first, second)| first.min(second));
    parting.min(wait.start)..wait.end
}

/// Also notes the direct cause in each wait. `is_mpi_call` has an entry for each stack.
pub(super) fn charge(
    threads: &mut [Thread],
    order: &[WaitId],
    is_mpi_call: &[bool],
    accounts: usize,
    account_of: impl Fn(&RawWait) -> usize,
) -> Costs {
    let mut costs = Costs::new();
    let mut excess =
        Excess { by_stack: vec![0; is_mpi_call.len()], touched: Vec::new(), positive: Vec::new() };
    let mut heirs: Vec<_> = threads
        .iter()
        .map(|it| [true, false].map(|is_mpi| Inheritance::new(&it.waits, is_mpi, accounts)))
        .collect();
    let mut inherited = vec![0.0; accounts];
    for &(id, at) in order.iter().rev() {
        let own = *wait(threads, (id, at));
        let account = account_of(&own);
        inherited.fill(0.0);
        heirs[id as usize].iter_mut().for_each(|heir| heir.take(&mut inherited));

        let [waiters_mpi, _] = &heirs[id as usize];
        let (_, waiter_waited) = waiters_mpi.since(&threads[id as usize].waits, own.since);
        let causer = &threads[own.causer as usize];
        let [for_processes, for_threads] = &mut heirs[own.causer as usize];
        let (first, mpi_ticks) = for_processes.since(&causer.waits, own.since);
        let (_, thread_ticks) = for_threads.since(&causer.waits, own.since);
        // A process that has held up both alike is not why one is later than the other.
        let more_mpi_ticks = (mpi_ticks - waiter_waited).max(0);
        let waited = more_mpi_ticks + thread_ticks;
        let waiter = &threads[id as usize];
        let mut delays = excess.between(causer, waiter, apart(&own, [causer, waiter], is_mpi_call));
        // Only disagreeing clocks, or a causer outside all regions, leave a wait without a cause.
        let fallback;
        if delays.is_empty() && waited == 0 {
            fallback = [(causer.steps.stack_before(own.end), 1)];
            delays = &fallback;
        }
        let whole = (delays.iter().map(|it| it.1).sum::<Time>() + waited) as f64;

        for &(stack, ticks) in delays {
            let share = ticks as f64 / whole;
            let sums = costs.entry((own.causer, stack)).or_insert_with(|| vec![0.0; 2 * accounts]);
            let (short_term, long_term) = sums.split_at_mut(accounts);
            short_term[account] += share * own.ticks as f64;
            long_term.iter_mut().zip(&inherited).for_each(|(sum, cost)| *sum += share * cost);
        }
        inherited[account] += own.ticks as f64;
        if more_mpi_ticks > 0 {
            let share_per_tick = more_mpi_ticks as f64 / whole / mpi_ticks as f64;
            for_processes.add(first, inherited.iter().map(|cost| cost * share_per_tick));
        }
        if thread_ticks > 0 {
            for_threads.add(first, inherited.iter().map(|cost| cost / whole));
        }
        let largest = delays.iter().max_by_key(|&&(stack, ticks)| (ticks, stack));
        let noted = &mut threads[id as usize].waits[at as usize];
        noted.cause = largest.map_or(StackId::EMPTY, |&(stack, _)| stack);
        noted.passed_on = (waited as f64 / whole) as f32;
    }
    costs
}
