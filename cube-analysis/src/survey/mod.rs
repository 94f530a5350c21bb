//! What one pass over a run's times leaves for the audit and the scaling study.

mod bursts;
mod finding;
mod main_loop;
mod split;
mod tally;

use std::sync::Arc;

use cuber::{Activity, CnodeId, Definitions, Paradigm, Places, RegionKind, Report, Result};

pub(crate) use bursts::{Burst, Subtrees};
pub(crate) use finding::findings_list;
pub use finding::{Finding, Kind, Source, source_file};
pub(crate) use split::Category;
pub use split::Split;

use crate::pop::{self, Awaited, Execution, Measurement, Run, Slice, for_each_slice};
use crate::size::Processes;
use crate::{Size, fold_iterations, invalid, loops, numbers};
use bursts::BurstTime;
use tally::Pass;

const MOST_KEPT_CELLS: usize = 1 << 22;

/// The exclusive time of one call path, in seconds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PathTime {
    pub(crate) category: Category,
    /// Whether it lies in a parallel region.
    pub(crate) is_parallel: bool,
    pub(crate) waits_for: Option<Awaited>,
    pub(crate) mean_of_threads: f64,
    pub(crate) mean_of_masters: f64,
    pub(crate) least_of_masters: f64,
    /// On the thread that has the most.
    pub(crate) longest: f64,
}

impl PathTime {
    /// What it adds to the wall-clock time of the average process.
    pub(crate) fn wall(&self) -> f64 {
        if self.is_parallel {
            self.mean_of_threads
        } else {
            self.mean_of_masters.max(self.mean_of_threads)
        }
    }
}

pub(crate) struct Survey {
    /// With its tasks placed and its iterations folded.
    pub(crate) report: Arc<Report>,
    /// If iterations were folded: for each call path of the input, its place in `report`.
    pub(crate) folded: Option<Vec<Option<CnodeId>>>,
    pub(crate) processes: Processes,
    pub(crate) kinds: Vec<RegionKind>,
    pub(crate) run: Run,
    /// Its outermost call paths, and their run.
    pub(crate) main_loop: Option<(Vec<CnodeId>, Run)>,
    /// By call path.
    pub(crate) paths: Vec<PathTime>,
    /// The work between calls of MPI, with what its slowest process has above the mean.
    pub(crate) bursts: Vec<(Burst, f64)>,
    /// The parallel regions, with what a process's busiest thread has above its team's mean.
    pub(crate) parallel_regions: Vec<(CnodeId, f64)>,
    /// By process, its master's time.
    pub(crate) masters: Vec<Split>,
    /// For each slice and call path, the masters' seconds. Empty if they are read again when needed.
    master_rows: Vec<Vec<f64>>,
    has_openmp: bool,
}

fn classify(
    definitions: &Definitions,
    kinds: &[RegionKind],
    selected: &[Option<pop::Path>],
) -> Vec<PathTime> {
    let describe = |(cnode, path): (CnodeId, Option<pop::Path>)| {
        let paradigm = kinds[definitions.cnode(cnode).callee.index()].paradigm;
        let category = match path.map_or(Activity::Overhead, |path| path.activity) {
            Activity::Startup => Category::Startup,
            Activity::Overhead => Category::Overhead,
            Activity::MpiFileAccess => Category::Files,
            Activity::Communication if definitions.cnode_name(cnode).contains("MPI_File_") => {
                Category::Files
            }
            Activity::Communication => Category::Mpi,
            Activity::Synchronisation => Category::Threading,
            Activity::Offload => Category::Device,
            _ if paradigm == Paradigm::Io => Category::Files,
            _ => Category::Computation,
        };
        PathTime {
            category,
            is_parallel: path.is_some_and(|path| path.is_parallel),
            waits_for: path.and_then(|path| path.waits_for),
            mean_of_threads: 0.0,
            mean_of_masters: 0.0,
            least_of_masters: 0.0,
            longest: 0.0,
        }
    };
    definitions.cnodes().zip(selected.iter().copied()).map(describe).collect()
}

/// Takes the means over the threads that can work at one time, in place of all that there were.
fn count_concurrent_threads(paths: &mut [PathTime], run: &Run, all_threads: usize) {
    for path in paths {
        path.mean_of_threads *= all_threads as f64 / run.thread_count() as f64;
        // The workers' time covers that of joining them.
        if path.waits_for == Some(Awaited::Thread) {
            path.category = Category::Overhead;
        }
    }
}

