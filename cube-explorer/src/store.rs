//! Where reports, and the files around them, come from.

use std::io::Read;
use std::sync::Arc;

pub(crate) use cuber::files::stem_or_zip as stem;
use cuber::{Error, ErrorKind, OpenOptions, Report, Result};
use serde::Serialize;
use serde_json::{Map, Value};

const MAX_TEXT_BYTES: u64 = 16 << 20;

/// The content of a source file, or of a report's companion.
pub(crate) fn text_of(file: impl Read) -> Result<String> {
    cuber::text::read_up_to(MAX_TEXT_BYTES, file)
}

/// A report, a trace or a folder that a [`Store`] offers.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) is_folder: bool,
    pub(crate) is_trace: bool,
    pub(crate) bytes: u64,
}

impl Entry {
    /// A report that the store opens as `path`.
    pub fn report(name: &str, path: &str, bytes: u64) -> Self {
        Self {
            name: name.to_owned(),
            path: path.to_owned(),
            is_folder: false,
            is_trace: false,
            bytes,
        }
    }

    /// A folder that the store lists as `path`.
    pub fn folder(name: &str, path: &str) -> Self {
        Self { is_folder: true, ..Self::report(name, path, 0) }
    }
}

/// All that an [`Explorer`](crate::Explorer) can reach. Paths come from the page, so check them.
pub trait Store: Send + Sync {
    /// What a folder holds. The empty path is the top.
    fn list(&self, folder: &str) -> Result<Vec<Entry>>;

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

    /// Reads a trace, or the part of it that the path names.
    #[cfg(feature = "server")]
    fn open_trace(&self, path: &str) -> Result<cube_trace::Trace> {
        Err(no_traces().in_file(path))
    }

    /// Counts what a trace holds, without keeping it.
    #[cfg(feature = "server")]
    fn sum_up_trace(&self, path: &str) -> Result<cube_trace::Summary> {
        Err(no_traces().in_file(path))
    }

    /// The trace that belongs to a report, or with none the trace to show first, and whether it is
    /// small enough to be read unasked. A trace belongs to itself.
    fn trace_of(&self, _report: Option<&str>) -> Option<(String, bool)> {
        None
    }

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

#[cfg(feature = "server")]
fn no_traces() -> Error {
    Error::new(ErrorKind::Unsupported, "no traces can be read here")
}

fn read_only() -> Error {
    Error::new(ErrorKind::Unsupported, "nothing can be saved here")
}
