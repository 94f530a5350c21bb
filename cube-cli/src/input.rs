//! Opens reports, and finds in them what the user has named.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cuber::{Definitions, MetricId, OpenOptions, RegionId, Report};

use crate::error::warn;
use crate::words::split_metrics;
use crate::{Error, Result};

const SUGGESTIONS: usize = 3;
const LEAST_SIMILARITY: f64 = 0.8;

/// Opens a report and prints its warnings.
pub(crate) fn open(path: &Path) -> Result<Report> {
    open_with(path, OpenOptions::new())
}

pub(crate) fn open_with(path: &Path, options: OpenOptions) -> Result<Report> {
    Ok(options.on_warning(show_warning).open(path)?)
}

/// Opens a report that a tool will read from.
pub(crate) fn open_shared(path: &Path) -> Result<Arc<Report>> {
    open(path).map(Arc::new)
}

/// Opens reports that a tool will read from, on all cores.
pub(crate) fn open_all(paths: &[impl AsRef<Path> + Sync]) -> Result<Vec<Arc<Report>>> {
    allow_open_files();
    Ok(OpenOptions::new()
        .on_warning(show_warning)
        .open_all(paths)?
        .into_iter()
        .map(Arc::new)
        .collect())
}

/// Each report stays open, and a job with a report for each rank has more than the usual 1024.
fn allow_open_files() {
    #[cfg(unix)]
    // SAFETY: the pointers are to a local of the right type.
    unsafe {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max;
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

/// Prints a warning once, though the reports that are made from its report repeat it.
pub(crate) fn show_warning(path: &Path, warning: &str) {
    if shown().insert((warning.to_owned(), path.to_owned())) {
        warn(path, warning);
    }
}

/// Prints the warnings that a report made by a tool does not have from its inputs.
pub(crate) fn show_warnings(report: &Report) {
    let is_new = |&warning: &&String| shown().iter().all(|(known, _)| known != warning);
    report
        .warnings()
        .iter()
        .filter(is_new)
        .for_each(|warning| show_warning(report.path(), warning));
}

/// For a command whose numbers cover the whole system.
pub(crate) fn warn_of_series(report: &Report) {
    if let runs @ 2.. = cube_analysis::inspect::run_count(report.definitions()) {
        warn(report.path(), format_args!("it is a series; these numbers pool its {runs} runs"));
    }
}

fn shown() -> MutexGuard<'static, BTreeSet<(String, PathBuf)>> {
    static SHOWN: Mutex<BTreeSet<(String, PathBuf)>> = Mutex::new(BTreeSet::new());
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Like [`open`], for the old tools, whose users may leave out the suffix.
pub(crate) fn open_legacy(name: &Path) -> Result<Report> {
    open(&with_suffix(name))
}

/// `name` if that is a file, or else the first of `name.cubex` and its older kin that is.
pub(crate) fn with_suffix(name: &Path) -> PathBuf {
    let mut candidates = ["", ".cubex", ".cube", ".cube.gz"].into_iter().map(|suffix| {
        let mut path = name.as_os_str().to_owned();
        path.push(suffix);
        PathBuf::from(path)
    });
    candidates.find(|path| path.is_file()).unwrap_or_else(|| name.to_owned())
}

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
pub(crate) fn did_you_mean<'a>(wrong: &str, names: impl Iterator<Item = &'a str>) -> String {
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
    let names = lists.iter().flat_map(|list| {
        let names = split_metrics(report.definitions(), list);
        // An empty variable in a script must not choose the default.
        if names.is_empty() { vec![list.as_str()] } else { names }
    });
    names.map(|name| find_metric(report, name)).collect()
}

/// `time`, or else the report's first metric.
pub(crate) fn default_metric(report: &Report) -> Result<MetricId> {
    let mut visible = crate::dump::select::visible_metrics(report.definitions());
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
