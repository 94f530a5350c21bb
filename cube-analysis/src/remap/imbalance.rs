//! How far each location's computation time is from the average.

use std::sync::Arc;

use cuber::{
    CnodeId, Derivation, Flavour, GroupKind, LocationId, LocationKind, MetricId, Report, Result,
};

use super::plan::Rule;
use super::{Plan, active, is_parallel_region, nesting};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Either,
    Above,
    Below,
    /// The others' work, on the only location that visits a call path.
    Single,
    /// The average, on the locations that do not visit it.
    Bypass,
    /// The same, if just one location does.
    Singularity,
}

const METRICS: [(&str, Part); 6] = [
    ("imbalance", Part::Either),
    ("imbalance_above", Part::Above),
    ("imbalance_below", Part::Below),
    ("imbalance_above_single", Part::Single),
    ("imbalance_below_bypass", Part::Bypass),
    ("imbalance_below_singularity", Part::Singularity),
];

struct Imbalance {
    report: Arc<Report>,
    computation: MetricId,
    visits: Option<MetricId>,
    /// By call path, whether it runs in a parallel region; or nothing without OpenMP.
    levels: Option<Vec<u8>>,
    processes: usize,
    /// The columns of the CPU threads that count, and of the masters and workers among them.
    threads: Vec<usize>,
    masters: Vec<usize>,
    workers: Vec<usize>,
    /// CubeLib knows no workers but OpenMP's, and no absent process in a program with OpenMP.
    is_as_stored: bool,
}

fn computation(report: &Report) -> Option<MetricId> {
    let definitions = report.definitions();
    definitions.find_metric("comp").or(definitions.find_metric("execution"))
}

/// Whether the spec has the imbalance, the input lacks it, and the report is one run's.
pub(super) fn is_due(plan: &Plan, report: &Report) -> bool {
    let definitions = report.definitions();
    let is_empty = |id| matches!(plan.rule(id), Rule::Empty);
    plan.definitions.find_metric("imbalance").is_some_and(is_empty)
        && computation(report).is_some()
        && cuber::runs(definitions).len() < 2
        && Derivation::of(definitions) != Some(Derivation::Difference)
}

/// Returns whether the plan has changed.
pub(super) fn fill(plan: &mut Plan, report: &Arc<Report>, is_as_stored: bool) -> Result<bool> {
    let definitions = report.definitions();
    let Some(computation) = computation(report) else {
        let cause = "load imbalance needs a metric 'comp' or 'execution', and there is neither";
        return Err(crate::invalid(cause).in_file(report.path()));
    };
    let Some(whole) = active(definitions, "imbalance") else { return Ok(false) };
    let groups = definitions.groups().filter(|&id| !definitions.group(id).is_void());
    let groups = groups.filter(|&id| definitions.group(id).kind == GroupKind::Process);
    let locations = groups.clone().flat_map(|group| definitions.locations_of(group));
    let locations = locations.filter(|&id| definitions.location(id).kind == LocationKind::Thread);
    let is_master = |id: &LocationId| definitions.location(*id).rank == 0;
    let imbalance = Arc::new(Imbalance {
        report: report.clone(),
        computation,
        visits: definitions.find_metric("visits"),
        levels: active(definitions, "omp_time").map(|_| nesting(definitions, is_parallel_region)),
        processes: groups.count(),
        threads: locations.clone().map(LocationId::index).collect(),
        masters: locations.clone().filter(is_master).map(LocationId::index).collect(),
        workers: locations.filter(|id| !is_master(id)).map(LocationId::index).collect(),
        is_as_stored,
    });
    if imbalance.threads.len() <= 1 {
        plan.definitions.metric_mut(whole).val = "VOID".into();
        return Ok(true);
    }
    for (name, part) in METRICS {
        let imbalance = imbalance.clone();
        plan.compute(name, move |cnodes| imbalance.rows(cnodes, part));
    }
    Ok(true)
}

impl Imbalance {
    fn is_parallel(&self, cnode: CnodeId) -> Option<bool> {
        self.levels.as_ref().map(|levels| levels[cnode.index()] > 0)
    }

    fn rows(&self, cnodes: &[CnodeId], part: Part) -> Result<Vec<f64>> {
        let width = self.report.definitions().locations().len();
        let mut rows = vec![0.0; cnodes.len() * width];
        let visits = match (part, self.visits) {
            (Part::Either | Part::Above | Part::Below, _) => None,
            (_, Some(visits)) => {
                let counts = self.report.rows(visits, cnodes, Flavour::Exclusive)?;
                if counts.as_u64().is_some_and(|counts| !counts.contains(&0)) {
                    return Ok(rows);
                }
                Some(counts.to_f64())
            }
            (_, None) => return Ok(rows),
        };
        let own = (self.computation, Flavour::Exclusive);
        let times = self.report.rows(own, cnodes, Flavour::Exclusive)?.to_f64();
        for (at, (row, times)) in rows.chunks_mut(width).zip(times.chunks(width)).enumerate() {
            let is_parallel = self.is_parallel(cnodes[at]);
            let has_workers = || self.workers.iter().any(|&column| times[column] != 0.0);
            let (peers, count) = if is_parallel == Some(true) || !self.is_as_stored && has_workers()
            {
                (&self.threads, self.threads.len())
            } else {
                (&self.masters, self.processes)
            };
            let total: f64 = self.threads.iter().map(|&column| times[column]).sum();
            let average = total / count as f64;
            let Some(visits) = visits.as_ref().map(|all| &all[at * width..]) else {
                deviations(row, peers, times, average, part);
                continue;
            };
            let has_visits = |column: usize| visits[column] != 0.0;
            if !self.is_as_stored {
                // Sampling finds time in a function without seeing it begin.
                let is_there = |column: usize| has_visits(column) || times[column] != 0.0;
                absences(row, peers, is_there, average, part);
            } else if is_parallel != Some(false) {
                absences(row, &self.threads, has_visits, average, part);
            }
        }
        Ok(rows)
    }
}

fn deviations(row: &mut [f64], peers: &[usize], times: &[f64], average: f64, part: Part) {
    for &column in peers {
        let excess = times[column] - average;
        row[column] = match part {
            Part::Above if excess <= 0.0 => 0.0,
            Part::Below if excess >= 0.0 => 0.0,
            _ => excess.abs(),
        };
    }
}

fn absences(
    row: &mut [f64],
    peers: &[usize],
    is_there: impl Fn(usize) -> bool,
    average: f64,
    part: Part,
) {
    let visitors = peers.iter().filter(|&&column| is_there(column)).count();
    for &column in peers {
        row[column] = match (part, is_there(column), visitors) {
            (Part::Bypass, false, _) | (Part::Singularity, false, 1) => average,
            (Part::Single, true, 1) => average * (peers.len() - 1) as f64,
            _ => 0.0,
        };
    }
}
