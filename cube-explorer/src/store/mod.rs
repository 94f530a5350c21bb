//! Where reports, traces and the files around them come from.

mod added;
#[cfg(feature = "server")]
mod folders;
mod trace_part;

use std::io::Read;
use std::sync::Arc;

use cube_trace::TraceReader;
use cuber::{Error, ErrorKind, OpenOptions, Report, Result};
use serde_json::{Map, Value};

use crate::protocol::FileEntry;
pub use added::AddedFiles;
#[cfg(feature = "server")]
pub use folders::Folders;
#[cfg(feature = "server")]
pub(crate) use folders::within;

/// The files beside a report that some answer reads. `*` stands for the report's stem.
pub(crate) const CONFIGURATION_FILE: &str = "scorep.cfg";
pub(crate) const STATE_FILE: &str = "*.view.json";
pub(crate) const STATISTICS_FILE: &str = "*.stat";

/// What Score-P calls the anchor of the trace beside its report.
const ANCHOR: &str = "traces.otf2";
/// A larger trace is not read until the user asks for it.
const SMALL_TRACE_BYTES: u64 = 256 << 20;
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The content of a source file, or of a report's companion.
fn text_of(file: impl Read) -> Result<String> {
    cuber::text::read_up_to(MAX_TEXT_BYTES, file)
}

/// A pass over a trace.
type ReadTrace<'a> = &'a mut dyn FnMut(TraceReader<'_>) -> Result<()>;

/// All that an [`Explorer`](crate::Explorer) can reach. Paths come from the page, so check them.
pub trait Store: Send + Sync {
    /// What a folder holds. The empty path is the top.
    fn list(&self, folder: &str) -> Result<Vec<FileEntry>>;

    /// The names of the symbolic links in a folder that lead to what the store does not offer.
    fn links_outside(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Opens a report.
    fn open(&self, path: &str, options: OpenOptions) -> Result<Report>;

    /// The report to show: by default in its interpreted view.
    fn report(&self, path: &str) -> Result<Arc<Report>> {
        self.open(path, OpenOptions::new()).map(Arc::new)
    }

    /// The path of the report that a file or a folder stands for, if any.
    fn report_in(&self, path: &str) -> Option<String> {
        Some(path.to_owned())
    }

    /// The report to show first.
    fn first(&self) -> Option<String> {
        None
    }

    /// Lets `read` make a pass over a whole trace.
    fn read_trace(&self, path: &str, read: ReadTrace<'_>) -> Result<()>;

    /// The trace that belongs to a report, or with none the trace to show first, and whether it is
    /// small enough to be read unasked. A trace belongs to itself.
    fn trace_of(&self, report: Option<&str>) -> Option<(String, bool)>;

    /// A text that changes when the report does, which is then opened anew.
    fn version(&self, _path: &str) -> String {
        String::new()
    }

    /// The text of a file in the report's folder. `*` in `name` stands for the report's stem.
    fn read_beside(&self, _path: &str, _name: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// The text of a source file.
    fn read_source(&self, _file: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// The addresses of the user's plugins, relative to the page.
    fn plugins(&self) -> Vec<String> {
        Vec::new()
    }

    /// The user's preferences by name, or `None` if the browser must keep them.
    fn preferences(&self) -> Result<Option<Map<String, Value>>> {
        Ok(None)
    }

    /// Changes one of them, and leaves the others as another window may have set them.
    fn set_preference(&self, _name: &str, _value: &Value) -> Result<()> {
        Err(read_only())
    }

    /// Whether the store implements the two methods that write.
    fn can_write(&self) -> bool {
        false
    }

    /// Writes what [`read_beside`](Self::read_beside) reads.
    fn write_beside(&self, _path: &str, _name: &str, _text: &str) -> Result<()> {
        Err(read_only())
    }

    /// Saves a report as a new file `name` beside the one at `path`, and returns its path.
    fn save_beside(&self, _path: &str, _name: &str, _report: &Report) -> Result<String> {
        Err(read_only())
    }
}

impl dyn Store + '_ {
    /// The result of a pass over a trace, or over the part of it that the path names.
    pub(crate) fn with_trace<T>(
        &self,
        path: &str,
        read: impl Fn(TraceReader<'_>) -> Result<T>,
    ) -> Result<T> {
        let (whole, part) = trace_part::split(path);
        let mut result = None;
        self.read_trace(whole, &mut |reader| {
            result = Some(read(trace_part::choose(reader, part)?)?);
            Ok(())
        })?;
        Ok(result.expect("a store that succeeds has made the pass"))
    }
}

fn read_only() -> Error {
    Error::new(ErrorKind::Unsupported, "nothing can be saved here")
}
