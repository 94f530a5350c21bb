//! What the threads of one [`Timers`](crate::Timers) have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};

use crate::clock::monotonic;
use crate::lock::{self, Lock, Locked};
use crate::misuse::Tally;
use crate::output::Outputs;
use crate::process::Process;
use crate::record::{Registered, Thread};
use crate::snapshot::{Ended, Grid, Restored};
use crate::trace::Trace;
use crate::{Clock, Quantity, Result, invalid};

/// The manual clock shows this while the system's is in use.
const NOT_MANUAL: i64 = -1;

pub(crate) struct Shared {
    /// Tells this from every other `Timers` of the process.
    pub(crate) serial: u64,
    pub(crate) enabled: AtomicBool,
    manual: AtomicI64,
    /// Changes when the threads have a clock or a trace to take note of. No two `Timers` share one.
    epoch: AtomicU64,
    pub(crate) misuse: Tally,
    state: Lock<State>,
    /// Is held while reports are written, so that an older one never replaces a newer one.
    pub(crate) outputs: Lock<Outputs>,
}

#[derive(Default)]
pub(crate) struct State {
    forks: u64,
    /// The wall clock's value at the start.
    pub(crate) origin: i64,
    pub(crate) clocks: Vec<Arc<Registered>>,
    /// Wall time, then those of the clocks.
    pub(crate) quantities: Arc<[Quantity]>,
    /// The names of the counters that only timers have.
    pub(crate) timers_only: BTreeSet<String>,
    /// Every thread that has measured, by number. Each is also among the living or the ended.
    pub(crate) threads: Vec<Arc<Thread>>,
    pub(crate) living: BTreeMap<u32, Arc<Thread>>,
    pub(crate) ended: Ended,
    pub(crate) trace: Option<Arc<Trace>>,
    pub(crate) process: Process,
    pub(crate) attributes: BTreeMap<String, String>,
    pub(crate) grid: Option<Grid>,
    pub(crate) restored: Option<Restored>,
}

fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

impl Shared {
    pub(crate) fn new() -> Self {
        let state = State {
            forks: lock::forks(),
            origin: monotonic(),
            quantities: [Quantity::time("time")].into(),
            ..State::default()
        };
        Self {
            serial: unique(),
            enabled: true.into(),
            manual: NOT_MANUAL.into(),
            epoch: unique().into(),
            misuse: Tally::default(),
            state: Lock::new(state),
            outputs: Lock::default(),
        }
    }

    #[inline]
    pub(crate) fn now(&self) -> i64 {
        match self.manual.load(Relaxed) {
            NOT_MANUAL => monotonic(),
            manual => manual,
        }
    }

    #[inline]
    pub(crate) fn is_enabled(&self) -> bool {
        self.enabled.load(Relaxed)
    }

    #[inline]
    pub(crate) fn epoch(&self) -> u64 {
        self.epoch.load(Relaxed)
    }

    /// Makes each thread look at the state, which the caller holds, before it next measures.
    pub(crate) fn announce(&self, _: &mut State) {
        self.epoch.store(unique(), Relaxed);
    }

    /// The state, which in the child of a fork no longer has the parent's values.
    pub(crate) fn state(&self) -> Locked<'_, State> {
        let mut state = self.state.lock();
        if state.forks != lock::forks() {
            state.forks = lock::forks();
            state.origin = if self.is_manual() { self.now() } else { lock::fork_time() };
            // Dropping them would close descriptors whose numbers the child may have reused.
            std::mem::forget((std::mem::take(&mut state.threads), state.trace.take()));
            std::mem::forget((std::mem::take(&mut state.living), std::mem::take(&mut state.ended)));
            state.restored = None;
            self.misuse.clear();
        }
        state
    }

    fn is_manual(&self) -> bool {
        self.manual.load(Relaxed) != NOT_MANUAL
    }

    pub(crate) fn use_manual_clock(&self) -> Result<()> {
        let mut state = self.state();
        if !self.is_manual() {
            if !state.threads.is_empty() || state.trace.is_some() {
                return Err(invalid("the manual clock must be chosen before anything is measured"));
            }
            state.origin = 0;
            self.manual.store(0, Relaxed);
        }
        Ok(())
    }

    pub(crate) fn advance(&self, nanoseconds: i64) -> Result<()> {
        if lock::forks() > 0 {
            // The child's measurement starts at the time that the clock shows before this.
            drop(self.state());
        }
        let later = |now: i64| (now != NOT_MANUAL).then(|| now.saturating_add(nanoseconds));
        let moved = self.manual.fetch_update(Relaxed, Relaxed, later);
        moved.map(drop).map_err(|_| invalid("only the manual clock can be advanced"))
    }

    /// Returns the clock's place. A counter or a clock of the system that is there already stays.
    pub(crate) fn add_clock(&self, clock: Clock) -> Result<usize> {
        let new = Registered::new(clock);
        let mut state = self.state();
        let may_repeat = |of: &Registered| of.clock.is_built_in || of.is_counter();
        let is_same = |known: &Arc<Registered>| {
            known.clock.quantities == new.clock.quantities
                && (may_repeat(known) && may_repeat(&new))
        };
        if let Some(place) = state.clocks.iter().position(is_same) {
            return Ok(place);
        }
        let mut quantities = state.quantities.to_vec();
        for quantity in &new.clock.quantities {
            let name = quantity.name();
            if name.is_empty() || !name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_') {
                return Err(invalid(format!("the name '{name}' is not of letters, digits and _")));
            }
            if name == "visits" || quantities.iter().any(|known| known.name() == name) {
                return Err(invalid(format!("the name '{name}' is taken by another clock")));
            }
            quantities.push(quantity.clone());
        }
        state.quantities = quantities.into();
        state.clocks.push(Arc::new(new));
        self.announce(&mut state);
        Ok(state.clocks.len() - 1)
    }
}
