//! Sources of measurements.

mod perf;
mod quantity;
mod system;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fmt, io};

pub(crate) use quantity::{Kind, Operation};
pub use quantity::{Quantity, Value};
pub(crate) use system::monotonic;

pub(crate) type Reader = Box<dyn Fn(&mut [Value]) -> io::Result<()> + Send + Sync>;
type Opener = Box<dyn Fn() -> io::Result<Reader> + Send + Sync>;

/// A source of one or more values, which is read at every begin and end.
///
/// Reading fills in one [`Value`] per [`Quantity`], and must not call the timers. Once it fails on
/// a thread, the clock is unavailable there.
///
/// ```
/// use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
/// use cube_timers::{Clock, Quantity, Timers, Value, region};
///
/// static SENT: AtomicI64 = AtomicI64::new(0);
/// let timers = Timers::new();
/// timers.add_clock(Clock::new([Quantity::count("sent", "bytes")], |values| {
///     values[0] = Value::Integer(SENT.load(Relaxed));
///     Ok(())
/// }))?;
/// let _send = timers.scope(region!("send"));
/// SENT.fetch_add(512, Relaxed);
/// assert_eq!(timers.read(region!("send")).get("sent"), Some(512.0));
/// # Ok::<(), cube_timers::Error>(())
/// ```
pub struct Clock {
    pub(crate) quantities: Vec<Quantity>,
    /// Makes the reader for the calling thread. A counter has none.
    pub(crate) open: Option<Opener>,
    /// Whether a reader shows the same to other threads.
    pub(crate) is_shared: bool,
    /// Whether it is one of ours, so that adding it again is harmless.
    pub(crate) is_built_in: bool,
    /// The most nanoseconds that any thread has run while the clock stood still.
    missed: Arc<AtomicU64>,
}

/// A sum that the program adds to, from [`Timers::counter`](crate::Timers::counter).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counter {
    pub(crate) timers: u64,
    pub(crate) clock: usize,
}

impl Clock {
    /// A clock that any thread may read.
    pub fn new(
        quantities: impl Into<Vec<Quantity>>,
        read: impl Fn(&mut [Value]) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        let read = Arc::new(read);
        let open = move || {
            let read = read.clone();
            Ok(move |values: &mut [Value]| read(values))
        };
        Self { is_shared: true, ..Self::per_thread(quantities, open) }
    }

    /// A clock that each thread opens and reads for itself. Other threads see the value of its
    /// last begin or end.
    pub fn per_thread<R>(
        quantities: impl Into<Vec<Quantity>>,
        open: impl Fn() -> io::Result<R> + Send + Sync + 'static,
    ) -> Self
    where
        R: Fn(&mut [Value]) -> io::Result<()> + Send + Sync + 'static,
    {
        let open: Opener = Box::new(move || Ok(Box::new(open()?)));
        Self { open: Some(open), ..Self::counter(quantities) }
    }

    pub(crate) fn counter(quantities: impl Into<Vec<Quantity>>) -> Self {
        Self {
            quantities: quantities.into(),
            open: None,
            is_shared: false,
            is_built_in: false,
            missed: Arc::default(),
        }
    }

    /// Why the values are too low, if they are.
    pub(crate) fn gap(&self) -> Option<String> {
        let missed = self.missed.load(Relaxed);
        (missed > 0).then(|| {
            let seconds = missed as f64 / 1e9;
            format!("a thread ran for {seconds:.6} s on cores that do not count it")
        })
    }

    /// One of the system's clocks: `cycles`, `cpu`, `process_cpu`, `rusage`, or `perf:` and an
    /// event such as `instructions`. One that the system denies is added all the same, and reads
    /// as unavailable.
    pub fn named(name: &str) -> crate::Result<Self> {
        let name = name.to_ascii_lowercase();
        let clock = match name.strip_prefix("perf:") {
            Some(event) => perf::clock(event)?,
            None => system::clock(&name)?,
        };
        Ok(Self { is_built_in: true, ..clock })
    }
}

impl fmt::Debug for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Clock").field(&self.quantities).finish()
    }
}
