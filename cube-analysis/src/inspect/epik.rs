//! The classes and trace sizes of EPIK, Score-P's forerunner, which CubeLib's tools still print.
//!
//! For today's measurements, see [`score`](crate::score).

use cuber::{Calls, Definitions, Flavour, MetricId, RegionId, Report, Result, Step};

const COLLECTIVES: &str = "allgather allgatherv allreduce alltoall alltoallv alltoallw barrier bcast \
    exscan gather gatherv reduce reduce_scatter reduce_scatter_block scan scatter scatterv";

/// What a region's description makes of it. Score-P writes no such descriptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// MPI.
    Mpi,
    /// OpenMP.
    OpenMp,
    /// The measurement system.
    Epik,
    /// Code that leads to MPI or OpenMP.
    Communicating,
    /// All other code.
    User,
}

impl Class {
    /// The name in CubeLib's tables.
    pub fn name(self) -> &'static str {
        ["MPI", "OMP", "EPK", "COM", "USR"][self as usize]
    }

    fn described(definitions: &Definitions, region: RegionId) -> Self {
        match definitions.region(region).description {
            "MPI" => Self::Mpi,
            "OMP" => Self::OpenMp,
            "EPIK" => Self::Epik,
            _ => Self::User,
        }
    }
}

/// The class of every call path, by id.
pub fn callpath_classes(definitions: &Definitions) -> Vec<Class> {
    let own = |id| match Class::described(definitions, definitions.cnode(id).callee) {
        Class::Epik => Class::User,
        class => class,
    };
    let tree = definitions.call_tree();
    let mut classes = Vec::from_iter(definitions.cnodes().map(own));
    for step in tree.walk() {
        if let Step::Leave(id) = step
            && let Some(parent) = tree.parent(id)
            && classes[id.index()] != Class::User
        {
            classes[parent.index()] = Class::Communicating;
        }
    }
    classes
}

/// The class of every region, by id.
pub fn region_classes(definitions: &Definitions) -> Vec<Class> {
    let mut classes: Vec<_> =
        definitions.regions().map(|id| Class::described(definitions, id)).collect();
    for (id, class) in definitions.cnodes().zip(callpath_classes(definitions)) {
        let region = &mut classes[definitions.cnode(id).callee.index()];
        if *region == Class::User {
            *region = class;
        }
    }
    classes
}

fn bytes_per_visit(name: &str) -> u64 {
    let construct = name.strip_prefix("!$omp").and_then(|rest| rest.split('@').next());
    match name.to_ascii_lowercase().strip_prefix("mpi_") {
        Some(call) if COLLECTIVES.split(' ').any(|collective| collective == call) => 40,
        Some("get" | "put" | "accumulate") => 72,
        Some("win_fence" | "win_create" | "win_free") => 28,
        Some("win_post" | "win_wait" | "win_start" | "win_complete") => 33,
        Some("win_lock") => 45,
        Some("win_unlock") => 44,
        Some(call) if call.starts_with("sendrecv") => 72,
        Some(call) if call.contains("send") || call.contains("start") => 50,
        Some(call) if call.contains("recv") => 46,
        None if name.starts_with("omp_") && name.contains("lock") => 34,
        None if construct
            .is_some_and(|text| text.contains("parallel") || text.contains("critical")) =>
        {
            44
        }
        _ => 24,
    }
}

/// The bytes of trace that some regions would write: on the busiest location, and on all.
pub fn trace_bytes(
    report: &Report,
    visits: MetricId,
    regions: impl Iterator<Item = RegionId>,
) -> Result<[u64; 2]> {
    let mut bytes = vec![0_u64; report.definitions().locations().len()];
    for region in regions {
        let size = bytes_per_visit(report.definitions().region(region).name);
        let row = report.row(visits, Calls::Region(region, Flavour::Exclusive))?;
        for (sum, count) in bytes.iter_mut().zip(row.to_f64()) {
            *sum = sum.saturating_add(size.saturating_mul(count as u64));
        }
    }
    Ok([bytes.iter().copied().max().unwrap_or(0), bytes.into_iter().fold(0, u64::saturating_add)])
}
