//! The wait states of a trace, as a report with the whole metric tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_trace::TraceReader;
use cube_trace::waits::WaitStates;
use cuber::{OpenOptions, Report, Result};

use crate::{Remap, Spec, remap};

/// Finds who waits for whom in an OTF2 trace. In the result's report, each wait state lies below
/// its part of `time`, and all metrics hold plain data.
///
/// Fails if the trace cannot be read, and for a Pajé trace or a part of a trace.
pub fn analyze_trace(reader: &TraceReader<'_>) -> Result<WaitStates> {
    let mut found = reader.wait_states()?;
    let spec = Spec::built_in(&found.report)?;
    let stored = Remap { store: true, ..Remap::default() };
    found.report = Arc::new(remap(&found.report, &spec, stored)?);
    Ok(found)
}

/// The OTF2 trace that a path names, or that Score-P has written into the folder that it names.
fn trace_at(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        let anchors = ["traces.otf2", "traces.otf2.gz"].map(|name| path.join(name));
        return anchors.into_iter().find(|anchor| anchor.is_file());
    }
    let is_trace = cube_trace::is_trace_name(path) || cube_trace::is_archive_name(path);
    is_trace.then(|| path.to_owned())
}

/// The most that is known of a run: the analysis of its trace, or else its report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenedRun {
    /// Its values.
    pub report: Arc<Report>,
    /// The single waits, if a trace was analysed.
    pub waits: Option<Arc<WaitStates>>,
    /// What was odd about its trace; show these to your users.
    pub warnings: Vec<String>,
}

impl From<Arc<Report>> for OpenedRun {
    fn from(report: Arc<Report>) -> Self {
        Self { report, waits: None, warnings: Vec::new() }
    }
}

impl From<Arc<WaitStates>> for OpenedRun {
    fn from(waits: Arc<WaitStates>) -> Self {
        let warnings = waits.warnings.iter().map(ToString::to_string).collect();
        Self { report: waits.report.clone(), waits: Some(waits), warnings }
    }
}

impl OpenedRun {
    /// Opens a report, a trace or an experiment folder. A folder's trace goes before its profile,
    /// unless it is damaged. Of a Pajé trace, only the profile can be had.
    pub fn open(path: impl AsRef<Path>, options: OpenOptions) -> Result<Self> {
        let path = path.as_ref();
        let open_report = || options.open(path).map(|report| Self::from(Arc::new(report)));
        let Some(trace) = trace_at(path) else { return open_report() };
        let traced = Self::open_trace(&trace);
        // A rank whose events are missing would look fast, and the others to blame.
        let damage = traced.as_ref().ok().and_then(|run| run.report.definitions().partial_reason());
        if let Some(damage) = damage.filter(|_| path.is_dir())
            && let Ok(mut run) = open_report()
            && run.report.definitions().partial_reason().is_none()
        {
            run.warnings.push(format!("the profile stands in for the partial trace: {damage}"));
            return Ok(run);
        }
        traced.or_else(|error| {
            // The archive may be a report under another name, and the folder may have a profile.
            let Ok(mut run) = open_report() else { return Err(error) };
            if path.is_dir() {
                run.warnings.push(format!("the profile stands in for the trace: {error}"));
            }
            Ok(run)
        })
    }

    fn open_trace(path: &Path) -> Result<Self> {
        let reader = cube_trace::OpenOptions::new().reader(path)?;
        if reader.is_otf2() {
            return Ok(Arc::new(analyze_trace(&reader)?).into());
        }
        let profile = reader.profile()?;
        let warnings = profile.warnings.iter().map(ToString::to_string).collect();
        Ok(Self { report: Arc::new(profile.report), waits: None, warnings })
    }
}
