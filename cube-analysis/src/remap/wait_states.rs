//! The places of wait states in the built-in spec.

use cuber::Definitions;

/// Each wait state, and the metric that it is a part of.
const PARENTS: [(&str, &str); 14] = [
    ("mpi_init_completion", "mpi_init_exit"),
    ("mpi_finalize_wait", "mpi_init_exit"),
    ("mpi_barrier_wait", "mpi_synchronization"),
    ("mpi_barrier_completion", "mpi_synchronization"),
    ("mpi_latesender", "mpi_point2point"),
    ("mpi_latesender_wo", "mpi_latesender"),
    ("mpi_latereceiver", "mpi_point2point"),
    ("mpi_earlyreduce", "mpi_collective"),
    ("mpi_earlyscan", "mpi_collective"),
    ("mpi_latebroadcast", "mpi_collective"),
    ("mpi_wait_nxn", "mpi_collective"),
    ("mpi_nxn_completion", "mpi_collective"),
    ("omp_ebarrier_wait", "omp_ebarrier"),
    ("omp_ibarrier_wait", "omp_ibarrier"),
];

/// Adds the wait states of a report to the spec's metrics.
pub(super) fn add(spec: &mut Definitions, report: &Definitions) {
    for (name, parent) in PARENTS {
        if let Some(id) = report.find_metric(name) {
            spec.add_metric(report.metric(id).clone(), spec.find_metric(parent));
        }
    }
    if report.find_metric("mpi_latesender").is_some() {
        move_waits_out_of_requests(spec);
    }
}

/// A call such as `MPI_Waitall` may wait for a message, a barrier or another collective operation.
/// That time moves to the metric of what it waits for, since a metric must hold those below it.
fn move_waits_out_of_requests(spec: &mut Definitions) {
    let waits_below = |parents: &[&str]| {
        let below = PARENTS.iter().filter(|(_, parent)| parents.contains(parent));
        let terms: Vec<_> = below.map(|(name, _)| format!("metric::{name}(e)")).collect();
        format!(
            "${{in_mpi_request_handling}}[${{calculation::region::id}}] * ({})",
            terms.join(" + ")
        )
    };
    let communication = ["mpi_point2point", "mpi_collective"];
    let all = ["mpi_point2point", "mpi_collective", "mpi_synchronization"];
    for (name, sign, parents) in [
        ("mpi_point2point", '+', &all[..1]),
        ("mpi_collective", '+', &all[1..2]),
        ("mpi_synchronization", '+', &all[2..]),
        ("mpi_communication", '+', &communication),
        ("mpi_request_handling", '-', &all),
    ] {
        let id = spec.find_metric(name).expect("the built-in spec has it");
        spec.metric_mut(id).formulas.expression += &format!(" {sign} {}", waits_below(parents));
    }
}
