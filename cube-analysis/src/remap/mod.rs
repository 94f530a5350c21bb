//! Remapping: a report's data under the metric tree of a spec.

mod idle;
mod imbalance;
mod plan;
mod spec;
mod types;
mod wait_states;

use std::sync::Arc;

use cuber::{
    Definitions, Entity, Metric, MetricId, MetricKind, Report, Result, SplitPart, ValueType,
};
use hashbrown::HashMap;

pub(crate) use plan::Plan;
use plan::Rule;
pub use spec::Spec;

use crate::freeze::init_holder;

/// What [`remap`] does besides applying the spec.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Remap {
    /// Computes derived metrics and stores all metrics as inclusive data, as `cube_remap2 -d` does.
    ///
    /// Those marked `convertible="false"` stay derived, and so do all that do not add up: ratios,
    /// and metrics with operators of their own.
    pub store: bool,
    /// Adds the time of idle threads, as `cube_remap2 -s` does. That changes `time`.
    pub scalasca_metrics: bool,
}

/// The report under the spec's metric tree. Metrics that the spec does not name follow at the end.
///
/// Metrics that are switched off and regions that nothing calls are left out. Call paths and
/// locations keep their ids. An integer type of the spec widens where the input would lose
/// fractions or signs in it. The load imbalance is computed if the spec has it, and a metric for
/// which the input has no data is marked as not computed. Fails if an expression is faulty.
pub fn remap(input: &Arc<Report>, spec: &Spec, options: Remap) -> Result<Report> {
    let (mut plan, kinds) = apply_spec(input, spec);
    let mut report = Arc::new(plan.clone().into_report(spec.name(), input));
    if let Err(fault) = report.check_formulas() {
        spec.move_expressions_to_their_lines(&mut plan.definitions);
        return plan.into_report(spec.name(), input).check_formulas().and(Err(fault));
    }
    if types::widen(&mut plan, &report, spec.definitions())? {
        report = Arc::new(plan.clone().into_report(spec.name(), input));
    }
    if options.scalasca_metrics && idle::fill(&mut plan, &report)? {
        report = Arc::new(plan.clone().into_report(spec.name(), input));
    }
    // CubeLib computes the imbalance only on request, and leaves zeros where it computes nothing.
    let is_as_stored = input.options().is_as_stored();
    let wants_imbalance =
        options.scalasca_metrics || !is_as_stored && imbalance::is_due(&plan, &report);
    let mut has_changed = wants_imbalance && imbalance::fill(&mut plan, &report, is_as_stored)?;
    has_changed |= !is_as_stored && plan.mark_empty_metrics();
    if has_changed {
        report = Arc::new(plan.into_report(spec.name(), input));
    }
    Ok(finish(&report, &kinds, options.store).into_report(input.path(), input))
}

/// Also returns the kind that each metric should have. Until the end, data stays as it is stored.
fn apply_spec(input: &Arc<Report>, spec: &Spec) -> (Plan, Vec<MetricKind>) {
    let old = input.definitions();
    let wanted = spec.definitions();
    let mut plan = Plan::without_metrics(old);
    plan.definitions.drop_uncalled_regions();
    plan.definitions.clear_mirrors();
    let more = old.mirrors().iter().filter(|mirror| !wanted.mirrors().contains(mirror));
    wanted.mirrors().iter().chain(more).for_each(|mirror| plan.definitions.add_mirror(mirror));
    if !wanted.titles().metrics.is_empty() {
        plan.definitions.titles_mut().metrics.clone_from(&wanted.titles().metrics);
    }
    let mut in_spec = HashMap::new();
    for id in wanted.metrics() {
        plan.add(wanted, id, wanted.metric_tree().parent(id), Rule::Empty);
        in_spec.insert(wanted.metric(id).name.as_str(), id);
    }
    let mut kinds: Vec<_> = wanted.metrics().map(|id| wanted.metric(id).kind).collect();
    let mut targets = HashMap::new();
    for id in old.metric_tree().preorder() {
        let metric = old.metric(id);
        let rule = Rule::Copy(input.clone(), id);
        let Some(target) = in_spec.remove(metric.name.as_str()) else {
            let parent = old.metric_tree().parent(id).map(|parent| targets[&parent]);
            targets.insert(id, plan.add(old, id, parent, rule));
            kinds.push(metric.kind);
            continue;
        };
        targets.insert(id, target);
        plan.definitions.copy_attributes(target, old, id);
        let val = if old.is_void(id) { "VOID" } else { &metric.val };
        for below in wanted.metric_tree().subtree(target) {
            val.clone_into(&mut plan.definitions.metric_mut(below).val);
        }
        if SplitPart::of(old, id) == Some(SplitPart::Difference) {
            let own = plan.definitions.metric_mut(target);
            (own.kind, own.value_type, own.convertible) = (metric.kind, metric.value_type, false);
            own.formulas.expression.clone_from(&metric.formulas.expression);
            kinds[target.index()] = metric.kind;
        }
        let Metric { kind, value_type, .. } = plan.definitions.metric_mut(target);
        if !kind.is_derived() {
            let is_inclusive = metric.kind == MetricKind::Inclusive && value_type.is_additive();
            *kind = if is_inclusive { MetricKind::Inclusive } else { MetricKind::Exclusive };
            if input.has_values(id) {
                plan.set_rule(target, rule);
            }
        }
    }
    (plan, kinds)
}

