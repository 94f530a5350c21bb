//! What CubeLib prints where a report has no value. Scripts cannot parse anything else there.

use std::collections::HashMap;

use cuber::{MetricChoice, MetricId, ValueType, Values};

use crate::dump::{Dump, Items, Quantity, Series};
use crate::output::value::push_legacy;

const NO_VALUE: &[u8] = b"0.";

pub(super) struct Blanks<'a> {
    dump: &'a Dump<'a>,
    /// Whether CubeLib would fetch whole rows, of which an empty one shows for every type.
    is_by_row: bool,
    /// The text of each stored metric that has no rows: zeros, even for a minimum.
    unmeasured: HashMap<MetricId, Vec<u8>>,
    /// For each region, `None` if it is never called, or else whether it calls another.
    has_callees: Vec<Option<bool>>,
}

impl<'a> Blanks<'a> {
    pub(super) fn new(dump: &'a Dump<'a>, metrics: &[MetricChoice], is_by_row: bool) -> Self {
        let (report, definitions) = (dump.report, dump.report.definitions());
        let mut unmeasured = HashMap::new();
        for &MetricChoice(id, _) in metrics {
            let (metric, mut text) = (definitions.metric(id), Vec::new());
            let lacks_row = |cnode| matches!(report.has_row(id, cnode), Ok(false));
            if !metric.kind.is_derived() && definitions.cnodes().all(lacks_row) {
                let mut zero = Values::neutral(metric.value_type, 1);
                zero.as_f64_mut().unwrap_or_default().fill(0.0);
                push_legacy(&mut text, &zero.get(0));
                unmeasured.insert(id, text);
            }
        }
        let mut has_callees = vec![None; definitions.regions().len()];
        for id in definitions.cnodes() {
            let callee = |id| definitions.cnode(id).callee;
            let calls_other =
                definitions.call_tree().children(id).any(|child| callee(child) != callee(id));
            *has_callees[callee(id).index()].get_or_insert(false) |= calls_other;
        }
        Self { dump, is_by_row, unmeasured, has_callees }
    }

    /// The text that takes the place of every value in an item's row, if any does.
    pub(super) fn text(&self, at: usize, series: Series) -> Option<&[u8]> {
        let (report, id) = (self.dump.report, series.metric.0);
        let metric = report.definitions().metric(id);
        let zero = self.unmeasured.get(&id).map(Vec::as_slice);
        let is_missing = match &self.dump.items {
            Items::Paths(cnodes) => {
                let is_stored = series.quantity == Quantity::Stored && !metric.kind.is_derived();
                is_stored && zero.is_none() && matches!(report.has_row(id, cnodes[at]), Ok(false))
            }
            Items::Regions(regions) => {
                let is_plain =
                    metric.value_type == ValueType::Double || metric.value_type.is_integer();
                let is_empty = self.has_callees[regions[at].index()].is_none_or(|has_callees| {
                    !has_callees && series.quantity == Quantity::Subroutines
                });
                is_empty && (self.is_by_row || !is_plain)
            }
        };
        if is_missing { Some(NO_VALUE) } else { zero.filter(|_| !metric.value_type.is_additive()) }
    }
}
