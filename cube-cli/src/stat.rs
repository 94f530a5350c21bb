//! What `cube stat` and `cube_stat` share.

use cuber::{CnodeId, Definitions, Flavour, MetricId, Report};

use crate::Result;

/// A call path with and without its callees, and then each callee with all below it.
pub(crate) fn breakdown(
    definitions: &Definitions,
    cnode: CnodeId,
) -> impl Iterator<Item = (CnodeId, Flavour)> {
    let callees = definitions.call_tree().children(cnode).map(|child| (child, Flavour::Inclusive));
    [(cnode, Flavour::Inclusive), (cnode, Flavour::Exclusive)].into_iter().chain(callees)
}

/// `time` or `visits`, which converted profiles call `…Time` and `…Visits`.
pub(crate) fn basic_metric(report: &Report, name: &str) -> Result<MetricId> {
    let definitions = report.definitions();
    let ending = name[..1].to_uppercase() + &name[1..];
    report.find_metric(name).or_else(|error| {
        definitions
            .metrics()
            .find(|&id| definitions.metric(id).name.ends_with(&ending))
            .ok_or(error.into())
    })
}
