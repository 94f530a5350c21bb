//! Cactus's timer calls.

#![allow(non_snake_case, reason = "the names are Cactus's")]

mod types;

use std::ffi::{c_char, c_int, c_uint};

use cube_c_support::{Chars, Text};

use crate::api::{Outcome, given, given_text, invalid, result_or};
use crate::cactus::{self, Which, code};
pub use types::*;

fn named(name: Text, call: impl FnOnce(Which<'_>) -> Outcome<c_int>) -> c_int {
    code(|| call(Which::Name(&given_text(name, "name")?.read())))
}

/// A new timer's handle, or -3 if the name is taken.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerCreate(name: Text) -> c_int {
    code(|| cactus::create(Some(&given_text(name, "name")?.read())))
}

/// The handle of a new timer with a generated name.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerCreateI() -> c_int {
    code(|| cactus::create(None))
}

/// Frees a timer. Its totals stay in the reports, unless the name is used again.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerDestroy(name: Text) -> c_int {
    named(name, cactus::destroy)
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerDestroyI(timer: c_int) -> c_int {
    code(|| cactus::destroy(Which::Handle(timer)))
}

/// Starts every clock of a timer.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerStart(name: Text) -> c_int {
    named(name, cactus::start)
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerStartI(timer: c_int) -> c_int {
    code(|| cactus::start(Which::Handle(timer)))
}

/// Stops them, and adds the interval to the total.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerStop(name: Text) -> c_int {
    named(name, cactus::stop)
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerStopI(timer: c_int) -> c_int {
    code(|| cactus::stop(Which::Handle(timer)))
}

/// Zeroes them.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerReset(name: Text) -> c_int {
    named(name, cactus::reset)
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerResetI(timer: c_int) -> c_int {
    code(|| cactus::reset(Which::Handle(timer)))
}

/// 1 if the timer runs, and otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerIsRunning(name: Text) -> c_int {
    named(name, cactus::is_running)
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerIsRunningI(timer: c_int) -> c_int {
    code(|| cactus::is_running(Which::Handle(timer)))
}

fn values(data: &TimerData) -> &[TimerValue] {
    // SAFETY: the data comes from `CCTK_TimerCreateData`, which made that many values.
    unsafe { std::slice::from_raw_parts(data.vals, data.n_vals as usize) }
}

fn fill(timer: Which<'_>, data: Option<&mut TimerData>) -> Outcome<c_int> {
    let data = given(data, "data")?;
    for (at, value) in (0..data.n_vals as usize).zip(cactus::values(timer, None)?) {
        // SAFETY: the data comes from `CCTK_TimerCreateData`, which made that many values.
        unsafe { data.vals.add(at).write(value) };
    }
    Ok(0)
}

/// Reads a timer. The built-in clocks include an open interval.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_Timer(name: Text, data: Option<&mut TimerData>) -> c_int {
    named(name, |timer| fill(timer, data))
}

/// Likewise, by handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerI(timer: c_int, data: Option<&mut TimerData>) -> c_int {
    code(|| fill(Which::Handle(timer), data))
}

/// Room for the values of the clocks that there are now.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerCreateData() -> Option<Box<TimerData>> {
    result_or(None, || {
        let values = Box::leak(vec![cactus::NO_VALUE; cactus::value_count()].into_boxed_slice());
        Ok(Some(Box::new(TimerData { n_vals: values.len() as c_int, vals: values.as_mut_ptr() })))
    })
}

/// Frees that room. NULL is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerDestroyData(data: Option<Box<TimerData>>) -> c_int {
    if let Some(data) = data {
        let values = std::ptr::slice_from_raw_parts_mut(data.vals, data.n_vals as usize);
        // SAFETY: `CCTK_TimerCreateData` leaked this slice.
        drop(unsafe { Box::from_raw(values) });
    }
    0
}

/// Prints values to stdout. NULL stands for all timers, or all clocks.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerPrintData(timer: Text, clock: Text) -> c_int {
    code(|| {
        let (timer_name, clock_name) = (timer.read(), clock.read());
        let timer = (!timer.is_null()).then_some(Which::Name(&timer_name));
        cactus::print(timer, (!clock.is_null()).then_some(Which::Name(&clock_name)))
    })
}

/// Likewise, by handle. -1 stands for all.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerPrintDataI(timer: c_int, clock: c_int) -> c_int {
    let which = |handle| (handle != -1).then_some(Which::Handle(handle));
    code(|| cactus::print(which(timer), which(clock)))
}

/// The number that all handles of timers are below.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_NumTimers() -> c_int {
    code(|| Ok(cactus::registry().timers.len() as c_int))
}

/// A timer's name, or NULL for an unused handle.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerName(timer: c_int) -> Chars {
    result_or(Chars::NULL, || Ok(cactus::registry().timer(Which::Handle(timer))?.name))
}

/// Adds a clock to all of these timers, and returns its handle. Its values become metrics.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_ClockRegister(name: Text, functions: Option<&ClockFunctions>) -> c_int {
    code(|| {
        let functions = *given(functions, "functions")?;
        if functions.get.is_none() || functions.n_vals < 1 {
            return Err(invalid("a clock needs 'get' and at least one value".into()));
        }
        cactus::register(&given_text(name, "name")?.read(), functions)
    })
}

/// The number of clocks: "gettimeofday", "getrusage", and those that were added.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_NumClocks() -> c_int {
    code(|| Ok(cactus::clocks().len() as c_int))
}

/// A clock's name, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_ClockName(clock: c_int) -> Chars {
    result_or(Chars::NULL, || Ok(cactus::clocks()[cactus::find_clock(Which::Handle(clock))?].name))
}

/// A clock's handle, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_ClockHandle(name: Text) -> c_int {
    result_or(-1, || Ok(cactus::find_clock(Which::Name(&name.read()))? as c_int))
}

/// The number of values in a reading.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_NumTimerClocks(data: Option<&TimerData>) -> c_uint {
    data.map_or(0, |data| data.n_vals as c_uint)
}

/// The value with this heading, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_GetClockValue(name: Text, data: Option<&TimerData>) -> Option<&TimerValue> {
    values(data?).iter().find(|value| cactus::text(value.heading) == name.read())
}

/// The value at this place, or NULL.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_GetClockValueI(at: c_int, data: Option<&TimerData>) -> Option<&TimerValue> {
    values(data?).get(usize::try_from(at).ok()?)
}

/// The value in seconds. It is NaN for NULL, for an unavailable value, and for one that is no time.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerClockSeconds(value: Option<&TimerValue>) -> f64 {
    value.map_or(f64::NAN, |value| value.seconds)
}

/// The value's resolution in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerClockResolution(value: Option<&TimerValue>) -> f64 {
    value.map_or(f64::NAN, |value| value.resolution)
}

/// The value's heading.
#[unsafe(no_mangle)]
pub extern "C" fn CCTK_TimerClockName(value: Option<&TimerValue>) -> *const c_char {
    value.map_or(std::ptr::null(), |value| value.heading)
}
