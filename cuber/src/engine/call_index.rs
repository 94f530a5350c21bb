//! Facts about the call tree that queries share, each worked out at its first use.

use std::ops::Range;
use std::sync::OnceLock;

use crate::{Calls, CnodeId, Flavour, RegionId, Report, Result, Step};

#[derive(Default)]
pub(crate) struct CallIndex {
    spans: OnceLock<Vec<Range<u32>>>,
    calls: OnceLock<Vec<Vec<CnodeId>>>,
    recursion: OnceLock<Recursion>,
}

pub(super) struct Recursion {
    /// Whether a call path's region is already running further up.
    pub(super) by_cnode: Vec<bool>,
    /// Whether a region has such a call path.
    pub(super) by_region: Vec<bool>,
}

impl Report {
    /// By call path, the places in pre-order that its subtree takes.
    pub(crate) fn spans(&self) -> &[Range<u32>] {
        self.call_index.spans.get_or_init(|| {
            let mut spans = vec![0..0; self.definitions.cnodes().len()];
            let mut entered = 0;
            let tree = self.definitions.call_tree();
            let hidden = tree.hidden().iter().flat_map(|&top| tree.walk_from(top));
            for step in tree.walk().chain(hidden) {
                match step {
                    Step::Enter(cnode) => {
                        spans[cnode.index()].start = entered;
                        entered += 1;
                    }
                    Step::Leave(cnode) => spans[cnode.index()].end = entered,
                }
            }
            spans
        })
    }

    /// The call paths that end in a region, in pre-order.
    fn calls_of(&self, region: RegionId) -> impl Iterator<Item = CnodeId> {
        let definitions = &self.definitions;
        let calls = self.call_index.calls.get_or_init(|| {
            let mut calls = vec![Vec::new(); definitions.regions().len()];
            for cnode in definitions.call_tree().preorder() {
                calls[definitions.callee(cnode).index()].push(cnode);
            }
            calls
        });
        calls[region.index()].iter().copied()
    }

    pub(super) fn recursion(&self) -> &Recursion {
        self.call_index.recursion.get_or_init(|| {
            let definitions = &self.definitions;
            let mut by_cnode = vec![false; definitions.cnodes().len()];
            let mut by_region = vec![false; definitions.regions().len()];
            let mut running = vec![0u32; by_region.len()];
            for step in definitions.call_tree().walk() {
                let (Step::Enter(cnode) | Step::Leave(cnode)) = step;
                let callee = definitions.callee(cnode).index();
                if step == Step::Enter(cnode) {
                    by_cnode[cnode.index()] = running[callee] > 0;
                    by_region[callee] |= running[callee] > 0;
                    running[callee] += 1;
                } else {
                    running[callee] -= 1;
                }
            }
            Recursion { by_cnode, by_region }
        })
    }

    /// The call paths that add up to a part of the program.
    pub fn terms(&self, calls: Calls<'_>) -> Result<Vec<(CnodeId, Flavour)>> {
        let definitions = &self.definitions;
        let tree = definitions.call_tree();
        if let Calls::Region(region, _) | Calls::Subroutines(region) = calls {
            self.check_id(region, definitions.regions(), "region")?;
        }
        let outermost =
            |region| self.calls_of(region).filter(|call| !self.recursion().by_cnode[call.index()]);
        let inclusive = |cnode| (cnode, Flavour::Inclusive);
        let exclusive = |cnode| (cnode, Flavour::Exclusive);
        let terms: Vec<_> = match calls {
            Calls::All => tree.roots().map(inclusive).collect(),
            Calls::Path(cnode, flavour) => vec![(cnode, flavour)],
            Calls::Paths(terms) => terms.to_vec(),
            Calls::Region(region, Flavour::Exclusive) => {
                self.calls_of(region).map(exclusive).collect()
            }
            Calls::Region(region, Flavour::Inclusive) => outermost(region).map(inclusive).collect(),
            Calls::Subroutines(region) if self.recursion().by_region[region.index()] => {
                let below = outermost(region).flat_map(|call| tree.subtree(call));
                below.filter(|&id| definitions.cnode(id).callee != region).map(exclusive).collect()
            }
            Calls::Subroutines(region) => {
                outermost(region).flat_map(|call| tree.children(call)).map(inclusive).collect()
            }
        };
        terms.iter().try_for_each(|&(cnode, _)| self.check_cnodes(&[cnode]))?;
        Ok(terms)
    }
}
