//! Reads a report's times and counters, each in one pass.

use cube_trace::waits::WaitKind;
use cuber::{CnodeId, Derivation, Error, Flavour, MetricId, Report, Result, parallel};

use super::Run;
use super::execution::{Execution, check_is_scalar, measured};
use super::paths::{Paradigms, Path};
use super::times::{Account, COUNTERS, Process, Times};
use crate::numbers::RowSummary;
use crate::size::Processes;
use crate::{invalid, numbers};

/// Clocks and rounding leave a measurement less than this share of negative time.
const NEGATIVE_SHARE: f64 = 1e-3;

/// The sum of a metric's rows over call paths that count alike.
struct Class {
    account: Account,
    path: Path,
    is_in_part: bool,
    by_thread: Vec<f64>,
}

struct Collector<'a> {
    report: &'a Report,
    processes: &'a Processes,
    paths: Vec<Option<Path>>,
    is_in_part: Vec<bool>,
    classes: Vec<Class>,
}

impl Collector<'_> {
    fn add_row(&mut self, account: Account, cnode: CnodeId, by_thread: &[f64]) {
        let Some(path) = self.paths[cnode.index()] else { return };
        let is_in_part = self.is_in_part[cnode.index()];
        let is_alike =
            |it: &&mut Class| (it.account, it.path, it.is_in_part) == (account, path, is_in_part);
        match self.classes.iter_mut().find(is_alike) {
            Some(class) => numbers::add(&mut class.by_thread, by_thread),
            None => self.classes.push(Class {
                account,
                path,
                is_in_part,
                by_thread: by_thread.to_vec(),
            }),
        }
    }

    /// Returns whether the metric has any value, selected or not.
    fn add_metric(&mut self, account: Account, metric: Option<MetricId>) -> Result<bool> {
        let Some(metric) = metric else { return Ok(false) };
        check_is_scalar(self.report, metric)?;
        let mut row = vec![0.0; self.report.definitions().locations().len()];
        let mut buffer = Vec::new();
        let mut has_values = false;
        self.report.for_each_row::<Error>(metric, Flavour::Exclusive, |cnode, values| {
            has_values = true;
            values.write_f64(&mut row);
            self.add_row(account, cnode, self.processes.of_threads(&row, &mut buffer));
            Ok(())
        })?;
        Ok(has_values)
    }

    fn add_execution(&mut self, account: Account, observe: Observer<'_>) -> Result<()> {
        let report = self.report;
        let all: Vec<_> = report.definitions().call_tree().preorder().collect();
        let (mut negative, mut whole) = (0.0, 0.0);
        let mut buffer = Vec::new();
        Execution::of(report)?.for_each_row(report, &all, |cnode, row| {
            let by_thread = self.processes.of_threads(row, &mut buffer);
            let summary = RowSummary::of(by_thread);
            negative -= summary.negative_sum;
            whole += summary.sum;
            self.add_row(account, cnode, by_thread);
            observe(cnode, by_thread, summary);
        })?;
        let is_difference = Derivation::of(report.definitions()) == Some(Derivation::Difference);
        if is_difference || negative > NEGATIVE_SHARE * (whole + negative) {
            let cause = "it is a difference, or has negative times; use the runs' own reports";
            return Err(invalid(cause).in_file(report.path()));
        }
        Ok(())
    }

    fn sum_up(&self, only_part: bool) -> Result<Vec<Process>> {
        let classes: Vec<_> =
            self.classes.iter().filter(|it| it.is_in_part || !only_part).collect();
        let of_thread = |thread: usize| {
            let mut times = Times::default();
            classes.iter().for_each(|it| times.book(it.account, it.path, it.by_thread[thread]));
            times
        };
        let of_team = |team: &std::ops::Range<usize>| Process::of(team.clone().map(of_thread));
        let shares: Vec<_> = self.processes.teams.chunks(1024).collect();
        let of_share = |teams: &&[_]| Ok(teams.iter().map(of_team).collect::<Vec<_>>());
        Ok(parallel::map(parallel::default_threads(), &shares, of_share)?.concat())
    }
}

/// Is told each call path in pre-order, its exclusive seconds on each thread, and their summary.
pub(crate) type Observer<'a> = &'a mut dyn FnMut(CnodeId, &[f64], RowSummary);

/// The run in the selected `paths`, and that at and below the call paths of `part` if it has any.
pub(crate) fn measure(
    report: &Report,
    processes: &Processes,
    (paths, mut paradigms): (Vec<Option<Path>>, Paradigms),
    part: &[CnodeId],
    observe: Observer<'_>,
) -> Result<(Run, Option<Run>)> {
    let definitions = report.definitions();
    let Some(&first) = processes.threads.first() else {
        return Err(invalid("there is no process with a thread").in_file(report.path()));
    };
    let mut is_in_part = vec![false; paths.len()];
    let in_part = part.iter().flat_map(|&top| definitions.call_tree().subtree(top));
    in_part.for_each(|cnode| is_in_part[cnode.index()] = true);
    let mut collector = Collector { report, processes, paths, is_in_part, classes: Vec::new() };

    // What a remapped report has worked out already is not derived again from the regions.
    let find = |name| measured(report, name);
    let (mpi, computation) = (find("mpi"), find("comp"));
    let execution =
        Account::Execution { tells_computation: computation.is_none(), tells_mpi: mpi.is_none() };
    collector.add_execution(execution, observe)?;
    paradigms.mpi |= collector.add_metric(Account::Mpi, mpi)?;
    collector.add_metric(Account::Computation, computation)?;
    let management = find("omp_management").filter(|_| computation.is_none());
    collector.add_metric(Account::ThreadManagement, management)?;

    // Metrics that are merely defined, as after remapping a profile, are no trace analysis.
    let mut has_waits = false;
    for kind in WaitKind::ALL.into_iter().filter(|kind| kind.is_mpi()) {
        has_waits |= collector.add_metric(Account::Waiting, find(kind.metric()))?;
    }
    let mut has_counters = [false; 3];
    for (at, name) in COUNTERS.into_iter().enumerate() {
        has_counters[at] = collector.add_metric(Account::Counter(at), find(name))?;
    }

    let is_named_rank = definitions.group(definitions.group_of(first)).name.starts_with("MPI Rank");
    let is_part_of_mpi_run = is_named_rank && processes.teams.len() > 1;
    let run = |processes| Run { processes, paradigms, is_part_of_mpi_run, has_waits, has_counters };
    let of_part = (!part.is_empty()).then(|| collector.sum_up(true)).transpose()?;
    Ok((run(collector.sum_up(false)?), of_part.map(run)))
}
