//! Who calls a region and what it calls, merged by region.

use std::collections::BTreeMap;
use std::iter::successors;

use cuber::{Calls, CnodeId, Definitions, Flavour, MetricChoice, Places, RegionId, Report, Result};

use super::spread::number;

/// Each list of chains is cut off at its far ends beyond these.
const MAX_LINKS: usize = 1000;
const MAX_DEPTH: usize = 32;

/// A region at some distance from the one that is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// 0 for a direct caller or callee, 1 for one of those, and so on.
    pub depth: usize,
    /// The region.
    pub region: RegionId,
    /// The call path of that region through which most of the value goes.
    pub cnode: CnodeId,
    /// Of a caller, the inclusive value that is reached through it. Of a callee, its own.
    pub value: f64,
}

/// The chains of calls that lead to a region, and from it. A recursion counts at its outermost call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callers {
    /// The region's value with all that it calls.
    pub inclusive: f64,
    /// The region's own value.
    pub exclusive: f64,
    /// A tree in pre-order, largest first, of at most 1,000 links and 32 levels.
    pub callers: Vec<Link>,
    /// The same for what the region calls.
    pub callees: Vec<Link>,
    /// Whether one of the trees has met those limits.
    pub is_cut_off: bool,
}

/// Where a chain has got to, and the call path whose value it carries.
#[derive(Clone, Copy)]
struct Chain {
    at: CnodeId,
    valued: CnodeId,
}

/// Chains that have passed the same regions.
struct Bundle {
    chains: Vec<Chain>,
    value: f64,
    depth: usize,
    children: Vec<usize>,
}

impl Callers {
    /// The callers and callees of some regions together, in a metric and a part of the system.
    pub fn of(
        report: &Report,
        regions: &[RegionId],
        metric: impl Into<MetricChoice>,
        places: Places<'_>,
    ) -> Result<Self> {
        Self::in_report(report, regions, metric.into(), places, false)
    }

    /// The same with the iterations of each loop passed over, so that they do not fill the lists.
    pub fn across_iterations(
        report: &Report,
        regions: &[RegionId],
        metric: impl Into<MetricChoice>,
        places: Places<'_>,
    ) -> Result<Self> {
        Self::in_report(report, regions, metric.into(), places, true)
    }

    fn in_report(
        report: &Report,
        regions: &[RegionId],
        metric: MetricChoice,
        places: Places<'_>,
        across_iterations: bool,
    ) -> Result<Self> {
        let placed = report.with_tasks_placed();
        let report = placed.as_ref().unwrap_or(report);
        let values = report.call_tree_values(metric, places)?;
        let inclusive = values.inclusive.to_f64();
        let exclusive = values.exclusive.to_f64();
        let adds_up = report.adds_up(metric.0);
        let value = |terms: &[(CnodeId, Flavour)]| {
            if !adds_up {
                return report.value(metric, Calls::Paths(terms), places).map(number);
            }
            let term = |&(cnode, flavour): &(CnodeId, Flavour)| match flavour {
                Flavour::Inclusive => inclusive[cnode.index()],
                Flavour::Exclusive => exclusive[cnode.index()],
            };
            Ok(terms.iter().map(term).sum())
        };
        let inclusive = |cnode: CnodeId| inclusive[cnode.index()];
        Self::with_values(report.definitions(), regions, across_iterations, inclusive, value)
    }

