//! Which metrics add up, and which are times.

use crate::{Metric, MetricId, MetricKind, Report, ValueType};

impl Report {
    /// Whether a metric's value over several call paths or locations is the sum of its values.
    ///
    /// It is for times and counts, and for sums of such. It is not for a ratio or a minimum.
    pub fn adds_up(&self, metric: MetricId) -> bool {
        let (mut pending, mut seen) = (vec![metric], hashbrown::HashSet::new());
        while let Some(id) = pending.pop() {
            let metric = self.definitions.metric(id);
            let is_number =
                metric.value_type.is_integer() || metric.value_type == ValueType::Double;
            if !is_number || metric.kind == MetricKind::Simple || metric.formulas.has_operators() {
                return false;
            }
            if metric.kind == MetricKind::Postderived {
                let Some(operands) = self.derived.summands(id) else { return false };
                pending.extend(operands.filter(|&operand| seen.insert(operand)));
            }
        }
        true
    }

    /// Whether a metric's expression, given the differences of its operands, gives its difference.
    #[doc(hidden)]
    pub fn is_linear(&self, metric: MetricId) -> bool {
        self.derived.is_linear_in_each_cell(metric)
            && self.derived.operands(metric).all(|operand| self.adds_up(operand))
    }

    /// Whether a metric is in seconds. Threads spend those side by side, not one after the other.
    pub fn is_time(&self, metric: MetricId) -> bool {
        let Metric { name, unit, .. } = self.definitions.metric(metric);
        let is_seconds = ["s", "sec", "seconds"].iter().any(|word| unit.eq_ignore_ascii_case(word));
        is_seconds || unit.is_empty() && name == "time"
    }
}
