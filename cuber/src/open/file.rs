//! Files as sources of bytes. They are read, not mapped: a mapped file that is cut kills the process.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::choose::choose;
use super::{Input, into_memory};
use crate::{ByteSource, Error, Result};

struct FileBytes {
    file: File,
    opened: Metadata,
}

/// Opens the file that `path` means. The second result is the rest of a path into a zip file.
pub(super) fn open(path: &Path) -> Result<(Input, PathBuf)> {
    let outer = path.ancestors().find(|ancestor| ancestor.is_file()).unwrap_or(path);
    let inside = path.strip_prefix(outer).unwrap_or(Path::new("")).to_owned();
    let mut path = outer.to_owned();
    if path.is_dir() {
        let names = path.read_dir()?.map(|entry| Ok(entry?.file_name().into()));
        path.push(choose(names.collect::<io::Result<_>>()?)?);
    }
    let file = File::open(&path).map_err(|error| Error::from(error).in_file(&path))?;
    let opened = file.metadata()?;
    let bytes =
        if opened.is_file() { Arc::new(FileBytes { file, opened }) } else { into_memory(file)? };
    Ok((Input { path, bytes }, inside))
}

impl ByteSource for FileBytes {
    fn size(&self) -> u64 {
        self.opened.len()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let read = read_exact_at(&self.file, offset, buffer);
        // Rows of a file that was overwritten in place would be another report's numbers.
        let now = self.file.metadata()?;
        if now.len() != self.opened.len() || now.modified().ok() != self.opened.modified().ok() {
            return Err(io::Error::other("the file has changed since it was opened"));
        }
        read
    }
}

#[cfg(unix)]
fn read_exact_at(file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(not(unix))]
fn read_exact_at(mut file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
    use std::io::{Read, Seek};
    static CURSOR: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _only_reader = CURSOR.lock();
    file.seek(io::SeekFrom::Start(offset))?;
    file.read_exact(buffer)
}
