//! The JSON report. Later releases may add fields; any other change raises the version.

use std::path::Path;

use serde::Deserialize;

use super::{Contents, Entry, Snapshot};
use crate::{Error, ErrorKind, Quantity, Result, Value};

pub(super) const FORMAT: &str = "cube-timers";
pub(super) const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Heading {
    format: Option<String>,
    version: Option<u32>,
}

impl Snapshot {
    /// The snapshot as JSON, with nothing lost.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.contents).expect("all keys are strings") + "\n"
    }

    /// Reads what [`Snapshot::to_json`] of this or an earlier release gave.
    pub fn from_json(text: &str) -> Result<Self> {
        let text = cubew::text::without_mark(text);
        let malformed = |error: serde_json::Error| {
            Error::new(ErrorKind::Syntax, format!("malformed JSON: {error}")).caused_by(error)
        };
        let heading: Heading = serde_json::from_str(text).map_err(malformed)?;
        match (heading.format.as_deref(), heading.version) {
            (Some(FORMAT), Some(VERSION)) => {}
            (Some(FORMAT), Some(other)) => {
                let cause = format!("it has version {other}, and this release reads {VERSION}");
                return Err(Error::new(ErrorKind::Unsupported, cause));
            }
            _ => return Err(Error::new(ErrorKind::NotAReport, "it is no report of cube-timers")),
        }
        let contents: Contents = serde_json::from_str(text).map_err(malformed)?;
        contents.check().map_err(|cause| Error::new(ErrorKind::Damaged, cause))?;
        Ok(Self { contents, process: None })
    }

    /// Reads a JSON report.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let text = std::fs::File::open(&path).map_err(Error::from).and_then(cubew::text::read);
        text.and_then(|text| Self::from_json(&text)).map_err(|error| error.in_file(path))
    }
}

impl Contents {
    fn check(&self) -> Result<(), String> {
        if self.quantities.first() != Some(&Quantity::time("time")) {
            return Err("the first quantity is not the wall time".into());
        }
        for (at, path) in self.paths.iter().enumerate() {
            if path.parent.is_some_and(|up| up >= at || path.timer || self.paths[up].timer) {
                return Err(format!("path {at} has no earlier region for a parent"));
            }
        }
        for entry in self.entries() {
            let has_time = matches!(entry.values.first(), Some(Some(Value::Integer(0..))));
            if entry.path >= self.paths.len() {
                return Err(format!("there is no path {}", entry.path));
            } else if entry.values.len() != self.quantities.len() || !has_time {
                return Err(format!("the values of path {} do not fit the quantities", entry.path));
            }
        }
        let mut last_thread = vec![None; self.paths.len()];
        for thread in &self.threads {
            for &Entry { path, .. } in &thread.entries {
                if last_thread[path].replace(thread.number) == Some(thread.number) {
                    return Err(format!("thread {} has path {path} twice", thread.number));
                }
            }
        }
        Ok(())
    }
}
