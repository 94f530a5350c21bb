//! The efficiencies of the POP methodology, on raw and on remapped reports.
//!
//! ```
//! use cube_analysis::pop::{Model, Need, Run};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let report = cuber::Report::open(path)?;
//! let roots: Vec<_> = report.definitions().call_tree().roots().collect();
//! let figures = Run::new(&report, &roots)?.efficiencies(Model::Mpi);
//!
//! let value = |key| figures.iter().find(|figure| figure.key == key).unwrap().value;
//! assert_eq!(value("load_balance"), Ok(0.555));
//! assert_eq!(value("transfer"), Err(Need::TraceAnalysis));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod execution;
mod figure;
mod measure;
mod models;
mod paths;
mod slices;
mod times;

use cuber::{CnodeId, Places, RegionId, Report, Result};
pub(crate) use execution::{Execution, measured};
use figure::{Amount, efficiency, quantity, ratio};
pub use figure::{Efficiencies, Figure, Need};
pub(crate) use measure::{Measurement, Readings};
use paths::Paradigms;
pub(crate) use paths::{Awaited, Path, select, select_by_kinds};
pub(crate) use slices::{Slice, for_each_slice};
use times::{COUNTERS, Process, Times};

use crate::invalid;
use crate::size::Processes;

const INSTRUCTIONS: usize = 0;
const CYCLES: usize = 1;
const STALLS: usize = 2;

/// A way to break the parallel efficiency down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Model {
    /// Load balance and communication between processes.
    Mpi,
    /// Processes and threads; a parent is the product of its children.
    Multiplicative,
    /// Processes and threads; a parent loses what its children lose together.
    Additive,
    /// The Barcelona Supercomputing Center's: the same three figures for the whole, MPI and OpenMP.
    Bsc,
}

impl Model {
    /// The model that suits some runs: multiplicative if one has threads, and else MPI's.
    pub fn for_runs<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Self {
        let has_threads = runs.into_iter().any(Run::has_workers);
        if has_threads { Self::Multiplicative } else { Self::Mpi }
    }
}

/// How the problem grows from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scaling {
    /// It stays the same, so totals are compared.
    Strong,
    /// It grows with the number of threads, so means are compared.
    Weak,
}

/// How each thread of a run spent its time. Accelerator streams and `VOID` ranks are left out.
#[derive(Clone, Debug)]
pub struct Run {
    processes: Vec<Process>,
    paradigms: Paradigms,
    /// Whether Score-P has named the processes as MPI's ranks.
    is_part_of_mpi_run: bool,
    has_waits: bool,
    has_counters: [bool; 3],
}

impl Run {
    /// Reads the call paths at or below `tops`. Where they overlap, each counts once.
    ///
    /// Fails if the report has no threads, or no `time` for each of them, and if it is a
    /// [series](crate::series) of runs or has the negative times of a [difference](crate::diff).
    pub fn new(report: &Report, tops: &[CnodeId]) -> Result<Self> {
        report.check_single_run("efficiencies are of one")?;
        Self::within(report, tops, Places::All)
    }

    /// The same for a part of the system, such as one run of a series.
    pub fn within(report: &Report, tops: &[CnodeId], places: Places<'_>) -> Result<Self> {
        let placed = report.with_tasks_placed();
        let report = placed.as_ref().unwrap_or(report);
        let processes = Processes::new(report, places)?;
        let definitions = report.definitions();
        if let Some(top) = tops.iter().find(|top| top.index() >= definitions.cnodes().len()) {
            return Err(invalid(format!("there is no call path {top}")).in_file(report.path()));
        }
        let measurement = Measurement::new(report, &processes, select(definitions, tops), &[])?;
        let mut readings = Readings::default();
        let read = |slice: &Slice<'_>| measurement.read(slice, &mut |_, _, _| {});
        for_each_slice(report, &processes, &measurement.metrics(), read, |it| readings.append(it))?;
        let (run, _) = measurement.finish(readings)?;
        Ok(run)
    }

    /// The same for the calls of some regions, or for the whole program, in whatever view.
    pub fn of_regions(
        report: &Report,
        regions: Option<&[RegionId]>,
        places: Places<'_>,
    ) -> Result<Self> {
        let placed = report.with_tasks_placed();
        let report = placed.as_ref().unwrap_or(report);
        let tops = match regions {
            Some(regions) => report.definitions().calls_of(regions),
            None => report.definitions().call_tree().roots().collect(),
        };
        if regions.is_some() && tops.is_empty() {
            return Err(invalid("the region is never called").in_file(report.path()));
        }
        Self::within(report, &tops, places)
    }

