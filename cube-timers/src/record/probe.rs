//! A clock as one thread uses it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::clock::{Clock, Kind, Reader, Value};

/// A clock of a [`Timers`](crate::Timers).
pub(crate) struct Registered {
    pub(crate) clock: Clock,
    /// Why the thread that added it could not use it.
    pub(crate) denial: Option<String>,
}

impl Registered {
    pub(crate) fn new(clock: Clock) -> Self {
        let mut values = vec![Value::Integer(0); clock.quantities.len()];
        let failure =
            clock.open.as_ref().and_then(|open| open().and_then(|r| r(&mut values)).err());
        Self { clock, denial: failure.map(|error| error.to_string()) }
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.clock.quantities.iter().map(|quantity| quantity.kind)
    }

    /// The values of a region in which the clock was never read.
    pub(crate) fn nothing(&self) -> impl Iterator<Item = Option<Value>> {
        self.kinds().map(|kind| kind.decode(kind.nothing()).filter(|_| self.denial.is_none()))
    }

    pub(crate) fn is_counter(&self) -> bool {
        self.clock.open.is_none()
    }
}

pub(super) struct Probe {
    pub(super) source: Arc<Registered>,
    reader: Option<Reader>,
    /// What the clock showed when its thread last looked. For a counter this is the count.
    pub(super) latest: Box<[AtomicU64]>,
    pub(super) failure: OnceLock<String>,
}

impl Probe {
    /// Opens the clock for the calling thread.
    pub(super) fn open(source: &Arc<Registered>) -> Self {
        let opened = match (&source.denial, &source.clock.open) {
            (Some(denial), _) => Err(denial.clone()),
            (None, Some(open)) => open().map(Some).map_err(|error| error.to_string()),
            (None, None) => Ok(None),
        };
        let failure = opened.as_ref().err().cloned().map_or_else(OnceLock::new, OnceLock::from);
        let latest = source.kinds().map(|_| AtomicU64::new(0)).collect();
        Self { source: source.clone(), reader: opened.ok().flatten(), latest, failure }
    }

    /// What stays when the thread has ended.
    pub(super) fn closed(&self) -> Self {
        let latest = self.latest.iter().map(|bits| AtomicU64::new(bits.load(Relaxed))).collect();
        Self { source: self.source.clone(), reader: None, latest, failure: self.failure.clone() }
    }

    fn read(&self, reader: &Reader, values: &mut [Value]) -> std::io::Result<()> {
        reader(values)?;
        if values.iter().all(|value| value.real().is_finite()) {
            Ok(())
        } else {
            Err(std::io::Error::other("it gave no finite number"))
        }
    }

    /// Brings `latest` up to date. Only the probe's thread calls this.
    pub(super) fn sample(&self, scratch: &mut [Value]) {
        let (Some(reader), None) = (&self.reader, self.failure.get()) else { return };
        let values = &mut scratch[..self.latest.len()];
        if let Err(error) = self.read(reader, values) {
            self.failure.get_or_init(|| error.to_string());
            return;
        }
        for ((latest, kind), value) in self.latest.iter().zip(self.source.kinds()).zip(values) {
            latest.store(kind.encode(*value), Relaxed);
        }
    }

    /// The newest values that the calling thread can get.
    pub(super) fn peek(&self, is_own: bool) -> Vec<u64> {
        let mut values = vec![Value::Integer(0); self.latest.len()];
        let may_read = (is_own || self.source.clock.is_shared) && self.failure.get().is_none();
        match &self.reader {
            Some(reader) if may_read && self.read(reader, &mut values).is_ok() => {
                self.source.kinds().zip(values).map(|(kind, value)| kind.encode(value)).collect()
            }
            _ => self.latest.iter().map(|bits| bits.load(Relaxed)).collect(),
        }
    }
}
