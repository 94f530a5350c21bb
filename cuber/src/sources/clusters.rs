//! Shows clustered iterations one by one, each with its share of its cluster's values.

use std::collections::BTreeSet;
use std::ops::Range;

use cube_format::limits;
use hashbrown::HashMap;

use super::cluster_mapping::Mapping;
use crate::{
    Cnode, CnodeId, Definitions, Entity, MetricId, Piece, Region, Report, Result, RowSource, Step,
    ValueType, Values,
};

pub(crate) struct ExpandedClusters {
    stored: Box<dyn RowSource>,
    mapping: Mapping,
    origins: Vec<Origin>,
    /// The rank of each location's group.
    ranks: Vec<usize>,
    value_types: Vec<ValueType>,
}

/// Where the values of a call path of the expanded tree come from.
enum Origin {
    Stored(CnodeId),
    /// The like call path in each cluster that holds this iteration on some rank.
    Iteration {
        iteration: usize,
        parts: Vec<Part>,
    },
}

struct Part {
    cluster: CnodeId,
    cnode: CnodeId,
}

struct Expansion<'a> {
    stored: &'a Definitions,
    expanded: &'a mut Definitions,
    origins: Vec<Origin>,
}

impl ExpandedClusters {
    /// Leaves a report without clusters as it is, and warns if their attributes make no sense.
    pub(crate) fn expand(mut report: Report) -> Report {
        if report.definitions.attribute(Entity::Report, "CLUSTERING") != Some("ON") {
            return report;
        }
        let stored = &report.definitions;
        let mapping = match Mapping::read(stored).and_then(|mapping| within_limit(stored, mapping))
        {
            Ok(mapping) => mapping,
            Err(cause) => {
                report.warnings.push(format!("clusters are shown as stored: {cause}"));
                return report;
            }
        };
        let mut expanded = stored.clone();
        expanded.clear_cnodes();
        let mut expansion = Expansion { stored, expanded: &mut expanded, origins: Vec::new() };
        let root = expansion.copy_all_but_clusters(mapping.root);
        for (iteration, clusters) in mapping.iterations.iter().enumerate() {
            expansion.add_iteration(root, iteration, distinct(clusters));
        }
        let rank = |location| stored.group(stored.group_of(location)).rank;
        let source = Self {
            origins: expansion.origins,
            mapping,
            ranks: stored.locations().map(|id| rank(id).try_into().unwrap_or(usize::MAX)).collect(),
            value_types: stored.metrics().map(|id| stored.metric(id).value_type).collect(),
            stored: report.source,
        };
        Report { definitions: expanded, source: Box::new(source), ..report }
    }

    /// Adds to `row` what one piece of a cluster's row gives to an iteration.
    fn add_share(&self, row: &mut Values, iteration: usize, cluster: CnodeId, piece: Piece<'_>) {
        let cleared = piece.values.without_backward_counters();
        let mut values = cleared.unwrap_or_else(|| piece.values.to_values());
        for (index, column) in (piece.first_column..).take(values.len()).enumerate() {
            if let Some(count) = self.mapping.share(iteration, self.ranks[column], cluster) {
                values.divide_at(index, count);
                row.add_at(column, values.slice(index..index + 1));
            }
        }
    }
}

fn distinct(clusters: &[Option<CnodeId>]) -> BTreeSet<CnodeId> {
    clusters.iter().flatten().copied().collect()
}

fn within_limit(stored: &Definitions, mapping: Mapping) -> std::result::Result<Mapping, String> {
    let tree = stored.call_tree();
    let size_of = |cluster| (cluster, tree.subtree(cluster).count() as u64);
    let sizes: HashMap<CnodeId, u64> = tree.children(mapping.root).map(size_of).collect();
    let used = mapping.iterations.iter().flat_map(|clusters| distinct(clusters));
    let total = used.map(|cluster| sizes[&cluster]).sum();
    let check = limits::check(total, limits::EXPANDED_CNODES, "call paths, once expanded");
    check.map(|()| mapping).map_err(|error| error.to_string())
}

