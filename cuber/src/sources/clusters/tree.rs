//! The call tree with one subtree for each iteration, in place of one for each cluster.

use cube_format::limits;
use hashbrown::HashMap;

use super::mapping::Mapping;
use crate::{Cnode, CnodeId, Definitions, Region, Result, Step, names};

/// Where the values of a call path of the expanded tree come from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Stored(CnodeId),
    /// The clusters' call paths of one kind, as far as they hold this iteration.
    Iteration {
        iteration: usize,
        kind: usize,
    },
}

/// Like call paths of different clusters are of one kind. The clusters themselves are of kind 0.
pub(super) struct Kinds {
    /// By kind: each cluster that has such a call path, ascending, with that call path.
    pub(super) members: Vec<Vec<(CnodeId, CnodeId)>>,
    /// By kind, that of the caller.
    parents: Vec<usize>,
    /// By cluster: the call paths below it in pre-order, with their kinds.
    contents: HashMap<CnodeId, Vec<(CnodeId, usize)>>,
}

impl Kinds {
    fn new(stored: &Definitions, root: CnodeId) -> Self {
        let mut kinds =
            Self { members: vec![Vec::new()], parents: vec![0], contents: HashMap::new() };
        let mut known = HashMap::new();
        let mut clusters: Vec<_> = stored.call_tree().children(root).collect();
        clusters.sort_unstable();
        for cluster in clusters {
            kinds.members[0].push((cluster, cluster));
            let contents = kinds.contents.entry(cluster).or_default();
            let mut path = vec![0];
            // Equal calls of one caller pair up in the order in which they stand.
            let mut seen = HashMap::<_, usize>::new();
            for step in stored.call_tree().walk_from(cluster).skip(1) {
                let Step::Enter(cnode) = step else {
                    path.pop();
                    continue;
                };
                let parent = path[path.len() - 1];
                let Cnode { callee, module, line, .. } = stored.cnode(cnode);
                let callee = stored.region(callee);
                let source = (callee.module, callee.begin_line, callee.end_line);
                let call = (parent, module, line, names::label(stored, cnode), source);
                let repeat = *seen.entry(call.clone()).and_modify(|count| *count += 1).or_default();
                let kind = *known.entry((call, repeat)).or_insert_with(|| {
                    kinds.members.push(Vec::new());
                    kinds.parents.push(parent);
                    kinds.parents.len() - 1
                });
                kinds.members[kind].push((cluster, cnode));
                contents.push((cnode, kind));
                path.push(kind);
            }
        }
        kinds
    }

    /// One call path of each kind that the clusters have, callers first.
    ///
    /// `taken` has for each kind the last `round` in which it was taken.
    fn merged(
        &self,
        clusters: &[CnodeId],
        taken: &mut [usize],
        round: usize,
    ) -> Vec<(CnodeId, usize)> {
        let all = clusters.iter().flat_map(|cluster| &self.contents[cluster]).copied();
        all.filter(|&(_, kind)| std::mem::replace(&mut taken[kind], round) != round).collect()
    }
}

pub(super) struct ExpandedTree {
    pub(super) definitions: Definitions,
    pub(super) origins: Vec<Origin>,
    pub(super) kinds: Kinds,
}

impl ExpandedTree {
    /// Fails if there would be too many call paths.
    pub(super) fn new(stored: &Definitions, mapping: &Mapping) -> Result<Self> {
        let kinds = Kinds::new(stored, mapping.root);
        // Most iterations are in the same clusters as some other.
        let mut merged = HashMap::new();
        let mut taken = vec![usize::MAX; kinds.members.len()];
        let mut total = 0;
        let mut clusters_by_iteration = Vec::new();
        for (iteration, ranks) in mapping.iterations.iter().enumerate() {
            let mut clusters: Vec<_> = ranks.iter().flatten().map(|it| it.cluster).collect();
            clusters.sort_unstable();
            clusters.dedup();
            let contents = merged
                .entry(clusters.clone())
                .or_insert_with(|| kinds.merged(&clusters, &mut taken, iteration));
            total += 1 + contents.len() as u64;
            limits::check(total, limits::EXPANDED_CNODES, "call paths, once expanded")?;
            clusters_by_iteration.push(clusters);
        }

        let mut definitions = stored.clone();
        definitions.clear_cnodes();
        let mut copies = vec![CnodeId::new(0); kinds.members.len()];
        let mut tree = Self { definitions, origins: Vec::new(), kinds };
        let root = tree.copy_all_but_clusters(stored, mapping.root);
        for (iteration, clusters) in clusters_by_iteration.iter().enumerate() {
            let mut members = mapping.iterations[iteration].iter().flatten();
            let is_estimate = members.any(|member| member.count.get() > 1);
            copies[0] = tree.add_iteration(stored, root, iteration, clusters.first().copied());
            tree.definitions.set_estimate(copies[0], is_estimate);
            for &(cnode, kind) in &merged[clusters] {
                let parent = Some(copies[tree.kinds.parents[kind]]);
                copies[kind] =
                    tree.copy(stored, cnode, parent, Origin::Iteration { iteration, kind });
                tree.definitions.set_estimate(copies[kind], is_estimate);
            }
        }
        Ok(tree)
    }

    fn copy(
        &mut self,
        stored: &Definitions,
        cnode: CnodeId,
        parent: Option<CnodeId>,
        origin: Origin,
    ) -> CnodeId {
        self.origins.push(origin);
        self.definitions.copy_cnode(stored, cnode, stored.cnode(cnode).callee, parent)
    }

    /// Returns the copy of the clusters' root.
    fn copy_all_but_clusters(&mut self, stored: &Definitions, root: CnodeId) -> CnodeId {
        let tree = stored.call_tree();
        let mut copies: Vec<Option<CnodeId>> = vec![None; stored.cnodes().len()];
        for cnode in tree.preorder() {
            let parent = tree.parent(cnode);
            let parent_copy = parent.and_then(|parent| copies[parent.index()]);
            if parent.is_none() || (parent != Some(root) && parent_copy.is_some()) {
                let copy = self.copy(stored, cnode, parent_copy, Origin::Stored(cnode));
                copies[cnode.index()] = Some(copy);
            }
        }
        copies[root.index()].expect("the root is not below itself")
    }

    fn add_iteration(
        &mut self,
        stored: &Definitions,
        root: CnodeId,
        iteration: usize,
        like: Option<CnodeId>,
    ) -> CnodeId {
        let name = format!("iteration={iteration}");
        let mut region = like.map_or(Region::new(""), |id| stored.region(stored.cnode(id).callee));
        region.name = &name;
        region.mangled_name = &name;
        let region = self.definitions.add_region(region);
        self.origins.push(Origin::Iteration { iteration, kind: 0 });
        self.definitions.add_cnode(Cnode::new(region), Some(root))
    }
}
