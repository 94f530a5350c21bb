//! How a value has changed from one run to another.

use std::cmp::Ordering;

use cuber::{Derivation, MetricId, Places, Report, Result, Value};

/// The value of a call path or a region in two runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// In the first run, if that has the item and a value for it.
    pub first: Option<f64>,
    /// The same in the second.
    pub second: Option<f64>,
    /// The second less the first. Where one is missing, it counts as 0 if the metric adds up.
    pub difference: Option<f64>,
    /// The second over the first, if that is finite.
    pub ratio: Option<f64>,
}

impl Change {
    pub(super) fn between(values: [Option<Value>; 2], adds_up: bool) -> Self {
        let is_missing = values.each_ref().map(Option::is_none);
        let number = |value: Value| (!value.is_absent()).then(|| value.to_f64());
        let [first, second] = values.map(|value| value.and_then(number).filter(|it| !it.is_nan()));
        let term =
            |value: Option<f64>, is_missing: bool| value.or((is_missing && adds_up).then_some(0.0));
        let both = term(first, is_missing[0]).zip(term(second, is_missing[1]));
        let ratio = both.map(|(first, second)| second / first).filter(|ratio| ratio.is_finite());
        let difference = both.map(|(first, second)| cube_format::difference(second, first));
        Self { first, second, difference, ratio }
    }
}

/// What changes are sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The largest difference comes first, whatever its sign.
    #[default]
    Difference,
    /// The largest ratio comes first, and before it all that is new.
    Ratio,
}

impl Order {
    /// Which of two changes comes first. Those without a value come last.
    pub fn compare(self, a: &Change, b: &Change) -> Ordering {
        let key = |change: &Change| match (self, change.difference) {
            (_, None) => f64::MIN,
            (Self::Difference, Some(difference)) => difference.abs(),
            (Self::Ratio, Some(difference)) => {
                change.ratio.unwrap_or(if difference > 0.0 { f64::MAX } else { 1.0 })
            }
        };
        key(b).total_cmp(&key(a))
    }
}

/// In a difference, the sum of the sizes of all call paths' exclusive values. Shares refer to that,
/// since gains and losses cancel in the total.
pub fn all_changes(report: &Report, metric: MetricId, places: Places<'_>) -> Result<Option<f64>> {
    if Derivation::of(report.definitions()) != Some(Derivation::Difference) {
        return Ok(None);
    }
    let placed = report.with_tasks_placed();
    let report = placed.as_ref().unwrap_or(report);
    let changes = report.call_tree_values(metric, places)?.exclusive.to_f64();
    Ok(Some(report.definitions().call_tree().preorder().map(|id| changes[id.index()].abs()).sum()))
}
