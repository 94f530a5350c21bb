//! What the time of a run is used for.

use serde::Serialize;

use crate::document::charts::{COLORS, DARK_GREY, LIGHT_GREY, Series};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Computation,
    Mpi,
    /// Synchronising threads, and creating tasks.
    Threading,
    Files,
    /// The host's time in the API of an accelerator.
    Device,
    Startup,
    /// The measurement's own work, and other time that is no part of the split.
    Overhead,
}

impl Category {
    /// Whether it is something to be done, and not a way to wait for others.
    pub(crate) fn is_work(self) -> bool {
        matches!(self, Self::Computation | Self::Device)
    }

    /// Whether the other threads of a team must wait for one that spends its time so.
    pub(crate) fn keeps_team_waiting(self) -> bool {
        self.is_work() || matches!(self, Self::Mpi | Self::Files)
    }
}

/// The seconds of a thread, by what they are used for. All but `startup` add up to the runtime.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Split {
    /// In `MPI_Init` and `MPI_Finalize`.
    pub startup: f64,
    /// In the program's own code, and in libraries.
    pub computation: f64,
    /// In MPI and SHMEM, apart from start-up and files.
    pub mpi: f64,
    /// Synchronising threads, and creating tasks.
    pub openmp: f64,
    /// In calls that read and write files.
    pub io: f64,
    /// In the API of an accelerator.
    pub offload: f64,
    /// A worker outside parallel regions, or a process that has finished early.
    pub idle: f64,
    /// Whether `openmp` is the time of other threads, such as POSIX threads.
    #[serde(skip)]
    lacks_openmp: bool,
}

impl Split {
    pub(crate) fn empty(has_openmp: bool) -> Self {
        Self { lacks_openmp: !has_openmp, ..Self::default() }
    }

    pub(crate) fn add(&mut self, category: Category, seconds: f64) {
        match category {
            Category::Computation => self.computation += seconds,
            Category::Mpi => self.mpi += seconds,
            Category::Threading => self.openmp += seconds,
            Category::Files => self.io += seconds,
            Category::Device => self.offload += seconds,
            Category::Startup => self.startup += seconds,
            Category::Overhead => {}
        }
    }

    pub(crate) fn idle_until(self, runtime: f64) -> Self {
        let busy = self.computation + self.mpi + self.openmp + self.io + self.offload;
        let idle = runtime - busy;
        let is_rounding = idle < 1e-12 * runtime;
        Self { idle: if is_rounding { 0.0 } else { idle }, ..self }
    }

    /// Combines each part of several splits into one number.
    pub(crate) fn reduce(all: &[Self], reduce: impl Fn(Vec<f64>) -> f64) -> Self {
        let of = |part: fn(&Self) -> f64| reduce(all.iter().map(part).collect());
        Self {
            startup: of(|it| it.startup),
            computation: of(|it| it.computation),
            mpi: of(|it| it.mpi),
            openmp: of(|it| it.openmp),
            io: of(|it| it.io),
            offload: of(|it| it.offload),
            idle: of(|it| it.idle),
            lacks_openmp: all.iter().all(|it| it.lacks_openmp),
        }
    }

    /// The parts of the runtime, each with its name to show, its colour and its seconds.
    pub fn parts(&self) -> [(&'static str, &'static str, f64); 6] {
        [
            ("Computation", COLORS[0], self.computation),
            ("MPI", COLORS[1], self.mpi),
            (if self.lacks_openmp { "Synchronisation" } else { "OpenMP" }, COLORS[2], self.openmp),
            ("I/O", COLORS[3], self.io),
            ("Offloading", DARK_GREY, self.offload),
            ("Idle", LIGHT_GREY, self.idle),
        ]
    }

    /// For a plot, the parts that occur in any of some splits.
    pub(crate) fn series(all: &[Self]) -> Vec<Series> {
        let series = |(at, (name, color, _)): (usize, _)| Series {
            name,
            color,
            values: all.iter().map(|split| split.parts()[at].2).collect(),
        };
        let names = Self::empty(all.iter().any(|it| !it.lacks_openmp)).parts();
        let every = names.into_iter().enumerate().map(series);
        every.filter(|it: &Series| it.values.iter().any(|&seconds| seconds > 1e-12)).collect()
    }
}
