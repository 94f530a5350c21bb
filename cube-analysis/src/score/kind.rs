//! The types into which scorep-score sorts regions.

use cuber::{Definitions, Paradigm, Region, RegionKind, Step};

/// A type of region, or one of the two sums that share a table with the types.
///
/// The order is the one in which rows that tie are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RegionType {
    /// The sum over all types.
    All,
    /// The sum over what a filter removes.
    Filtered,
    /// User code that leads to no programming model's API.
    User,
    /// The measurement system.
    ScoreP,
    /// User code on a path to a programming model's API.
    Communicating,
    /// MPI.
    Mpi,
    /// OpenMP.
    OpenMp,
    /// SHMEM.
    Shmem,
    /// POSIX threads.
    Pthread,
    /// CUDA.
    Cuda,
    /// OpenCL.
    OpenCl,
    /// OpenACC.
    OpenAcc,
    /// Memory allocation.
    Memory,
    /// File I/O.
    Io,
    /// Kokkos.
    Kokkos,
    /// HIP.
    Hip,
    /// A wrapped library.
    Library,
}

impl RegionType {
    /// The name in scorep-score's table, such as `USR`.
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "ALL",
            Self::Filtered => "FLT",
            Self::User => "USR",
            Self::ScoreP => "SCOREP",
            Self::Communicating => "COM",
            Self::Mpi => "MPI",
            Self::OpenMp => "OMP",
            Self::Shmem => "SHMEM",
            Self::Pthread => "PTHREAD",
            Self::Cuda => "CUDA",
            Self::OpenCl => "OPENCL",
            Self::OpenAcc => "OPENACC",
            Self::Memory => "MEMORY",
            Self::Io => "IO",
            Self::Kokkos => "KOKKOS",
            Self::Hip => "HIP",
            Self::Library => "LIB",
        }
    }

    /// Whether Score-P lets a filter remove regions of this type.
    pub fn is_filterable(self) -> bool {
        use RegionType::{All, Communicating, Cuda, Hip, Kokkos, Library, User};
        matches!(self, All | User | Communicating | Cuda | Kokkos | Hip | Library)
    }

    /// The type by the region alone, which is never `Communicating`.
    pub(crate) fn of(region: &Region<'_>) -> Self {
        Self::of_paradigm(paradigm(region))
    }

    pub(crate) fn of_paradigm(paradigm: Paradigm) -> Self {
        match paradigm {
            Paradigm::Mpi => Self::Mpi,
            Paradigm::OpenMp => Self::OpenMp,
            Paradigm::Measurement => Self::ScoreP,
            Paradigm::Shmem => Self::Shmem,
            Paradigm::Pthread => Self::Pthread,
            Paradigm::Cuda => Self::Cuda,
            Paradigm::OpenCl => Self::OpenCl,
            Paradigm::OpenAcc => Self::OpenAcc,
            Paradigm::Memory => Self::Memory,
            Paradigm::Io => Self::Io,
            Paradigm::Hip => Self::Hip,
            Paradigm::Kokkos => Self::Kokkos,
            Paradigm::Library => Self::Library,
            _ => Self::User,
        }
    }
}

/// The paradigm as scorep-score sees it, which knows no spelling but today's.
pub(super) fn paradigm(region: &Region<'_>) -> Paradigm {
    let word = if region.paradigm == "unknown" { region.description } else { region.paradigm };
    match RegionKind::stated_paradigm(region) {
        _ if word == "unknown" => RegionKind::paradigm_by_name(region.name),
        stated if word.split(':').next() == Some(stated.name()) => stated,
        _ => Paradigm::Unknown,
    }
}

/// Whether the region stands for one visit of its caller, which is all that a trace records.
pub(super) fn is_instance(region: &Region<'_>) -> bool {
    paradigm(region) == Paradigm::User && RegionKind::is_iteration(region)
}

/// The type of every region, by id.
pub(crate) fn region_types(definitions: &Definitions) -> Vec<RegionType> {
    let mut types: Vec<_> =
        definitions.regions().map(|id| RegionType::of(&definitions.region(id))).collect();
    let tree = definitions.call_tree();
    let mut leads_to_api = vec![false; definitions.cnodes().len()];
    for step in tree.walk() {
        let Step::Leave(cnode) = step else { continue };
        let kind = &mut types[definitions.cnode(cnode).callee.index()];
        let is_above_api = leads_to_api[cnode.index()];
        if is_above_api && *kind == RegionType::User {
            *kind = RegionType::Communicating;
        }
        if let Some(parent) = tree.parent(cnode) {
            leads_to_api[parent.index()] |= is_above_api || *kind > RegionType::Communicating;
        }
    }
    types
}
