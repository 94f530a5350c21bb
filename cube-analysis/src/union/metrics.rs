//! The union of metric trees.

use cuber::{Definitions, MetricId};

use super::Matcher;

/// For each report, the place in the union of each of its metrics.
///
/// Trees with a ghost for a root come last, since CubeLib crashes on a gap among the visible ids.
pub(super) fn unite(united: &mut Definitions, inputs: &[&Definitions]) -> Vec<Vec<MetricId>> {
    let mut all_targets: Vec<_> =
        inputs.iter().map(|input| vec![MetricId::new(0); input.metrics().len()]).collect();
    let mut matcher = Matcher::with_capacity(0);
    for (pass, ghosts) in [false, true].into_iter().enumerate() {
        for (place, (input, targets)) in inputs.iter().zip(&mut all_targets).enumerate() {
            let tree = input.metric_tree();
            let roots = tree.roots().filter(|&root| input.metric(root).ghost == ghosts);
            for id in roots.flat_map(|root| tree.subtree(root)) {
                let (metric, parent) =
                    (input.metric(id), tree.parent(id).map(|parent| targets[parent.index()]));
                let target = matcher.find_or_add(pass * inputs.len() + place, &metric.name, || {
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
        }
    }
    all_targets
}
