//! Reports made from one, with other trees, names or storage.

mod canonize;
mod cut;
mod fold;
mod part;
mod source;
mod stack;
mod topology;

use std::sync::Arc;

use cuber::{Definitions, Flavour, MetricKind, Report, Result};

pub use canonize::{Canonical, canonize};
pub use cut::{Cut, NewTree, PathCut, common_call_trees, cut, cut_paths};
pub use fold::{fold_all_iterations, fold_iterations, loops};
pub use part::{OtherRanks, part};
use source::Reshaped;
pub use stack::{CutStack, TreeChange};
pub use topology::{add_filled_topology, find_topology, locations_by_rank};

use crate::freeze::freeze_prederived;
use crate::invalid;
use crate::signed::with_signs_where_negative;

/// The same values under changed names, attributes or topologies.
///
/// Fails if `change` adds or removes call paths or locations, or changes how a metric is stored.
pub fn edit(
    input: &Arc<Report>,
    change: impl FnOnce(&mut Definitions) -> Result<()>,
) -> Result<Report> {
    let before = input.definitions();
    let mut definitions = input.definitions().clone();
    change(&mut definitions).map_err(|error| error.in_file(input.path()))?;
    let shape = |of: &Definitions| {
        let storage = of.metrics().map(|id| (of.metric(id).kind, of.metric(id).value_type));
        (storage.collect::<Vec<_>>(), of.cnodes().len(), of.locations().len())
    };
    if shape(before) != shape(&definitions) {
        return Err(
            invalid("an edit must leave the layout of the values alone").in_file(input.path())
        );
    }
    Ok(Reshaped::new(input).into_report(definitions))
}

/// The same values, stored as inclusive or as exclusive ones.
///
/// Minima, maxima and other types that cannot be subtracted stay exclusive. Prederived metrics
/// become data, but postderived ones stay expressions: the sum of stored ratios would be wrong.
/// A count becomes signed if it has a negative exclusive value, so that its totals stay.
pub fn store_as(input: &Arc<Report>, flavour: Flavour) -> Result<Report> {
    let input = &match flavour {
        Flavour::Inclusive => input.clone(),
        Flavour::Exclusive => with_signs_where_negative(input)?,
    };
    let mut definitions = input.definitions().clone();
    freeze_prederived(&mut definitions);
    for id in definitions.metrics() {
        let metric = definitions.metric_mut(id);
        if matches!(metric.kind, MetricKind::Exclusive | MetricKind::Inclusive) {
            let is_inclusive = flavour == Flavour::Inclusive && metric.value_type.is_additive();
            metric.kind = if is_inclusive { MetricKind::Inclusive } else { MetricKind::Exclusive };
        }
    }
    Ok(Reshaped::new(input).into_report(definitions))
}
