//! Counters of the kernel's `perf_event` interface.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::FromRawFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::system::single;
use super::{Clock, Quantity};
use crate::{Result, invalid};

const HARDWARE: u32 = 0;
const SOFTWARE: u32 = 1;
const RAW: u32 = 4;

/// The events by the names that `perf list` gives them, with their type and number.
const EVENTS: [(&str, u32, u64); 13] = [
    ("cycles", HARDWARE, 0),
    ("instructions", HARDWARE, 1),
    ("cache-references", HARDWARE, 2),
    ("cache-misses", HARDWARE, 3),
    ("branches", HARDWARE, 4),
    ("branch-misses", HARDWARE, 5),
    ("stalled-cycles-frontend", HARDWARE, 7),
    ("stalled-cycles-backend", HARDWARE, 8),
    ("ref-cycles", HARDWARE, 9),
    ("task-clock", SOFTWARE, 1),
    ("page-faults", SOFTWARE, 2),
    ("context-switches", SOFTWARE, 3),
    ("cpu-migrations", SOFTWARE, 4),
];

/// A pinned event fails rather than take turns with others.
const PINNED: u64 = flag(2);
const USER_ONLY: u64 = flag(5) | flag(6);
/// Makes a read give, after the count, how long the thread has run and for how long it was counted.
/// The two differ on a hybrid processor, where an event belongs to one kind of core.
const WITH_TIMES: u64 = 1 | 2;
const CLOSE_ON_EXEC: libc::c_ulong = 8;

const fn flag(place: u32) -> u64 {
    if cfg!(target_endian = "big") { 1 << (63 - place) } else { 1 << place }
}

/// The first published form of `perf_event_attr`, which every kernel accepts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Request {
    event_type: u32,
    size: u32,
    event: u64,
    sampling: [u64; 2],
    read_format: u64,
    flags: u64,
    wakeup_and_breakpoint: [u64; 2],
}

pub(super) fn clock(name: &str) -> Result<Clock> {
    let listed = EVENTS.iter().find(|event| event.0 == name).map(|event| (event.1, event.2));
    let raw = || Some((RAW, u64::from_str_radix(name.strip_prefix('r')?, 16).ok()?));
    let (event_type, event) = listed.or_else(raw).ok_or_else(|| {
        let known = EVENTS.map(|event| event.0).join(", ");
        invalid(format!("there is no event '{name}'; there are {known} and rHEX"))
    })?;
    // These happen in the kernel. Without it they would count nothing instead of being denied.
    let needs_kernel = matches!(name, "context-switches" | "cpu-migrations");
    let flags = if needs_kernel { PINNED } else { PINNED | USER_ONLY };
    let size = size_of::<Request>() as u32;
    let request =
        Request { event_type, size, event, flags, read_format: WITH_TIMES, ..Request::default() };

    let metric = format!("perf_{}", name.replace('-', "_"));
    let quantity = match name {
        "task-clock" => Quantity::time(&metric),
        _ => Quantity::count(&metric, "occ"),
    };
    Ok(counting(quantity, move || open(request)))
}

/// The clock of an event for which `open` gives each thread a descriptor.
fn counting(
    quantity: Quantity,
    open: impl Fn() -> io::Result<File> + Send + Sync + 'static,
) -> Clock {
    let missed = Arc::<AtomicU64>::default();
    let of_all_threads = missed.clone();
    let open_reader = move || {
        let (counter, missed) = (open()?, of_all_threads.clone());
        Ok(single(move || read(&counter, &missed)))
    };
    Clock { is_shared: true, missed, ..Clock::per_thread([quantity], open_reader) }
}

/// Starts counting for the calling thread, on any processor.
fn open(mut request: Request) -> io::Result<File> {
    // SAFETY: the request has the size that it states. A descriptor that comes back is ours.
    unsafe {
        match libc::syscall(libc::SYS_perf_event_open, &raw mut request, 0, -1, -1, CLOSE_ON_EXEC) {
            -1 => Err(explained(&io::Error::last_os_error())),
            descriptor => Ok(File::from_raw_fd(descriptor as i32)),
        }
    }
}

fn explained(error: &io::Error) -> io::Error {
    io::Error::other(match error.kind() {
        io::ErrorKind::NotFound => "this machine has no such counter".to_owned(),
        io::ErrorKind::PermissionDenied => "not permitted; see kernel.perf_event_paranoid".into(),
        _ => format!("perf_event_open: {error}"),
    })
}

fn read(mut counter: &File, missed: &AtomicU64) -> io::Result<i64> {
    let mut words = [[0; 8]; 3];
    if counter.read(words.as_flattened_mut())? < size_of_val(&words) {
        return Err(io::Error::other("the processor has no counter left for this event"));
    }
    let [count, enabled, running] = words.map(u64::from_ne_bytes);
    if running < enabled {
        missed.fetch_max(enabled - running, Relaxed);
    }
    Ok(count as i64)
}

#[cfg(test)]
mod tests {
    use std::io::{Seek, Write};

    use super::*;
    use crate::{Snapshot, Timers, region};

    /// Measures one region with a counter of which the kernel gives these readings in turn.
    fn measure(readings: [[u64; 3]; 3]) -> Snapshot {
        let open = move || {
            let mut file = tempfile::tempfile()?;
            readings
                .as_flattened()
                .iter()
                .try_for_each(|word| file.write_all(&word.to_ne_bytes()))?;
            file.rewind().map(|()| file)
        };
        let timers = Timers::manual();
        timers.add_clock(counting(Quantity::count("perf_cycles", "occ"), open)).unwrap();
        drop(timers.scope(region!("work")));
        timers.snapshot()
    }

    fn label_in_report(snapshot: &Snapshot) -> String {
        let file = tempfile::Builder::new().suffix(".cubex").tempfile().unwrap();
        snapshot.write(&file).unwrap();
        let report = cuber::Report::open(&file).unwrap();
        report.definitions().metric(report.find_metric("perf_cycles").unwrap()).display_name.clone()
    }

    #[test]
    fn a_counter_that_missed_a_part_of_the_run_is_incomplete() {
        let whole = measure([[0, 0, 0], [10, 5, 5], [70, 4_000_000, 4_000_000]]);
        assert_eq!(whole.incomplete("perf_cycles"), None);
        assert_eq!(label_in_report(&whole), "perf_cycles");

        let hybrid = measure([[0, 0, 0], [10, 5, 5], [70, 4_000_000, 1_000_000]]);
        let cause = "a thread ran for 0.003000 s on cores that do not count it";
        assert_eq!(hybrid.region("work").get("perf_cycles"), Some(60.0));
        assert_eq!(hybrid.incomplete("perf_cycles"), Some(cause));
        assert_eq!(label_in_report(&hybrid), "perf_cycles (incomplete)");
        assert!(hybrid.to_string().contains(&format!("Incomplete perf_cycles: {cause}")));
    }
}
