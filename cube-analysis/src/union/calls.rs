//! The union of call trees.

use std::hash::Hash;

use cuber::{CnodeId, Definitions, Parameter, Region, RegionId};
use hashbrown::HashMap;

use super::Matcher;

/// A parameter or an attribute of a call path.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Detail<'a> {
    Number(&'a str, u64),
    Text(&'a str, &'a str),
    Attribute(&'a str, &'a str),
}

/// Call paths with equal keys are the same. It is small, since a table holds one for each.
#[derive(PartialEq, Eq, Hash)]
struct Call {
    parent: Option<CnodeId>,
    /// The same for all regions that agree in name, file and lines.
    callee: u32,
    /// The same for all calls that agree in site and details.
    manner: u32,
}

/// Numbers distinct keys in the order in which they come.
fn number<K: Hash + Eq>(numbers: &mut HashMap<K, u32>, key: K) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(key).or_insert(next)
}

/// Writers give an unknown line as 0 or as -1.
fn known(line: i32) -> i32 {
    line.max(0)
}

/// A region without what does not tell it from others.
fn identity(input: &Definitions, id: RegionId) -> Region<'_> {
    let region = input.region(id);
    if !input.is_named_region(id) {
        return region;
    }
    Region::new(region.name).with_role(region.paradigm, region.role)
}

fn details(input: &Definitions, cnode: CnodeId) -> Vec<Detail<'_>> {
    let parameters = input.parameters(cnode).map(|(key, value)| match value {
        Parameter::Number(number) => Detail::Number(key, number.to_bits()),
        Parameter::Text(text) => Detail::Text(key, text),
    });
    let attributes = input.attributes(cnode).map(|(key, value)| Detail::Attribute(key, value));
    let mut details: Vec<_> = parameters.chain(attributes).collect();
    details.sort_unstable();
    details
}

/// For each report, the place in the union of each of its call paths.
pub(super) fn unite(
    united: &mut Definitions,
    inputs: &[&Definitions],
) -> Vec<Vec<Option<CnodeId>>> {
    let mut matcher =
        Matcher::with_capacity(inputs.first().map_or(0, |first| first.cnodes().len()));
    let (mut classes, mut manners) = (HashMap::new(), HashMap::new());
    let mut regions = HashMap::<Region<'_>, RegionId>::new();
    let mut all_targets = Vec::new();
    for (place, &input) in inputs.iter().enumerate() {
        let class_of = |id| {
            let Region { name, module, begin_line, end_line, .. } = identity(input, id);
            number(&mut classes, (name, module, known(begin_line), known(end_line)))
        };
        let class: Vec<u32> = input.regions().map(class_of).collect();
        let mut callees: Vec<Option<RegionId>> = vec![None; class.len()];
        let mut targets = vec![None; input.cnodes().len()];
        for id in input.call_tree().preorder() {
            let cnode = input.cnode(id);
            let parent = input.call_tree().parent(id).and_then(|parent| targets[parent.index()]);
            let manner =
                number(&mut manners, (cnode.module, known(cnode.line), details(input, id)));
            let call = Call { parent, callee: class[cnode.callee.index()], manner };
            let target = matcher.find_or_add(place, call, || {
                let callee = *callees[cnode.callee.index()].get_or_insert_with(|| {
                    *regions.entry(identity(input, cnode.callee)).or_insert_with(|| {
                        let copy = united.add_region(input.region(cnode.callee));
                        united.copy_attributes(copy, input, cnode.callee);
                        copy
                    })
                });
                united.copy_cnode(input, id, callee, parent)
            });
            targets[id.index()] = Some(target);
        }
        all_targets.push(targets);
    }
    all_targets
}
