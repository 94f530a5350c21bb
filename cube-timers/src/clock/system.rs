//! The clocks of the operating system and the processor.

use std::io;
use std::mem::MaybeUninit;

use super::{Clock, Quantity, Value};
use crate::{Result, invalid};

#[inline]
#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
fn nanoseconds(clock: libc::clockid_t) -> io::Result<i64> {
    let mut time = MaybeUninit::uninit();
    // SAFETY: the pointer is to a local of the right type, which a successful call fills.
    let time = unsafe {
        if libc::clock_gettime(clock, time.as_mut_ptr()) != 0 {
            return Err(io::Error::last_os_error());
        }
        time.assume_init()
    };
    Ok(time.tv_sec as i64 * 1_000_000_000 + time.tv_nsec as i64)
}

/// Wall time in nanoseconds.
#[inline]
pub(crate) fn monotonic() -> i64 {
    nanoseconds(libc::CLOCK_MONOTONIC).expect("every Linux has a monotonic clock")
}

/// Makes a reader of a function that gives the only value.
pub(super) fn single(
    read: impl Fn() -> io::Result<i64>,
) -> impl Fn(&mut [Value]) -> io::Result<()> {
    move |values| read().map(|integer| values[0] = Value::Integer(integer))
}

pub(super) fn clock(name: &str) -> Result<Clock> {
    Ok(match name {
        "cycles" => Clock::new([Quantity::count("cycles", "cycles")], single(cycles)),
        "cpu" => {
            let open = || thread_clock().map(|clock| single(move || nanoseconds(clock)));
            Clock { is_shared: true, ..Clock::per_thread([Quantity::time("cpu_time")], open) }
        }
        "process_cpu" => Clock::new(
            [Quantity::time("process_cpu_time")],
            single(|| nanoseconds(libc::CLOCK_PROCESS_CPUTIME_ID)),
        ),
        "rusage" => {
            let quantities = [
                Quantity::time("user_time"),
                Quantity::time("system_time"),
                Quantity::count("minor_faults", "occ"),
                Quantity::count("major_faults", "occ"),
                Quantity::count("voluntary_switches", "occ"),
                Quantity::count("involuntary_switches", "occ"),
                Quantity::maximum("max_rss", "bytes"),
            ];
            Clock::per_thread(quantities, || Ok(resource_usage))
        }
        _ => {
            let known = "wall, manual, cycles, cpu, process_cpu, rusage and perf:EVENT";
            return Err(invalid(format!("there is no clock '{name}'; there are {known}")));
        }
    })
}

/// The calling thread's CPU clock, in a form that other threads can read too.
fn thread_clock() -> io::Result<libc::clockid_t> {
    let mut clock = 0;
    // SAFETY: the thread is alive, and the pointer is to a local.
    match unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) } {
        0 => Ok(clock),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}

#[allow(clippy::unnecessary_cast, reason = "the fields' types differ between systems")]
fn resource_usage(values: &mut [Value]) -> io::Result<()> {
    let mut usage = MaybeUninit::zeroed();
    // SAFETY: the pointer is to a local of the right type, for which zeros are valid.
    let usage = unsafe {
        if libc::getrusage(libc::RUSAGE_THREAD, usage.as_mut_ptr()) != 0 {
            return Err(io::Error::last_os_error());
        }
        usage.assume_init()
    };
    let time = |of: libc::timeval| of.tv_sec as i64 * 1_000_000_000 + of.tv_usec as i64 * 1000;
    let all = [
        time(usage.ru_utime),
        time(usage.ru_stime),
        usage.ru_minflt as i64,
        usage.ru_majflt as i64,
        usage.ru_nvcsw as i64,
        usage.ru_nivcsw as i64,
        usage.ru_maxrss as i64 * 1024,
    ];
    values.copy_from_slice(&all.map(Value::Integer));
    Ok(())
}

/// The processor's counter, which ticks at a fixed rate.
fn cycles() -> io::Result<i64> {
    cfg_select! {
        target_arch = "x86_64" => {
            // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
            Ok(unsafe { std::arch::x86_64::_rdtsc() } as i64)
        }
        target_arch = "aarch64" => {
            let ticks: i64;
            // SAFETY: Linux lets programs read this register, and that touches no memory.
            unsafe { std::arch::asm!("mrs {}, cntvct_el0", out(reg) ticks, options(nomem, nostack)) };
            Ok(ticks)
        }
        _ => {
            Err(io::Error::other("no cycle counter is known for this processor"))
        }
    }
}
