//! The calls that a measured program makes.

use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::lock::{self, Pass};
use crate::record::{refresh, with_recorder};
use crate::shared::Shared;
use crate::snapshot::{self, Grid, Restored};
use crate::{Clock, Counter, Misuse, Quantity, Reading, Region, Result, Snapshot, Timer};
use crate::{invalid, output, settings, warn};

const VARIABLE: &str = "CUBE_TIMERS";

/// One measurement, with its clocks and the values of all threads. Clones are handles to it.
///
/// The child of a `fork` starts from zero, inside the regions that the forking thread had open. It
/// writes none of the parent's reports, nor to its trace.
#[derive(Clone)]
pub struct Timers(Arc<Shared>);

/// Ends its region when it is dropped.
#[derive(Debug)]
#[must_use = "the region ends when this is dropped"]
pub struct Scope<'a> {
    timers: &'a Timers,
    region: Region,
    on_one_thread: PhantomData<*const ()>,
}

impl Drop for Scope<'_> {
    #[inline]
    fn drop(&mut self) {
        // Misuse is counted, and shows in the report.
        let _ = self.timers.end(self.region);
    }
}

/// Setting up.
impl Timers {
    /// A measurement of wall time and visits, apart from any other. It is not
    /// [finished](Timers::finish) unasked.
    pub fn new() -> Self {
        Self(Arc::new(Shared::new()))
    }

    /// A measurement for tests, whose wall clock moves only by [`Timers::advance`].
    pub fn manual() -> Self {
        let timers = Self::new();
        timers.0.use_manual_clock().expect("nothing is measured yet");
        timers
    }

    /// The process's measurement. It has the [settings](Timers::configure) in the environment
    /// variable `CUBE_TIMERS`, and [finishes](Timers::finish) when the process exits.
    #[inline]
    pub fn global() -> &'static Self {
        static GLOBAL: OnceLock<Timers> = OnceLock::new();
        extern "C" fn at_exit() {
            if lock::is_held() {
                return warn(&invalid("the program exits amid a call, so no report is written"));
            }
            let finished = std::panic::catch_unwind(|| Timers::global().finish());
            finished.into_iter().filter_map(Result::err).for_each(|error| warn(&error));
        }
        #[cold]
        fn create() -> &'static Timers {
            let _pass = Pass::new();
            GLOBAL.get_or_init(|| {
                let (timers, text) =
                    (Timers::new(), std::env::var_os(VARIABLE).unwrap_or_default());
                if let Err(error) = timers.configure(&text.to_string_lossy()) {
                    warn(&invalid(format!("{VARIABLE}: {error}")));
                }
                // SAFETY: the handler is a function of this library, which is never unloaded.
                unsafe { libc::atexit(at_exit) };
                timers
            })
        }
        GLOBAL.get().unwrap_or_else(create)
    }

    /// Applies settings, such as `clocks=cpu+rusage,report=run.cubex,every=60`.
    ///
    /// | Setting | Effect |
    /// |---|---|
    /// | `clocks=A+B` | Adds [these clocks](Clock::named); `manual` replaces the wall clock |
    /// | `report=PATH` | Is [written](Snapshot::write) at the end; may be given several times |
    /// | `every=SECONDS` | Also writes the reports this often, from a thread; 0 stops that |
    /// | `trace=PATH` | Records every begin and end as a Pajé trace |
    /// | `rank=N` | Replaces the launcher's rank |
    /// | `off`, `on` | See [`Timers::set_enabled`] |
    ///
    /// Files are named as by [`Snapshot::write`]. Periodic reports are marked as partial. A faulty
    /// setting gives an error, and the others still apply.
    pub fn configure(&self, settings: &str) -> Result<()> {
        let result = settings::apply(&self.0, settings);
        refresh(&self.0);
        result
    }

    /// Adds a clock to all regions and timers. It counts from now on the calling thread, and on
    /// the others from their next begin or end. Fails if a name is malformed or taken.
    pub fn add_clock(&self, clock: Clock) -> Result<()> {
        self.0.add_clock(clock).map(|_| refresh(&self.0))
    }

    /// The counter of this name, for [`Timers::count`]. It becomes a metric.
    pub fn counter(&self, name: &str, unit: &str) -> Result<Counter> {
        let clock = self.0.add_clock(Clock::counter([Quantity::real(name, unit)]))?;
        Ok(Counter { timers: self.0.serial, clock })
    }

    /// A counter for [`Timers::count_for`] alone, whose metric therefore has no prefix `timer_`.
    #[doc(hidden)]
    pub fn timer_counter(&self, name: &str, unit: &str) -> Result<Counter> {
        let counter = self.counter(name, unit)?;
        self.0.state().timers_only.insert(name.to_owned());
        Ok(counter)
    }

    /// While this is off, begins and starts are ignored, and so are their ends and stops.
    pub fn set_enabled(&self, enabled: bool) {
        self.0.enabled.store(enabled, Relaxed);
    }

    /// Adds a fact about the run to the reports.
    pub fn set_attribute(&self, key: &str, value: &str) {
        self.0.state().attributes.insert(key.to_owned(), value.to_owned());
    }

    /// Places the process in a Cartesian grid of these sizes, which Cube reports show.
    pub fn set_coordinates(&self, sizes: &[u64], coordinates: &[u64]) -> Result<()> {
        self.0.state().grid = Some(Grid::new(sizes, coordinates)?);
        Ok(())
    }

    /// Adds the totals in a JSON report to all later readings, as after a restart.
    ///
    /// One rank of several takes the file with `.RANK` before the suffix, if there is one.
    pub fn restore(&self, path: impl AsRef<Path>) -> Result<()> {
        let process = self.0.state().process;
        let earlier = Snapshot::open(process.file_to_restore(path.as_ref()))?;
        let mut state = self.0.state();
        if state.restored.is_some() {
            return Err(invalid("totals have been restored already").in_file(path));
        }
        state.restored = Some(Restored::new(earlier));
        Ok(())
    }

    /// Moves the manual clock, and fails for any other.
    pub fn advance(&self, time: Duration) -> Result<()> {
        self.0.advance(time.as_nanos().try_into().unwrap_or(i64::MAX))
    }

    /// Writes the configured reports, ends the trace, and forgets both. Measuring goes on.
    pub fn finish(&self) -> Result<()> {
        output::finish(&self.0)
    }
}

