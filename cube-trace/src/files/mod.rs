//! Where the files of a trace come from.

mod packed;
mod watched;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

pub(crate) use packed::{Unpacked, inflated};
pub(crate) use watched::Watched;

use crate::Result;

/// Opens the files of a trace: on a disk, in a browser or anywhere else.
pub trait Files: Sync {
    /// A stream of the file at `path`, which is the trace's own or lies in its folder or below.
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>>;

    /// A stream of a file from a byte on, which is empty if the file is shorter.
    ///
    /// OTF2's files are opened anew for each piece, so that a trace may have more of them than can
    /// be open at once. Implement this unless all files are small.
    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        let mut stream = self.open(path)?;
        io::copy(&mut stream.by_ref().take(offset), &mut io::sink())?;
        Ok(stream)
    }

    /// The bytes in a file, if that is known. It serves to show progress.
    fn size(&self, _path: &Path) -> Option<u64> {
        None
    }
}

/// The files on this machine.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }

    fn open_at(&self, path: &Path, offset: u64) -> Result<Box<dyn Read + '_>> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(Box::new(file))
    }

    fn size(&self, path: &Path) -> Option<u64> {
        path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
    }
}

/// Whether a file's name ends in one of `suffixes`, in any letter case, and perhaps `.gz`.
pub(crate) fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let plain = name.strip_suffix(".gz").unwrap_or(&name);
    plain.rsplit_once('.').is_some_and(|(_, suffix)| suffixes.contains(&suffix))
}

/// macOS packs a file `._NAME` with the attributes of each file `NAME`.
pub(crate) fn is_apple_double(path: &Path) -> bool {
    path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"._")
}

/// Whether a file's name is that of a trace, which may be gzipped. A Pajé file may have any other.
pub fn is_trace_name(path: &Path) -> bool {
    has_suffix(path, &["otf2", "paje", "trace"])
}

/// Whether a file's name is that of a tar archive, which may hold a trace.
pub fn is_archive_name(path: &Path) -> bool {
    has_suffix(path, &["tar", "tgz"])
}
