//! The traces among the files that are served, and which report each belongs to.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use cube_trace::{Disk, Files, TraceReader, is_archive_name, is_trace_name};
use cuber::files::stem_or_zip as stem;
use cuber::{Error, ErrorKind, Result};
use hashbrown::HashSet;

use super::memory::Budget;
use super::{Folders, within};
use crate::store::{ANCHOR, SMALL_TRACE_BYTES, Store};

/// A trace of more files is not read until the user asks for it.
const FEW_FILES: usize = 2048;
/// Pajé has no fixed suffix, but starts with a definition or a comment, which no report does.
pub(super) fn is_trace(file: &Path) -> bool {
    let starts_like_paje = || {
        let mut head = Vec::new();
        File::open(file).and_then(|it| it.take(1024).read_to_end(&mut head)).ok()?;
        let head = head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&head);
        head.trim_ascii_start().first().map(|first| b"%#".contains(first))
    };
    let is_report = stem(&file.to_string_lossy()).is_some();
    let has_suffix = is_trace_name(file) || is_archive_name(file);
    file.is_file() && !is_report && (has_suffix || starts_like_paje() == Some(true))
}

/// Unless a trace is named, a report that is named brings the one that Score-P wrote beside it.
pub(super) fn with_companions(paths: &[PathBuf]) -> Vec<PathBuf> {
    let names_trace = paths.iter().any(|path| is_trace(path) || path.join(ANCHOR).is_file());
    let mut all: Vec<PathBuf> = Vec::new();
    let mut anchors = HashSet::new();
    for path in paths {
        let anchor = path.with_file_name(ANCHOR);
        let is_plain_file = anchor.symlink_metadata().is_ok_and(|it| it.is_file());
        let is_wanted =
            !names_trace && path.is_file() && is_plain_file && anchors.insert(anchor.clone());
        all.push(path.clone());
        all.extend(is_wanted.then_some(anchor));
    }
    all
}

/// The files of a trace name each other, and none may lead out of this folder.
struct Confined<'a>(&'a Path);

impl Confined<'_> {
    fn real(&self, path: &Path) -> Result<PathBuf> {
        // OTF2 needs no file for a location without events, so absence must be told from a refusal.
        let folder = path.parent().and_then(|folder| within(self.0, folder));
        if let Some(Err(error)) = folder.map(|_| path.symlink_metadata()) {
            return Err(error.into());
        }
        let cause = "there is no such file among those that are served";
        within(self.0, path).ok_or_else(|| Error::new(ErrorKind::Invalid, cause))
    }
}

impl Files for Confined<'_> {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Disk.open(&self.real(path)?)
    }

    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        Disk.open_at(&self.real(path)?, offset)
    }
}

impl Folders {
    /// Sets the unit of the times in Pajé traces: 1000 if they are milliseconds.
    pub fn set_trace_units_per_second(&mut self, units_per_second: f64) {
        self.trace_options = self.trace_options.units_per_second(units_per_second);
    }

    /// Lets `read` make a pass over a trace.
    pub(super) fn read_confined<T>(
        &self,
        path: &str,
        read: impl FnOnce(TraceReader<'_>) -> Result<T>,
    ) -> Result<T> {
        let (root, file) = self.resolve(path)?;
        if !is_trace(&file) {
            return Err(Error::new(ErrorKind::Invalid, "it is no Pajé or OTF2 trace").in_file(path));
        }
        let limit = if root == file { root.parent().unwrap_or(root) } else { root };
        let files = Confined(limit);
        let budget = Budget::default();
        let guard = |bytes| budget.count(bytes);
        let reader = self.trace_options.reader_in(&files, &file)?.guarded(&guard);
        budget.end(&file, read(reader))
    }

    /// The path itself if it is a trace, or the only trace of a folder that has no report.
    pub(crate) fn trace_at(&self, path: &str) -> Option<String> {
        if is_trace(&self.resolve(path).ok()?.1) {
            return Some(path.to_owned());
        }
        let mut files = self.list(path).ok()?.into_iter().filter(|entry| !entry.is_folder);
        files.next().filter(|only| only.is_trace && files.next().is_none()).map(|it| it.path)
    }

    /// The trace that is named after a report, or else the one in its folder.
    pub(super) fn trace_beside(&self, path: &str) -> Option<String> {
        let report = self.report_at(path).ok()?;
        let (_, file) = self.resolve(&report).ok()?;
        if is_trace(&file) {
            return Some(report);
        }
        let (own, _) = self.split(&report)?;
        let partner = if self.roots.len() == 2 { 1 - own } else { own + 1 };
        let is_named = || self.report_at(&self.roots[own].0).is_ok_and(|named| named == report);
        let named = self.roots.get(partner).and_then(|(name, _)| self.trace_at(name));
        named.filter(|_| is_named()).or_else(|| {
            let anchor = Some(file.with_file_name(ANCHOR)).filter(|anchor| anchor.is_file())?;
            let served = self.roots.iter().find(|(_, real)| *real == anchor);
            let sibling = || Path::new(&report).with_file_name(ANCHOR).display().to_string();
            let sibling = served.map_or_else(sibling, |(name, _)| name.clone());
            self.resolve(&sibling).is_ok_and(|(_, real)| real == anchor).then_some(sibling)
        })
    }

    /// The size of a trace, unless it has too many files to count them at once.
    pub(crate) fn trace_bytes(&self, path: &str) -> Option<u64> {
        let (_, file) = self.resolve(path).ok()?;
        let parts = file.with_extension("").read_dir().into_iter().flatten().flatten();
        let files: Vec<_> = parts.map(|part| part.path()).take(FEW_FILES).chain([file]).collect();
        let sizes = files.iter().filter_map(|file| file.metadata().ok()).map(|it| it.len());
        (files.len() <= FEW_FILES).then(|| sizes.sum())
    }

    pub(super) fn is_small_trace(&self, path: &str) -> bool {
        self.trace_bytes(path).is_some_and(|bytes| bytes <= SMALL_TRACE_BYTES)
    }
}
