//! Shows clustered iterations one by one, each with its share of its cluster's values.

mod mapping;
mod tree;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use mapping::{Mapping, Membership};
use tree::{ExpandedTree, Kinds, Origin};

use crate::{CnodeId, Entity, MetricId, Piece, Report, Result, RowBlock, RowSource, Values};

/// Every iteration needs the clusters' rows again, so up to this many of their numbers are kept.
const CACHED_NUMBERS: usize = 8 << 20;

struct ExpandedClusters {
    input: Arc<Report>,
    mapping: Mapping,
    origins: Vec<Origin>,
    kinds: Kinds,
    /// The rank of each location's group.
    ranks: Vec<usize>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// By metric and kind, the row of each cluster that has that kind.
    rows: HashMap<(MetricId, usize), Arc<RowBlock>>,
    numbers: usize,
}

/// Gives nothing for a report without clusters, and warns if their attributes make no sense.
pub(crate) fn expand_clusters(input: &Arc<Report>, warnings: &mut Vec<String>) -> Option<Report> {
    let stored = &input.definitions;
    stored.attribute(Entity::Report, "CLUSTERING").filter(|&state| state == "ON")?;
    let expanded = Mapping::read(stored).and_then(|mapping| {
        let tree = ExpandedTree::new(stored, &mapping).map_err(|error| error.to_string())?;
        Ok((mapping, tree))
    });
    let warn = |cause| warnings.push(format!("clusters are shown as stored: {cause}"));
    let (mapping, ExpandedTree { definitions, origins, kinds }) = expanded.map_err(warn).ok()?;
    let rank = |id| usize::try_from(stored.group(stored.group_of(id)).rank).unwrap_or(usize::MAX);
    let ranks = stored.locations().map(rank).collect();
    let cache = Mutex::default();
    let source = ExpandedClusters { input: input.clone(), mapping, origins, kinds, ranks, cache };
    Some(input.layer(definitions, Arc::new(source)))
}

impl ExpandedClusters {
    fn cluster_rows(&self, metric: MetricId, kind: usize) -> Result<Arc<RowBlock>> {
        let cache = || self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rows) = cache().rows.get(&(metric, kind)) {
            return Ok(rows.clone());
        }
        let cnodes: Vec<_> = self.kinds.members[kind].iter().map(|&(_, cnode)| cnode).collect();
        let stored = self.input.stored_rows(metric, &cnodes)?;
        let values = stored.view().without_backward_counters().unwrap_or(stored);
        let numbers = values.len() * values.value_type().fields();
        let rows = Arc::new(RowBlock::new(values, self.ranks.len()));
        let mut cache = cache();
        if cache.numbers + numbers > CACHED_NUMBERS {
            *cache = Cache::default();
        }
        cache.numbers += numbers;
        cache.rows.insert((metric, kind), rows.clone());
        Ok(rows)
    }

    fn iteration_row(&self, metric: MetricId, iteration: usize, kind: usize) -> Result<Values> {
        let clusters = self.cluster_rows(metric, kind)?;
        let (members, by_rank) = (&self.kinds.members[kind], &self.mapping.iterations[iteration]);
        // CubeLib drops what is left over when it divides a count.
        let truncates = self.input.view.is_as_stored();
        let mut row = Values::neutral(self.input.value_type(metric), self.ranks.len());
        let has_only_amounts = !row.value_type().is_integer() && row.value_type().is_scalar();
        for (column, &rank) in self.ranks.iter().enumerate() {
            let Some(&Some(Membership { cluster, earlier, count })) = by_rank.get(rank) else {
                continue;
            };
            let Ok(at) = members.binary_search_by_key(&cluster, |member| member.0) else {
                continue;
            };
            row.copy_at(column, clusters.row(at).slice(column..column + 1));
            if truncates || has_only_amounts {
                row.divide_at(column, count);
            } else {
                let fraction = |iterations| f64::from(iterations) / f64::from(count.get());
                row.keep_part_at(column, fraction(earlier)..fraction(earlier + 1));
            }
        }
        Ok(row)
    }
}

impl RowSource for ExpandedClusters {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        match self.origins[cnode.index()] {
            Origin::Stored(cnode) => self.input.has_row(metric, cnode),
            Origin::Iteration { kind, .. } => {
                for &(_, cnode) in &self.kinds.members[kind] {
                    if self.input.has_row(metric, cnode)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let mut stored = Vec::new();
        let mut stored_at = Vec::new();
        let mut shared = Vec::new();
        for (index, cnode) in cnodes.iter().enumerate() {
            match self.origins[cnode.index()] {
                Origin::Stored(cnode) => {
                    stored.push(cnode);
                    stored_at.push(index);
                }
                Origin::Iteration { iteration, kind } => shared.push((iteration, kind, index)),
            }
        }
        let width = self.input.width();
        let mut forward = |piece: Piece<'_>| piece.forward(width, &stored_at, sink);
        self.input.visit_stored(metric, &stored, columns, &mut forward)?;
        // Going kind by kind reads each cluster's row once, even if the cache cannot hold all.
        shared.sort_by_key(|&(_, kind, _)| kind);
        for (iteration, kind, index) in shared {
            if self.has_row(metric, cnodes[index])? {
                let row = self.iteration_row(metric, iteration, kind)?;
                sink(Piece { index, first_column: 0, values: row.view() });
            }
        }
        Ok(())
    }

    fn warnings(&self) -> Vec<String> {
        self.input.source.warnings()
    }
}
