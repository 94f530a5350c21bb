//! Refuses a report or a trace before it takes the last memory, which would end the server.
//!
//! A file's size says little about the memory that it needs, so the process watches itself while
//! it reads. The figures come from Linux's `/proc`; without it, nothing is refused.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use cuber::files::FileBytes;
use cuber::{ByteSource, Definitions, Error, ErrorKind, OpenOptions, Report, Result};

/// The input between two looks at the memory. An inflated anchor can be a thousand times as much.
const STEP_BYTES: u64 = 64 << 10;
/// What the explorer's trees and values take for each call path, region and location.
const BYTES_PER_ENTITY: u64 = 160;
/// A query holds some rows and columns of values at once.
const ROWS_IN_USE: u64 = 8;
/// Less than this is not worth a look at the free memory.
const SMALL_BYTES: u64 = 4 << 20;

/// Bytes of memory, in the two ways in which they can run out.
#[derive(Clone, Copy, Debug)]
struct Memory {
    /// Pages that were touched, which the machine or a batch job limits.
    resident: u64,
    /// All that was asked for, which `ulimit` limits.
    allocated: u64,
}

/// The first number after `label` at the start of a line.
fn number_after(text: &str, label: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// What each control group of this process still allows, in either version of their files.
fn free_in_control_groups() -> Option<u64> {
    let free_in = |folder: &Path, [limit, usage, cached]: [&str; 3]| {
        let limit = number_after(&read(folder.join(limit)), "")?;
        let usage = number_after(&read(folder.join(usage)), "")?;
        let statistics = read(folder.join("memory.stat"));
        // The kernel drops cached files before it ends a process.
        let cached = ["active_file ", "inactive_file "]
            .map(|kind| number_after(&statistics, &format!("{cached}{kind}")).unwrap_or(0));
        Some(limit.saturating_sub(usage.saturating_sub(cached.iter().sum())))
    };
    let free_of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, names) = match controllers {
            "" => ("/sys/fs/cgroup", ["memory.max", "memory.current", ""]),
            "memory" => (
                "/sys/fs/cgroup/memory",
                ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_"],
            ),
            _ => return None,
        };
        let groups = Path::new(group).ancestors();
        groups.filter_map(|group| free_in(&Path::new(root).join(group), names)).min()
    };
    read("/proc/self/cgroup").lines().filter_map(free_of_line).min()
}

impl Memory {
    fn used() -> Self {
        let status = read("/proc/self/status");
        let bytes = |label| number_after(&status, label).unwrap_or(0) << 10;
        Self { resident: bytes("VmRSS:"), allocated: bytes("VmData:") }
    }

    fn free() -> Self {
        let available = number_after(&read("/proc/meminfo"), "MemAvailable:").map(|kib| kib << 10);
        let (status, limits) = (read("/proc/self/status"), read("/proc/self/limits"));
        let below = |limit, usage| {
            Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, usage)? << 10))
        };
        let least =
            |amounts: [Option<u64>; 2]| amounts.into_iter().flatten().min().unwrap_or(u64::MAX);
        Self {
            resident: least([available, free_in_control_groups()]),
            allocated: least([
                below("Max data size", "VmData:"),
                below("Max address space", "VmSize:"),
            ]),
        }
    }
}

fn too_large(free: u64) -> Error {
    let cause = format!("it is too large for the {} MiB of memory that are free", free >> 20);
    Error::new(ErrorKind::Limit, cause)
}

/// Lets the reading of one report or trace take a third of the free memory: a list that grows
/// doubles at once, and showing what was read takes more.
#[derive(Debug, Default)]
pub(super) struct Budget {
    bytes_read: AtomicU64,
    /// What was used and what was free after the first step.
    start: OnceLock<(Memory, Memory)>,
    exceeded: OnceLock<Error>,
    has_ended: AtomicBool,
}

impl Budget {
    pub(super) fn count(&self, bytes: usize) -> io::Result<()> {
        let before = self.bytes_read.fetch_add(bytes as u64, Relaxed);
        let ends_step = before / STEP_BYTES != (before + bytes as u64) / STEP_BYTES;
        if ends_step && !self.has_ended.load(Relaxed) {
            let used = Memory::used();
            let (start, free) = *self.start.get_or_init(|| (used, Memory::free()));
            let has_grown = |now: u64, start: u64, free: u64| now.saturating_sub(start) > free / 3;
            if has_grown(used.resident, start.resident, free.resident)
                || has_grown(used.allocated, start.allocated, free.allocated)
            {
                self.exceeded.get_or_init(|| too_large(free.resident.min(free.allocated)));
            }
        }
        self.exceeded.get().map_or(Ok(()), |error| Err(io::Error::other(error.clone())))
    }

    /// Replaces the result of a reading that was stopped, which a lenient reader takes for damage.
    pub(super) fn end<T>(&self, file: &Path, result: Result<T>) -> Result<T> {
        self.has_ended.store(true, Relaxed);
        self.exceeded.get().map_or(result, |error| Err(error.clone().in_file(file)))
    }
}

/// Input that ends with an error when its [`Budget`] is spent.
struct Budgeted {
    input: FileBytes,
    budget: Arc<Budget>,
}

impl ByteSource for Budgeted {
    fn size(&self) -> u64 {
        self.input.size()
    }

    fn has_quick_reads(&self) -> bool {
        self.input.has_quick_reads()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.budget.count(buffer.len())?;
        self.input.read_at(offset, buffer)
    }
}

/// Opens a report's file, unless reading or showing it would take too much memory.
pub(super) fn open_report(file: &Path, options: OpenOptions) -> Result<Report> {
    let input = File::open(file).and_then(|opened| FileBytes::new(opened, file));
    let input = input.map_err(|error| Error::from(error).in_file(file))?;
    let budget = Arc::<Budget>::default();
    let report =
        budget.end(file, options.open_bytes(file, Budgeted { input, budget: budget.clone() }))?;
    let needed = bytes_to_show(report.definitions());
    if needed > SMALL_BYTES {
        let Memory { resident, allocated } = Memory::free();
        if needed > resident.min(allocated) {
            return Err(too_large(resident.min(allocated)).in_file(file));
        }
    }
    Ok(report)
}

fn bytes_to_show(definitions: &Definitions) -> u64 {
    let entities =
        definitions.cnodes().len() + definitions.regions().len() + definitions.locations().len();
    let sizes = definitions.metrics().map(|id| definitions.metric(id).value_type.size());
    entities as u64 * (BYTES_PER_ENTITY + ROWS_IN_USE * sizes.max().unwrap_or(0) as u64)
}
