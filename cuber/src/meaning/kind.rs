//! The one classifier of regions.

use crate::{Definitions, Paradigm, Region, Role};

/// What the time in a region counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// The program's own work, on a processor or on a device.
    Computation,
    /// Work in a wrapped library.
    Library,
    /// `MPI_Init`, `MPI_Init_thread` and `MPI_Finalize`.
    Startup,
    /// The rest of MPI apart from file access, and SHMEM.
    Communication,
    /// Reading and writing files through MPI.
    MpiFileAccess,
    /// Synchronising threads, and creating threads and tasks.
    Synchronisation,
    /// The host's time in the API of a device.
    Offload,
    /// The measurement system's own work.
    Overhead,
}

/// Paradigms that serve one purpose, and so share a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// The program's own code, and wrapped libraries.
    User,
    /// MPI, SHMEM and their like.
    Processes,
    /// OpenMP, POSIX threads and their like.
    Threads,
    /// CUDA, HIP and their like.
    Accelerator,
    /// File access and memory allocation.
    Resources,
    /// The measurement system.
    Measurement,
}

impl Family {
    /// All families.
    pub const ALL: [Self; 6] = [
        Self::User,
        Self::Processes,
        Self::Threads,
        Self::Accelerator,
        Self::Resources,
        Self::Measurement,
    ];

    /// The family of a paradigm.
    pub fn of(paradigm: Paradigm) -> Self {
        use Paradigm::*;
        match paradigm {
            Mpi | Shmem | Gaspi | Upc => Self::Processes,
            OpenMp | OmpSs | Pthread | WinThread | QtThread | AceThread | TbbThread | Mtapi => {
                Self::Threads
            }
            OpenMpTarget | Cuda | Hip | OpenCl | OpenAcc | Hmpp | Kokkos => Self::Accelerator,
            Io | Memory => Self::Resources,
            Measurement => Self::Measurement,
            _ => Self::User,
        }
    }

    /// A word for programs, such as `threads`.
    pub fn key(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Processes => "processes",
            Self::Threads => "threads",
            Self::Accelerator => "accelerator",
            Self::Resources => "resources",
            Self::Measurement => "measurement",
        }
    }
}

/// What a region is, also in reports that are too old to state it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegionKind {
    /// The programming model.
    pub paradigm: Paradigm,
    /// The part that the region plays in it.
    pub role: Role,
    /// What its time counts as.
    pub activity: Activity,
}

impl RegionKind {
    /// Classifies a region.
    pub fn of(region: &Region<'_>) -> Self {
        let paradigm = match Self::stated_paradigm(region) {
            Paradigm::Unknown => Self::paradigm_by_name(region.name),
            stated => stated,
        };
        let role = match (Role::from_name(region.role), region.name.strip_prefix("!$omp ")) {
            (Role::Unknown, Some(construct)) => {
                Role::from_name(construct.split('@').next().unwrap_or_default())
            }
            (stated, _) => stated,
        };
        Self { paradigm, role, activity: activity(region, paradigm, role) }
    }

    /// The kind of every region, by id.
    pub fn of_all(definitions: &Definitions) -> Vec<Self> {
        definitions.regions().map(|id| Self::of(&definitions.region(id))).collect()
    }

    /// The paradigm that the report states. Score-P 1.2 and CUBE3 keep it in the description.
    pub fn stated_paradigm(region: &Region<'_>) -> Paradigm {
        match Paradigm::from_name(region.paradigm) {
            Paradigm::Unknown => Paradigm::from_name(region.description),
            stated => stated,
        }
    }

