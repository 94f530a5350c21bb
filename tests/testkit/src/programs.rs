//! Measured programs whose every number is known beforehand.

use std::path::{Path, PathBuf};

use crate::Measurement;

/// A spec in Score-P's manner: MPI and computation, idle threads, imbalance, and one ratio.
pub const SPEC: &str = include_str!("programs.spec");

/// The name of the template in [`hybrid`].
pub const RELAX: &str = "T fem::relax(const Grid<T>&) [with T = double]";

/// Writes `hybrid.cubex`: 2 ranks of 2 threads, with tasks, recursion, parameters and clusters.
///
/// | Below `program/main` | Seconds |
/// |---|---|
/// | `MPI_Init_thread` | 5 on rank 0, 3 on rank 1 |
/// | `read_input()`, which is mangled in the file | 1 on each master |
/// | `timestep`, with 4 iterations of which all but the second are one cluster | In each: |
/// | ... [`RELAX`], parallel, loop | 1 on each thread of rank 0, 2 on those of rank 1 |
/// | ... `MPI_Allreduce` | 1 on rank 0, 0 on rank 1 |
/// | ... `smooth` with `level` 1 and 2 | 0.25 and 0.5 on each master |
/// | `refine`, parallel, barrier | 2 tasks on each thread |
/// | `finish`, parallel, taskwait | 1 task on each thread |
///
/// A task calls `tree` for 0.5 s, which calls itself for 0.5 s. The total is 56 s and the runtime
/// 15 s. The threads compute for 11, 7, 15 and 11 s.
pub fn hybrid(folder: &Path) -> PathBuf {
    let mut run = Measurement::new(2, 2);
    run.cnode("TASKS");
    run.cnode("TASKS > !$omp task @a.c:5 > tree > tree");
    for (rank, master) in [(0.0, 0), (1.0, 2)] {
        run.visit("main", master, 1, 0.0);
        run.visit("main > MPI_Init_thread", master, 1, 5.0 - 2.0 * rank);
        run.visit("main > _Z10read_inputv", master, 1, 1.0);
        for (cluster, count) in [("instance=1", 3), ("instance=2", 1)] {
            let step = format!("main > timestep > {cluster}");
            let mut visit = |below: &str, location, seconds: f64| {
                run.visit(&format!("{step}{below}"), location, count, count as f64 * seconds);
            };
            visit("", master, 0.0);
            visit(&format!(" > {RELAX}"), master, 0.0);
            for thread in [master, master + 1] {
                let parallel = format!(" > {RELAX} > !$omp parallel @a.c:20");
                visit(&parallel, thread, 0.0);
                visit(&format!("{parallel} > !$omp for @a.c:21"), thread, 1.0 + rank);
            }
            visit(" > MPI_Allreduce", master, 1.0 - rank);
            visit(" > smooth{level=1}", master, 0.25);
            visit(" > smooth{level=2}", master, 0.5);
        }
        for (function, line, wait, tasks) in
            [("refine", 30, "implicit barrier", 2), ("finish", 40, "taskwait", 1)]
        {
            run.visit(&format!("main > {function}"), master, 1, 0.0);
            let parallel = format!("main > {function} > !$omp parallel @a.c:{line}");
            let wait = format!("{parallel} > !$omp {wait} @a.c:{}", line + 1);
            for thread in [master, master + 1] {
                run.visit(&parallel, thread, 1, 0.0);
                run.visit(&wait, thread, 1, 0.0);
                for _ in 0..tasks {
                    let task = format!("{wait} > !$omp task @a.c:5");
                    run.run_task(&task, thread, 0.0, &[("tree", 0.5), ("tree > tree", 0.5)]);
                }
            }
        }
    }
    run.set_clusters("main > timestep", &["instance=1", "instance=2", "instance=1", "instance=1"]);
    run.set_spec(SPEC);
    let path = folder.join("hybrid.cubex");
    run.write(&path);
    path
}

/// Writes `offload.cubex`: one process without MPI, and one stream.
///
/// `main` computes for 1 s and spends 9 s in `cudaDeviceSynchronize`, while `saxpy_kernel` runs for
/// 8 s on the stream.
pub fn offload(folder: &Path) -> PathBuf {
    let mut run = Measurement::new(1, 1);
    let stream = run.add_stream();
    run.visit("main", 0, 1, 1.0);
    run.visit("main > cudaDeviceSynchronize", 0, 1, 9.0);
    run.visit("KERNELS > saxpy_kernel", stream, 4, 8.0);
    let path = folder.join("offload.cubex");
    run.write(&path);
    path
}

/// Writes an OTF2 trace into a new folder. Rank 1 waits in `MPI_Recv` while rank 0 works in `a`.
pub fn late_sender(folder: &Path) {
    let mut run = crate::otf2::mpi::Simulation::new(2);
    run.work(0, 1, 5);
    run.message(0, 1, false);
    run.finish();
    run.archive.write(folder);
}