impl Expansion<'_> {
    fn copy(&mut self, cnode: CnodeId, parent: Option<CnodeId>, origin: Origin) -> CnodeId {
        self.origins.push(origin);
        self.expanded.copy_cnode(self.stored, cnode, self.stored.cnode(cnode).callee, parent)
    }

    /// Returns the copy of the clusters' root.
    fn copy_all_but_clusters(&mut self, root: CnodeId) -> CnodeId {
        let tree = self.stored.call_tree();
        let mut copies: Vec<Option<CnodeId>> = vec![None; self.stored.cnodes().len()];
        for cnode in tree.preorder() {
            let parent = tree.parent(cnode);
            let parent_copy = parent.and_then(|parent| copies[parent.index()]);
            if parent.is_none() || (parent != Some(root) && parent_copy.is_some()) {
                copies[cnode.index()] = Some(self.copy(cnode, parent_copy, Origin::Stored(cnode)));
            }
        }
        copies[root.index()].expect("the root is not below itself")
    }

    fn add_iteration(&mut self, root: CnodeId, iteration: usize, clusters: BTreeSet<CnodeId>) {
        let stored = self.stored;
        let name = format!("iteration={iteration}");
        let like =
            clusters.first().map_or(Region::new(""), |&id| stored.region(stored.cnode(id).callee));
        let mut region = like;
        (region.name, region.mangled_name) = (&name, &name);
        let region = self.expanded.add_region(region);
        let top = self.expanded.add_cnode(Cnode::new(region), Some(root));
        let empty = || Origin::Iteration { iteration, parts: Vec::new() };
        self.origins.push(empty());

        let mut merged = HashMap::new();
        for cluster in clusters {
            let mut path = Vec::new();
            // Calls that differ only in their parameters pair up in the order in which they stand.
            let mut seen = HashMap::<_, usize>::new();
            for step in stored.call_tree().walk_from(cluster) {
                let Step::Enter(cnode) = step else {
                    path.pop();
                    continue;
                };
                let copy = path.last().map_or(top, |&parent| {
                    let Cnode { callee, module, line, .. } = stored.cnode(cnode);
                    let callee = stored.region(callee);
                    let source = (callee.module, callee.begin_line, callee.end_line);
                    let call = (parent, module, line, callee.name, source);
                    let repeat = *seen.entry(call).and_modify(|count| *count += 1).or_default();
                    let copy = merged.entry((call, repeat));
                    *copy.or_insert_with(|| self.copy(cnode, Some(parent), empty()))
                });
                if let Origin::Iteration { parts, .. } = &mut self.origins[copy.index()] {
                    parts.push(Part { cluster, cnode });
                }
                path.push(copy);
            }
        }
    }
}

impl RowSource for ExpandedClusters {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        match &self.origins[cnode.index()] {
            Origin::Stored(cnode) => self.stored.has_row(metric, *cnode),
            Origin::Iteration { parts, .. } => parts
                .iter()
                .try_fold(false, |any, part| Ok(any || self.stored.has_row(metric, part.cnode)?)),
        }
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        for (index, &cnode) in cnodes.iter().enumerate() {
            match &self.origins[cnode.index()] {
                Origin::Stored(cnode) => {
                    let forward = &mut |piece: Piece<'_>| sink(Piece { index, ..piece });
                    self.stored.visit(metric, &[*cnode], columns.clone(), forward)?;
                }
                Origin::Iteration { iteration, parts } if self.has_row(metric, cnode)? => {
                    let mut row =
                        Values::neutral(self.value_types[metric.index()], self.ranks.len());
                    let sources: Vec<CnodeId> = parts.iter().map(|part| part.cnode).collect();
                    self.stored.visit(metric, &sources, columns.clone(), &mut |piece| {
                        self.add_share(&mut row, *iteration, parts[piece.index].cluster, piece);
                    })?;
                    sink(Piece { index, first_column: 0, values: row.view() });
                }
                Origin::Iteration { .. } => {}
            }
        }
        Ok(())
    }
}
