//! The matches between just two reports.

use cuber::{CnodeId, Definitions, Id, RegionId};

use super::unite_calls;
use crate::matching::CallMatcher;

/// For each call path and each called region of one report, its match in another, by id.
#[derive(Clone, Debug)]
pub struct Matches {
    /// The call paths.
    pub cnodes: Vec<Option<CnodeId>>,
    /// The regions.
    pub regions: Vec<Option<RegionId>>,
}

impl Matches {
    /// Finds those of `from` in `to`.
    pub fn between(from: &Definitions, to: &Definitions) -> Self {
        let mut united = Definitions::new();
        let targets = unite_calls(&mut united, &[from, to], CallMatcher::default());
        Self {
            cnodes: across(&targets[0].cnodes, &targets[1].cnodes, united.cnodes().len()),
            regions: across(&targets[0].regions, &targets[1].regions, united.regions().len()),
        }
    }
}

/// For each entry of `from`, the first one of `to` that has the same place among `count` united ones.
fn across<I: Id>(from: &[Option<I>], to: &[Option<I>], count: usize) -> Vec<Option<I>> {
    let mut by_place = vec![None; count];
    for (own, place) in to.iter().enumerate() {
        if let Some(place) = place {
            by_place[place.index()].get_or_insert(I::from_index(own));
        }
    }
    from.iter().map(|&place| by_place[place?.index()]).collect()
}
