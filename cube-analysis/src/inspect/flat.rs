//! Regions, wherever they are called.

use std::collections::BTreeMap;

use cuber::{
    Calls, Definitions, Flavour, Id, MetricId, Places, RegionId, RegionKind, Report, Result, Value,
    Values,
};

use crate::score::RegionType;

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

/// Runs a query on all calls of some regions together.
///
/// What they share counts once: where one calls another, and in a task.
pub fn with_calls_of<T>(
    report: &Report,
    regions: &[RegionId],
    flavour: Flavour,
    query: impl FnOnce(&Report, Calls<'_>) -> Result<T>,
) -> Result<T> {
    if let [only] = regions {
        return query(report, Calls::Region(*only, flavour));
    }
    let placed = (!report.options().is_as_stored()).then(|| report.with_tasks_placed()).flatten();
    let report = placed.as_ref().unwrap_or(report);
    let mut cnodes = report.definitions().calls_of(regions);
    if flavour == Flavour::Inclusive {
        cnodes = super::outermost(report.definitions(), &cnodes);
    }
    let terms: Vec<_> = cnodes.into_iter().map(|cnode| (cnode, flavour)).collect();
    query(report, Calls::Paths(&terms))
}

/// The type of every region, by id, as the [score](crate::score) has it.
///
/// In reports that state no paradigms, names tell the calls of MPI, OpenMP and their like.
pub fn region_types(definitions: &Definitions) -> Vec<RegionType> {
    let scored = crate::score::kind::region_types(definitions);
    let with_name = |(id, kind)| {
        let classified = RegionType::of_paradigm(RegionKind::of(&definitions.region(id)).paradigm);
        if classified == RegionType::User { kind } else { classified }
    };
    definitions.regions().zip(scored).map(with_name).collect()
}

/// A metric's exclusive value in each group of regions that has calls.
pub fn by_type<K: Ord>(
    report: &Report,
    metric: MetricId,
    places: Places<'_>,
    type_of: impl Fn(RegionId) -> K,
) -> Result<BTreeMap<K, Value>> {
    let placed = report.with_tasks_placed();
    let report = placed.as_ref().unwrap_or(report);
    let definitions = report.definitions();
    let mut groups = BTreeMap::<K, Vec<_>>::new();
    for id in definitions.call_tree().preorder() {
        groups
            .entry(type_of(definitions.cnode(id).callee))
            .or_default()
            .push((id, Flavour::Exclusive));
    }
    let total =
        |(key, paths): (K, Vec<_>)| Ok((key, report.value(metric, Calls::Paths(&paths), places)?));
    groups.into_iter().map(total).collect()
}
