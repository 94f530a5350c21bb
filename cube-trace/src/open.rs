//! Where the files of a trace come from, and how they are read.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::{Error, ErrorKind, Result, Trace, otf2, paje};

/// Opens the files of a trace: on a disk, in a browser or anywhere else.
pub trait Files: Sync {
    /// A stream of the file at `path`, which is the trace's own or lies in its folder or below.
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>>;
}

struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }
}

/// Notes which files are opened.
struct Watched<'a>(&'a dyn Files, Mutex<Vec<PathBuf>>);

impl Files for Watched<'_> {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        let stream = self.0.open(path)?;
        self.1.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        Ok(stream)
    }
}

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

    /// Reads a Pajé file, an OTF2 anchor (`*.otf2`), or the anchor in a folder.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Trace> {
        match path.as_ref() {
            folder if folder.is_dir() => {
                self.open_in(&Disk, otf2::anchor_in(folder).map_err(|error| error.in_file(folder))?)
            }
            file => self.open_in(&Disk, file),
        }
    }

    /// Reads a trace from `files`.
    pub fn open_in(self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Trace> {
        let path = path.as_ref();
        self.read(files, path).map_err(|error| error.in_file(path))
    }

    fn read(self, files: &dyn Files, path: &Path) -> Result<Trace> {
        if !(self.units_per_second.is_finite() && self.units_per_second > 0.0) {
            return Err(Error::new(ErrorKind::Invalid, "the unit of time must be positive"));
        }
        let watched = Watched(files, Mutex::default());
        let mut trace = match otf2::is_anchor(path) {
            true => otf2::read(&watched, path)?,
            false => paje::read(&watched, path, self)?,
        };
        trace.files = watched.1.into_inner().unwrap_or_else(PoisonError::into_inner);
        match trace.warnings.iter().find(|warning| self.is_strict && warning.flaw.is_violation()) {
            Some(warning) => Err(Error::new(ErrorKind::Syntax, warning.cause())),
            None => Ok(trace),
        }
    }
}
