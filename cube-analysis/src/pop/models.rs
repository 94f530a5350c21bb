//! The hierarchies of parallel efficiency.

use super::figure::{Amount, Figure, efficiency, ratio};
use super::times::{Maxima, Process, Times};
use super::{Model, Need, Run};

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(0.0, f64::max)
}

fn of(numerator: f64, denominator: f64) -> Amount {
    ratio(Ok(numerator), Ok(denominator))
}

impl Run {
    /// The parallel efficiency and its factors. The first figure is the top of the tree.
    pub fn efficiencies(&self, model: Model) -> Vec<Figure> {
        let mut figures = match model {
            Model::Mpi => self.mpi_only(),
            Model::Multiplicative => self.hybrid(false),
            Model::Additive => self.hybrid(true),
            Model::Bsc => self.bsc(),
        };
        // A trace of nothing but MPI's calls does not say that the program computed nothing.
        if self.computation() == Ok(0.0) {
            for figure in figures.iter_mut().filter(|it| it.is_efficiency && it.value.is_ok()) {
                figure.value = Err(Need::Computation);
            }
        }
        figures
    }

    pub(super) fn max(&self, quantity: impl Fn(&Maxima) -> f64) -> f64 {
        largest(self.processes.iter().map(|process| quantity(&process.most)))
    }

    fn mean(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        self.sum(quantity) / self.thread_count() as f64
    }

    /// The mean over all threads, when each takes a value of its process.
    fn mean_of_processes(&self, quantity: impl Fn(&Process) -> f64) -> f64 {
        let weighted = |process: &Process| process.threads as f64 * quantity(process);
        self.processes.iter().map(weighted).sum::<f64>() / self.thread_count() as f64
    }

    fn traced(&self, seconds: f64) -> Amount {
        if self.has_waits { Ok(seconds) } else { Err(Need::TraceAnalysis) }
    }

    /// A figure of processes, which needs their calls of MPI.
    fn of_mpi(&self, value: Amount) -> Amount {
        if self.paradigms.mpi { value } else { Err(Need::Mpi) }
    }

    /// Like [`of_mpi`](Self::of_mpi), but a part of an MPI program need not call MPI.
    fn of_processes(&self, value: Amount) -> Amount {
        if self.paradigms.mpi || self.is_part_of_mpi_run { value } else { Err(Need::Mpi) }
    }

    fn of_threads(&self, value: Amount) -> Amount {
        if self.paradigms.threads { value } else { Err(Need::Threads) }
    }

    fn of_openmp(&self, value: Amount) -> Amount {
        if self.paradigms.openmp { value } else { Err(Need::OpenMp) }
    }

    /// A figure of the whole run, which has no value if waiting may hide in the computation.
    pub(super) fn of_whole(&self, value: Amount, counts_threads: bool) -> Amount {
        let value = if self.process_count() > 1 { self.of_processes(value) } else { value };
        let has_workers = counts_threads && self.has_workers();
        if has_workers { self.of_threads(value) } else { value }
    }

    /// The factors between work and computation. `step` compares a shorter time with a longer one.
    fn work_factors(&self, step: impl Fn(Amount, Amount) -> Amount) -> [Figure; 2] {
        let work = Ok(self.mean(Times::work));
        let on_host = Ok(self.mean(|times| times.work() - times.offload));
        let computation = Ok(self.mean(Times::computation));
        let offload = if self.paradigms.offload { step(on_host, work) } else { Err(Need::Offload) };
        let library =
            if self.paradigms.libraries { step(computation, on_host) } else { Err(Need::Library) };
        [
            efficiency(1, "offload", "Offloading", offload),
            efficiency(1, "library", "Wrapped libraries", library),
        ]
    }

    fn mpi_only(&self) -> Vec<Figure> {
        let max = |quantity: fn(&Times) -> f64| {
            largest(self.processes.iter().map(|process| quantity(&process.sum)))
        };
        let mean = |quantity: fn(&Times) -> f64| self.sum(quantity) / self.processes.len() as f64;
        let (work, runtime) = (max(Times::work), max(|times| times.execution));
        let ideal = self.of_mpi(self.traced(max(Times::ideal)));
        let parallel = self.of_whole(of(mean(Times::computation), runtime), false);
        let mut figures = vec![
            efficiency(0, "parallel", "Parallel efficiency", parallel),
            efficiency(
                1,
                "load_balance",
                "Load balance",
                self.of_processes(of(mean(Times::work), work)),
            ),
            efficiency(1, "communication", "Communication", self.of_mpi(of(work, runtime))),
            efficiency(2, "serialisation", "Serialisation", ratio(Ok(work), ideal)),
            efficiency(2, "transfer", "Transfer", ratio(ideal, Ok(runtime))),
        ];
        figures.extend(self.work_factors(ratio));
        figures
    }

