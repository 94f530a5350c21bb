//! The union of metric trees.

use cuber::{Definitions, MetricId};

use super::Matcher;

/// For each report, the place in the union of each of its metrics.
pub(super) fn unite(united: &mut Definitions, inputs: &[&Definitions]) -> Vec<Vec<MetricId>> {
    let mut matcher = Matcher::with_capacity(0);
    let unite_one = |(place, input): (usize, &&Definitions)| {
        let mut targets = vec![MetricId::new(0); input.metrics().len()];
        for id in input.metric_tree().preorder() {
            let parent = input.metric_tree().parent(id).map(|parent| targets[parent.index()]);
            let metric = input.metric(id);
            let target = matcher.find_or_add(place, metric.name.clone(), || {
                let target = united.add_metric(metric.clone(), parent);
                united.copy_attributes(target, input, id);
                target
            });
            // A metric is switched off only if no report has it on.
            if united.metric(target).val == "VOID" && !input.is_void(id) {
                united.metric_mut(target).val.clone_from(&metric.val);
            }
            targets[id.index()] = target;
        }
        targets
    };
    inputs.iter().enumerate().map(unite_one).collect()
}
