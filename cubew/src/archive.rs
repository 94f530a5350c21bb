//! Lays members out one after the other in the growing file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cube_format::{anchor, container};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::replace::Replacement;
use crate::window::Window;
use crate::{Definitions, Options, Result};

#[derive(Debug)]
pub(crate) struct Archive {
    window: Window,
    end: u64,
    modified: u64,
    replacement: Replacement,
}

/// Now or, for reproducible files, the time in `SOURCE_DATE_EPOCH`.
fn modification_time() -> u64 {
    let fixed = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|text| text.parse().ok());
    fixed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()))
}

impl Archive {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let (replacement, file) = Replacement::begin(path)?;
        Ok(Self { window: Window::new(file), end: 0, modified: modification_time(), replacement })
    }

    /// Where the file grows.
    pub(crate) fn folder(&self) -> &Path {
        &self.replacement.folder
    }

    /// Writes a member's header and returns where its bytes go.
    pub(crate) fn begin_member(&mut self, name: &str, size: u64) -> Result<u64> {
        self.write_all(&container::header(name, size, self.modified)?)?;
        Ok(self.end)
    }

    /// Announces that the next `size` bytes will be written.
    pub(crate) fn prepare(&mut self, size: u64) -> Result<()> {
        Ok(self.window.prepare(self.end..self.end + size)?)
    }

    /// Moves past the member at `start`. What was not written of it reads as zeros.
    pub(crate) fn end_member(&mut self, start: u64, size: u64) -> Result<()> {
        self.end = start + size;
        Ok(self.write_all(&container::padding(size))?)
    }

    pub(crate) fn add_member(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let start = self.begin_member(name, bytes.len() as u64)?;
        self.write_all(bytes)?;
        self.end_member(start, bytes.len() as u64)
    }

    /// Leaves the next `size` bytes to others. Returns the file's present name and their offset.
    pub(crate) fn leave(&mut self, size: u64) -> Result<(PathBuf, u64)> {
        Ok((self.window.skip(self.end..self.end + size)?.to_owned(), self.end))
    }

    pub(crate) fn recreate(&mut self, create: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
        Ok(self.window.file().recreate(create)?)
    }

    #[inline]
    pub(crate) fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        Ok(self.window.write_at(offset, bytes)?)
    }

    /// Where the next member's header goes.
    pub(crate) fn end(&self) -> u64 {
        self.end
    }

    pub(crate) fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        Ok(self.window.read_at(offset, bytes)?)
    }

    /// Takes back the member whose header is at `end`.
    pub(crate) fn truncate(&mut self, end: u64) -> Result<()> {
        self.end = end;
        Ok(self.window.truncate(end)?)
    }

    /// Adds the anchor and gives the file its name.
    pub(crate) fn finish(mut self, definitions: &Definitions, options: Options) -> Result<()> {
        let header_start = self.end;
        let start = self.begin_member(anchor::MEMBER_NAME, 0)?;
        if options.compress {
            let mut encoder = GzEncoder::new(&mut self, Compression::new(2));
            anchor::write(definitions, &mut encoder)?;
            encoder.finish()?;
        } else {
            anchor::write(definitions, &mut self)?;
        }
        // The last member must not fill its last block; every reader ignores this byte.
        if self.end.is_multiple_of(container::BLOCK) {
            self.write_all(if options.compress { b"\0" } else { b"\n" })?;
        }
        let size = self.end - start;
        self.write_at(header_start, &container::header(anchor::MEMBER_NAME, size, self.modified)?)?;
        self.end_member(start, size)?;
        self.write_all(&container::END)?;
        Ok(self.replacement.finish(self.window.into_file()?, options.sync)?)
    }
}

/// Appends.
impl Write for Archive {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.window.write_at(self.end, bytes)?;
        self.end += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
