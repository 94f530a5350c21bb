//! The call paths that have a number, and the search among one's children.
//!
//! A search takes constant time, since a union of many reports can have as many children in one
//! place. A parent's children are indexed only once a search among them is needed.

use cuber::{CnodeId, Id};
use hashbrown::HashMap;

use super::keys::Keys;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Tier {
    Exact,
    Name,
    Family,
}

impl Tier {
    fn key(self, keys: &Keys) -> Option<u64> {
        match self {
            Self::Exact => Some(keys.exact),
            Self::Name => Some(keys.name),
            Self::Family => keys.family,
        }
    }
}

#[derive(Debug, Default)]
struct Children {
    ends: Option<(CnodeId, CnodeId)>,
    is_indexed: bool,
}

#[derive(Debug)]
struct Entry {
    keys: Keys,
    children: Children,
    next_sibling: Option<CnodeId>,
    /// For each tier, the next sibling with the same key.
    next_alike: [Option<CnodeId>; 3],
    /// The last report that has it.
    taken_by: usize,
}

/// Siblings with one key.
#[derive(Debug)]
struct Chain {
    first: CnodeId,
    last: CnodeId,
    /// A report, and the first of them that it may not have taken yet.
    resume: (usize, Option<CnodeId>),
}

#[derive(Debug, Default)]
pub(super) struct Known {
    roots: Children,
    entries: Vec<Entry>,
    chains: HashMap<(Option<CnodeId>, Tier, u64), Chain>,
    /// The report that is being matched, counted from 1.
    report: usize,
}

impl Known {
    pub(super) fn start_report(&mut self, cnodes: usize) {
        self.entries.reserve(cnodes.saturating_sub(self.entries.len()));
        self.report += 1;
    }

    pub(super) fn keys(&self, id: CnodeId) -> &Keys {
        &self.entries[id.index()].keys
    }

    fn children(&mut self, parent: Option<CnodeId>) -> &mut Children {
        parent.map_or(&mut self.roots, |parent| &mut self.entries[parent.index()].children)
    }

    pub(super) fn first_child(&mut self, parent: Option<CnodeId>) -> Option<CnodeId> {
        self.children(parent).ends.map(|(first, _)| first)
    }

    pub(super) fn add(&mut self, parent: Option<CnodeId>, keys: Keys) -> CnodeId {
        let id = CnodeId::from_index(self.entries.len());
        self.entries.push(Entry {
            keys,
            children: Children::default(),
            next_sibling: None,
            next_alike: [None; 3],
            taken_by: self.report,
        });
        let children = self.children(parent);
        let (ends, is_indexed) = (children.ends, children.is_indexed);
        children.ends = Some((ends.map_or(id, |(first, _)| first), id));
        if let Some((_, last)) = ends {
            self.entries[last.index()].next_sibling = Some(id);
        }
        if is_indexed {
            self.index(parent, id);
        }
        id
    }

    /// Notes that the present report has this call path, and returns its next sibling.
    pub(super) fn take(&mut self, id: CnodeId) -> Option<CnodeId> {
        self.entries[id.index()].taken_by = self.report;
        self.entries[id.index()].next_sibling
    }

    /// Takes the first free child that agrees with `keys` in a tier.
    pub(super) fn take_first(
        &mut self,
        parent: Option<CnodeId>,
        tier: Tier,
        keys: &Keys,
    ) -> Option<CnodeId> {
        self.index_children(parent);
        let chain = self.chains.get_mut(&(parent, tier, tier.key(keys)?))?;
        let start = if chain.resume.0 == self.report { chain.resume.1 } else { Some(chain.first) };
        let mut alike =
            std::iter::successors(start, |id| self.entries[id.index()].next_alike[tier as usize]);
        let free = alike.find(|id| self.entries[id.index()].taken_by != self.report);
        chain.resume = (self.report, free);
        self.take(free?);
        free
    }

    /// The free children that are of the family of `keys`.
    pub(super) fn free_of_family(&mut self, parent: Option<CnodeId>, keys: &Keys) -> Vec<CnodeId> {
        self.index_children(parent);
        let chain = keys.family.and_then(|key| self.chains.get(&(parent, Tier::Family, key)));
        let next = |id: &CnodeId| self.entries[id.index()].next_alike[Tier::Family as usize];
        let alike = std::iter::successors(chain.map(|chain| chain.first), next);
        alike.filter(|id| self.entries[id.index()].taken_by != self.report).collect()
    }

    fn index_children(&mut self, parent: Option<CnodeId>) {
        if std::mem::replace(&mut self.children(parent).is_indexed, true) {
            return;
        }
        let mut next = self.first_child(parent);
        while let Some(id) = next {
            self.index(parent, id);
            next = self.entries[id.index()].next_sibling;
        }
    }

    fn index(&mut self, parent: Option<CnodeId>, id: CnodeId) {
        for tier in [Tier::Exact, Tier::Name, Tier::Family] {
            let Some(key) = tier.key(self.keys(id)) else { continue };
            let new = Chain { first: id, last: id, resume: (0, None) };
            let chain = self.chains.entry((parent, tier, key)).or_insert(new);
            let before = std::mem::replace(&mut chain.last, id);
            if before != id {
                self.entries[before.index()].next_alike[tier as usize] = Some(id);
            }
        }
    }
}
