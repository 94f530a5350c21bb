//! What the pass adds up for a slice of the processes, and how slices come together.

use cuber::{CnodeId, Definitions, Report, Result};

use super::bursts::{BurstSums, BurstTime, RegionSums};
use super::{Category, PathTime, Split, Subtrees};
use crate::numbers::{self, RowSummary};
use crate::pop::{Measurement, Readings, Slice, for_each_slice};
use crate::size::Processes;

/// The exclusive seconds of one call path on some processes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PathSums {
    pub(super) of_threads: f64,
    pub(super) of_masters: f64,
    pub(super) least_of_masters: f64,
    pub(super) longest: f64,
}

/// The times of some processes.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) readings: Readings,
    /// By call path.
    pub(super) paths: Vec<PathSums>,
    pub(super) bursts: Vec<BurstTime>,
    pub(super) parallel_regions: Vec<(CnodeId, f64)>,
    pub(super) masters: Vec<Split>,
    /// For each slice, and in it for each call path, the seconds on each master.
    pub(super) master_rows: Vec<Vec<f64>>,
}

impl Tally {
    /// Takes in the processes that follow.
    fn append(&mut self, other: Self) {
        if self.masters.is_empty() {
            *self = other;
            return;
        }
        self.readings.append(other.readings);
        for (own, other) in self.paths.iter_mut().zip(other.paths) {
            own.of_threads += other.of_threads;
            own.of_masters += other.of_masters;
            own.least_of_masters = own.least_of_masters.min(other.least_of_masters);
            own.longest = own.longest.max(other.longest);
        }
        for (own, other) in self.bursts.iter_mut().zip(other.bursts) {
            own.longest = own.longest.max(other.longest);
            own.sum += other.sum;
        }
        for (own, other) in self.parallel_regions.iter_mut().zip(other.parallel_regions) {
            own.1 += other.1;
        }
        self.masters.extend(other.masters);
        self.master_rows.extend(other.master_rows);
    }
}

/// What is the same for all slices.
pub(super) struct Pass<'a> {
    pub(super) definitions: &'a Definitions,
    pub(super) measurement: &'a Measurement<'a>,
    pub(super) paths: &'a [PathTime],
    pub(super) between_mpi: &'a Subtrees,
    pub(super) has_openmp: bool,
    pub(super) keeps_master_rows: bool,
}

/// The bursts between the calls in which processes meet.
pub(super) fn between_mpi(definitions: &Definitions, paths: &[PathTime]) -> Subtrees {
    Subtrees::between(definitions, |cnode| {
        matches!(paths[cnode.index()].category, Category::Mpi | Category::Startup)
    })
}

impl Pass<'_> {
    pub(super) fn over_all(&self, report: &Report, processes: &Processes) -> Result<Tally> {
        let mut all = Tally::default();
        let metrics = self.measurement.metrics();
        for_each_slice(report, processes, &metrics, |slice| self.over(slice), |it| all.append(it))?;
        Ok(all)
    }

    fn over(&self, slice: &Slice<'_>) -> Result<Tally> {
        let processes = slice.processes;
        let count = processes.teams.len();
        let mut paths = vec![PathSums::default(); self.paths.len()];
        let mut bursts = BurstSums::new(self.between_mpi, processes);
        let mut regions = RegionSums::new(self.definitions, processes);
        let mut masters = vec![Split::empty(self.has_openmp); count];
        let mut master_rows =
            vec![0.0; if self.keeps_master_rows { paths.len() * count } else { 0 }];
        let mut of_masters = Vec::new();
        let mut observe = |cnode: CnodeId, by_thread: &[f64], summary: RowSummary| {
            of_masters.clear();
            of_masters.extend(processes.of_masters(by_thread));
            paths[cnode.index()] = PathSums {
                of_threads: summary.sum,
                of_masters: numbers::sum(&of_masters),
                least_of_masters: of_masters.iter().copied().fold(f64::INFINITY, f64::min),
                longest: summary.largest,
            };
            if self.keeps_master_rows {
                master_rows[cnode.index() * count..][..count].copy_from_slice(&of_masters);
            }
            let path = &self.paths[cnode.index()];
            for (split, &seconds) in masters.iter_mut().zip(&of_masters) {
                split.add(path.category, seconds);
            }
            bursts.add(cnode, path, &of_masters);
            regions.add(cnode, path, by_thread);
        };
        Ok(Tally {
            readings: self.measurement.read(slice, &mut observe)?,
            paths,
            bursts: bursts.finish(),
            parallel_regions: regions.finish(),
            masters,
            master_rows: Vec::from_iter(self.keeps_master_rows.then_some(master_rows)),
        })
    }
}
