//! Which entity of one report each entity of a union stands for.

use cuber::{CnodeId, Id, LocationId, MetricId, RegionId};

/// A report that has less than one in so many of the union's entities gets a list and no table.
const SPARSE_SHARE: usize = 4;

/// For each entity of the union, the one that it stands for in one report.
#[derive(Clone, Debug)]
pub(crate) struct Origins {
    pub(crate) metrics: Mapping<MetricId>,
    pub(crate) cnodes: Mapping<CnodeId>,
    pub(crate) locations: Mapping<LocationId>,
    /// The other way round: the union's for each of the report's that is called.
    pub(super) regions: Vec<Option<RegionId>>,
}

/// From the ids of the union to those of one report. Its size follows the report, since the union
/// of many reports can be as large as all of them together.
#[derive(Clone, Debug)]
pub(crate) struct Mapping<I> {
    /// By the union's id. Empty if the report has few of them.
    table: Vec<Option<I>>,
    /// Otherwise the union's id and the report's, sorted.
    list: Vec<(I, I)>,
    len: usize,
    united_len: usize,
}

impl<I: Id> Mapping<I> {
    /// `targets` has the union's id for each of the report's, unless that is left out.
    pub(super) fn new(
        targets: impl ExactSizeIterator<Item = Option<I>>,
        united_len: usize,
    ) -> Self {
        let is_sparse = targets.len() * SPARSE_SHARE < united_len;
        let pairs =
            targets.enumerate().filter_map(|(own, united)| Some((united?, I::from_index(own))));
        if is_sparse {
            let mut list: Vec<_> = pairs.collect();
            list.sort_unstable();
            return Self { table: Vec::new(), len: list.len(), list, united_len };
        }
        let mut table = vec![None; united_len];
        let mut len = 0;
        for (united, own) in pairs {
            table[united.index()] = Some(own);
            len += 1;
        }
        Self { table, list: Vec::new(), len, united_len }
    }

    #[inline]
    pub(crate) fn get(&self, united: I) -> Option<I> {
        if let Some(&own) = self.table.get(united.index()) {
            return own;
        }
        let at = self.list.binary_search_by_key(&united, |&(united, _)| united).ok()?;
        Some(self.list[at].1)
    }

    /// The union's id and the report's for all that the report has, in the union's order.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (I, I)> {
        let table = self.table.iter().enumerate();
        let table = table.filter_map(|(united, &own)| Some((I::from_index(united), own?)));
        table.chain(self.list.iter().copied())
    }

    /// How many entities the report has.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// How many the union has.
    pub(crate) fn united_len(&self) -> usize {
        self.united_len
    }
}
