//! The one place where rows become inclusive and exclusive values.
//!
//! A value over several locations folds each stored row first and then combines call paths. A row
//! combines call paths per location. Every sum has a fixed order.

mod call_index;
mod columns;
mod fetch;
mod profiles;
mod rows;
mod totals;

pub(crate) use call_index::CallIndex;
pub(crate) use columns::Columns;
pub use profiles::{CallTreeValues, FlatProfile, SystemTreeValues};

use crate::{
    Error, Flavour, Id, Ids, MetricChoice, MetricId, MetricKind, Report, Result, ValueType, Values,
    invalid,
};

/// What it takes to get from a metric's own rows to a flavour along the call tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Conversion {
    None,
    AddDescendants,
    SubtractChildren,
}

impl Report {
    fn check_id<I: Id>(&self, id: I, all: Ids<I>, what: &str) -> Result<()> {
        if id.index() >= all.len() {
            return Err(
                self.blame(invalid(format!("there is no {what} {id}; it has {}", all.len())))
            );
        }
        Ok(())
    }

    pub(crate) fn check_metric(&self, metric: MetricId) -> Result<()> {
        self.check_id(metric, self.definitions.metrics(), "metric")
    }

    pub(crate) fn is_derived(&self, metric: MetricId) -> bool {
        self.definitions.metric(metric).kind.is_derived()
    }

    pub(crate) fn value_type(&self, metric: MetricId) -> ValueType {
        self.definitions.metric(metric).value_type
    }

    fn conversion(&self, metric: MetricId, flavour: Flavour) -> Conversion {
        match (self.definitions.metric(metric).kind, flavour) {
            (MetricKind::Exclusive, Flavour::Inclusive) => Conversion::AddDescendants,
            (MetricKind::Inclusive, Flavour::Exclusive) => Conversion::SubtractChildren,
            _ => Conversion::None,
        }
    }

    /// Runs `query` for the chosen metric and, if that is exclusive, takes out its children's results.
    fn along_metric_tree<const N: usize>(
        &self,
        MetricChoice(metric, flavour): MetricChoice,
        query: impl Fn(MetricId) -> Result<[Values; N]>,
    ) -> Result<[Values; N]> {
        self.check_metric(metric)?;
        let mut results = query(metric)?;
        if !self.has_values(metric) {
            return Ok(results.map(|values| vec![f64::NAN; values.len()].into()));
        }
        let children = self.definitions.metric_tree().children(metric);
        if flavour == Flavour::Inclusive || children.len() == 0 {
            return Ok(results);
        }
        let value_type = self.value_type(metric);
        let mut sums = results.each_ref().map(|values| Values::neutral(value_type, values.len()));
        for child in children.filter(|&child| self.has_values(child)) {
            for (sum, values) in sums.iter_mut().zip(query(child)?) {
                let converted = values.into_type(value_type);
                sum.add_at(0, converted.map_err(|error| self.blame_metric(child, error))?.view());
            }
        }
        results.iter_mut().zip(&sums).for_each(|(values, sum)| values.subtract_at(0, sum.view()));
        Ok(results)
    }

    /// An error that names the metric but not the file, as warnings do.
    pub(crate) fn about(&self, metric: MetricId, error: Error) -> Error {
        error.context(format_args!("metric '{}'", self.definitions.metric(metric).name))
    }

    pub(crate) fn blame_metric(&self, metric: MetricId, error: Error) -> Error {
        self.blame(self.about(metric, error))
    }
}