/// Leaves out what is switched off, and settles how the rest is stored.
fn finish(report: &Arc<Report>, kinds: &[MetricKind], store: bool) -> Plan {
    let all = report.definitions();
    let becomes_data = |id| store && can_be_data(report, id);
    let (mut plan, origins) = Plan::copy_some(report, |id| !all.is_void(id));
    for (id, origin) in plan.definitions.metrics().zip(origins) {
        let metric = plan.definitions.metric_mut(id);
        metric.kind = kinds.get(origin.index()).copied().unwrap_or(metric.kind);
        if becomes_data(origin) {
            make_inclusive_data(metric);
        }
    }
    let definitions = &mut plan.definitions;
    if definitions.metrics().any(|id| definitions.metric(id).kind.is_derived()) {
        let gone = all.metrics().filter(|&id| all.is_void(id) || becomes_data(id));
        let derived = gone.map(|id| all.metric(id)).filter(|metric| metric.kind.is_derived());
        derived.filter_map(init_holder).for_each(|holder| _ = definitions.add_metric(holder, None));
    }
    if store {
        definitions.retain_attributes(Entity::Report, |key| key != "CUBE_CT_AGGR")
    } else {
        definitions.set_attribute(Entity::Report, "CUBE_CT_AGGR", "SUM")
    }
    plan
}

fn can_be_data(report: &Report, id: MetricId) -> bool {
    let metric = report.definitions().metric(id);
    match metric.kind {
        MetricKind::Exclusive | MetricKind::Inclusive => metric.value_type.is_additive(),
        _ => metric.convertible && report.adds_up(id),
    }
}

fn make_inclusive_data(metric: &mut Metric) {
    (metric.kind, metric.formulas) = (MetricKind::Inclusive, Default::default());
    // A sum over a subtree need not fit a narrow type.
    if metric.value_type.is_integer() && metric.value_type.size() < 8 {
        metric.value_type = ValueType::Int64;
    }
}

/// The metric of this name, unless it is missing or switched off.
fn active(definitions: &Definitions, name: &str) -> Option<MetricId> {
    definitions.find_metric(name).filter(|&id| !definitions.is_void(id))
}

/// By call path: 0 outside the regions that pass a test, 1 at the outermost, and 2 below that.
fn nesting(definitions: &Definitions, test: impl Fn(cuber::Region<'_>) -> bool) -> Vec<u8> {
    let passes: Vec<bool> = definitions.regions().map(|id| test(definitions.region(id))).collect();
    let tree = definitions.call_tree();
    let mut levels = vec![0; definitions.cnodes().len()];
    for id in tree.preorder() {
        let is_below = tree.parent(id).is_some_and(|parent| levels[parent.index()] > 0);
        levels[id.index()] =
            if is_below { 2 } else { passes[definitions.cnode(id).callee.index()].into() };
    }
    levels
}

fn is_parallel_region(region: cuber::Region<'_>) -> bool {
    cuber::RegionKind::of(&region).role == cuber::Role::Parallel
}
