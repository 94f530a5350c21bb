//! Notes which files are read, and how much of them.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Files;
use crate::Result;

/// Learns the bytes of a read and those so far, and may fail it.
type OnRead<'a> = &'a (dyn Fn(usize, u64) -> io::Result<()> + Sync);

pub(crate) struct Watched<'a> {
    files: &'a dyn Files,
    opened: Mutex<Vec<PathBuf>>,
    bytes: AtomicU64,
    on_read: OnRead<'a>,
}

impl<'a> Watched<'a> {
    pub(crate) fn new(files: &'a dyn Files, on_read: OnRead<'a>) -> Self {
        Self { files, opened: Mutex::default(), bytes: AtomicU64::new(0), on_read }
    }

    /// The file that was opened first, and then the others by name.
    pub(crate) fn opened(&self) -> Vec<PathBuf> {
        let mut paths = self.opened.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut others = paths.split_off(paths.len().min(1));
        others.sort();
        others.dedup();
        paths.extend(others);
        paths
    }

    fn watch<'s>(&'s self, stream: Box<dyn Read + 's>, path: Option<&Path>) -> Box<dyn Read + 's> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        opened.extend(path.map(Path::to_owned));
        Box::new(Counted { stream, watched: self })
    }
}

impl Files for Watched<'_> {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Ok(self.watch(self.files.open(path)?, Some(path)))
    }

    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        Ok(self.watch(self.files.open_at(path, offset)?, (offset == 0).then_some(path)))
    }
}

struct Counted<'a> {
    stream: Box<dyn Read + 'a>,
    watched: &'a Watched<'a>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let before = self.watched.bytes.fetch_add(count as u64, Ordering::Relaxed);
        (self.watched.on_read)(count, before + count as u64)?;
        Ok(count)
    }
}
