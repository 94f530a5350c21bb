//! Regions, wherever they are called.

use std::collections::BTreeMap;

use cuber::{
    Calls, CnodeId, Definitions, Flavour, Id, MetricId, Places, RegionId, Report, Result, Value,
    Values,
};
use hashbrown::HashSet;

use crate::score::RegionType;

/// The call paths that end in one of the regions, by id.
pub fn calls_of(definitions: &Definitions, regions: &[RegionId]) -> Vec<CnodeId> {
    let regions: HashSet<_> = regions.iter().collect();
    definitions.cnodes().filter(|&id| regions.contains(&definitions.cnode(id).callee)).collect()
}

/// The ids of the values, largest first. Ties keep the order of their ids, and NaN comes last.
pub fn by_falling_value<I: Id>(values: &Values) -> Vec<I> {
    let key = |number: f64| if number.is_nan() { f64::NEG_INFINITY } else { number + 0.0 };
    let mut ranked: Vec<_> = values.to_f64().into_iter().map(key).enumerate().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|(at, _)| I::from_index(at)).collect()
}

/// The same order by absolute value, in which a difference's large savings come early too.
pub fn by_falling_magnitude<I: Id>(values: &Values) -> Vec<I> {
    by_falling_value(&values.to_f64().into_iter().map(f64::abs).collect::<Vec<_>>().into())
}

/// The type of every region, by id, as the [score](crate::score) has it.
///
/// In reports that state no paradigms, names tell the calls of MPI, OpenMP and their like.
pub fn region_types(definitions: &Definitions) -> Vec<RegionType> {
    let scored = crate::score::kind::region_types(definitions);
    let with_name = |(id, kind)| {
        let region = definitions.region(id);
        let is_unstated = region.paradigm == "unknown" && region.description != "compiler";
        let named = RegionType::by_name(region.name);
        if is_unstated && named != RegionType::User { named } else { kind }
    };
    definitions.regions().zip(scored).map(with_name).collect()
}

/// A metric's exclusive value in each group of regions that has calls.
pub fn by_type<K: Ord>(
    report: &Report,
    metric: MetricId,
    type_of: impl Fn(RegionId) -> K,
) -> Result<BTreeMap<K, Value>> {
    let definitions = report.definitions();
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for id in definitions.cnodes() {
        groups
            .entry(type_of(definitions.cnode(id).callee))
            .or_default()
            .push((id, Flavour::Exclusive));
    }
    let total = |(key, paths): (K, Vec<_>)| {
        Ok((key, report.value(metric, Calls::Paths(&paths), Places::All)?))
    };
    groups.into_iter().map(total).collect()
}
