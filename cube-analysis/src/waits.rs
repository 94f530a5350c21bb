//! The wait states of a trace, as a report with the whole metric tree.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_trace::TraceReader;
use cube_trace::waits::WaitStates;
use cuber::Result;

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
pub fn trace_at(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        let anchors = ["traces.otf2", "traces.otf2.gz"].map(|name| path.join(name));
        return anchors.into_iter().find(|anchor| anchor.is_file());
    }
    cube_trace::is_trace_name(path).then(|| path.to_owned())
}
