//! Settings, regions and timers.

mod checkpoints;
mod clocks;
mod status;

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::Duration;

use cube_c_support::{Text, guard, last_error};
use cube_timers::{Misuse, Parameter, Reading, Region, Timers};

pub use checkpoints::*;
pub use clocks::*;
pub use status::*;

/// Stands for a name, as a region or as a timer. 0 stands for none.
pub type Id = u32;

#[inline]
fn region(id: Id) -> Result<Region, Misuse> {
    Region::from_raw(id).ok_or_else(|| Timers::global().note(Misuse::BadArgument))
}

/// Like `status`, but success builds no result that could hold a message.
#[inline]
fn measure(id: Id, call: impl FnOnce(&Timers, Region) -> Result<(), Misuse>) -> Status {
    match guard(|| call(Timers::global(), region(id)?)) {
        Ok(Ok(())) => CUBE_TIMERS_OK,
        Ok(Err(misuse)) => fail(misuse.into()),
        Err(panic) => fail(Failure(CUBE_TIMERS_INTERNAL, panic)),
    }
}

fn seconds(seconds: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| invalid(format!("{seconds} is no time span")))
}

/// Applies settings, such as "clocks=cpu+rusage,report=run.cubex,every=60,trace=run.paje,rank=3".
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_configure(settings: Text) -> Status {
    status(|| Ok(Timers::global().configure(&given_text(settings, "settings")?.read())?))
}

/// Writes the configured reports and ends the trace now, rather than at exit.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_finish() -> Status {
    status(|| Ok(Timers::global().finish()?))
}

/// Writes the values so far to a file .cubex, .json or .txt, or to "stdout" or "stderr".
/// In the path, %r stands for the rank and %p for the process id.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_write(path: Text) -> Status {
    status(|| Ok(Timers::global().snapshot().write(given_text(path, "path")?.os_str())?))
}

/// Adds the totals in a JSON report to all later readings, as after a restart.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_restore(path: Text) -> Status {
    status(|| Ok(Timers::global().restore(given_text(path, "path")?.os_str())?))
}

/// Adds a fact about the run to the reports.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_set_attribute(key: Text, value: Text) -> Status {
    status(|| {
        let (key, value) = (given_text(key, "key")?, given_text(value, "value")?);
        Timers::global().set_attribute(&key.read(), &value.read());
        Ok(())
    })
}

/// Places the process in a Cartesian grid, as MPI_Cart_get describes it.
///
/// # Safety
/// Both arrays have `dimensions` elements.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_timers_set_coordinates(
    dimensions: c_int,
    sizes: *const c_int,
    coordinates: *const c_int,
) -> Status {
    let numbers = |array: *const c_int, name| -> Outcome<Vec<u64>> {
        given((!array.is_null()).then_some(()), name)?;
        // SAFETY: the caller promises that many elements.
        let array = unsafe { std::slice::from_raw_parts(array, dimensions.max(0) as usize) };
        let negative = |_| invalid(format!("one of the {name} is negative"));
        array.iter().map(|&number| number.try_into().map_err(negative)).collect()
    };
    status(|| {
        let (sizes, coordinates) = (numbers(sizes, "sizes")?, numbers(coordinates, "coordinates")?);
        Ok(Timers::global().set_coordinates(&sizes, &coordinates)?)
    })
}

/// The message of this thread's last failure, or "". It lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_last_error() -> *const c_char {
    last_error()
}

/// The id of a name, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_region(name: Text) -> Id {
    result_or(0, || Ok(Region::new(&given_text(name, "name")?.read()).to_raw()))
}

/// Likewise, with a place in the source. `cache` is NULL, or starts as 0 and then keeps the id.
///
/// # Safety
/// Only this function uses the cache.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_timers_region_at(
    cache: *mut Id,
    name: Text,
    file: Text,
    line: u32,
) -> Id {
    // SAFETY: the caller promises NULL or an id that is only ever used atomically.
    let cache = (!cache.is_null()).then(|| unsafe { AtomicU32::from_ptr(cache) });
    cache.map(|cache| cache.load(Acquire)).filter(|&id| id != 0).unwrap_or_else(|| {
        result_or(0, || {
            let region = Region::new(&given_text(name, "name")?.read());
            let id = region.with_source(&file.read(), line).to_raw();
            cache.inspect(|cache| cache.store(id, Release));
            Ok(id)
        })
    })
}

/// The region for one pass of a loop, which the explorer plots. From 1000 on they are one.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_iteration(number: u64) -> Id {
    result_or(0, || Ok(Region::iteration(number).to_raw()))
}

fn variant(id: Id, key: Text, value: Parameter<'_>) -> Outcome<Id> {
    Ok(region(id)?.with_parameter(&given_text(key, "key")?.read(), value).to_raw())
}

/// A variant of a region that gets call paths of its own, such as one for each problem size.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_with_number(id: Id, key: Text, value: f64) -> Id {
    result_or(0, || variant(id, key, Parameter::Number(value)))
}

/// Likewise, for a parameter that is a text.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_with_text(id: Id, key: Text, value: Text) -> Id {
    result_or(0, || variant(id, key, Parameter::Text(&given_text(value, "value")?.read())))
}

/// Begins a region inside the calling thread's current one.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_begin(region: Id) -> Status {
    measure(region, Timers::begin)
}

/// Ends the calling thread's current region.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_end(region: Id) -> Status {
    measure(region, Timers::end)
}

/// Starts a timer on the calling thread. Timers are in no call tree, and may overlap.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_start(timer: Id) -> Status {
    measure(timer, |timers, timer| timers.start(timer.into()))
}

/// Stops a timer that the calling thread started.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_stop(timer: Id) -> Status {
    measure(timer, |timers, timer| timers.stop(timer.into()))
}

/// Zeroes a timer on all threads.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_reset(timer: Id) -> Status {
    measure(timer, |timers, timer| timers.reset(timer.into()))
}

fn answer(
    id: Id,
    quantity: Text,
    result: Option<&mut MaybeUninit<f64>>,
    read: impl FnOnce(&Timers, Region) -> Reading,
) -> Status {
    status(|| {
        let result = given(result, "result")?.write(f64::NAN);
        let quantity = given_text(quantity, "quantity")?;
        let (name, timers) = (quantity.read(), Timers::global());
        *result = read(timers, region(id)?).get(&name).ok_or_else(|| {
            if timers.quantities().iter().any(|known| known.name() == name) {
                Failure(CUBE_TIMERS_UNAVAILABLE, format!("'{name}' is unavailable"))
            } else {
                invalid(format!("no clock measures '{name}'"))
            }
        })?;
        Ok(())
    })
}

/// A region's "time" in seconds, "visits" or other quantity, over all threads and with the open
/// intervals. On failure the result is NaN.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_read(
    region: Id,
    quantity: Text,
    result: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(region, quantity, result, Timers::read)
}

/// Likewise, for a timer.
#[unsafe(no_mangle)]
pub extern "C" fn cube_timers_read_timer(
    timer: Id,
    quantity: Text,
    result: Option<&mut MaybeUninit<f64>>,
) -> Status {
    answer(timer, quantity, result, |timers, timer| timers.read_timer(timer.into()))
}
