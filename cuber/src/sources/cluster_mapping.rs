//! The report attributes that say which cluster holds each iteration on each rank.

use std::num::NonZeroU32;

use hashbrown::HashMap;

use crate::{CnodeId, Definitions, Entity};

pub(super) struct Mapping {
    /// The call path whose children are the clusters.
    pub(super) root: CnodeId,
    /// By iteration, then by rank. A rank may lack an iteration.
    pub(super) iterations: Vec<Vec<Option<CnodeId>>>,
    sizes: HashMap<(usize, CnodeId), u32>,
}

impl Mapping {
    /// The error says which attribute is at fault.
    pub(super) fn read(definitions: &Definitions) -> Result<Self, String> {
        let numbers = |key: &str| {
            let text =
                definitions.attribute(Entity::Report, key).ok_or(format!("{key} is missing"))?;
            let words = text.trim().trim_end_matches(',').split(',');
            let numbers: Result<Vec<u32>, _> = words.map(|word| word.trim().parse()).collect();
            numbers.map_err(|_| format!("{key} is not a list of numbers"))
        };
        let root = numbers("CLUSTER ROOT CNODE ID")?[0] as usize;
        let root = definitions.cnodes().nth(root).ok_or("the clusters' root is not defined")?;
        let mut mapping = Self { root, iterations: Vec::new(), sizes: HashMap::new() };
        for iteration in 0..numbers("CLUSTER ITERATION COUNT")?[0] {
            let key = format!("CLUSTER MAPPING {iteration}");
            let mut clusters = Vec::new();
            for (rank, number) in numbers(&key)?.into_iter().enumerate() {
                let cluster = definitions.cnodes().nth(number as usize);
                let cluster =
                    cluster.filter(|&id| definitions.call_tree().parent(id) == Some(root));
                match cluster {
                    Some(cluster) => *mapping.sizes.entry((rank, cluster)).or_default() += 1,
                    None if number == 0 => {}
                    None => return Err(format!("{key} names {number}, which is no cluster")),
                }
                clusters.push(cluster);
            }
            mapping.iterations.push(clusters);
        }
        Ok(mapping)
    }

    /// If `cluster` holds this iteration of this rank, how many of the rank's iterations it holds.
    pub(super) fn share(
        &self,
        iteration: usize,
        rank: usize,
        cluster: CnodeId,
    ) -> Option<NonZeroU32> {
        self.iterations[iteration].get(rank)?.filter(|&holder| holder == cluster)?;
        NonZeroU32::new(self.sizes[&(rank, cluster)])
    }
}
