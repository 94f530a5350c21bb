//! The times and counts of a thread and of a process, from which all efficiencies follow.

use cuber::Activity;

use super::paths::{Awaited, Path};

/// Instructions, cycles and stalled cycles.
pub(super) const COUNTERS: [&str; 3] = ["PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_RES_STL"];

/// A master that joins for this share of its workers' lives does not work beside them.
const JOINED_SHARE: f64 = 0.9;

/// Of one location, over the selected call paths. Only `startup` includes start-up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Times {
    pub(super) startup: f64,
    pub(super) execution: f64,
    /// In parallel regions, or synchronising threads outside them.
    pub(super) parallel_execution: f64,
    /// Work is computation, and the time in a device's API or in a wrapped library.
    pub(super) serial_work: f64,
    pub(super) parallel_work: f64,
    pub(super) offload: f64,
    pub(super) library: f64,
    pub(super) mpi: f64,
    /// The part of `mpi` that no network could save: waiting and file access.
    unavoidable: f64,
    /// Waiting for other threads to end.
    joining: f64,
    pub(super) counters: [f64; 3],
}

impl Times {
    pub(super) fn work(&self) -> f64 {
        self.serial_work + self.parallel_work
    }

    pub(super) fn computation(&self) -> f64 {
        self.work() - self.offload - self.library
    }

    /// The execution time on a network that transfers in no time.
    pub(super) fn ideal(&self) -> f64 {
        self.execution - (self.mpi - self.unavoidable)
    }

    /// Its work, and the time in parallel regions whether it works there or waits.
    pub(super) fn useful(&self) -> f64 {
        self.serial_work + self.parallel_execution
    }

    /// Adds a number that a metric has in some call paths.
    #[inline]
    pub(super) fn book(&mut self, account: Account, path: Path, number: f64) {
        let activity = path.activity;
        let is_mpi = matches!(activity, Activity::Communication | Activity::MpiFileAccess);
        match account {
            Account::Execution { tells_computation, tells_mpi } => {
                self.add_execution(path, number);
                if tells_computation {
                    self.add_computation(path, number);
                }
                if tells_mpi && is_mpi {
                    self.mpi += number;
                }
            }
            Account::Mpi | Account::Waiting if activity == Activity::Startup => {}
            Account::Waiting if path.waits_for == Some(Awaited::Message) => {}
            Account::Mpi => self.mpi += number,
            Account::Waiting => self.unavoidable += number,
            Account::Computation => self.add_computation(path, number),
            Account::ThreadManagement => self.add_computation(path, -number),
            Account::Counter(at) => {
                if matches!(activity, Activity::Computation | Activity::Library) {
                    self.counters[at] += number;
                }
            }
        }
    }

    fn add_execution(&mut self, path: Path, seconds: f64) {
        match path.activity {
            Activity::Overhead => return,
            Activity::Startup => return self.startup += seconds,
            Activity::MpiFileAccess => self.unavoidable += seconds,
            Activity::Offload => self.offload += seconds,
            Activity::Library => self.library += seconds,
            _ => {}
        }
        if matches!(path.activity, Activity::Offload | Activity::Library) {
            self.add_work(path, seconds);
        }
        match path.waits_for {
            Some(Awaited::Message) => self.unavoidable += seconds,
            Some(Awaited::Thread) => self.joining += seconds,
            _ => {}
        }
        self.execution += seconds;
        if path.is_parallel || path.activity == Activity::Synchronisation {
            self.parallel_execution += seconds;
        }
    }

    fn add_work(&mut self, path: Path, seconds: f64) {
        if path.is_parallel {
            self.parallel_work += seconds;
        } else {
            self.serial_work += seconds;
        }
    }

    /// Score-P's `comp` takes in task creation and wrapped libraries, which are left out here.
    fn add_computation(&mut self, path: Path, seconds: f64) {
        if path.activity == Activity::Computation {
            self.add_work(path, seconds);
        }
    }
}

/// What the numbers of a metric count as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Account {
    /// In a raw report, the regions must also tell what is computation and what is MPI.
    Execution {
        tells_computation: bool,
        tells_mpi: bool,
    },
    Mpi,
    Computation,
    ThreadManagement,
    Waiting,
    /// A position in [`COUNTERS`].
    Counter(usize),
}

/// The largest values among some threads, each of whichever thread has it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Maxima {
    pub(super) startup: f64,
    pub(super) execution: f64,
    pub(super) work: f64,
    pub(super) serial_work: f64,
    pub(super) useful: f64,
    pub(super) ideal: f64,
}

/// The threads of a process together.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Process {
    /// Those that can work at one time.
    pub(super) threads: usize,
    pub(super) has_workers: bool,
    /// Whether its master only waits for the workers to end while they run.
    pub(super) master_joins: bool,
    pub(super) sum: Times,
    pub(super) most: Maxima,
    /// The time outside MPI of the thread that executes longest.
    pub(super) outside_mpi: f64,
}

impl Process {
    /// `threads` has the master first, and `sum` is of them all.
    #[inline]
    pub(super) fn of(threads: impl Iterator<Item = Times>, sum: Times) -> Self {
        let mut process = Self { sum, ..Self::default() };
        let mut joining = 0.0;
        let mut longest_worker: f64 = 0.0;
        for times in threads {
            if process.threads == 0 {
                joining = times.joining;
            } else {
                longest_worker = longest_worker.max(times.execution);
            }
            process.add_thread(&times);
        }
        process.has_workers = process.threads > 1;
        process.master_joins = longest_worker > 0.0 && joining >= JOINED_SHARE * longest_worker;
        if process.master_joins {
            // A master that joins for longer than any worker lives has started them in waves.
            let waves = (joining / longest_worker).round();
            let in_one_wave = (process.threads - 1) as f64 / waves;
            let at_least = process.sum.work() / process.most.execution;
            process.threads = in_one_wave.max(at_least).ceil() as usize;
        }
        process
    }

    #[inline]
    fn add_thread(&mut self, times: &Times) {
        let raise = |most: &mut f64, value: f64| *most = if value > *most { value } else { *most };
        self.threads += 1;
        if times.execution >= self.most.execution {
            self.outside_mpi = times.execution - times.mpi;
        }
        raise(&mut self.most.startup, times.startup);
        raise(&mut self.most.execution, times.execution);
        raise(&mut self.most.work, times.work());
        raise(&mut self.most.serial_work, times.serial_work);
        raise(&mut self.most.useful, times.useful());
        raise(&mut self.most.ideal, times.ideal());
    }
}
