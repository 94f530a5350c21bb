//! The totals of the threads that have ended, so that a reading need not visit each of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Reading;
use crate::record::{Registered, Thread};
use crate::shared::{Shared, State};
use crate::{Quantity, Region};

#[derive(Default)]
pub(crate) struct Ended {
    /// By region, and whether it is meant as a timer.
    totals: HashMap<(Region, bool), Reading>,
    /// The threads that hold a part of each timer's total.
    holders: HashMap<Region, Vec<Arc<Thread>>>,
    /// By the place of a clock, why the first thread that could not use it failed.
    failures: BTreeMap<usize, String>,
}

impl Ended {
    /// The total of a region or timer, if any ended thread has it, with all of today's quantities.
    pub(super) fn total(
        &self,
        key: (Region, bool),
        clocks: &[Arc<Registered>],
        quantities: &Arc<[Quantity]>,
    ) -> Option<Reading> {
        let total = self.totals.get(&key)?;
        let mut values = total.values.clone();
        let later = clocks.iter().flat_map(|clock| clock.nothing()).skip(values.len() - 1);
        values.extend(later);
        let mut extended = Reading::nothing(quantities, |_| false);
        extended.add(total.visits(), false, Some(&values));
        Some(extended)
    }

    pub(super) fn failures(&self) -> &BTreeMap<usize, String> {
        &self.failures
    }

    /// Zeroes a timer.
    pub(crate) fn reset(&mut self, timer: Region) {
        self.totals.remove(&(timer, true));
        for thread in self.holders.remove(&timer).unwrap_or_default() {
            thread.only(timer, true).clear();
        }
    }
}

/// Moves a thread on which nothing runs any more from the living to the ended.
pub(crate) fn end_thread(shared: &Shared, thread: &Arc<Thread>) {
    let State { clocks, quantities, living, ended, .. } = &mut *shared.state();
    living.remove(&thread.number);
    for key @ (region, is_timer) in thread.keys() {
        let known = ended.total(key, clocks, quantities);
        let mut total = known.unwrap_or_else(|| Reading::nothing(quantities, |_| false));
        total.add_view(&thread.only(region, is_timer), shared, clocks);
        ended.totals.insert(key, total);
        if is_timer {
            ended.holders.entry(region).or_default().push(thread.clone());
        }
    }
    let view = thread.all();
    for clock in 0..clocks.len() {
        if let Some(cause) = view.failure(clock) {
            ended.failures.entry(clock).or_insert_with(|| cause.clone());
        }
    }
}