impl Survey {
    /// Reads a run. Only `for_audit` does it look for the main loop, and keep the masters' rows.
    pub(crate) fn new(input: &Arc<Report>, places: Places<'_>, for_audit: bool) -> Result<Self> {
        let mut report = input.with_tasks_placed().map_or_else(|| input.clone(), Arc::new);
        let mut folded = None;
        if let all @ [_, ..] = &loops(report.definitions())[..] {
            let tree = fold_iterations(&report, all);
            (report, folded) = (Arc::new(tree.report), Some(tree.targets));
        }
        let definitions = report.definitions();
        let processes = Processes::new(&report, places)?;
        let kinds = RegionKind::of_all(definitions);
        let roots = Vec::from_iter(definitions.call_tree().roots());
        let selection = pop::select_by_kinds(definitions, &kinds, &roots);
        let mut paths = classify(definitions, &kinds, &selection.0);
        let loop_tops =
            if for_audit { main_loop::find(&report, &processes, &paths)? } else { Vec::new() };

        let has_openmp = selection.1.openmp;
        let measurement = Measurement::new(&report, &processes, selection, &loop_tops)?;
        let pass = Pass {
            definitions,
            measurement: &measurement,
            paths: &paths,
            between_mpi: &tally::between_mpi(definitions, &paths),
            has_openmp,
            keeps_master_rows: for_audit && paths.len() * processes.teams.len() <= MOST_KEPT_CELLS,
        };
        let tally = pass.over_all(&report, &processes)?;
        let (run, in_loop) = measurement.finish(tally.readings)?;
        if !(run.runtime() > 0.0 && run.runtime().is_finite()) {
            return Err(invalid("it has no time outside start-up").in_file(report.path()));
        }

        let process_count = processes.teams.len() as f64;
        for (path, sums) in paths.iter_mut().zip(tally.paths) {
            path.mean_of_threads = sums.of_threads / processes.threads.len() as f64;
            path.mean_of_masters = sums.of_masters / process_count;
            path.least_of_masters = sums.least_of_masters;
            path.longest = sums.longest;
        }
        let above_mean = |it: BurstTime| (it.burst, (it.longest - it.sum / process_count).max(0.0));
        let per_process = |(region, seconds): (CnodeId, f64)| (region, seconds / process_count);
        let main_loop =
            in_loop.filter(|it| it.runtime() > run.runtime() / 2.0).map(|it| (loop_tops, it));
        if run.thread_count() != processes.threads.len() {
            count_concurrent_threads(&mut paths, &run, processes.threads.len());
        }
        Ok(Self {
            report,
            folded,
            processes,
            kinds,
            run,
            main_loop,
            paths,
            bursts: tally.bursts.into_iter().map(above_mean).collect(),
            parallel_regions: tally.parallel_regions.into_iter().map(per_process).collect(),
            masters: tally.masters,
            master_rows: tally.master_rows,
            has_openmp,
        })
    }

    pub(crate) fn definitions(&self) -> &Definitions {
        self.report.definitions()
    }

    /// With the threads that can work at one time.
    pub(crate) fn size(&self) -> Size {
        Size { processes: self.run.process_count(), threads: self.run.thread_count() }
    }

    pub(crate) fn path(&self, cnode: CnodeId) -> &PathTime {
        &self.paths[cnode.index()]
    }

    pub(crate) fn kind(&self, cnode: CnodeId) -> RegionKind {
        self.kinds[self.definitions().cnode(cnode).callee.index()]
    }

    /// The call paths whose time is of this category.
    pub(crate) fn in_category(&self, category: Category) -> impl Iterator<Item = CnodeId> {
        self.definitions().cnodes().filter(move |&cnode| self.path(cnode).category == category)
    }

