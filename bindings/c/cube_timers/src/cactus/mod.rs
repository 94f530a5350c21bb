//! What Cactus's calls do, for C and for Fortran.

mod foreign;
mod registry;

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::Arc;

use cube_timers::Timers;

use crate::api::{Outcome, invalid, result_or};
use crate::{ClockFunctions, Number, TimerValue, ValueType};
use foreign::{Action, Instance};
use registry::{ClockEntry, Source, TimerEntry, find_timer};
pub(crate) use registry::{Which, clocks, find_clock, registry};

const NAME_IS_TAKEN: c_int = -3;

pub(crate) const NO_VALUE: TimerValue = TimerValue {
    r#type: ValueType::ValNone,
    heading: c"".as_ptr(),
    units: c"".as_ptr(),
    val: Number { d: f64::NAN },
    seconds: f64::NAN,
    resolution: f64::NAN,
};

/// Runs the body of an entry point whose failure is -1.
pub(crate) fn code(body: impl FnOnce() -> Outcome<c_int>) -> c_int {
    result_or(-1, body)
}

/// A name, heading or unit, of this library or of the program's clock.
pub(crate) fn text<'a>(text: *const c_char) -> Cow<'a, str> {
    // SAFETY: those are NULL or strings that outlast the call.
    if text.is_null() { "".into() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy() }
}

fn number(value: &TimerValue) -> Option<f64> {
    // SAFETY: the type says which member is set.
    unsafe {
        match value.r#type {
            ValueType::ValNone => None,
            ValueType::ValInt => Some(value.val.i.into()),
            ValueType::ValLong => Some(value.val.l as f64),
            ValueType::ValDouble => Some(value.val.d),
        }
    }
}

impl TimerEntry {
    fn call(&self, choose: impl Fn(&ClockFunctions) -> Action) {
        self.instances.iter().for_each(|instance| instance.call(choose(&instance.functions)));
    }

    fn is_running(&self) -> bool {
        Timers::global().read_timer(self.timer).is_running()
    }

    fn add_instance(&self, clock: usize, functions: ClockFunctions) -> Outcome<()> {
        let instance = Arc::new(Instance::new(clock, functions, self.handle));
        if self.is_running() {
            instance.call(functions.start);
        }
        registry().timer(Which::Handle(self.handle))?.instances.push(instance);
        Ok(())
    }
}

pub(crate) fn create(name: Option<&str>) -> Outcome<c_int> {
    let mut registry = registry();
    let Some(entry) = registry.add_timer(name) else { return Ok(NAME_IS_TAKEN) };
    let (clocks, is_reused) = (registry.clocks.clone(), registry.destroyed.remove(&entry.timer));
    drop(registry);
    if is_reused {
        Timers::global().reset(entry.timer)?;
    }
    for (at, clock) in clocks.iter().enumerate() {
        if let Source::Program(functions) = clock.source {
            entry.add_instance(at, functions)?;
        }
    }
    Ok(entry.handle)
}

pub(crate) fn register(name: &str, functions: ClockFunctions) -> Outcome<c_int> {
    if find_clock(Which::Name(name)).is_ok() {
        return Err(invalid(format!("there is a clock '{name}' already")));
    }
    let mut registry = registry();
    let (at, name) = (registry.clocks.len(), registry.strings.get(name));
    registry.clocks.push(ClockEntry { name, source: Source::Program(functions) });
    let timers = registry.timers.clone();
    drop(registry);
    timers.iter().flatten().try_for_each(|timer| timer.add_instance(at, functions))?;
    Ok(at as c_int)
}

pub(crate) fn destroy(which: Which<'_>) -> Outcome<c_int> {
    let entry = find_timer(which)?;
    if entry.is_running() {
        stop(which)?;
    }
    entry.call(|clock| clock.destroy);
    registry().remove_timer(&entry);
    Ok(0)
}

pub(crate) fn start(which: Which<'_>) -> Outcome<c_int> {
    let entry = find_timer(which)?;
    Timers::global().start(entry.timer)?;
    entry.call(|clock| clock.start);
    Ok(0)
}

pub(crate) fn stop(which: Which<'_>) -> Outcome<c_int> {
    let entry = find_timer(which)?;
    Timers::global().stop(entry.timer)?;
    entry.call(|clock| clock.stop);
    entry.instances.iter().try_for_each(|instance| instance.publish(entry.timer))?;
    Ok(0)
}

pub(crate) fn reset(which: Which<'_>) -> Outcome<c_int> {
    let entry = find_timer(which)?;
    Timers::global().reset(entry.timer)?;
    entry.call(|clock| clock.reset);
    Ok(0)
}

pub(crate) fn is_running(which: Which<'_>) -> Outcome<c_int> {
    Ok(find_timer(which)?.is_running().into())
}

impl ClockEntry {
    fn value_count(&self) -> usize {
        if let Source::Program(functions) = self.source { functions.n_vals as usize } else { 1 }
    }
}

pub(crate) fn value_count() -> usize {
    clocks().iter().map(ClockEntry::value_count).sum()
}

/// The values of one clock, or of all.
pub(crate) fn values(which: Which<'_>, only: Option<usize>) -> Outcome<Vec<TimerValue>> {
    let (clocks, entry) = (clocks(), find_timer(which)?);
    let reading = Timers::global().read_timer(entry.timer);
    let values_of = |(at, clock): (usize, &ClockEntry)| {
        let Source::Quantity { name, unit, is_time } = &clock.source else {
            let instance = entry.instances.iter().find(|instance| instance.clock == at);
            return instance
                .map_or_else(|| vec![NO_VALUE; clock.value_count()], |own| own.values());
        };
        let mut value =
            TimerValue { heading: clock.name.as_ptr(), units: unit.as_ptr(), ..NO_VALUE };
        if let Some(total) = reading.get(name) {
            (value.r#type, value.val.d) = (ValueType::ValDouble, total);
            if *is_time {
                (value.seconds, value.resolution) = (total, 1e-9);
            }
        }
        vec![value]
    };
    let chosen = clocks.iter().enumerate().filter(|(at, _)| only.is_none_or(|only| only == *at));
    Ok(chosen.flat_map(values_of).collect())
}

pub(crate) fn print(timer: Option<Which<'_>>, clock: Option<Which<'_>>) -> Outcome<c_int> {
    let clock = clock.map(find_clock).transpose()?;
    let timers = match timer {
        Some(which) => vec![find_timer(which)?],
        None => registry().timers.iter().flatten().cloned().collect(),
    };
    let mut lines = String::new();
    for entry in timers {
        lines += &format!("Results from timer \"{}\":\n", text(entry.name.as_ptr()));
        for value in values(Which::Handle(entry.handle), clock)? {
            let digits = if value.r#type == ValueType::ValDouble { 3 } else { 0 };
            let shown = number(&value).map_or("n/a".into(), |number| format!("{number:.digits$}"));
            lines += &format!("\t{}: {shown} {}\n", text(value.heading), text(value.units));
        }
    }
    let lines = CString::new(lines).expect("the parts come from C strings");
    // SAFETY: the format takes one string. C's own stream keeps the program's output in order.
    unsafe { libc::printf(c"%s".as_ptr(), lines.as_ptr()) };
    Ok(0)
}
