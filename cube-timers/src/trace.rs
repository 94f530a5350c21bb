//! A Pajé trace. Each thread collects events in a ring of fixed size, which is emptied into the
//! file when it is full, when reports are due, and at the end.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use hashbrown::HashSet;

use crate::files::check_file_size;
use crate::lock::Lock;
use crate::record::Thread;
use crate::{Error, Region, Result};

const RING_EVENTS: usize = 4096;

/// The kinds of record with their fields. A record starts with the place of its kind in this list.
const RECORDS: [(&str, &str); 9] = [
    ("PajeDefineContainerType", "Alias Type Name"),
    ("PajeDefineStateType", "Alias Type Name"),
    ("PajeDefineEntityValue", "Alias Type Name"),
    ("PajeCreateContainer", "Time Alias Type Container Name"),
    ("PajeDestroyContainer", "Time Type Name"),
    ("PajePushState", "Time Container Type Value"),
    ("PajePopState", "Time Container Type"),
    ("PajeDefineEventType", "Alias Type Name"),
    ("PajeNewEvent", "Time Container Type Value"),
];

pub(crate) struct Trace {
    path: PathBuf,
    sink: Lock<Sink>,
}

struct Sink {
    /// Is gone once the trace is closed or has failed.
    file: Option<File>,
    failure: Option<std::io::Error>,
    size: u64,
    origin: i64,
    text: Vec<u8>,
    /// The regions and timers that the file has defined.
    defined: HashSet<(Region, bool)>,
    rings: BTreeMap<u32, Arc<Ring>>,
}

/// Its thread adds events, and whoever holds the sink takes them out.
struct Ring {
    thread: u32,
    events: Box<[[AtomicU64; 2]]>,
    added: AtomicUsize,
    taken: AtomicUsize,
}

/// A thread's way into the trace.
pub(crate) struct Lane {
    trace: Arc<Trace>,
    ring: Arc<Ring>,
}

/// Pajé has no escapes, and its readers do not agree on the empty string.
fn quoted(name: &str) -> String {
    let name = name.replace('"', "'").replace(char::is_control, " ");
    format!("\"{}\"", if name.is_empty() { " " } else { &name })
}

impl Trace {
    pub(crate) fn create(path: PathBuf, rank: u32, origin: i64) -> Result<Self> {
        // The file takes its place while it is empty, so that a killed program leaves its trace.
        let mut file = None;
        cubew::write_whole(&path, |new| new.try_clone().map(|kept| file = Some(kept)))
            .map_err(|error| Error::from(error).in_file(&path))?;
        let mut sink = Sink {
            file,
            failure: None,
            size: 0,
            origin,
            text: Vec::new(),
            defined: HashSet::new(),
            rings: BTreeMap::new(),
        };
        for (id, (record, fields)) in RECORDS.iter().enumerate() {
            sink.line(format_args!("%EventDef {record} {id}"));
            for field in fields.split(' ') {
                let field_type = if field == "Time" { "date" } else { "string" };
                sink.line(format_args!("% {field} {field_type}"));
            }
            sink.line(format_args!("%EndEventDef"));
        }
        sink.line(format_args!("0 P 0 Process\n0 T P Thread\n1 R T Region\n7 E P Output"));
        sink.timed(3, origin, format_args!("p P 0 \"Rank {rank}\""));
        sink.write();
        Ok(Self { path, sink: Lock::new(sink) })
    }

    /// The event makes the trace last until now, and with it the states that are open.
    pub(crate) fn flush(&self, now: impl FnOnce() -> i64) {
        let mut sink = self.sink.lock();
        let now = now();
        sink.drain_all();
        sink.timed(8, now, format_args!("p E Report"));
        sink.write();
    }

    /// Ends all that is open. A failure of any earlier write is told here.
    pub(crate) fn close(&self, now: impl FnOnce() -> i64) -> Result<()> {
        let mut sink = self.sink.lock();
        sink.drain_all();
        let now = now();
        for thread in std::mem::take(&mut sink.rings).into_keys() {
            sink.timed(4, now, format_args!("T t{thread}"));
        }
        sink.timed(4, now, format_args!("P p"));
        sink.write();
        sink.file = None;
        let cut = |error| Error::from(error).context("the trace is cut off").in_file(&self.path);
        sink.failure.take().map(cut).map_or(Ok(()), Err)
    }
}

