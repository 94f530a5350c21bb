//! Facts about the call tree that queries share, each worked out at its first use.

use std::ops::Range;
use std::sync::OnceLock;

use crate::{Calls, CnodeId, Flavour, RegionId, Report, Result, Step};

#[derive(Default)]
pub(crate) struct CallIndex {
    spans: OnceLock<Vec<Range<u32>>>,
    callers: OnceLock<Vec<Vec<Call>>>,
}

/// A call path that ends in a given region.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) cnode: CnodeId,
    /// Whether the region is already running further up.
    pub(super) is_recursive: bool,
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
    pub(super) fn calls_of(&self, region: RegionId) -> &[Call] {
        let definitions = &self.definitions;
        let callers = self.call_index.callers.get_or_init(|| {
            let mut callers = vec![Vec::new(); definitions.regions().len()];
            let mut running = vec![0u32; callers.len()];
            for step in definitions.call_tree().walk() {
                let (Step::Enter(cnode) | Step::Leave(cnode)) = step;
                let callee = definitions.cnode(cnode).callee.index();
                if step == Step::Enter(cnode) {
                    callers[callee].push(Call { cnode, is_recursive: running[callee] > 0 });
                    running[callee] += 1;
                } else {
                    running[callee] -= 1;
                }
            }
            callers
        });
        &callers[region.index()]
    }

    /// The call paths that add up to a part of the program.
    pub fn terms(&self, calls: Calls<'_>) -> Result<Vec<(CnodeId, Flavour)>> {
        let definitions = &self.definitions;
        let tree = definitions.call_tree();
        if let Calls::Region(region, _) | Calls::Subroutines(region) = calls {
            self.check_id(region, definitions.regions(), "region")?;
        }
        let outermost = |region| self.calls_of(region).iter().filter(|call| !call.is_recursive);
        let inclusive = |cnode| (cnode, Flavour::Inclusive);
        let exclusive = |cnode| (cnode, Flavour::Exclusive);
        let terms: Vec<_> = match calls {
            Calls::All => tree.roots().map(inclusive).collect(),
            Calls::Path(cnode, flavour) => vec![(cnode, flavour)],
            Calls::Paths(terms) => terms.to_vec(),
            Calls::Region(region, Flavour::Exclusive) => {
                self.calls_of(region).iter().map(|call| exclusive(call.cnode)).collect()
            }
            Calls::Region(region, Flavour::Inclusive) => {
                outermost(region).map(|call| inclusive(call.cnode)).collect()
            }
            Calls::Subroutines(region) if self.is_recursive(region) => {
                let below = outermost(region).flat_map(|call| tree.subtree(call.cnode));
                below.filter(|&id| definitions.cnode(id).callee != region).map(exclusive).collect()
            }
            Calls::Subroutines(region) => outermost(region)
                .flat_map(|call| tree.children(call.cnode))
                .map(inclusive)
                .collect(),
        };
        terms.iter().try_for_each(|&(cnode, _)| self.check_cnodes(&[cnode]))?;
        Ok(terms)
    }

    pub(super) fn is_recursive(&self, region: RegionId) -> bool {
        self.calls_of(region).iter().any(|call| call.is_recursive)
    }
}
