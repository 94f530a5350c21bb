//! Gathers small writes at nearby offsets into large ones.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::replace::TemporaryFile;

const CAPACITY: u64 = 512 << 10;
/// From this size on, a copy costs more than a system call.
const DIRECT_BYTES: usize = 128 << 10;
/// From this size on, allocating ahead saves more than its system call costs.
const PREPARED_BYTES: u64 = 1 << 20;

/// A buffer over the end of a file. It only moves forward and nothing beyond it has been written,
/// so its gaps can go to the file as zeros.
#[derive(Debug)]
pub(crate) struct Window {
    file: TemporaryFile,
    start: u64,
    buffer: Vec<u8>,
}

impl Window {
    pub(crate) fn new(file: TemporaryFile) -> Self {
        Self { file, start: 0, buffer: Vec::with_capacity(CAPACITY as usize) }
    }

    #[inline]
    pub(crate) fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let end = offset + bytes.len() as u64;
        if offset < self.start || end > self.start + CAPACITY || bytes.len() >= DIRECT_BYTES {
            return self.write_outside(offset, bytes);
        }
        self.put(offset, bytes);
        Ok(())
    }

    #[inline]
    fn put(&mut self, offset: u64, bytes: &[u8]) {
        let at = (offset - self.start) as usize;
        if let Some(written_before) = self.buffer.get_mut(at..at + bytes.len()) {
            written_before.copy_from_slice(bytes);
        } else {
            self.buffer.resize(at, 0);
            self.buffer.extend_from_slice(bytes);
        }
    }

    fn write_outside(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let end = offset + bytes.len() as u64;
        if end > self.start {
            self.flush()?;
        }
        if offset < self.start || bytes.len() >= DIRECT_BYTES {
            self.start = self.start.max(end);
            self.prepare(offset..end)?;
            return self.file.write_at(offset, bytes);
        }
        // Rows that were skipped just now are likely to come next.
        self.start = self.start.max(offset.saturating_sub(CAPACITY / 2));
        self.put(offset, bytes);
        Ok(())
    }

    /// Lets the file system find room for a large range at once.
    pub(crate) fn prepare(&mut self, range: Range<u64>) -> io::Result<()> {
        if range.end - range.start < PREPARED_BYTES { Ok(()) } else { self.file.prepare(range) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.write_at(self.start, &self.buffer)?;
        self.start += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    pub(crate) fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.flush()?;
        self.file.read_at(offset, bytes)
    }

    /// Drops all from `size` on, which is the one way for the window to move back.
    pub(crate) fn truncate(&mut self, size: u64) -> io::Result<()> {
        self.flush()?;
        self.start = size;
        self.file.truncate(size)
    }

    /// Moves past a range at the end of the file that others fill, and names the file.
    pub(crate) fn skip(&mut self, range: Range<u64>) -> io::Result<&Path> {
        self.flush()?;
        self.start = range.end;
        self.file.reserve(range)?;
        Ok(self.file.path())
    }

    pub(crate) fn file(&mut self) -> &mut TemporaryFile {
        &mut self.file
    }

    pub(crate) fn into_file(mut self) -> io::Result<TemporaryFile> {
        self.flush()?;
        Ok(self.file)
    }
}
