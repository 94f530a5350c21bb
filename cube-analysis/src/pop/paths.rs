//! What the time of each call path counts as.

use cuber::{Activity, CnodeId, Definitions, Family, Paradigm, RegionKind, Role};

/// A selected call path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Path {
    pub(crate) activity: Activity,
    /// At or below an OpenMP parallel region or task.
    pub(crate) is_parallel: bool,
    pub(crate) waits_for: Option<Awaited>,
}

/// What a call does nothing but wait for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Awaited {
    /// `MPI_Probe` and its kin.
    Message,
    /// `pthread_join`.
    Thread,
    /// `pthread_mutex_lock`, `omp critical` and their kin.
    Lock,
}

fn awaited(definitions: &Definitions, cnode: CnodeId, kind: RegionKind) -> Option<Awaited> {
    let name = definitions.cnode_name(cnode);
    let has = |word| name.contains(word);
    match kind.paradigm {
        Paradigm::Mpi if has("probe") || has("Probe") => Some(Awaited::Message),
        Paradigm::Pthread if has("_join") => Some(Awaited::Thread),
        Paradigm::Pthread if has("_lock") => Some(Awaited::Lock),
        Paradigm::OpenMp if kind.role == Role::Critical || has("_lock") => Some(Awaited::Lock),
        _ => None,
    }
}

/// The programming models whose regions a report has, selected or not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Paradigms {
    pub(super) mpi: bool,
    pub(super) threads: bool,
    pub(crate) openmp: bool,
    pub(super) offload: bool,
    pub(super) libraries: bool,
}

/// The call paths at or below `tops`, by id.
pub(crate) fn select(
    definitions: &Definitions,
    tops: &[CnodeId],
) -> (Vec<Option<Path>>, Paradigms) {
    select_by_kinds(definitions, &RegionKind::of_all(definitions), tops)
}

/// The same, for a caller that has the kind of each region already.
pub(crate) fn select_by_kinds(
    definitions: &Definitions,
    kinds: &[RegionKind],
    tops: &[CnodeId],
) -> (Vec<Option<Path>>, Paradigms) {
    let tree = definitions.call_tree();
    let count = definitions.cnodes().len();
    let mut is_selected = vec![false; count];
    tops.iter().for_each(|top| is_selected[top.index()] = true);
    let mut paths =
        vec![Path { activity: Activity::Computation, is_parallel: false, waits_for: None }; count];
    let mut paradigms = Paradigms::default();
    for cnode in tree.preorder() {
        let kind = kinds[definitions.cnode(cnode).callee.index()];
        let mut path = Path {
            activity: kind.activity,
            is_parallel: kind.is_parallel(),
            waits_for: awaited(definitions, cnode, kind),
        };
        if let Some(parent) = tree.parent(cnode) {
            let above = paths[parent.index()];
            is_selected[cnode.index()] |= is_selected[parent.index()];
            path.is_parallel |= above.is_parallel;
            if above.activity == Activity::Startup {
                path.activity = Activity::Startup;
            }
        }
        paths[cnode.index()] = path;
        paradigms.mpi |= kind.family() == Family::Processes;
        paradigms.threads |= kind.family() == Family::Threads;
        paradigms.openmp |= kind.paradigm == Paradigm::OpenMp;
        paradigms.offload |= kind.activity == Activity::Offload;
        paradigms.libraries |= kind.activity == Activity::Library;
    }
    let selected =
        paths.into_iter().zip(is_selected).map(|(path, is_selected)| is_selected.then_some(path));
    (selected.collect(), paradigms)
}
