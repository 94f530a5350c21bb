//! The types into which scorep-score sorts regions.

use cuber::{Definitions, Region, Step};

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
        match paradigm(region) {
            "mpi" => Self::Mpi,
            "openmp" => Self::OpenMp,
            "measurement" => Self::ScoreP,
            "shmem" => Self::Shmem,
            "pthread" => Self::Pthread,
            "cuda" => Self::Cuda,
            "opencl" => Self::OpenCl,
            "openacc" => Self::OpenAcc,
            "memory" => Self::Memory,
            "io" => Self::Io,
            "hip" => Self::Hip,
            "unknown" => Self::by_name(region.name),
            other => match other.split_once(':') {
                Some(("hip", _)) => Self::Hip,
                Some(("kokkos", _)) => Self::Kokkos,
                Some(("libwrap", _)) => Self::Library,
                _ => Self::User,
            },
        }
    }

    pub(crate) fn by_name(name: &str) -> Self {
        let is_camel_case = |prefix| {
            name.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(char::is_uppercase))
        };
        match name {
            _ if name.starts_with("MPI_") => Self::Mpi,
            _ if name.starts_with("shmem_") => Self::Shmem,
            _ if name.starts_with("omp_") || name.starts_with("!$omp ") => Self::OpenMp,
            _ if name.starts_with("pthread_") => Self::Pthread,
            _ if is_camel_case("cu") || is_camel_case("cuda") => Self::Cuda,
            _ if is_camel_case("cl") => Self::OpenCl,
            _ => Self::User,
        }
    }
}

/// Score-P 1.2 and 1.3 kept the paradigm in the description.
pub(super) fn paradigm<'a>(region: &Region<'a>) -> &'a str {
    if region.paradigm == "unknown" { region.description } else { region.paradigm }
}

/// Whether the region stands for one visit of its caller, which is all that a trace records.
pub(super) fn is_instance(region: &Region<'_>) -> bool {
    paradigm(region) == "user"
        && (region.name.starts_with("instance=") || region.name.starts_with("iteration="))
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
