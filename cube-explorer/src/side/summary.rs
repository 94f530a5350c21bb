//! What the page needs to know about a report as a whole.

use cuber::{Entity, GroupKind, Metric};
use serde_json::{Value, json};

use super::files::{CONFIGURATION, companion};
use super::patterns;
use crate::numbers::Reader;
use crate::view::{Handle, MetricDefinition, Operation, Part, Step, Tree};

/// Score-P's cluster mappings make attributes by the thousand.
const MAX_ATTRIBUTES: usize = 1000;

fn is_remapped(handle: &Handle) -> bool {
    handle.steps.iter().any(|step| matches!(step, Step::Remap { .. }))
}

fn origin(metric: &Metric, handle: &Handle) -> &'static str {
    let defines_it =
        |step: &Step| matches!(step, Step::DefineMetric { metric: new } if new.name == metric.name);
    let is_counter =
        ["PAPI_", "PERF_", "perf::"].iter().any(|prefix| metric.name.starts_with(prefix));
    match &metric.url {
        _ if handle.steps.iter().any(defines_it) => "user",
        _ if is_counter => "hardware counter",
        _ if metric.kind.is_derived() && is_remapped(handle) => "remapping",
        url if url.contains("scalasca_patterns") => "Scalasca",
        url if url.contains("scorep_metrics") => "Score-P",
        _ if ["time", "visits", "min_time", "max_time", "bytes_sent", "bytes_received"]
            .contains(&&*metric.name) =>
        {
            "Score-P"
        }
        _ => "unknown",
    }
}

fn title(Handle { paths, operation, .. }: &Handle) -> String {
    match operation {
        None => paths.concat(),
        Some(Operation::Diff) => paths.join(" − "),
        Some(operation) => format!("{operation:?} of {} reports", paths.len()),
    }
}

pub(crate) fn summary(reader: &Reader<'_>, handle: &Handle) -> Value {
    let (model, definitions) = (&reader.model, reader.model.definitions());
    let metric = |row| {
        let metric = model.metric(row);
        let parent = model.metrics.parent(row).map_or("", |parent| &model.metric(parent).name);
        json!({
            "id": row,
            "name": metric.name,
            "displayName": metric.display_name,
            "unit": metric.unit,
            "parts": Part::all_of(metric.value_type),
            "origin": origin(metric, handle),
            "definition": MetricDefinition::of(metric, parent),
        })
    };
    let topology = |id| {
        let topology = definitions.topology(id);
        let dimensions = topology.dimensions().iter();
        let dimensions =
            dimensions.map(|it| json!({"name": it.name, "size": it.size, "periodic": it.periodic}));
        json!({"name": topology.name(), "dimensions": dimensions.collect::<Vec<_>>()})
    };
    let looped = model.looped.as_ref().zip(model.loop_row()).map(|(looped, row)| {
        json!({"row": row, "iterations": looped.iterations.len(), "hidden": looped.is_hidden})
    });
    let has = |name| !matches!(companion(&*reader.request.explorer.store, handle, name), Ok(None));
    let is_process = |&id: &_| definitions.group(id).kind == GroupKind::Process;
    let has_rules = cube_analysis::Spec::exists_for(&model.uncut);
    let sole = handle.paths.first().filter(|_| handle.operation.is_none());
    let trace = sole.and_then(|path| reader.request.explorer.store.trace_of(Some(path)));
    let mut warnings = model.opened.warnings().to_vec();
    let later = model.source(Tree::Call).report.warnings().iter();
    warnings.extend(later.filter(|it| !model.opened.warnings().contains(it)).cloned());
    let run = |row| json!({"row": row, "last": model.system.subtree(row).end - 1, "label": model.label(Tree::System, row)});
    json!({
        "title": title(handle),
        "warnings": warnings,
        "attributes": definitions.attributes(Entity::Report).take(MAX_ATTRIBUTES).collect::<Vec<_>>(),
        "metrics": (0..model.metrics.len()).map(metric).collect::<Vec<_>>(),
        "callPaths": model.calls.len(),
        "regions": definitions.regions().len(),
        "processes": definitions.groups().filter(is_process).count(),
        "locations": definitions.locations().len(),
        "runs": model.runs().into_iter().map(run).collect::<Vec<_>>(),
        "hasTasks": model.has_tasks(),
        "canRemap": has_rules && definitions.find_metric("execution").is_none() && !is_remapped(handle),
        "loop": looped,
        "topologies": definitions.topologies().map(topology).collect::<Vec<_>>(),
        "steps": model.history,
        "trace": trace.map(|(path, is_small)| json!({"path": path, "isSmall": is_small})),
        "hasPatterns": has(patterns::FILE),
        "hasConfiguration": has(CONFIGURATION),
    })
}
