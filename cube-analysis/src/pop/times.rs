//! Adds up, for each location, the times and counts from which all efficiencies follow.

use cuber::{Activity, CnodeId, Derivation, Error, Flavour, MetricId, Report, Result};

use super::paths::{Paradigms, Path, select};
use crate::invalid;

/// The waiting that Scalasca's trace analysis finds.
const WAITS: [&str; 8] = [
    "mpi_latesender",
    "mpi_latereceiver",
    "mpi_earlyreduce",
    "mpi_earlyscan",
    "mpi_latebroadcast",
    "mpi_wait_nxn",
    "mpi_barrier_wait",
    "mpi_finalize_wait",
];

/// Clocks and rounding leave a measurement less than this share of negative time.
const NEGATIVE_SHARE: f64 = 1e-3;

/// Instructions, cycles and stalled cycles.
pub(super) const COUNTERS: [&str; 3] = ["PAPI_TOT_INS", "PAPI_TOT_CYC", "PAPI_RES_STL"];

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

pub(super) struct Measured {
    pub(super) by_location: Vec<Times>,
    pub(super) paradigms: Paradigms,
    pub(super) has_waits: bool,
    pub(super) has_counters: [bool; 3],
}

struct Collector<'a> {
    report: &'a Report,
    paths: Vec<Option<Path>>,
    by_location: Vec<Times>,
    /// Over all that was added so far, selected or not: the sums of the values below and above 0.
    signed_sums: [f64; 2],
}

impl Collector<'_> {
    /// Books each selected value of a metric. Returns whether it has any value, selected or not.
    fn add(
        &mut self,
        metric: Option<MetricId>,
        book: impl Fn(&mut Times, Path, f64),
    ) -> Result<bool> {
        let Some(metric) = metric else { return Ok(false) };
        let described = self.report.definitions().metric(metric);
        if !described.value_type.is_scalar() {
            let (name, value_type) = (&described.name, described.value_type);
            let cause =
                format!("metric '{name}' holds {value_type} values, not a number for each thread");
            return Err(invalid(cause).in_file(self.report.path()));
        }
        let (mut numbers, mut has_values) = (vec![0.0; self.by_location.len()], false);
        self.report.for_each_row::<Error>(metric, Flavour::Exclusive, |cnode, row| {
            has_values = true;
            row.write_f64(&mut numbers);
            self.signed_sums[0] += numbers.iter().map(|number| number.min(0.0)).sum::<f64>();
            self.signed_sums[1] += numbers.iter().map(|number| number.max(0.0)).sum::<f64>();
            if let Some(path) = self.paths[cnode.index()] {
                let pairs = self.by_location.iter_mut().zip(&numbers);
                pairs.for_each(|(times, &number)| book(times, path, number));
            }
            Ok(())
        })?;
        Ok(has_values)
    }
}

pub(super) fn measure(report: &Report, tops: &[CnodeId]) -> Result<Measured> {
    let definitions = report.definitions();
    if let Some(top) = tops.iter().find(|top| top.index() >= definitions.cnodes().len()) {
        return Err(invalid(format!("there is no call path {top}")).in_file(report.path()));
    }
    let find = |name| definitions.find_metric(name).filter(|&id| report.has_values(id));
    let by_location = vec![Times::default(); definitions.locations().len()];
    let (paths, mut paradigms) = select(definitions, tops);
    let mut collector = Collector { report, paths, by_location, signed_sums: [0.0; 2] };

    // What a remapped report has worked out already is not derived again from the regions.
    let (mpi, computation) = (find("mpi"), find("comp"));
    let sources = match find("execution") {
        Some(execution) => [(Some(execution), 1.0), (None, 0.0)],
        None => [(Some(report.find_metric("time")?), 1.0), (find("omp_idle_threads"), -1.0)],
    };
    for (metric, sign) in sources {
        collector.add(metric, |times, path, seconds| {
            let seconds = sign * seconds;
            match path.activity {
                Activity::Computation if computation.is_none() => {
                    times.add_computation(path, seconds)
                }
                Activity::Communication | Activity::MpiFileAccess if mpi.is_none() => {
                    times.mpi += seconds
                }
                _ => {}
            }
            times.add_execution(path, seconds);
        })?;
    }
    let [negative, positive] = collector.signed_sums;
    let is_difference = Derivation::of(definitions) == Some(Derivation::Difference);
    if is_difference || -negative > NEGATIVE_SHARE * positive {
        let cause = "it is a difference, or has negative times; use the runs' own reports";
        return Err(invalid(cause).in_file(report.path()));
    }
    let after_startup = |path: Path, seconds| match path.activity {
        Activity::Startup => 0.0,
        _ => seconds,
    };
    paradigms.mpi |=
        collector.add(mpi, |times, path, seconds| times.mpi += after_startup(path, seconds))?;
    collector.add(computation, Times::add_computation)?;
    let management = find("omp_management").filter(|_| computation.is_none());
    collector.add(management, |times, path, seconds| times.add_computation(path, -seconds))?;

    // Metrics that are merely defined, as after remapping a profile, are no trace analysis.
    let mut has_waits = false;
    for name in WAITS {
        has_waits |= collector.add(find(name), |times, path, seconds| {
            times.unavoidable += after_startup(path, seconds)
        })?;
    }
    let mut has_counters = [false; 3];
    for (at, name) in COUNTERS.into_iter().enumerate() {
        has_counters[at] = collector.add(find(name), |times, path, count| {
            if matches!(path.activity, Activity::Computation | Activity::Library) {
                times.counters[at] += count;
            }
        })?;
    }
    Ok(Measured { by_location: collector.by_location, paradigms, has_waits, has_counters })
}
