//! What the page needs to know about a report as a whole.

use cube_analysis::inspect::patterns::wait_metrics;
use cuber::{Entity, GroupKind, Metric};

use super::files::companion;
use crate::model::Model;
use crate::protocol::{
    DimensionSummary, LinkedTrace, LoopSummary, MetricDefinition, MetricSummary, Operation, Origin,
    Part, ReportHandle, RowId, RunOfSeries, Step, Summary, TopologySummary, Tree,
};
use crate::state::Reader;
use crate::store::{CONFIGURATION_FILE, STATISTICS_FILE, Store};

/// Score-P's cluster mappings make attributes by the thousand.
const MAX_ATTRIBUTES: usize = 1000;

fn is_remapped(handle: &ReportHandle) -> bool {
    handle.steps.iter().any(|step| matches!(step, Step::Remap { .. }))
}

fn origin(metric: &Metric, handle: &ReportHandle) -> Origin {
    let defines_it =
        |step: &Step| matches!(step, Step::DefineMetric { metric: new } if new.name == metric.name);
    let is_counter =
        ["PAPI_", "PERF_", "perf::"].iter().any(|prefix| metric.name.starts_with(prefix));
    match &metric.url {
        _ if handle.steps.iter().any(defines_it) => Origin::User,
        _ if is_counter => Origin::HardwareCounter,
        _ if metric.kind.is_derived() && is_remapped(handle) => Origin::Remapping,
        url if url.contains("scalasca_patterns") => Origin::Scalasca,
        url if url.contains("scorep_metrics") => Origin::ScoreP,
        _ if ["time", "visits", "min_time", "max_time", "bytes_sent", "bytes_received"]
            .contains(&&*metric.name) =>
        {
            Origin::ScoreP
        }
        _ => Origin::Unknown,
    }
}

fn title(ReportHandle { paths, operation, .. }: &ReportHandle) -> String {
    match operation {
        None => paths.concat(),
        Some(Operation::Diff) => paths.join(" − "),
        Some(operation) => format!("{operation:?} of {} reports", paths.len()),
    }
}

fn metric_summary(model: &Model, handle: &ReportHandle, row: RowId) -> MetricSummary {
    let metric = model.metric(row);
    let parent = model.metrics.parent(row).map_or("", |parent| &model.metric(parent).name);
    MetricSummary {
        id: row,
        name: metric.name.clone(),
        display_name: metric.display_name.clone(),
        unit: metric.unit.clone(),
        parts: Part::all_of(metric.value_type),
        origin: origin(metric, handle),
        definition: MetricDefinition::of(metric, parent),
    }
}

fn topology_summary(topology: &cuber::Topology) -> TopologySummary {
    let dimension = |it: &cuber::Dimension| DimensionSummary {
        name: it.name.clone(),
        size: it.size,
        periodic: it.periodic,
    };
    let dimensions = topology.dimensions().iter().map(dimension).collect();
    TopologySummary { name: topology.name().to_owned(), dimensions }
}

/// Those of the file, and then those that the steps have added.
fn warnings(model: &Model) -> Vec<String> {
    let first = model.opened.warnings();
    let later = model.source(Tree::Call).report.warnings().iter();
    first.iter().chain(later.filter(|it| !first.contains(it))).cloned().collect()
}

pub(super) fn linked_trace(store: &dyn Store, handle: &ReportHandle) -> Option<LinkedTrace> {
    let sole = handle.paths.first().filter(|_| handle.operation.is_none())?;
    let (path, is_small) = store.trace_of(Some(sole))?;
    let is_otf2 = path.to_ascii_lowercase().ends_with(".otf2");
    Some(LinkedTrace { path, is_small, is_otf2 })
}

pub(super) fn summary(reader: &Reader<'_>, handle: &ReportHandle) -> Summary {
    let model = &reader.model;
    let definitions = model.definitions();
    let session = reader.request.session;
    let looped = model.looped.as_ref().zip(model.loop_row()).map(|(looped, row)| LoopSummary {
        row,
        iterations: looped.iterations.len(),
        hidden: looped.is_hidden,
    });
    let has = |name| !matches!(companion(&*session.store, handle, name), Ok(None));
    let is_process = |&id: &_| definitions.group(id).kind == GroupKind::Process;
    let has_rules = cube_analysis::Spec::exists_for(&model.uncut);
    let is_raw = definitions.find_metric("execution").is_none() && !is_remapped(handle);
    let run = |row| RunOfSeries {
        row,
        last: model.system.subtree(row).end - 1,
        label: model.label(Tree::System, row).into_owned(),
    };
    let attributes = definitions.attributes(Entity::Report).take(MAX_ATTRIBUTES);
    let topologies = definitions.topologies().map(|id| definitions.topology(id));
    Summary {
        title: title(handle),
        version: session.version(&handle.paths),
        warnings: warnings(model),
        attributes: attributes.map(|(key, value)| (key.into(), value.into())).collect(),
        metrics: (0..model.metrics.len()).map(|row| metric_summary(model, handle, row)).collect(),
        call_paths: model.calls.len(),
        regions: definitions.regions().len(),
        processes: definitions.groups().filter(is_process).count(),
        locations: definitions.locations().len(),
        runs: model.runs().into_iter().map(run).collect(),
        has_tasks: model.has_tasks(),
        can_remap: has_rules && is_raw,
        r#loop: looped,
        topologies: topologies.map(topology_summary).collect(),
        steps: model.history.clone(),
        trace: linked_trace(&*session.store, handle),
        has_patterns: has(STATISTICS_FILE) || wait_metrics(&model.uncut).next().is_some(),
        has_configuration: has(CONFIGURATION_FILE),
    }
}
