//! Cactus's handles for timers and clocks.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::c_int;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cube_c_support::{CStrings, Chars};
use cube_timers::{Clock, Misuse, Timer, Timers};

use super::foreign::Instance;
use super::text;
use crate::ClockFunctions;
use crate::api::{Failure, Outcome, invalid};

/// A timer or a clock, as a call names it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Which<'a> {
    Name(&'a str),
    Handle(c_int),
}

#[derive(Clone)]
pub(crate) struct TimerEntry {
    pub(crate) name: Chars,
    pub(super) handle: c_int,
    pub(super) timer: Timer,
    /// One for each of the program's clocks.
    pub(super) instances: Vec<Arc<Instance>>,
}

#[derive(Clone)]
pub(crate) struct ClockEntry {
    pub(crate) name: Chars,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    Quantity { name: String, unit: Chars, is_time: bool },
    Program(ClockFunctions),
}

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) timers: Vec<Option<TimerEntry>>,
    handles: HashMap<String, usize>,
    unused: BTreeSet<usize>,
    /// Their totals stay until a new timer takes the name.
    pub(super) destroyed: HashSet<Timer>,
    pub(super) clocks: Vec<ClockEntry>,
    /// The quantities that are listed as clocks, or that hold the values of the program's clocks.
    pub(super) quantities: BTreeSet<String>,
    pub(super) strings: CStrings,
}

// SAFETY: the pointers are to its own strings, or belong to the program and are only passed on.
unsafe impl Send for Registry {}

/// The program's clocks are never called while this is held, since they may call back.
pub(crate) fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: LazyLock<Mutex<Registry>> = LazyLock::new(|| {
        let mut registry = Registry::default();
        // If the name is taken, `getrusage` shows the clock that has it.
        let _ = Clock::named("process_cpu").and_then(|clock| Timers::global().add_clock(clock));
        registry.list_quantity("gettimeofday", "time", "sec");
        registry.list_quantity("getrusage", "process_cpu_time", "sec");
        Mutex::new(registry)
    });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The clocks, with those that have been added through `cube_timers.h`.
pub(crate) fn clocks() -> Vec<ClockEntry> {
    let mut registry = registry();
    for quantity in Timers::global().quantities() {
        registry.list_quantity(quantity.name(), quantity.name(), quantity.unit());
    }
    registry.clocks.clone()
}

pub(crate) fn find_clock(which: Which<'_>) -> Outcome<usize> {
    let clocks = clocks();
    let place = match which {
        Which::Name(name) => clocks.iter().position(|clock| text(clock.name.as_ptr()) == name),
        Which::Handle(handle) => usize::try_from(handle).ok().filter(|&at| at < clocks.len()),
    };
    place.ok_or_else(|| which.unknown("clock"))
}

/// The timer that a call is to act on. An unknown one counts as misuse.
pub(super) fn find_timer(which: Which<'_>) -> Outcome<TimerEntry> {
    let found = registry().timer(which).cloned();
    found.inspect_err(|_| _ = Timers::global().note(Misuse::BadArgument))
}

impl Which<'_> {
    fn unknown(self, what: &str) -> Failure {
        invalid(match self {
            Self::Name(name) => format!("there is no {what} '{name}'"),
            Self::Handle(handle) => format!("there is no {what} {handle}"),
        })
    }
}

impl Registry {
    fn list_quantity(&mut self, heading: &str, name: &str, unit: &str) {
        if self.quantities.insert(name.to_owned()) {
            let is_time = unit == "sec";
            let unit = self.strings.get(if is_time { "secs" } else { unit });
            let source = Source::Quantity { name: name.to_owned(), unit, is_time };
            self.clocks.push(ClockEntry { name: self.strings.get(heading), source });
        }
    }

    pub(crate) fn timer(&mut self, which: Which<'_>) -> Outcome<&mut TimerEntry> {
        let place = match which {
            Which::Name(name) => self.handles.get(name).copied(),
            Which::Handle(handle) => usize::try_from(handle).ok(),
        };
        place.and_then(|at| self.timers.get_mut(at)?.as_mut()).ok_or_else(|| which.unknown("timer"))
    }

    /// The new timer, unless the name is taken. It gets the lowest unused handle.
    pub(super) fn add_timer(&mut self, name: Option<&str>) -> Option<TimerEntry> {
        let mut generated = (self.timers.len()..).map(|number| format!("UNNAMED TIMER {number}"));
        let is_free = |name: &String| !self.handles.contains_key(name);
        let name = name.map(str::to_owned).or_else(|| generated.find(is_free)).filter(is_free)?;
        let at = self.unused.pop_first().unwrap_or(self.timers.len());
        self.timers.resize(self.timers.len().max(at + 1), None);
        let (handle, timer) = (at as c_int, Timer::new(&name));
        let entry = TimerEntry { name: self.strings.get(&name), handle, timer, instances: vec![] };
        self.handles.insert(name, at);
        Some(self.timers[at].insert(entry).clone())
    }

    pub(super) fn remove_timer(&mut self, entry: &TimerEntry) {
        self.timers[entry.handle as usize] = None;
        self.destroyed.insert(entry.timer);
        self.unused.insert(entry.handle as usize);
        self.handles.remove(&*text(entry.name.as_ptr()));
    }
}