    /// What is left of the time of each call in some categories, once `explained` seconds of the
    /// average process are charged to their causes.
    ///
    /// Waiting for a slow rank shows where the ranks differ, so it is taken from there first.
    pub(crate) fn unexplained(
        &self,
        categories: &[Category],
        explained: f64,
    ) -> impl Fn(&PathTime) -> f64 + use<> {
        let even = |path: &PathTime| match path.category {
            Category::Mpi => path.least_of_masters,
            _ => 0.0,
        };
        let uneven = move |path: &PathTime| path.wall() - even(path);
        let calls = || self.paths.iter().filter(|path| categories.contains(&path.category));
        let all_uneven: f64 = calls().map(uneven).sum();
        let all_even: f64 = calls().map(even).sum();
        let uneven_left = 1.0 - numbers::share(explained, all_uneven);
        let even_left = 1.0 - numbers::share(explained - all_uneven, all_even);
        move |path| uneven_left * uneven(path) + even_left * even(path)
    }

    /// How the average thread spends the runtime.
    pub(crate) fn split(&self) -> Split {
        let mut split = Split::empty(self.has_openmp);
        self.paths.iter().for_each(|path| split.add(path.category, path.mean_of_threads));
        split.startup = self.run.startup();
        split.idle_until(self.run.runtime())
    }

    /// Hands `emit` each call path with its exclusive seconds on each thread.
    pub(crate) fn for_each_row(
        &self,
        cnodes: &[CnodeId],
        emit: impl FnMut(CnodeId, &[f64]),
    ) -> Result<()> {
        let all = Slice::whole(&self.report, &self.processes);
        Execution::of(&self.report)?.for_each_row(&all, cnodes, emit)
    }

    /// What `work` gives for the slices of the processes, one after the other.
    pub(crate) fn by_slices<T: Send>(
        &self,
        work: impl Fn(Execution, &Slice<'_>) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let execution = Execution::of(&self.report)?;
        let mut all = Vec::new();
        let work = |slice: &Slice<'_>| work(execution, slice);
        for_each_slice(&self.report, &self.processes, &execution.metrics(), work, |it| {
            all.extend(it)
        })?;
        Ok(all)
    }

    /// Like [`for_each_row`](Self::for_each_row), with the seconds of each process's master.
    pub(crate) fn for_each_master_row(
        &self,
        cnodes: &[CnodeId],
        mut emit: impl FnMut(CnodeId, &[f64]),
    ) -> Result<()> {
        if self.master_rows.is_empty() {
            return self.for_each_row(cnodes, |cnode, row| {
                emit(cnode, &Vec::from_iter(self.processes.of_masters(row)))
            });
        }
        let mut row = Vec::new();
        for &cnode in cnodes {
            row.clear();
            for slice in &self.master_rows {
                let width = slice.len() / self.paths.len();
                row.extend_from_slice(&slice[cnode.index() * width..][..width]);
            }
            emit(cnode, &row);
        }
        Ok(())
    }

    /// The exclusive seconds of some call paths together, on each process's master.
    pub(crate) fn by_master(&self, cnodes: &[CnodeId]) -> Result<Vec<f64>> {
        let mut sums = vec![0.0; self.masters.len()];
        self.for_each_master_row(cnodes, |_, row| numbers::add(&mut sums, row))?;
        Ok(sums)
    }

    /// The exclusive seconds of some call paths together, on each thread.
    pub(crate) fn by_thread(&self, cnodes: &[CnodeId]) -> Result<Vec<f64>> {
        self.by_slices(|execution, slice| {
            let mut sums = vec![0.0; slice.processes.threads.len()];
            execution.for_each_row(slice, cnodes, |_, row| numbers::add(&mut sums, row))?;
            Ok(sums)
        })
    }

    /// Of a number for each thread, the largest in each process.
    pub(crate) fn longest_of_processes(&self, by_thread: &[f64]) -> Vec<f64> {
        let teams = self.processes.teams.iter();
        teams.map(|team| numbers::largest(&by_thread[team.clone()])).collect()
    }

    /// The ranks whose number is nearer to the largest than to `base`, in ascending order.
    pub(crate) fn ranks_above(&self, base: f64, by_process: &[f64]) -> Vec<i64> {
        let least = (base + numbers::largest(by_process)) / 2.0;
        let all = self.processes.ranks.iter().zip(by_process);
        let mut ranks: Vec<_> =
            all.filter(|&(_, &it)| it >= least).map(|(&rank, _)| rank).collect();
        ranks.sort_unstable();
        ranks
    }
}

/// Whether one of several does nearly all the work.
pub(crate) fn is_done_by_one(numbers: &[f64]) -> bool {
    let most = numbers::largest(numbers);
    numbers.len() > 1 && numbers.iter().filter(|&&it| it > 0.05 * most).count() == 1
}
