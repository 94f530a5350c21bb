//! Opens reports, and shows their warnings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cube_analysis::OpenedRun;
use cube_analysis::export::Runs;
use cuber::{OpenOptions, Report};

use crate::Result;
use crate::error::warn;

/// Opens a report and prints its warnings.
pub(crate) fn open(path: &Path) -> Result<Report> {
    open_with(path, OpenOptions::new())
}

pub(crate) fn open_with(path: &Path, options: OpenOptions) -> Result<Report> {
    Ok(options.on_warning(show_warning).open(path)?)
}

/// Opens a report, or analyses a trace or that of an experiment folder, and prints the warnings.
pub(crate) fn open_run(path: &Path) -> Result<OpenedRun> {
    let run = OpenedRun::open(path, OpenOptions::new().on_warning(show_warning))?;
    run.warnings.iter().for_each(|warning| warn(path, warning));
    Ok(run)
}

/// Opens a report that a tool will read from.
pub(crate) fn open_shared(path: &Path) -> Result<Arc<Report>> {
    open(path).map(Arc::new)
}

/// Opens reports that a tool will read from, on all cores.
pub(crate) fn open_all(paths: &[impl AsRef<Path> + Sync]) -> Result<Vec<Arc<Report>>> {
    open_all_with(paths, OpenOptions::new())
}

pub(crate) fn open_all_with(
    paths: &[impl AsRef<Path> + Sync],
    options: OpenOptions,
) -> Result<Vec<Arc<Report>>> {
    Ok(options.on_warning(show_warning).open_all(paths)?.into_iter().map(Arc::new).collect())
}

/// The reports that are given, and all that lie at or below folders.
pub(crate) fn find_runs(paths: &[PathBuf], options: OpenOptions) -> Result<Runs> {
    let skipped = |file: &Path, cause: &str| warn(file, format_args!("skipped; {cause}"));
    Ok(Runs::find(paths, options.on_warning(show_warning), skipped)?)
}

/// Opens what [`find_runs`] finds.
pub(crate) fn open_runs(paths: &[PathBuf]) -> Result<Vec<Arc<Report>>> {
    let runs = find_runs(paths, OpenOptions::new())?;
    Ok(runs.open_all()?.into_iter().map(|(_, report)| report).collect())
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

fn shown() -> MutexGuard<'static, BTreeSet<(String, PathBuf)>> {
    static SHOWN: Mutex<BTreeSet<(String, PathBuf)>> = Mutex::new(BTreeSet::new());
    SHOWN.lock().unwrap_or_else(PoisonError::into_inner)
}
