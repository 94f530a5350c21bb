//! Time in which waiting may hide, since the trace does not say for whom.

use cuber::{Activity, Family, Paradigm, Places, RegionKind, Report, Role};

use crate::Result;

fn topic(name: &str, kind: RegionKind) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let has = |word| name.contains(word);
    Some(match (kind.family(), kind.activity) {
        (Family::Processes, _) if kind.paradigm != Paradigm::Mpi => "one-sided access",
        (Family::Processes, _) if kind.role == Role::Rma || has("_win_") => "one-sided access",
        (Family::Processes, _) if has("_file_") => "MPI's file access",
        (Family::Processes, _) if has("neighbor_") => "neighbourhood collectives",
        (Family::Processes, _) if has("probe") => "probing for messages",
        (Family::Processes, _) if has("_comm_") || has("_create") || has("_cart_sub") => {
            "managing communicators"
        }
        (_, Activity::Synchronisation) => match kind.role {
            Role::Barrier | Role::ImplicitBarrier | Role::TaskCreate => return None,
            Role::TaskWait => "waiting for tasks",
            _ if kind.paradigm == Paradigm::OpenMp => "locks and critical sections",
            _ => "threads other than OpenMP's",
        },
        (_, Activity::Offload) => "calls of an accelerator's API",
        _ => return None,
    })
}

/// Each topic with its seconds on all threads, the largest first.
pub(super) fn find(report: &Report) -> Result<Vec<(&'static str, f64)>> {
    let definitions = report.definitions();
    let exclusive = |metric| {
        Ok::<_, crate::Error>(report.flat_profile(metric, Places::All)?.exclusive.to_f64())
    };
    let time = exclusive(report.find_metric("time")?)?;
    let idle = definitions.find_metric("omp_idle_threads").map(exclusive).transpose()?;
    let mut sums: Vec<(&str, f64)> = Vec::new();
    for id in definitions.called_regions() {
        let region = definitions.region(id);
        let Some(topic) = topic(region.name, RegionKind::of(&region)) else { continue };
        let seconds = time[id.index()] - idle.as_ref().map_or(0.0, |idle| idle[id.index()]);
        match sums.iter_mut().find(|(known, _)| *known == topic) {
            Some((_, sum)) => *sum += seconds,
            None => sums.push((topic, seconds)),
        }
    }
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(sums)
}
