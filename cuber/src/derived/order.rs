//! The call paths that a pass must visit, children first, and the sums that wait for a parent.

use std::cmp::Reverse;

use crate::{CnodeId, Definitions, Report, Step};

/// How many levels below a call path its value depends on.
pub(super) type Reach = usize;

pub(super) const WHOLE_SUBTREE: Reach = Reach::MAX;

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) cnode: CnodeId,
    /// The parent, if it is visited too.
    pub(super) parent: Option<CnodeId>,
}

pub(super) struct Order {
    pub(super) visits: Vec<Visit>,
    /// Each call path that was asked for: its place in `visits`, ascending, and in the request.
    pub(super) wanted: Vec<(usize, usize)>,
}

impl Order {
    pub(super) fn new(report: &Report, cnodes: &[CnodeId], reach: Reach) -> Self {
        if reach == 0 {
            let visits = cnodes.iter().map(|&cnode| Visit { cnode, parent: None }).collect();
            return Self { visits, wanted: (0..cnodes.len()).zip(0..).collect() };
        }
        if let Some(order) = Self::of_whole_tree(&report.definitions, cnodes) {
            return order;
        }
        let (tree, spans) = (report.definitions.call_tree(), report.spans());
        let start = |cnode: CnodeId| spans[cnode.index()].start;
        let postorder = |cnode: &CnodeId| (spans[cnode.index()].end, Reverse(start(*cnode)));
        let mut set = cnodes.to_vec();
        let visits: Vec<Visit> = if reach == WHOLE_SUBTREE {
            set.sort_by_key(|&cnode| start(cnode));
            set.dedup_by(|cnode, top| spans[top.index()].contains(&start(*cnode)));
            let steps =
                set.iter().flat_map(|&top| tree.walk_from(top).map(move |step| (top, step)));
            let visit = |(top, step)| {
                let Step::Leave(cnode) = step else { return None };
                Some(Visit { cnode, parent: tree.parent(cnode).filter(|_| cnode != top) })
            };
            steps.filter_map(visit).collect()
        } else {
            for level in 0..=reach {
                let parents = set.iter().filter(|_| level > 0);
                set.extend(parents.flat_map(|&cnode| tree.children(cnode)).collect::<Vec<_>>());
                set.sort_by_key(postorder);
                set.dedup();
            }
            let is_visited =
                |id: &CnodeId| set.binary_search_by_key(&postorder(id), postorder).is_ok();
            let visit = |&cnode| Visit { cnode, parent: tree.parent(cnode).filter(is_visited) };
            set.iter().map(visit).collect()
        };
        let mut wanted: Vec<(usize, usize)> = (0..cnodes.len()).map(|at| (0, at)).collect();
        wanted.sort_by_cached_key(|&(_, at)| postorder(&cnodes[at]));
        let mut next = 0;
        for (place, at) in &mut wanted {
            next += visits[next..].iter().take_while(|visit| visit.cnode != cnodes[*at]).count();
            *place = next;
        }
        Self { visits, wanted }
    }

    /// The order if `cnodes` are all call paths, which takes no sorting.
    fn of_whole_tree(definitions: &Definitions, cnodes: &[CnodeId]) -> Option<Self> {
        let (tree, count) = (definitions.call_tree(), definitions.cnodes().len());
        let mut asked_at =
            (cnodes.len() == count && tree.hidden().is_empty()).then(|| vec![None; count])?;
        cnodes.iter().zip(0u32..).for_each(|(cnode, at)| asked_at[cnode.index()] = Some(at));
        let visit = |step| match step {
            Step::Enter(_) => None,
            Step::Leave(cnode) => Some(Visit { cnode, parent: tree.parent(cnode) }),
        };
        let visits: Vec<Visit> = tree.walk().filter_map(visit).collect();
        let pair =
            |(visit, place): (&Visit, _)| Some((place, asked_at[visit.cnode.index()]? as usize));
        let wanted = visits.iter().zip(0..).map(pair).collect::<Option<_>>()?;
        Some(Self { visits, wanted })
    }
}

/// What finished children have left for their parents. A chain needs just one entry.
pub(super) struct Pending<T>(Vec<(CnodeId, T)>);

impl<T> Pending<T> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    /// All that was left for a call path, in order.
    pub(super) fn take(&mut self, cnode: CnodeId) -> impl Iterator<Item = T> {
        let count = self.0.iter().rev().take_while(|(owner, _)| *owner == cnode).count();
        self.0.drain(self.0.len() - count..).map(|(_, value)| value)
    }

    pub(super) fn leave(&mut self, parent: CnodeId, value: T) {
        self.0.push((parent, value));
    }
}