    /// The wall-clock seconds of the slowest process, without [start-up](Self::startup).
    pub fn runtime(&self) -> f64 {
        self.max(|most| most.execution)
    }

    /// The longest time that a process spends in `MPI_Init`, `MPI_Init_thread` and `MPI_Finalize`.
    pub fn startup(&self) -> f64 {
        self.max(|most| most.startup)
    }

    /// The number of processes.
    pub fn process_count(&self) -> usize {
        self.processes.len()
    }

    fn has_workers(&self) -> bool {
        self.processes.iter().any(|process| process.has_workers)
    }

    /// Whether each master only waits in `pthread_join` while its workers run.
    pub(crate) fn masters_join(&self) -> bool {
        self.processes.iter().all(|process| process.master_joins)
    }

    /// The number of threads in all processes together. A master that only waits for its POSIX
    /// threads does not count, and of threads that run one after another only one does.
    pub fn thread_count(&self) -> usize {
        self.processes.iter().map(|process| process.threads).sum()
    }

    /// The size of the run, its times, and what the hardware counters say about its computation.
    pub fn quantities(&self) -> Vec<Figure> {
        let stalls = ratio(self.count(STALLS), self.count(CYCLES));
        let startup = if self.paradigms.mpi { Ok(self.startup()) } else { Err(Need::Mpi) };
        vec![
            quantity("processes", "Processes", Ok(self.process_count() as f64)),
            quantity("threads", "Threads", Ok(self.thread_count() as f64)),
            quantity("runtime", "Runtime [s]", Ok(self.runtime())),
            quantity("startup", "Start-up [s]", startup),
            quantity("computation", "Total computation [s]", self.computation()),
            quantity("instructions", "Instructions", self.count(INSTRUCTIONS)),
            quantity("ipc", "Instructions per cycle", self.ipc()),
            quantity("stalls", "Share of stalled cycles", stalls),
        ]
    }

    /// The global efficiency against a reference run, with the [`efficiencies`](Self::efficiencies)
    /// and the scaling of the computation below it.
    pub fn compared_with(&self, reference: &Self, model: Model, scaling: Scaling) -> Vec<Figure> {
        let growth = match scaling {
            Scaling::Strong => 1.0,
            Scaling::Weak => self.thread_count() as f64 / reference.thread_count() as f64,
        };
        let seconds = Self::computation;
        let saving = |of: &dyn Fn(&Self) -> Amount| {
            let expected = of(reference).and_then(|amount| {
                if amount > 0.0 { Ok(amount * growth) } else { Err(Need::Computation) }
            });
            ratio(expected, of(self))
        };
        let frequency = |run: &Self| ratio(run.count(CYCLES), seconds(run));
        let computation = saving(&seconds);
        let own = self.efficiencies(model);
        let global = own[0].value.and_then(|parallel| Ok(parallel * computation?));
        let mut figures = vec![efficiency(0, "global", "Global efficiency", global)];
        figures.extend(own.into_iter().map(|figure| Figure { depth: figure.depth + 1, ..figure }));
        figures.extend([
            efficiency(1, "computation_scaling", "Computation scaling", computation),
            efficiency(
                2,
                "instruction_scaling",
                "Instruction scaling",
                saving(&|run| run.count(INSTRUCTIONS)),
            ),
            efficiency(2, "ipc_scaling", "IPC scaling", ratio(self.ipc(), reference.ipc())),
            efficiency(
                2,
                "frequency_scaling",
                "Frequency scaling",
                ratio(frequency(self), frequency(reference)),
            ),
        ]);
        figures
    }

    fn computation(&self) -> Amount {
        self.of_whole(Ok(self.sum(Times::computation)), false)
    }

    fn sum(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        self.processes.iter().map(|process| quantity(&process.sum)).sum()
    }

    fn count(&self, counter: usize) -> Amount {
        if self.has_counters[counter] {
            Ok(self.sum(|times| times.counters[counter]))
        } else {
            Err(Need::Counter(COUNTERS[counter]))
        }
    }

    fn ipc(&self) -> Amount {
        ratio(self.count(INSTRUCTIONS), self.count(CYCLES))
    }
}
