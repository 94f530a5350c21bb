//! The program's own clocks and counters.

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use cube_c_support::Text;
use cube_timers::{Clock, Counter, Misuse, Quantity, Timers, Value};

use super::{Status, given, given_text, invalid, result_or, seconds, status};

/// How a clock's values combine: one of the next three, to which the fourth may be added.
pub type Kind = c_int;
/// The growth in each interval adds up.
pub const CUBE_TIMERS_SUM: Kind = 0;
/// The lowest value at any begin or end is kept.
pub const CUBE_TIMERS_MINIMUM: Kind = 1;
/// The highest value at any begin or end is kept.
pub const CUBE_TIMERS_MAXIMUM: Kind = 2;
/// Each thread has its own value, so no other thread reads the clock for it.
pub const CUBE_TIMERS_PER_THREAD: Kind = 16;

/// A sum that the program adds to.
#[derive(Debug)]
pub struct CounterHandle(Counter);

/// Adds a clock to all regions and timers. `read` is called with `data` at each begin and end and
/// for reports, by any thread and up to the exit, and must not call the timers. If it returns NaN,
/// the clock is unavailable. The name consists of letters, digits and _.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_add_clock(
    name: Text,
    unit: Text,
    kind: Kind,
    read: Option<extern "C" fn(data: *mut c_void) -> f64>,
    data: *mut c_void,
) -> Status {
    status(|| {
        let (name, read) = (given_text(name, "name")?, given(read, "read")?);
        let quantity = match kind & !CUBE_TIMERS_PER_THREAD {
            CUBE_TIMERS_SUM => Quantity::real,
            CUBE_TIMERS_MINIMUM => Quantity::minimum,
            CUBE_TIMERS_MAXIMUM => Quantity::maximum,
            _ => return Err(invalid(format!("{kind} is no kind of clock"))),
        };
        let quantities = [quantity(&name.read(), &unit.read())];
        let data = Arc::new(AtomicPtr::new(data));
        let read = move |values: &mut [Value]| {
            values[0] = Value::Real(read(data.load(Relaxed)));
            Ok(())
        };
        Ok(Timers::global().add_clock(match kind & CUBE_TIMERS_PER_THREAD {
            0 => Clock::new(quantities, read),
            _ => Clock::per_thread(quantities, move || Ok(read.clone())),
        })?)
    })
}

/// Moves the wall clock, after the setting "clocks=manual".
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_advance(time: f64) -> Status {
    status(|| Ok(Timers::global().advance(seconds(time)?)?))
}

/// A counter that becomes a metric, or NULL on failure. Keep it: it lasts as long as the process.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_add_counter(
    name: Text,
    unit: Text,
) -> Option<&'static CounterHandle> {
    static HANDLES: Mutex<Vec<&CounterHandle>> = Mutex::new(Vec::new());
    result_or(None, || {
        let counter = Timers::global().counter(&given_text(name, "name")?.read(), &unit.read())?;
        let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(handles.iter().copied().find(|known| known.0 == counter).or_else(|| {
            handles.push(Box::leak(Box::new(CounterHandle(counter))));
            handles.last().copied()
        }))
    })
}

/// Adds to a counter, in all regions and timers that run on the calling thread.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_count(counter: Option<&CounterHandle>, amount: f64) -> Status {
    status(|| {
        let timers = Timers::global();
        Ok(timers.count(counter.ok_or_else(|| timers.note(Misuse::BadArgument))?.0, amount)?)
    })
}
