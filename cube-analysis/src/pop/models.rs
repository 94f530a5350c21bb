//! The hierarchies of parallel efficiency.

use super::figure::{Amount, Figure, efficiency, ratio};
use super::times::Times;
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
        match model {
            Model::Mpi => self.mpi_only(),
            Model::Multiplicative => self.hybrid(false),
            Model::Additive => self.hybrid(true),
            Model::Bsc => self.bsc(),
        }
    }

    pub(super) fn max(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        largest(self.threads().map(quantity))
    }

    fn mean(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        self.sum(quantity) / self.thread_count() as f64
    }

    /// The mean over all threads, when each takes the largest value of its process.
    fn mean_of_processes(&self, quantity: impl Fn(&Times) -> f64) -> f64 {
        let weighted =
            |threads: &Vec<Times>| threads.len() as f64 * largest(threads.iter().map(&quantity));
        self.processes.iter().map(weighted).sum::<f64>() / self.thread_count() as f64
    }

    fn traced(&self, seconds: f64) -> Amount {
        if self.has_waits { Ok(seconds) } else { Err(Need::TraceAnalysis) }
    }

    fn mpi_only(&self) -> Vec<Figure> {
        let max = |quantity: fn(&Times) -> f64| {
            largest(self.processes.iter().map(|threads| threads.iter().map(quantity).sum()))
        };
        let mean = self.sum(Times::computation) / self.processes.len() as f64;
        let (computation, runtime) = (max(Times::computation), max(|times| times.execution));
        let ideal = self.traced(max(Times::ideal));
        vec![
            efficiency(0, "parallel", "Parallel efficiency", of(mean, runtime)),
            efficiency(1, "load_balance", "Load balance", of(mean, computation)),
            efficiency(1, "communication", "Communication", of(computation, runtime)),
            efficiency(2, "serialisation", "Serialisation", ratio(Ok(computation), ideal)),
            efficiency(2, "transfer", "Transfer", ratio(ideal, Ok(runtime))),
        ]
    }

    /// Each figure is the step from a longer time to a shorter one, so the factors telescope.
    fn hybrid(&self, is_additive: bool) -> Vec<Figure> {
        let runtime = self.max(|times| times.execution);
        let ideal = self.traced(self.max(Times::ideal));
        // One thread gives both terms: a worker may leave a parallel region after its master has.
        let useful = |times: &Times| times.serial_computation + times.parallel_execution;
        let (slowest, process) = (Ok(self.max(useful)), Ok(self.mean_of_processes(useful)));
        let serial = self.mean_of_processes(|times| times.serial_computation);

        let threaded = Ok(serial + self.mean(|times| times.parallel_computation));
        let (computation, runtime) = (Ok(self.mean(Times::computation)), Ok(runtime));
        let step = |depth, key, name, shorter: Amount, longer: Amount| {
            let loss = longer.and_then(|longer| ratio(Ok(longer - shorter?), runtime));
            let value =
                if is_additive { loss.map(|loss| 1.0 - loss) } else { ratio(shorter, longer) };
            efficiency(depth, key, name, value)
        };
        vec![
            step(0, "parallel", "Parallel efficiency", computation, runtime),
            step(1, "process", "Process efficiency", process, runtime),
            step(2, "load_balance", "Computation load balance", process, slowest),
            step(2, "communication", "MPI communication", slowest, runtime),
            step(3, "serialisation", "Serialisation", slowest, ideal),
            step(3, "transfer", "Transfer", ideal, runtime),
            step(1, "thread", "Thread efficiency", computation, process),
            step(2, "amdahl", "Amdahl", computation, threaded),
            step(2, "openmp_region", "OpenMP region", threaded, process),
        ]
    }

    fn bsc(&self) -> Vec<Figure> {
        let runtime = self.max(|times| times.execution);
        let factors = |mean, max| [of(mean, runtime), of(mean, max), of(max, runtime)];
        let hybrid = factors(self.mean(Times::computation), self.max(Times::computation));
        // A thread that idles while its process computes is OpenMP's loss, not MPI's.
        let outside_mpi = |threads: &Vec<Times>| {
            let master = threads.iter().max_by(|a, b| a.execution.total_cmp(&b.execution));
            master.map_or(0.0, |times| times.execution - times.mpi)
        };
        let weighted =
            self.processes.iter().map(|threads| threads.len() as f64 * outside_mpi(threads));
        let mean = weighted.sum::<f64>() / self.thread_count() as f64;
        let mpi = factors(mean, largest(self.processes.iter().map(outside_mpi)));
        let openmp = [0, 1, 2].map(|at| ratio(hybrid[at], mpi[at]));
        vec![
            efficiency(0, "parallel", "Parallel efficiency", hybrid[0]),
            efficiency(1, "load_balance", "Load balance", hybrid[1]),
            efficiency(1, "communication", "Communication", hybrid[2]),
            efficiency(0, "mpi_parallel", "MPI parallel efficiency", mpi[0]),
            efficiency(1, "mpi_load_balance", "MPI load balance", mpi[1]),
            efficiency(1, "mpi_communication", "MPI communication", mpi[2]),
            efficiency(0, "openmp_parallel", "OpenMP parallel efficiency", openmp[0]),
            efficiency(1, "openmp_load_balance", "OpenMP load balance", openmp[1]),
            efficiency(1, "openmp_communication", "OpenMP communication", openmp[2]),
        ]
    }
}
