//! Finds in a report what the user has named.

use cube_analysis::inspect::calls_of;
use cuber::{Definitions, MetricId, RegionId, Report};

use crate::words::split_metrics;
use crate::{Error, Result};

const SUGGESTIONS: usize = 3;
const LEAST_SIMILARITY: f64 = 0.8;

/// The metric with this unique name, or an error that suggests similar ones.
pub(crate) fn find_metric(report: &Report, name: &str) -> Result<MetricId> {
    let definitions = report.definitions();
    definitions.find_metric(name).ok_or_else(|| {
        let metrics = definitions.metrics().map(|id| definitions.metric(id));
        let shown_so =
            metrics.clone().find(|metric| metric.display_name.eq_ignore_ascii_case(name));
        let hint = match shown_so {
            Some(metric) => format!("; did you mean '{}'?", metric.name),
            None => did_you_mean(name, metrics.map(|metric| metric.name.as_str())),
        };
        Error::in_file(report.path(), format_args!("there is no metric '{name}'{hint}"))
    })
}

/// Every region with this name or mangled name, or an error that suggests similar ones.
pub(crate) fn find_regions(report: &Report, name: &str) -> Result<Vec<RegionId>> {
    let definitions = report.definitions();
    let is_named = |&id: &RegionId| {
        let region = definitions.region(id);
        region.name == name || region.mangled_name == name
    };
    let found: Vec<_> = definitions.regions().filter(is_named).collect();
    if found.is_empty() {
        let hint = did_you_mean(name, definitions.regions().map(|id| definitions.region(id).name));
        let cause = format_args!("there is no region '{name}'{hint}");
        return Err(Error::in_file(report.path(), cause));
    }
    Ok(found)
}

/// `; did you mean 'a' or 'b'?`, or nothing if no name is close.
fn did_you_mean<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
    let wrong = wrong.to_lowercase();
    let similarity = |name: &str| {
        let name = name.to_lowercase();
        // C++ names carry a return type and arguments that nobody types.
        let floor = if wrong.len() > 2 && name.contains(&wrong) { LEAST_SIMILARITY } else { 0.0 };
        strsim::jaro(&wrong, &name).max(floor)
    };
    let mut close: Vec<_> = names.map(|name| (similarity(name), name)).collect();
    close.retain(|&(similarity, _)| similarity >= LEAST_SIMILARITY);
    close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    close.dedup();
    let close: Vec<_> = close.iter().take(SUGGESTIONS).map(|&(_, name)| name).collect();
    if close.is_empty() {
        String::new()
    } else {
        format!("; did you mean '{}'?", close.join("' or '"))
    }
}

/// The metrics that some comma-separated lists name.
pub(crate) fn find_metrics(report: &Report, lists: &[String]) -> Result<Vec<MetricId>> {
    let names = lists.iter().flat_map(|list| split_metrics(report.definitions(), list));
    names.map(|name| find_metric(report, name)).collect()
}

/// `time`, or else the report's first metric.
pub(crate) fn default_metric(report: &Report) -> Result<MetricId> {
    let mut visible = visible_metrics(report.definitions());
    let metric = report.definitions().find_metric("time").or_else(|| visible.next());
    metric.ok_or_else(|| Error::in_file(report.path(), "it has no metrics"))
}

/// Like [`find_metrics`], but the [default](default_metric) if there is no list.
pub(crate) fn metrics_or_time(report: &Report, lists: &[String]) -> Result<Vec<MetricId>> {
    if lists.is_empty() { Ok(vec![default_metric(report)?]) } else { find_metrics(report, lists) }
}

/// For each region, by id, whether a call path ends in it.
pub(crate) fn called_regions(definitions: &Definitions) -> Vec<bool> {
    let mut is_called = vec![false; definitions.regions().len()];
    definitions.cnodes().for_each(|id| is_called[definitions.cnode(id).callee.index()] = true);
    is_called
}

pub(crate) fn visible_metrics(definitions: &Definitions) -> impl Iterator<Item = MetricId> {
    definitions.metric_tree().preorder().filter(|&id| !definitions.metric(id).ghost)
}

/// The regions of this name, of which some must be called.
pub(crate) fn find_called_regions(report: &Report, name: &str) -> Result<Vec<RegionId>> {
    let regions = find_regions(report, name)?;
    if calls_of(report.definitions(), &regions).is_empty() {
        return Err(Error::in_file(report.path(), format_args!("region '{name}' is never called")));
    }
    Ok(regions)
}
