//! The one matcher of call paths. It survives moved lines, another build folder and another name.

mod keys;
mod siblings;

use cuber::{CnodeId, Definitions, Result, names};

use keys::{Keys, Sources};
pub(crate) use keys::{file_name, identity};
use siblings::{Known, Tier};

/// Numbers the call paths of any number of reports, so that those which match get one number.
///
/// Among the children of two that match, these pair up, in this order:
///
/// 1. those that agree in their site, parameters and attributes, and in their region's name, file
///    and lines;
/// 2. those that agree in name and parameters;
/// 3. the roots that stand for the program.
///
/// An OpenMP construct has its line in its name. Once its file has changed, constructs of one kind
/// pair up by the order of their lines, and if one has come or gone, by their distance from the
/// start of their caller.
///
/// Equal call paths within one report stay apart. The time for a report follows its own size.
#[derive(Debug, Default)]
pub(crate) struct CallMatcher {
    is_strict: bool,
    sources: Sources,
    known: Known,
}

impl CallMatcher {
    /// A matcher that accepts only the first kind of pair.
    pub(crate) fn strict() -> Self {
        Self { is_strict: true, ..Self::default() }
    }

    /// The number of each call path of one more report, by id. Hidden ones have none.
    ///
    /// Those without a match get the next numbers, in pre-order.
    pub(crate) fn add(&mut self, input: &Definitions) -> Vec<Option<CnodeId>> {
        let tree = input.call_tree();
        let keys = Keys::of(input, (!self.is_strict).then_some(&mut self.sources));
        let mut targets = vec![None; input.cnodes().len()];
        let mut unpaired = Vec::new();
        self.known.start_report(targets.len());
        unpaired.extend(tree.roots());
        self.pair(None, &mut unpaired, &keys, &mut targets);
        for id in tree.preorder() {
            if let Some(target) = targets[id.index()] {
                unpaired.extend(tree.children(id));
                self.pair(Some(target), &mut unpaired, &keys, &mut targets);
            } else {
                let parent = tree.parent(id).and_then(|parent| targets[parent.index()]);
                targets[id.index()] = Some(self.known.add(parent, keys[id.index()]));
            }
        }
        targets
    }

    /// Finds what it can for the children of one call path, and empties `unpaired`.
    fn pair(
        &mut self,
        parent: Option<CnodeId>,
        unpaired: &mut Vec<CnodeId>,
        keys: &[Keys],
        targets: &mut [Option<CnodeId>],
    ) {
        // Most children come in the same order as before, and need no search.
        let mut next = self.known.first_child(parent);
        unpaired.retain(|id| {
            let own = &keys[id.index()];
            let is_same = |&known: &CnodeId| self.known.keys(known).exact == own.exact;
            let same = next.filter(is_same).filter(|_| !own.has_moved);
            next = same.and_then(|known| self.known.take(known));
            targets[id.index()] = same;
            same.is_none()
        });
        for &tier in if self.is_strict { &[Tier::Exact][..] } else { &[Tier::Exact, Tier::Name] } {
            unpaired.retain(|id| {
                let own = &keys[id.index()];
                if !own.has_moved {
                    targets[id.index()] = self.known.take_first(parent, tier, own);
                }
                targets[id.index()].is_none()
            });
        }
        unpaired.retain(|id| keys[id.index()].has_moved || keys[id.index()].is_program);
        if !self.is_strict {
            self.pair_by_order(parent, unpaired, keys, targets);
        }
        unpaired.clear();
    }

    fn pair_by_order(
        &mut self,
        parent: Option<CnodeId>,
        unpaired: &mut [CnodeId],
        keys: &[Keys],
        targets: &mut [Option<CnodeId>],
    ) {
        unpaired.sort_by_key(|id| (keys[id.index()].family, keys[id.index()].offset));
        for own in unpaired.chunk_by(|a, b| keys[a.index()].family == keys[b.index()].family) {
            let mut known = self.known.free_of_family(parent, &keys[own[0].index()]);
            known.sort_by_key(|&id| self.known.keys(id).offset);
            let own_offsets: Vec<_> = own.iter().map(|id| keys[id.index()].offset).collect();
            let offsets: Vec<_> = known.iter().map(|&id| self.known.keys(id).offset).collect();
            for (own_place, known_place) in align(&own_offsets, &offsets) {
                self.known.take(known[known_place]);
                targets[own[own_place].index()] = Some(known[known_place]);
            }
        }
    }
}

/// Pairs each of the shorter of two ascending lists with a near one of the longer, in their order.
fn align(first: &[i64], second: &[i64]) -> Vec<(usize, usize)> {
    if first.len() > second.len() {
        return align(second, first).into_iter().map(|(a, b)| (b, a)).collect();
    }
    let spare = second.len() - first.len();
    let mut skipped = 0;
    let pair = |(at, &wanted): (usize, &i64)| {
        let distance = |skipped: usize| second[at + skipped].abs_diff(wanted);
        while skipped < spare && distance(skipped + 1) < distance(skipped) {
            skipped += 1;
        }
        (at, at + skipped)
    };
    first.iter().enumerate().map(pair).collect()
}

/// Gives call paths that match one [path](names::path): that of the first report that has them.
#[derive(Debug, Default)]
pub struct CommonPaths {
    matcher: CallMatcher,
    paths: Vec<String>,
}

impl CommonPaths {
    /// The path of each call path of one more report, by id.
    pub fn add(&mut self, input: &Definitions) -> Result<Vec<String>> {
        let tree = input.call_tree();
        let mut paths = names::paths(input)?;
        let targets = self.matcher.add(input);
        for id in tree.preorder() {
            let Some(target) = targets[id.index()] else { continue };
            if target.index() == self.paths.len() {
                let above = tree.parent(id).map(|parent| paths[parent.index()].as_str());
                let label = names::label(input, id);
                self.paths
                    .push(above.map_or(label.to_string(), |above| format!("{above}/{label}")));
            }
            paths[id.index()].clone_from(&self.paths[target.index()]);
        }
        Ok(paths)
    }
}

#[test]
fn lists_of_lines_pair_in_order_and_by_distance() {
    assert_eq!(align(&[5, 9], &[1, 2]), [(0, 0), (1, 1)]);
    assert_eq!(align(&[3, 22], &[3, 13, 23]), [(0, 0), (1, 2)]);
    assert_eq!(align(&[3, 13, 23], &[12]), [(1, 0)]);
    assert_eq!(align(&[], &[1]), []);
}