impl Sink {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        writeln!(self.text, "{line}").expect("a vector takes any bytes");
    }

    fn timed(&mut self, record: u8, time: i64, fields: std::fmt::Arguments<'_>) {
        let time = (time - self.origin).max(0);
        let (seconds, nanoseconds) = (time / 1_000_000_000, time % 1_000_000_000);
        self.line(format_args!("{record} {seconds}.{nanoseconds:09} {fields}"));
    }

    /// Writes whole lines only, so that a killed program leaves a trace that can be read.
    fn write(&mut self) {
        if let Some(file) = &mut self.file {
            self.size += self.text.len() as u64;
            if let Err(error) = check_file_size(self.size).and_then(|()| file.write_all(&self.text))
            {
                (self.file, self.failure) = (None, Some(error));
            }
        }
        self.text.clear();
    }

    fn drain_all(&mut self) {
        self.rings.clone().values().for_each(|ring| self.drain(ring));
    }

    fn drain(&mut self, ring: &Ring) {
        let added = ring.added.load(Acquire);
        let first = if self.file.is_some() { ring.taken.load(Relaxed) } else { added };
        for step in 0..added.wrapping_sub(first) {
            let event = &ring.events[first.wrapping_add(step) % RING_EVENTS];
            let [time, what] = event.each_ref().map(|word| word.load(Relaxed));
            let region = Region::from_raw((what >> 2) as u32).expect("events hold regions");
            self.event(ring.thread, time as i64, region, what & 2 != 0, what & 1 != 0);
        }
        ring.taken.store(added, Release);
        self.write();
    }

    /// Timers overlap, so each has a type of state, and with it a stack, of its own.
    fn event(&mut self, thread: u32, time: i64, region: Region, is_timer: bool, is_begin: bool) {
        let id = region.to_raw();
        if self.defined.insert((region, is_timer)) {
            let title = region.label().title();
            let (name, type_name) = (quoted(&title), quoted(&format!("Timer {title}")));
            if is_timer {
                self.line(format_args!("1 S{id} T {type_name}\n2 s{id} S{id} {name}"))
            } else {
                self.line(format_args!("2 r{id} R {name}"))
            }
        }
        match (is_begin, is_timer) {
            (true, false) => self.timed(5, time, format_args!("t{thread} R r{id}")),
            (true, true) => self.timed(5, time, format_args!("t{thread} S{id} s{id}")),
            (false, false) => self.timed(6, time, format_args!("t{thread} R")),
            (false, true) => self.timed(6, time, format_args!("t{thread} S{id}")),
        }
    }
}

impl Lane {
    pub(crate) fn new(trace: Arc<Trace>, thread: &Thread, now: i64) -> Self {
        let (events, number) = ((0..RING_EVENTS).map(|_| Default::default()), thread.number);
        let ring =
            Ring { thread: number, events: events.collect(), added: 0.into(), taken: 0.into() };
        let ring = Arc::new(ring);
        let mut sink = trace.sink.lock();
        sink.timed(3, now, format_args!("t{number} T p \"Thread {number}\""));
        sink.rings.insert(number, ring.clone());
        drop(sink);
        Self { trace, ring }
    }

    pub(crate) fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    pub(crate) fn push(&self, time: i64, region: Region, is_timer: bool, is_begin: bool) {
        let ring = &*self.ring;
        let added = ring.added.load(Relaxed);
        if added.wrapping_sub(ring.taken.load(Acquire)) == RING_EVENTS {
            self.trace.sink.lock().drain(ring);
        }
        let what = u64::from(region.to_raw()) << 2 | u64::from(is_timer) << 1 | u64::from(is_begin);
        let [first, second] = &ring.events[added % RING_EVENTS];
        first.store(time as u64, Relaxed);
        second.store(what, Relaxed);
        ring.added.store(added.wrapping_add(1), Release);
    }

    pub(crate) fn end(self, now: i64) {
        let mut sink = self.trace.sink.lock();
        sink.drain(&self.ring);
        sink.rings.remove(&self.ring.thread);
        sink.timed(4, now, format_args!("T t{}", self.ring.thread));
    }
}
