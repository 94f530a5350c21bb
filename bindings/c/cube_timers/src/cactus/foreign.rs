//! A clock of the program in Cactus's form, which keeps a state for each timer.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use cube_timers::{Timer, Timers};

use super::{NO_VALUE, number, registry, text};
use crate::api::Outcome;
use crate::{ClockFunctions, TimerValue};

pub(super) type Action = Option<extern "C" fn(c_int, *mut c_void)>;

pub(super) struct Instance {
    pub(super) clock: usize,
    pub(super) functions: ClockFunctions,
    timer: c_int,
    state: AtomicPtr<c_void>,
}

// SAFETY: the only bare pointer is the name in `functions`, which is never read.
unsafe impl Send for Instance {}
// SAFETY: likewise.
unsafe impl Sync for Instance {}

impl Instance {
    pub(super) fn new(clock: usize, functions: ClockFunctions, timer: c_int) -> Self {
        let state = functions.create.map_or(std::ptr::null_mut(), |create| create(timer));
        Self { clock, functions, timer, state: state.into() }
    }

    pub(super) fn call(&self, action: Action) {
        action.inspect(|action| action(self.timer, self.state.load(Relaxed)));
    }

    pub(super) fn values(&self) -> Vec<TimerValue> {
        let mut values = vec![NO_VALUE; self.functions.n_vals as usize];
        let state = self.state.load(Relaxed);
        self.functions.get.inspect(|get| get(self.timer, state, values.as_mut_ptr()));
        values
    }

    /// Makes the reports show this timer's values, as counters that are named after the headings.
    pub(super) fn publish(&self, timer: Timer) -> Outcome<()> {
        let timers = Timers::global();
        for value in self.values() {
            let Some(total) = number(&value).filter(|total| total.is_finite()) else { continue };
            let heading = text(value.heading).replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            let name = format!("cctk_{heading}");
            let shown = timers.read_timer(timer).get(&name);
            if shown != Some(total) {
                registry().quantities.insert(name.clone());
                let counter = timers.timer_counter(&name, &text(value.units))?;
                timers.count_for(timer, counter, total - shown.unwrap_or(0.0))?;
            }
        }
        Ok(())
    }
}
