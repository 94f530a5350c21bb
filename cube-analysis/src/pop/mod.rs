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

mod figure;
mod models;
mod paths;
mod times;

use cuber::{CnodeId, GroupKind, LocationKind, Report, Result};
use figure::{Amount, efficiency, quantity, ratio};
pub use figure::{Figure, Need};
use times::{COUNTERS, Times};

use crate::invalid;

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
    processes: Vec<Vec<Times>>,
    has_waits: bool,
    has_counters: [bool; 3],
}

impl Run {
    /// Reads the call paths at or below `tops`. Where they overlap, each counts once.
    ///
    /// Fails if the report has no threads, or no `time` for each of them, and if it is a
    /// [series](crate::series) of runs or has the negative times of a [difference](crate::diff).
    pub fn new(report: &Report, tops: &[CnodeId]) -> Result<Self> {
        let definitions = report.definitions();
        let runs = crate::inspect::run_count(definitions);
        if runs > 1 {
            let cause = format!(
                "it is a series of {runs} runs, and efficiencies are of one; use the runs' own reports"
            );
            return Err(invalid(cause).in_file(report.path()));
        }
        let measured = times::measure(report, tops)?;
        let threads_of = |group| {
            let locations =
                definitions.locations_of(group).filter(|&id| !definitions.is_void_location(id));
            let threads =
                locations.filter(|&id| definitions.location(id).kind == LocationKind::Thread);
            threads.map(|id| measured.by_location[id.index()]).collect::<Vec<_>>()
        };
        let groups =
            definitions.groups().filter(|&id| definitions.group(id).kind == GroupKind::Process);
        let processes: Vec<_> =
            groups.map(threads_of).filter(|threads| !threads.is_empty()).collect();
        if processes.is_empty() {
            return Err(invalid("there is no process with a thread").in_file(report.path()));
        }
        Ok(Self { processes, has_waits: measured.has_waits, has_counters: measured.has_counters })
    }

    /// The number of processes.
    pub fn process_count(&self) -> usize {
        self.processes.len()
    }

    /// The number of threads in all processes together.
    pub fn thread_count(&self) -> usize {
        self.processes.iter().map(Vec::len).sum()
    }

    /// The size of the run, its times, and what the hardware counters say about its computation.
    pub fn quantities(&self) -> Vec<Figure> {
        let stalls = ratio(self.count(STALLS), self.count(CYCLES));
        vec![
            quantity("processes", "Processes", Ok(self.process_count() as f64)),
            quantity("threads", "Threads", Ok(self.thread_count() as f64)),
            quantity("runtime", "Runtime [s]", Ok(self.max(|times| times.execution))),
            quantity("computation", "Total computation [s]", Ok(self.sum(Times::computation))),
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
        let seconds = |run: &Self| Ok(run.sum(Times::computation));
        let saving = |of: &dyn Fn(&Self) -> Amount| {
            let expected = of(reference).and_then(|amount| match amount > 0.0 {
                true => Ok(amount * growth),
                false => Err(Need::Computation),
            });
            ratio(expected, of(self))
        };
        let frequency = |run: &Self| ratio(run.count(CYCLES), seconds(run));
        let (computation, own) = (saving(&seconds), self.efficiencies(model));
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

    fn threads(&self) -> impl Iterator<Item = &Times> {
        self.processes.iter().flatten()
    }

    fn sum(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        self.threads().map(quantity).sum()
    }

    fn count(&self, counter: usize) -> Amount {
        match self.has_counters[counter] {
            true => Ok(self.sum(|times| times.counters[counter])),
            false => Err(Need::Counter(COUNTERS[counter])),
        }
    }

    fn ipc(&self) -> Amount {
        ratio(self.count(INSTRUCTIONS), self.count(CYCLES))
    }
}
