//! Reads a report's times and counters, each in one pass.

use cube_trace::waits::WaitKind;
use cuber::{CnodeId, Derivation, MetricId, Report, Result, parallel};

use super::execution::{Execution, check_is_scalar, measured};
use super::paths::{Paradigms, Path};
use super::times::{Account, COUNTERS, Process, Times};
use super::{Run, Slice};
use crate::numbers::RowSummary;
use crate::size::Processes;
use crate::{invalid, numbers};

/// Clocks and rounding leave a measurement less than this share of negative time.
const NEGATIVE_SHARE: f64 = 1e-3;

/// Is told each call path in pre-order, its exclusive seconds on each thread, and their summary.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(CnodeId, &[f64], RowSummary);

/// What to read of a report for a [`Run`], and for that of a part of the program.
pub(crate) struct Measurement<'a> {
    report: &'a Report,
    preorder: Vec<CnodeId>,
    paths: Vec<Option<Path>>,
    paradigms: Paradigms,
    is_in_part: Vec<bool>,
    has_part: bool,
    is_part_of_mpi_run: bool,
    execution: (Account, Execution),
    others: Vec<(Account, MetricId)>,
}

/// What some processes have measured.
#[derive(Default)]
pub(crate) struct Readings {
    whole: Vec<Process>,
    part: Vec<Process>,
    seconds: f64,
    negative_seconds: f64,
    /// The accounts whose metrics have any value, selected or not.
    filled: Vec<Account>,
}

impl Readings {
    pub(crate) fn append(&mut self, other: Self) {
        self.whole.extend(other.whole);
        self.part.extend(other.part);
        self.seconds += other.seconds;
        self.negative_seconds += other.negative_seconds;
        self.filled.extend(other.filled);
    }
}

/// The sum of a metric's rows over call paths that count alike.
struct Class {
    account: Account,
    path: Path,
    is_in_part: bool,
    by_thread: Vec<f64>,
}

/// The metrics besides the execution time that a run takes in.
fn other_metrics(report: &Report) -> Vec<(Account, MetricId)> {
    let computation = match measured(report, "comp") {
        Some(_) => (Account::Computation, "comp"),
        None => (Account::ThreadManagement, "omp_management"),
    };
    let waits = WaitKind::ALL.into_iter().filter(|kind| kind.is_mpi());
    let counters = COUNTERS.into_iter().enumerate();
    [(Account::Mpi, "mpi"), computation]
        .into_iter()
        .chain(waits.map(|kind| (Account::Waiting, kind.metric())))
        .chain(counters.map(|(at, name)| (Account::Counter(at), name)))
        .filter_map(|(account, name)| Some((account, measured(report, name)?)))
        .collect()
}

impl<'a> Measurement<'a> {
    /// Of the selected `paths`, and of those at and below the call paths of `part`.
    pub(crate) fn new(
        report: &'a Report,
        processes: &Processes,
        (paths, paradigms): (Vec<Option<Path>>, Paradigms),
        part: &[CnodeId],
    ) -> Result<Self> {
        let definitions = report.definitions();
        let Some(&first) = processes.threads.first() else {
            return Err(invalid("there is no process with a thread").in_file(report.path()));
        };
        let is_named_rank =
            definitions.group(definitions.group_of(first)).name.starts_with("MPI Rank");
        let mut is_in_part = vec![false; paths.len()];
        let in_part = part.iter().flat_map(|&top| definitions.call_tree().subtree(top));
        in_part.for_each(|cnode| is_in_part[cnode.index()] = true);

        let execution = Execution::of(report)?;
        let others = other_metrics(report);
        others.iter().try_for_each(|&(_, metric)| check_is_scalar(report, metric))?;
        // What a remapped report has worked out already is not derived again from the regions.
        let lacks = |account| others.iter().all(|other| other.0 != account);
        let account = Account::Execution {
            tells_computation: lacks(Account::Computation),
            tells_mpi: lacks(Account::Mpi),
        };
        Ok(Self {
            report,
            preorder: definitions.call_tree().preorder().collect(),
            paths,
            paradigms,
            is_in_part,
            has_part: !part.is_empty(),
            is_part_of_mpi_run: is_named_rank && processes.teams.len() > 1,
            execution: (account, execution),
            others,
        })
    }

