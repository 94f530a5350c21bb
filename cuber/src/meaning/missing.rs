//! Metrics that have no value: those that were not computed, and those with a faulty expression.

use crate::{Definitions, LocationKind, MetricId, Report, Result, ValueType};

const COMPUTED_KEY: &str = "cube-rs::computed";

/// Records whether the values of a metric that holds data have been computed.
#[doc(hidden)]
pub fn mark_computed(definitions: &mut Definitions, metric: MetricId, is_computed: bool) {
    definitions.set_attribute(metric, COMPUTED_KEY, if is_computed { "yes" } else { "no" });
}

impl Report {
    /// False for a metric that was not computed, or whose expression is faulty.
    ///
    /// Each value of such a metric is NaN. It counts as 0 in expressions and in its parent.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// assert!(report.has_values(report.find_metric("time")?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn has_values(&self, metric: MetricId) -> bool {
        let is_marked = || self.definitions.attribute(metric, COMPUTED_KEY) == Some("no");
        self.view.is_as_stored() || !(is_marked() || self.derived.is_faulty(metric))
    }

    /// Whether a metric is 0 in expressions.
    pub(crate) fn counts_as_zero(&self, metric: MetricId) -> bool {
        self.definitions.is_void(metric) || !self.has_values(metric)
    }

    /// Gives each metric without values a type that can hold NaN.
    pub(crate) fn prepare_missing(&mut self) {
        for id in self.definitions.metrics() {
            if !self.has_values(id) {
                self.definitions.metric_mut(id).value_type = ValueType::Double;
            }
        }
    }

    /// CubeLib's remapper leaves idle threads and imbalance empty unless it is asked for them, and
    /// does not say so. No run of several threads is free of both.
    pub(crate) fn mark_what_remapping_left_out(&mut self) {
        for name in ["omp_idle_threads", "imbalance"] {
            let Some(top) = self.definitions.find_metric(name) else { continue };
            // Damage is reported when values are asked for.
            if self.was_left_out(top).unwrap_or(false) {
                let below: Vec<_> = self.definitions.metric_tree().subtree(top).collect();
                for id in below {
                    if self.was_left_out(id).unwrap_or(false) {
                        mark_computed(&mut self.definitions, id, false);
                    }
                }
            }
        }
    }

    fn was_left_out(&self, metric: MetricId) -> Result<bool> {
        let definitions = &self.definitions;
        let is_thread = |&id: &_| definitions.location(id).kind == LocationKind::Thread;
        let is_in_doubt = definitions.attribute(metric, COMPUTED_KEY).is_none()
            && !self.is_derived(metric)
            && !definitions.is_void(metric)
            && definitions.locations().filter(is_thread).nth(1).is_some();
        Ok(is_in_doubt && self.stored_cnodes(metric)?.is_empty())
    }
}
