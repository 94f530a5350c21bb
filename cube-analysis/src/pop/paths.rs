//! What the time of each call path counts as.

use cuber::{CnodeId, Definitions, Region};

use crate::score::RegionType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Computation,
    /// A wrapped library: no computation, but its instructions count.
    Library,
    Mpi,
    MpiFileAccess,
    /// Synchronisation of threads, and the API of any other programming model.
    Runtime,
    /// The measurement system's own work, which counts as no time at all.
    Overhead,
}

/// A selected call path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    pub(super) activity: Activity,
    /// At or below an OpenMP parallel region or task.
    pub(super) is_parallel: bool,
    /// Details a task whose whole time is also selected where it ran, as computation.
    pub(super) is_repeat: bool,
    /// Below a `TASKS` whose selected parent is short of this time, which it never included.
    pub(super) is_owed: bool,
}

/// The call paths at or below `tops`, by id.
pub(super) fn select(definitions: &Definitions, tops: &[CnodeId]) -> Vec<Option<Path>> {
    let tree = definitions.call_tree();
    let classes: Vec<_> =
        definitions.regions().map(|id| classify(&definitions.region(id))).collect();
    let is_tasks = |cnode| is_tasks(definitions, cnode);
    let count = definitions.cnodes().len();
    let (mut is_top, mut is_parallel) = (vec![false; count], vec![false; count]);
    tops.iter().for_each(|top| is_top[top.index()] = true);
    let mut paths: Vec<Option<Path>> = vec![None; count];
    for cnode in tree.preorder() {
        let (at, parent) = (cnode.index(), tree.parent(cnode));
        let (activity, forks) = classes[definitions.cnode(cnode).callee.index()];
        is_parallel[at] = forks || parent.is_some_and(|parent| is_parallel[parent.index()]);
        let above = parent.and_then(|parent| paths[parent.index()]);
        if is_top[at] || above.is_some() {
            let is_repeat =
                parent.is_some_and(is_tasks) || above.is_some_and(|path| path.is_repeat);
            let is_owed = above.is_some_and(|path| path.is_owed || is_tasks(cnode));
            paths[at] = Some(Path { activity, is_parallel: is_parallel[at], is_repeat, is_owed });
        }
    }
    paths
}

pub(super) fn is_tasks(definitions: &Definitions, cnode: CnodeId) -> bool {
    let region = definitions.region(definitions.cnode(cnode).callee);
    (region.name, region.role) == ("TASKS", "artificial")
}

/// The region's activity, and whether it starts the parallel part.
fn classify(region: &Region<'_>) -> (Activity, bool) {
    let name = region.name;
    // Reports from before Score-P 1.4 state neither paradigm nor role.
    let kind = match RegionType::of(region) {
        RegionType::User if region.paradigm == "unknown" && region.description != "compiler" => {
            RegionType::by_name(name)
        }
        kind => kind,
    };
    let role = match name.strip_prefix("!$omp ") {
        Some(construct) if region.role == "unknown" => {
            construct.split('@').next().unwrap_or_default().trim_end()
        }
        _ => region.role,
    };
    let is_lock = name.starts_with("omp_") && name.ends_with("_lock");
    let activity = match kind {
        _ if matches!(name, "TRACE BUFFER FLUSH" | "BUFFER FLUSH") => Activity::Overhead,
        RegionType::Mpi if name == "PARALLEL" => Activity::Computation,
        RegionType::Mpi if is_file_access(name) => Activity::MpiFileAccess,
        RegionType::Mpi => Activity::Mpi,
        RegionType::OpenMp if is_lock || SYNCHRONISING_ROLES.contains(&role) => Activity::Runtime,
        RegionType::Library => Activity::Library,
        _ if region.module.to_ascii_uppercase().ends_with("_KERNEL") => Activity::Computation,
        RegionType::Shmem
        | RegionType::Pthread
        | RegionType::Cuda
        | RegionType::OpenCl
        | RegionType::OpenAcc
        | RegionType::Hip => Activity::Runtime,
        _ => Activity::Computation,
    };
    (activity, matches!(role, "parallel" | "task" | "task untied" | "task create" | "create task"))
}

const SYNCHRONISING_ROLES: [&str; 10] = [
    "barrier",
    "implicit barrier",
    "ibarrier",
    "atomic",
    "critical",
    "ordered",
    "taskwait",
    "task create",
    "create task",
    "flush",
];

fn is_file_access(name: &str) -> bool {
    name.strip_prefix("MPI_File_")
        .is_some_and(|rest| rest.contains("read") || rest.contains("write"))
}