    /// The paradigm whose API has a function of this name.
    pub fn paradigm_by_name(name: &str) -> Paradigm {
        let is_camel_case = |prefix| {
            name.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(char::is_uppercase))
        };
        match name {
            // SimGrid names the calls by MPI's profiling interface.
            _ if name.starts_with("MPI_") || name.starts_with("PMPI_") => Paradigm::Mpi,
            _ if name.starts_with("shmem_") => Paradigm::Shmem,
            _ if name.starts_with("omp_") || name.starts_with("!$omp ") => Paradigm::OpenMp,
            _ if name.starts_with("pthread_") => Paradigm::Pthread,
            _ if is_camel_case("cu") || is_camel_case("cuda") => Paradigm::Cuda,
            _ if is_camel_case("cl") => Paradigm::OpenCl,
            _ => Paradigm::Unknown,
        }
    }

    /// The family of its paradigm.
    pub fn family(self) -> Family {
        Family::of(self.paradigm)
    }

    /// Whether it is the body of a task.
    pub fn is_task(self) -> bool {
        matches!(self.role, Role::Task | Role::UntiedTask) && self.paradigm != Paradigm::Measurement
    }

    /// Whether a thread that waits here may run tasks.
    pub fn runs_tasks(self) -> bool {
        let waits = matches!(self.role, Role::Barrier | Role::ImplicitBarrier | Role::TaskWait);
        waits && self.family() == Family::Threads
    }

    /// Whether all that it calls runs in a team of threads.
    pub fn is_parallel(self) -> bool {
        self.is_task() || matches!(self.role, Role::Parallel | Role::TaskCreate)
    }

    /// Whether the region is `TASKS`, below which Score-P records what all tasks call.
    pub fn is_task_root(region: &Region<'_>) -> bool {
        if region.name != "TASKS" {
            return false;
        }
        let Self { paradigm, role, .. } = Self::of(region);
        let is_unstated = role == Role::Unknown;
        role == Role::Artificial
            || is_unstated && matches!(paradigm, Paradigm::OpenMp | Paradigm::Measurement)
    }

    /// Whether Score-P records what it calls in a tree of its own.
    pub(crate) fn is_phase(region: &Region<'_>) -> bool {
        region.role.ends_with("phase")
            && matches!(Self::of(region).role, Role::Phase | Role::Dynamic)
    }

    /// Whether it is `TASKS` and has its role, which the reports of Score-P 1 lack.
    #[doc(hidden)]
    pub fn is_stated_task_root(region: &Region<'_>) -> bool {
        Self::is_task_root(region) && Self::of(region).role == Role::Artificial
    }

    /// Whether the region stands for the executable. Score-P's own roots are in capitals, and
    /// have no path for a mangled name.
    pub fn is_program(region: &Region<'_>) -> bool {
        let has_path = !region.mangled_name.is_empty() && region.mangled_name != region.name;
        Role::from_name(region.role) == Role::Artificial
            && Self::stated_paradigm(region) == Paradigm::Measurement
            && (has_path || region.name.contains(char::is_lowercase))
    }

    /// The kind and the place of an OpenMP construct: `for` and `a.c:3` in `!$omp for @a.c:3`.
    pub fn construct(name: &str) -> Option<(&str, &str)> {
        name.strip_prefix("!$omp ")?.rsplit_once(" @")
    }

    /// Whether the region stands for one visit of its caller, or for a cluster of such.
    pub fn is_iteration(region: &Region<'_>) -> bool {
        region.name.starts_with("iteration=") || region.name.starts_with("instance=")
    }
}

fn activity(region: &Region<'_>, paradigm: Paradigm, role: Role) -> Activity {
    let name = region.name;
    match Family::of(paradigm) {
        _ if matches!(name, "TRACE BUFFER FLUSH" | "BUFFER FLUSH") => Activity::Overhead,
        _ if paradigm == Paradigm::Library => Activity::Library,
        Family::Processes => message_passing(name),
        Family::Threads if paradigm != Paradigm::OpenMp || synchronises(name, role) => {
            Activity::Synchronisation
        }
        // Kokkos's regions enclose the program's own loops.
        Family::Accelerator if paradigm == Paradigm::Kokkos => Activity::Computation,
        Family::Accelerator if !is_kernel(region, role) => Activity::Offload,
        _ => Activity::Computation,
    }
}

fn message_passing(name: &str) -> Activity {
    let name = if name.starts_with("PMPI_") { &name[1..] } else { name };
    let moves_data = |call: &str| call.contains("read") || call.contains("write");
    match name {
        // The root of a program that Score-P could not instrument.
        "PARALLEL" => Activity::Computation,
        "MPI_Init" | "MPI_Init_thread" | "MPI_Finalize" => Activity::Startup,
        _ if name.strip_prefix("MPI_File_").is_some_and(moves_data) => Activity::MpiFileAccess,
        _ => Activity::Communication,
    }
}

fn synchronises(name: &str, role: Role) -> bool {
    use Role::*;
    let is_lock = name.starts_with("omp_") && name.ends_with("_lock");
    is_lock
        || matches!(role, Barrier | ImplicitBarrier | Atomic | Critical | Ordered | Flush)
        || matches!(role, TaskWait | TaskCreate)
}

/// Score-P 8 gives kernels the role `function`, and a file such as `CUDA_KERNEL`.
fn is_kernel(region: &Region<'_>, role: Role) -> bool {
    role == Role::Kernel || region.module.to_ascii_uppercase().ends_with("_KERNEL")
}

#[test]
fn regions_are_classified_whether_or_not_the_report_states_their_kind() {
    use Activity::*;
    for (name, paradigm, role, expected) in [
        ("MPI_Init_thread", "mpi", "function", Startup),
        ("MPI_Initialized", "mpi", "function", Communication),
        ("MPI_Finalize", "unknown", "unknown", Startup),
        ("PMPI_Init", "unknown", "unknown", Startup),
        ("MPI_File_write_all", "mpi", "file_io", MpiFileAccess),
        ("MPI_helper", "compiler", "function", Computation),
        ("!$omp ibarrier @a.c:9", "unknown", "unknown", Synchronisation),
        ("!$omp for @a.c:3", "openmp", "loop", Computation),
        ("!$omp target @a.c:3", "openmp target", "taskwait", Offload),
        ("hipMemcpy", "hip:api", "wrapper", Offload),
        ("saxpy", "hip", "kernel", Computation),
        ("fftw_execute", "libwrap:fftw", "wrapper", Library),
    ] {
        let region = Region::new(name).with_role(paradigm, role);
        assert_eq!(RegionKind::of(&region).activity, expected, "{name}");
    }
}
