//! The report attributes that say which cluster holds each iteration on each rank.

use std::num::NonZeroU32;

use hashbrown::HashMap;

use crate::{CnodeId, Definitions, Entity};

pub(super) struct Mapping {
    /// The call path whose children are the clusters.
    pub(super) root: CnodeId,
    /// By iteration, then by rank. A rank may lack an iteration.
    pub(super) iterations: Vec<Vec<Option<Membership>>>,
}

/// The place of one rank's iteration in a cluster.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    pub(super) cluster: CnodeId,
    /// How many of the rank's earlier iterations the cluster holds.
    pub(super) earlier: u32,
    /// How many of the rank's iterations it holds in all.
    pub(super) count: NonZeroU32,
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
        let mut iterations = Vec::new();
        let mut sizes = HashMap::<(usize, CnodeId), u32>::new();
        for iteration in 0..numbers("CLUSTER ITERATION COUNT")?[0] {
            let key = format!("CLUSTER MAPPING {iteration}");
            let mut ranks = Vec::new();
            for (rank, number) in numbers(&key)?.into_iter().enumerate() {
                let cluster = definitions.cnodes().nth(number as usize);
                let cluster =
                    cluster.filter(|&id| definitions.call_tree().parent(id) == Some(root));
                if cluster.is_none() && number != 0 {
                    return Err(format!("{key} names {number}, which is no cluster"));
                }
                ranks.push(cluster.map(|cluster| {
                    let size = sizes.entry((rank, cluster)).or_default();
                    *size += 1;
                    Membership { cluster, earlier: *size - 1, count: NonZeroU32::MIN }
                }));
            }
            iterations.push(ranks);
        }
        for (rank, member) in iterations.iter_mut().flat_map(|ranks| ranks.iter_mut().enumerate()) {
            if let Some(member) = member {
                member.count = member.count.saturating_add(sizes[&(rank, member.cluster)] - 1);
            }
        }
        Ok(Self { root, iterations })
    }
}