    /// The same in values of the caller's own: the `inclusive` one of a call path, and the `value`
    /// of several together.
    pub fn with_values<E>(
        definitions: &Definitions,
        regions: &[RegionId],
        across_iterations: bool,
        inclusive: impl Fn(CnodeId) -> f64,
        value: impl Fn(&[(CnodeId, Flavour)]) -> Result<f64, E>,
    ) -> Result<Self, E> {
        let tree = definitions.call_tree();
        let all = definitions.calls_of(regions);
        let starts: Vec<_> =
            outermost(definitions, &all).into_iter().map(|at| Chain { at, valued: at }).collect();
        let total = |chains: &[Chain]| {
            value(
                &chains.iter().map(|chain| (chain.valued, Flavour::Inclusive)).collect::<Vec<_>>(),
            )
        };
        let mut is_passed = vec![false; definitions.cnodes().len()];
        if across_iterations {
            let iterations = crate::loops(definitions).into_iter().flat_map(|it| tree.children(it));
            iterations.for_each(|iteration| is_passed[iteration.index()] = true);
        }
        // Who asks about an iteration itself wants to see it.
        if all.iter().any(|cnode| is_passed[cnode.index()]) {
            is_passed.fill(false);
        }
        let up = |chain: Chain| {
            let mut ancestors = successors(tree.parent(chain.at), |&at| tree.parent(at));
            let caller = ancestors.find(|at| !is_passed[at.index()]);
            Vec::from_iter(caller.map(|at| Chain { at, ..chain }))
        };
        // The callees of a call path; and itself with the iterations that lie between.
        let below = |cnode: CnodeId| {
            let (mut callees, mut passed) = (Vec::new(), vec![cnode]);
            let mut next = 0;
            while let Some(&caller) = passed.get(next) {
                for child in tree.children(caller) {
                    if is_passed[child.index()] { &mut passed } else { &mut callees }.push(child);
                }
                next += 1;
            }
            (callees, passed)
        };
        let down = |chain: Chain| {
            below(chain.at).0.into_iter().map(|at| Chain { at, valued: at }).collect()
        };
        let (callers, are_callers_cut) = bundles(definitions, &starts, up, total)?;
        let (callees, are_callees_cut) = bundles(definitions, &starts, down, total)?;
        let own = all.iter().flat_map(|&cnode| below(cnode).1);
        let own: Vec<_> = own.map(|cnode| (cnode, Flavour::Exclusive)).collect();
        Ok(Self {
            inclusive: total(&starts)?,
            exclusive: value(&own)?,
            callers: links(definitions, &callers, &inclusive),
            callees: links(definitions, &callees, &inclusive),
            is_cut_off: are_callers_cut || are_callees_cut,
        })
    }
}

/// Those of some call paths that lie below none of the others, in pre-order.
pub fn outermost(definitions: &Definitions, cnodes: &[CnodeId]) -> Vec<CnodeId> {
    let tree = definitions.call_tree();
    let mut is_within = vec![false; definitions.cnodes().len()];
    cnodes.iter().for_each(|cnode| is_within[cnode.index()] = true);
    let mut tops = Vec::new();
    for cnode in tree.preorder() {
        let is_below = tree.parent(cnode).is_some_and(|parent| is_within[parent.index()]);
        tops.extend((is_within[cnode.index()] && !is_below).then_some(cnode));
        is_within[cnode.index()] |= is_below;
    }
    tops
}

/// Grows the tree level by level, so that the limits cut off its far ends. Says if they did.
fn bundles<E>(
    definitions: &Definitions,
    starts: &[Chain],
    step: impl Fn(Chain) -> Vec<Chain>,
    total: impl Fn(&[Chain]) -> Result<f64, E>,
) -> Result<(Vec<Bundle>, bool), E> {
    let root = Bundle { chains: starts.to_vec(), value: 0.0, depth: 0, children: Vec::new() };
    let mut bundles = vec![root];
    let mut is_cut_off = false;
    let mut next = 0;
    while let Some(bundle) = bundles.get(next) {
        let mut by_region = BTreeMap::<_, Vec<Chain>>::new();
        for chain in bundle.chains.iter().flat_map(|&chain| step(chain)) {
            by_region.entry(definitions.cnode(chain.at).callee).or_default().push(chain);
        }
        let depth = bundle.depth + 1;
        let room = if depth > MAX_DEPTH { 0 } else { MAX_LINKS + 1 - bundles.len() };
        is_cut_off |= by_region.len() > room;
        let mut children = Vec::new();
        for chains in by_region.into_values().filter(|_| room > 0) {
            children.push(Bundle { value: total(&chains)?, chains, depth, children: Vec::new() });
        }
        children.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        children.truncate(room);
        bundles[next].children = (bundles.len()..bundles.len() + children.len()).collect();
        bundles.extend(children);
        next += 1;
    }
    Ok((bundles, is_cut_off))
}

fn links(
    definitions: &Definitions,
    bundles: &[Bundle],
    inclusive: impl Fn(CnodeId) -> f64,
) -> Vec<Link> {
    let mut links = Vec::new();
    let mut pending = Vec::from_iter(bundles[0].children.iter().rev());
    while let Some(&at) = pending.pop() {
        let Bundle { chains, value, depth, children } = &bundles[at];
        let weight = |chain: &&Chain| inclusive(chain.valued).abs();
        let heaviest = chains.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)));
        let cnode = heaviest.expect("a bundle has a chain").at;
        let region = definitions.cnode(cnode).callee;
        links.push(Link { depth: depth - 1, region, cnode, value: *value });
        pending.extend(children.iter().rev());
    }
    links
}
