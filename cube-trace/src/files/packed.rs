//! Gzipped files and tar archives.
//!
//! OTF2's files are read in pieces and side by side, so those are unpacked into a scratch file.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use cube_format::container::Archive;
use cube_format::{ByteSource, Gunzip, RangeReader};
use hashbrown::HashMap;

use super::{Files, has_suffix, is_apple_double};
use crate::{Error, ErrorKind, Result};

/// The content of a stream that may be gzipped.
pub(crate) fn inflated<'a>(mut stream: Box<dyn Read + 'a>) -> Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    stream.by_ref().take(Gunzip::MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzipped = start == Gunzip::MAGIC;
    let whole = Cursor::new(start).chain(stream);
    Ok(if is_gzipped { Box::new(Gunzip::new(whole)) } else { Box::new(whole) })
}

#[cfg(not(target_family = "wasm"))]
type File = std::fs::File;
/// A browser has no files.
#[cfg(target_family = "wasm")]
type File = Cursor<Vec<u8>>;

/// A file without a name, which is gone when the process ends.
struct Scratch(Mutex<File>);

impl Scratch {
    fn new() -> Result<Self> {
        #[cfg(target_family = "wasm")]
        let file = File::default();
        #[cfg(not(target_family = "wasm"))]
        let file = tempfile::tempfile().map_err(no_room)?;
        Ok(Self(Mutex::new(file)))
    }

    fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn append(&self, mut content: impl Read) -> Result<Range<u64>> {
        let mut file = self.file();
        let start = file.seek(SeekFrom::End(0))?;
        let length = io::copy(&mut content, &mut *file).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => no_room(error),
            _ => error.into(),
        })?;
        Ok(start..start + length)
    }
}

fn no_room(error: io::Error) -> Error {
    Error::from(error)
        .context("it cannot be unpacked into the temporary folder, which TMPDIR names")
}

impl ByteSource for Scratch {
    fn size(&self) -> u64 {
        self.file().seek(SeekFrom::End(0)).unwrap_or(0)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

/// The files of a packed trace, under the names that they have when unpacked.
pub(crate) struct Unpacked<'a> {
    scratch: Scratch,
    members: Mutex<HashMap<PathBuf, Range<u64>>>,
    /// Has the files that are gzipped one by one, which are unpacked on first use.
    folder: Option<&'a dyn Files>,
}

impl<'a> Unpacked<'a> {
    /// For a folder that `gzip -r` has packed.
    pub(crate) fn gzipped(folder: &'a dyn Files) -> Result<Self> {
        Ok(Self { scratch: Scratch::new()?, members: Mutex::default(), folder: Some(folder) })
    }

    /// Unpacks the archive at `path`, whose members then lie below it. Also finds its one trace.
    pub(crate) fn tar(files: &dyn Files, path: &Path) -> Result<(Self, PathBuf)> {
        let scratch = Scratch::new()?;
        scratch.append(inflated(files.open(path)?)?)?;
        let members = Archive::scan(&scratch)?.members.into_iter();
        let below = |name: &str| path.join(name.trim_start_matches('/'));
        let members: HashMap<_, _> = members.map(|(name, it)| (below(&name), it.range)).collect();
        let trace = only_trace(&members)?;
        Ok((Self { scratch, members: Mutex::new(members), folder: None }, trace))
    }

    fn range(&self, path: &Path) -> Result<Range<u64>> {
        let mut members = self.members.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(range) = members.get(path) {
            return Ok(range.clone());
        }
        let folder = self.folder.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let stream = folder.open(&path.with_added_extension("gz"))?;
        let range = self.scratch.append(inflated(stream)?)?;
        members.insert(path.to_owned(), range.clone());
        Ok(range)
    }
}

fn only_trace(members: &HashMap<PathBuf, Range<u64>>) -> Result<PathBuf> {
    for suffixes in [&["otf2"][..], &["paje", "trace"]] {
        let paths = members.keys().filter(|path| !is_apple_double(path));
        let mut traces = paths.filter(|path| has_suffix(path, suffixes));
        match (traces.next(), traces.next()) {
            (Some(only), None) => return Ok(only.clone()),
            (Some(_), Some(_)) => {
                let cause = "there are several traces in this archive; unpack it and name one";
                return Err(Error::new(ErrorKind::NotAReport, cause));
            }
            (None, _) => {}
        }
    }
    Err(Error::new(ErrorKind::NotAReport, "there is no *.otf2, *.paje or *.trace in this archive"))
}

impl Files for Unpacked<'_> {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        self.open_at(path, 0)
    }

    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        let range = self.range(path)?;
        Ok(Box::new(RangeReader::new(&self.scratch, range.start.saturating_add(offset)..range.end)))
    }

    fn size(&self, path: &Path) -> Option<u64> {
        self.range(path).ok().map(|range| range.end - range.start)
    }
}
