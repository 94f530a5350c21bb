//! Finds in a report what the user has named.

use cuber::names::FoundRegions;
use cuber::{Definitions, MetricId, RegionId, Report};

use crate::words::split_metrics;
use crate::{Error, Result};

/// The regions that a name stands for. Says which, unless it is exactly theirs.
pub(crate) fn find_regions(report: &Report, name: &str) -> Result<Vec<RegionId>> {
    Ok(announced(report, report.find_regions(name)?))
}

/// The same, and some of them must be called.
pub(crate) fn find_called_regions(report: &Report, name: &str) -> Result<Vec<RegionId>> {
    Ok(announced(report, report.find_called_regions(name)?))
}

/// The regions that any of the names stands for.
pub(crate) fn find_all_called(report: &Report, names: &[String]) -> Result<Vec<RegionId>> {
    let lists = names.iter().map(|name| find_called_regions(report, name));
    Ok(lists.collect::<Result<Vec<_>>>()?.concat())
}

/// For the old tools, whose scripts list names that many programs lack.
pub(crate) fn find_exactly(report: &Report, name: &str) -> Result<Vec<RegionId>> {
    let found = report.find_called_regions(name)?;
    match found.note {
        None => Ok(found.regions),
        Some(note) => Err(Error::in_file(
            report.path(),
            format_args!("there is no region '{name}'; for `cube`, {note}"),
        )),
    }
}

fn announced(report: &Report, found: FoundRegions) -> Vec<RegionId> {
    if let Some(note) = found.note {
        crate::error::note(format_args!("{}: {note}", report.path().display()));
    }
    found.regions
}

/// The metrics that some comma-separated lists name.
pub(crate) fn find_metrics(report: &Report, lists: &[String]) -> Result<Vec<MetricId>> {
    let names = lists.iter().flat_map(|list| split_metrics(report.definitions(), list));
    names.map(|name| Ok(report.find_metric(name)?)).collect()
}

/// `time`, or else the report's first metric.
pub(crate) fn default_metric(report: &Report) -> Result<MetricId> {
    let mut visible = visible_metrics(report.definitions());
    let metric = report.definitions().find_metric("time").or_else(|| visible.next());
    metric.ok_or_else(|| Error::in_file(report.path(), "it has no metrics"))
}

/// The metric of this name, or else the [default](default_metric).
pub(crate) fn metric_or_time(report: &Report, name: Option<&str>) -> Result<MetricId> {
    name.map_or_else(|| default_metric(report), |name| Ok(report.find_metric(name)?))
}

/// Like [`find_metrics`], but the [default](default_metric) if there is no list.
pub(crate) fn metrics_or_time(report: &Report, lists: &[String]) -> Result<Vec<MetricId>> {
    if lists.is_empty() { Ok(vec![default_metric(report)?]) } else { find_metrics(report, lists) }
}

pub(crate) fn visible_metrics(definitions: &Definitions) -> impl Iterator<Item = MetricId> {
    definitions.metric_tree().preorder().filter(|&id| !definitions.metric(id).ghost)
}