    /// Each figure is the step from a longer time to a shorter one, so the factors telescope.
    fn hybrid(&self, is_additive: bool) -> Vec<Figure> {
        let runtime = Ok(self.runtime());
        let ideal = self.of_mpi(self.traced(self.max(|most| most.ideal)));
        // One thread gives both terms: a worker may leave a parallel region after its master has.
        let slowest = Ok(self.max(|most| most.useful));
        let process = Ok(self.mean_of_processes(|process| process.most.useful));
        let serial = self.mean_of_processes(|process| process.most.serial_work);
        let threaded = Ok(serial + self.mean(|times| times.parallel_work));
        let work = Ok(self.mean(Times::work));
        let computation = Ok(self.mean(Times::computation));

        let step = |shorter: Amount, longer: Amount| {
            if is_additive {
                Ok(1.0 - ratio(Ok(longer? - shorter?), runtime)?)
            } else {
                ratio(shorter, longer)
            }
        };
        let mut figures = vec![
            efficiency(
                0,
                "parallel",
                "Parallel efficiency",
                self.of_whole(step(computation, runtime), true),
            ),
            efficiency(
                1,
                "process",
                "Process efficiency",
                self.of_processes(step(process, runtime)),
            ),
            efficiency(
                2,
                "load_balance",
                "Computation load balance",
                self.of_processes(step(process, slowest)),
            ),
            efficiency(
                2,
                "communication",
                "MPI communication",
                self.of_mpi(step(slowest, runtime)),
            ),
            efficiency(3, "serialisation", "Serialisation", step(slowest, ideal)),
            efficiency(3, "transfer", "Transfer", step(ideal, runtime)),
            efficiency(1, "thread", "Thread efficiency", self.of_threads(step(work, process))),
            efficiency(2, "amdahl", "Amdahl", self.of_openmp(step(work, threaded))),
            efficiency(
                2,
                "openmp_region",
                "OpenMP region",
                self.of_openmp(step(threaded, process)),
            ),
        ];
        figures.extend(self.work_factors(step));
        figures
    }

    fn bsc(&self) -> Vec<Figure> {
        let runtime = self.runtime();
        let factors = |mean, max| [of(mean, runtime), of(mean, max), of(max, runtime)];
        let hybrid = factors(self.mean(Times::work), self.max(|most| most.work));
        // A thread that idles while its process computes is OpenMP's loss, not MPI's.
        let outside_mpi = |process: &Process| process.outside_mpi;
        let longest = largest(self.processes.iter().map(outside_mpi));
        let mpi = factors(self.mean_of_processes(outside_mpi), longest);
        let openmp = [0, 1, 2].map(|at| self.of_openmp(ratio(hybrid[at], mpi[at])));
        let whole = |value| self.of_whole(value, true);
        let parallel = of(self.mean(Times::computation), runtime);
        let [offload, library] = self.work_factors(ratio);
        vec![
            efficiency(0, "parallel", "Parallel efficiency", whole(parallel)),
            efficiency(1, "load_balance", "Load balance", whole(hybrid[1])),
            efficiency(
                1,
                "communication",
                "Communication",
                self.of_mpi(hybrid[2]).or(self.of_threads(whole(hybrid[2]))),
            ),
            offload,
            library,
            efficiency(0, "mpi_parallel", "MPI parallel efficiency", self.of_processes(mpi[0])),
            efficiency(1, "mpi_load_balance", "MPI load balance", self.of_processes(mpi[1])),
            efficiency(1, "mpi_communication", "MPI communication", self.of_mpi(mpi[2])),
            efficiency(0, "openmp_parallel", "OpenMP parallel efficiency", openmp[0]),
            efficiency(1, "openmp_load_balance", "OpenMP load balance", openmp[1]),
            efficiency(1, "openmp_communication", "OpenMP communication", openmp[2]),
        ]
    }
}
