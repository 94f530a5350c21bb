//! The union of call trees.

use std::hash::{Hash, Hasher};

use cuber::{CnodeId, Definitions, Region, RegionId, RegionKind};
use hashbrown::{HashMap, HashSet};

use crate::matching::{CallMatcher, file_name, identity};

/// Where one report's call paths and called regions lie in the union, by id.
pub(crate) struct Targets {
    pub(crate) cnodes: Vec<Option<CnodeId>>,
    pub(crate) regions: Vec<Option<RegionId>>,
}

#[derive(PartialEq, Eq)]
struct Identity<'a>(Region<'a>);

/// The other texts seldom tell two regions apart.
impl Hash for Identity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.name, self.0.module, self.0.begin_line).hash(state);
    }
}

/// The regions of the union, so that a function is one region whatever its lines and its folder.
struct Regions<'a> {
    by_identity: HashMap<Identity<'a>, RegionId>,
    /// By name and file name, with the place of the report that brought it.
    by_name: HashMap<(&'a str, &'a str), (usize, RegionId)>,
}

impl<'a> Regions<'a> {
    fn find_or_add(
        &mut self,
        united: &mut Definitions,
        (place, input): (usize, &'a Definitions),
        id: RegionId,
    ) -> RegionId {
        let region = identity(input, id);
        let name = (region.name, file_name(region.module));
        *self.by_identity.entry(Identity(region)).or_insert_with(|| match self.by_name.get(&name) {
            Some(&(earlier, namesake)) if earlier < place => namesake,
            _ => {
                let copy = copy_region(united, input, id);
                self.by_name.entry(name).or_insert((place, copy));
                copy
            }
        })
    }
}

fn copy_region(united: &mut Definitions, input: &Definitions, id: RegionId) -> RegionId {
    let copy = united.add_region(input.region(id));
    united.copy_attributes(copy, input, id);
    copy
}

pub(crate) fn unite_calls(
    united: &mut Definitions,
    inputs: &[&Definitions],
    mut matcher: CallMatcher,
) -> Vec<Targets> {
    let least = inputs.first().map_or(0, |first| first.regions().len());
    let mut known_regions = Regions {
        by_identity: HashMap::with_capacity(least),
        by_name: HashMap::with_capacity(least),
    };
    let mut all_targets = Vec::new();
    for (place, &input) in inputs.iter().enumerate() {
        let cnodes = matcher.add(input);
        let known = united.cnodes().len();
        let tree = input.call_tree();
        let pairs = || tree.preorder().filter_map(|id| Some((id, cnodes[id.index()]?)));
        let mut regions = vec![None; input.regions().len()];
        for (id, target) in pairs().filter(|(_, target)| target.index() < known) {
            let cnode = input.cnode(id);
            regions[cnode.callee.index()].get_or_insert_with(|| united.cnode(target).callee);
            if cnode.is_estimate {
                united.set_estimate(target, true);
            }
        }
        let has_moved = |&(own, target): &(RegionId, RegionId)| {
            input.region_name(own) != united.region_name(target)
        };
        let matched = input.regions().filter_map(|own| Some((own, regions[own.index()]?)));
        let left: HashSet<_> = matched.filter(has_moved).map(|(_, target)| target).collect();
        for (id, _) in pairs().filter(|(_, target)| target.index() >= known) {
            let own = input.cnode(id).callee;
            let callee = *regions[own.index()].get_or_insert_with(|| {
                let namesake = known_regions.find_or_add(united, (place, input), own);
                // A new construct may have the line, and so the name, that another has left.
                let is_construct = RegionKind::construct(input.region_name(own)).is_some();
                if is_construct && left.contains(&namesake) {
                    copy_region(united, input, own)
                } else {
                    namesake
                }
            });
            let parent = tree.parent(id).and_then(|parent| cnodes[parent.index()]);
            united.copy_cnode(input, id, callee, parent);
        }
        all_targets.push(Targets { cnodes, regions });
    }
    all_targets
}
