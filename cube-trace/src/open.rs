//! How a trace is read.

use std::path::Path;

use crate::{Files, Result, Trace, TraceReader};

/// How a trace is read.
#[derive(Clone, Copy, Debug)]
pub struct OpenOptions {
    pub(crate) is_strict: bool,
    pub(crate) units_per_second: f64,
}

impl Default for OpenOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl OpenOptions {
    /// Lenient reading, with Pajé's times taken as seconds.
    pub fn new() -> Self {
        Self { is_strict: false, units_per_second: 1.0 }
    }

    /// Fails on what breaks the format's rules, instead of mending it with a warning.
    #[must_use]
    pub fn strict(self, is_strict: bool) -> Self {
        Self { is_strict, ..self }
    }

    /// The unit of a Pajé trace's times: 1000 if they are milliseconds.
    #[must_use]
    pub fn units_per_second(self, units_per_second: f64) -> Self {
        Self { units_per_second, ..self }
    }

    /// Finds a trace, to read a part of it or to sum it up without holding it in memory.
    ///
    /// `path` is a Pajé file, an OTF2 anchor (`*.otf2`), the folder of an anchor, or a tar archive
    /// of one trace. Files may be gzipped.
    pub fn reader<'a>(self, path: impl AsRef<Path>) -> Result<TraceReader<'a>> {
        TraceReader::on_disk(self, path.as_ref())
    }

    /// Like [`reader`](Self::reader), for a trace among `files`.
    pub fn reader_in(self, files: &dyn Files, path: impl AsRef<Path>) -> Result<TraceReader<'_>> {
        TraceReader::new(self, files, path.as_ref())
    }

    /// Reads a whole trace into memory. [`reader`](Self::reader) says what `path` may be.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Trace> {
        self.reader(path)?.load()
    }

    /// Reads a whole trace from `files`.
    pub fn open_in(self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Trace> {
        self.reader_in(files, path)?.load()
    }
}

impl Trace {
    /// Reads a trace from disk, leniently. [`OpenOptions`] has the other ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(path)
    }
}
