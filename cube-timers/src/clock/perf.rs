//! Counters of the kernel's `perf_event` interface.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::FromRawFd;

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

/// A pinned event counts all the time or fails. Others take turns and miss events unnoticed.
const PINNED: u64 = flag(2);
const USER_ONLY: u64 = flag(5) | flag(6);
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
    sampling_and_format: [u64; 3],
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
    let request = Request { event_type, size, event, flags, ..Request::default() };

    let metric = format!("perf_{}", name.replace('-', "_"));
    let quantity = match name {
        "task-clock" => Quantity::time(&metric),
        _ => Quantity::count(&metric, "occ"),
    };
    let open = move || open(request).map(|file| single(move || read(&file)));
    Ok(Clock { is_shared: true, ..Clock::per_thread([quantity], open) })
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

fn read(mut counter: &File) -> io::Result<i64> {
    let mut bytes = [0; 8];
    match counter.read(&mut bytes)? {
        8 => Ok(i64::from_ne_bytes(bytes)),
        _ => Err(io::Error::other("the processor has no counter left for this event")),
    }
}
