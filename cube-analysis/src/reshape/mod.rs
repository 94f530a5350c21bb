//! Reports made from one, with other trees, names or storage.

mod canonize;
mod cut;
mod part;
mod source;
mod topology;

use std::sync::Arc;

use cuber::{Definitions, Flavour, Metric, MetricId, MetricKind, Report, Result};

pub use canonize::{Canonical, canonize};
pub use cut::{Cut, common_call_trees, cut};
pub use part::{OtherRanks, part};
use source::Reshaped;
pub use topology::{add_filled_topology, find_topology, locations_by_rank};

use crate::invalid;
use crate::signed::with_signs_where_negative;

/// The same values under changed names, attributes or topologies.
///
/// Fails if `change` adds or removes call paths or locations, or changes how a metric is stored.
pub fn edit(
    input: &Arc<Report>,
    change: impl FnOnce(&mut Definitions) -> Result<()>,
) -> Result<Report> {
    let (before, mut definitions) = (input.definitions(), input.definitions().clone());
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

/// Turns into data those prederived metrics that allow it and that aggregate like data.
fn freeze_prederived(definitions: &mut Definitions) {
    for id in definitions.metrics() {
        let Metric { kind, convertible, formulas, .. } = definitions.metric(id);
        let operators = [&formulas.plus, &formulas.minus, &formulas.aggregate];
        if *convertible && operators.iter().all(|text| text.trim().is_empty()) {
            match kind {
                MetricKind::PrederivedExclusive => {
                    make_stored(definitions, id, MetricKind::Exclusive)
                }
                MetricKind::PrederivedInclusive => {
                    make_stored(definitions, id, MetricKind::Inclusive)
                }
                _ => {}
            }
        }
    }
}

/// Gives a metric a stored kind. Its init expression moves to a ghost, since the metrics that stay
/// derived may read the variables that it sets.
pub(crate) fn make_stored(definitions: &mut Definitions, id: MetricId, kind: MetricKind) {
    let metric = definitions.metric_mut(id);
    if !std::mem::replace(&mut metric.kind, kind).is_derived() {
        return;
    }
    let holder = crate::remap::init_holder(metric);
    metric.formulas = Default::default();
    if let Some(holder) = holder {
        definitions.add_metric(holder, None);
    }
}