/// Measuring. Misuse is counted for the report, so the results may be ignored.
impl Timers {
    /// Begins a region that lasts until the result is dropped.
    #[inline]
    pub fn scope(&self, region: Region) -> Scope<'_> {
        let _ = self.begin(region);
        Scope { timers: self, region, on_one_thread: PhantomData }
    }

    /// Begins a region inside the calling thread's current one. Recursion nests.
    #[inline]
    pub fn begin(&self, region: Region) -> Result<(), Misuse> {
        with_recorder(&self.0, |recorder| recorder.begin(&self.0, region))
    }

    /// Ends the calling thread's current region.
    #[inline]
    pub fn end(&self, region: Region) -> Result<(), Misuse> {
        with_recorder(&self.0, |recorder| recorder.end(&self.0, region))
    }

    /// Starts a timer on the calling thread.
    pub fn start(&self, timer: Timer) -> Result<(), Misuse> {
        with_recorder(&self.0, |recorder| recorder.start(&self.0, timer.0))
    }

    /// Stops a timer that the calling thread started, and adds the interval to its total.
    pub fn stop(&self, timer: Timer) -> Result<(), Misuse> {
        with_recorder(&self.0, |recorder| recorder.stop(&self.0, timer.0))
    }

    /// Zeroes a timer on all threads. If the calling one runs it, it runs on from zero.
    pub fn reset(&self, timer: Timer) -> Result<(), Misuse> {
        let was_running = with_recorder(&self.0, |recorder| Ok(recorder.is_running(timer.0)))?;
        if was_running {
            self.stop(timer)?;
        }
        let mut state = self.0.state();
        state.restored.iter_mut().for_each(|restored| restored.forget(timer));
        state.ended.reset(timer.0);
        let busy =
            state.living.values().filter(|thread| !thread.only(timer.0, true).clear()).count();
        drop(state);
        if was_running {
            self.start(timer)?;
        }
        match busy {
            0 => Ok(()),
            _ => Err(self.0.misuse.note(Misuse::AlreadyRunning, Some(timer.0))),
        }
    }

    /// Adds to a counter, in all regions and timers that run on the calling thread.
    pub fn count(&self, counter: Counter, amount: f64) -> Result<(), Misuse> {
        self.add(counter, amount, None)
    }

    /// Adds to a counter in one timer alone, whether it runs or not.
    pub fn count_for(&self, timer: Timer, counter: Counter, amount: f64) -> Result<(), Misuse> {
        self.add(counter, amount, Some(timer.0))
    }

    fn add(&self, counter: Counter, amount: f64, timer: Option<Region>) -> Result<(), Misuse> {
        if counter.timers != self.0.serial || !amount.is_finite() {
            return Err(self.note(Misuse::BadArgument));
        }
        if !self.0.is_enabled() {
            return Ok(());
        }
        with_recorder(&self.0, |recorder| recorder.count(&self.0, counter.clock, amount, timer))
    }

    /// Counts misuse that a layer above has found, and returns it.
    pub fn note(&self, misuse: Misuse) -> Misuse {
        drop(self.0.state());
        self.0.misuse.note(misuse, None)
    }
}

/// Reading, from any thread. Open intervals are included and not disturbed.
impl Timers {
    /// The wall time since the measurement was created.
    pub fn elapsed(&self) -> Duration {
        let origin = self.0.state().origin;
        Duration::from_nanos((self.0.now() - origin).max(0) as u64)
    }

    /// A region with what it calls, summed over threads, call paths and its variants. Time in a
    /// recursive call counts once.
    pub fn read(&self, region: Region) -> Reading {
        snapshot::read(&self.0, region, false)
    }

    /// A timer, summed over threads.
    pub fn read_timer(&self, timer: Timer) -> Reading {
        snapshot::read(&self.0, timer.0, true)
    }

    /// Wall time, then what the clocks and counters measure, in the order of their adding.
    pub fn quantities(&self) -> Vec<Quantity> {
        self.0.state().quantities.to_vec()
    }

    /// All values of all threads, the ended ones too.
    pub fn snapshot(&self) -> Snapshot {
        snapshot::take(&self.0, None)
    }
}

impl Default for Timers {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Timers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Timers").field(&self.0.serial).finish()
    }
}