    /// Those that [`read`](Self::read) reads.
    pub(crate) fn metrics(&self) -> Vec<MetricId> {
        let mut metrics = self.execution.1.metrics();
        metrics.extend(self.others.iter().map(|&(_, metric)| metric));
        metrics
    }

    pub(crate) fn read(&self, slice: &Slice<'_>, observe: Observer<'_>) -> Result<Readings> {
        let mut readings = Readings::default();
        let mut classes = Vec::new();
        let (account, execution) = self.execution;
        execution.for_each_row(slice, &self.preorder, |cnode, by_thread| {
            let summary = RowSummary::of(by_thread);
            readings.seconds += summary.sum;
            readings.negative_seconds -= summary.negative_sum;
            self.add_row(&mut classes, account, cnode, by_thread);
            observe(cnode, by_thread, summary);
        })?;

        let mut buffer = Vec::new();
        for &(account, metric) in &self.others {
            let mut has_values = false;
            slice.for_each_row(metric, &self.preorder, |cnode, row| {
                if row.iter().any(|&number| number != 0.0) {
                    has_values = true;
                    let by_thread = slice.processes.of_threads(row, &mut buffer);
                    self.add_row(&mut classes, account, cnode, by_thread);
                }
            })?;
            readings.filled.extend(has_values.then_some(account));
        }

        readings.whole = sum_up(slice, &classes)?;
        if self.has_part {
            classes.retain(|class| class.is_in_part);
            readings.part = sum_up(slice, &classes)?;
        }
        Ok(readings)
    }

    fn add_row(&self, classes: &mut Vec<Class>, account: Account, cnode: CnodeId, row: &[f64]) {
        let Some(path) = self.paths[cnode.index()] else { return };
        let is_in_part = self.is_in_part[cnode.index()];
        let is_alike =
            |it: &&mut Class| (it.account, it.path, it.is_in_part) == (account, path, is_in_part);
        match classes.iter_mut().find(is_alike) {
            Some(class) => numbers::add(&mut class.by_thread, row),
            None => classes.push(Class { account, path, is_in_part, by_thread: row.to_vec() }),
        }
    }

    /// The run, and that of the part if there is one, from the readings of all processes.
    pub(crate) fn finish(self, readings: Readings) -> Result<(Run, Option<Run>)> {
        let Readings { whole, part, seconds, negative_seconds, filled } = readings;
        let is_difference =
            Derivation::of(self.report.definitions()) == Some(Derivation::Difference);
        if is_difference || negative_seconds > NEGATIVE_SHARE * (seconds + negative_seconds) {
            let cause = "it is a difference, or has negative times; use the runs' own reports";
            return Err(invalid(cause).in_file(self.report.path()));
        }
        let mut paradigms = self.paradigms;
        paradigms.mpi |= filled.contains(&Account::Mpi);
        let run = |processes| Run {
            processes,
            paradigms,
            is_part_of_mpi_run: self.is_part_of_mpi_run,
            // Metrics that are merely defined, as after remapping a profile, are no trace analysis.
            has_waits: filled.contains(&Account::Waiting),
            has_counters: std::array::from_fn(|at| filled.contains(&Account::Counter(at))),
        };
        Ok((run(whole), self.has_part.then(|| run(part))))
    }
}

/// The times that follow from one number of each class.
#[inline]
fn booked(classes: &[Class], number: impl Fn(&[f64]) -> f64) -> Times {
    let mut times = Times::default();
    classes.iter().for_each(|it| times.book(it.account, it.path, number(&it.by_thread)));
    times
}

fn sum_up(slice: &Slice<'_>, classes: &[Class]) -> Result<Vec<Process>> {
    let of_thread = |thread: usize| booked(classes, |by_thread| by_thread[thread]);
    let of_team = |team: &std::ops::Range<usize>| {
        let sum = booked(classes, |by_thread| numbers::sum(&by_thread[team.clone()]));
        Process::of(team.clone().map(of_thread), sum)
    };
    let shares: Vec<_> = slice.processes.teams.chunks(1024).collect();
    let of_share = |teams: &&[_]| Ok(teams.iter().map(of_team).collect::<Vec<_>>());
    Ok(parallel::map(slice.workers(), &shares, of_share)?.concat())
}
