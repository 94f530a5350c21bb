//! The one way to replace a file: it grows under a temporary name, and is renamed when it is whole.

mod access;
mod destination;
mod signals;
mod temporary;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use destination::Destination;
pub use destination::is_stream;
pub use signals::remove_temporary_files_on_signals;
pub(crate) use temporary::TemporaryFile;

/// Lets `fill` write a file that appears whole or not at all, so `path` may be one that is being read.
///
/// Reports are put in place by the same rules:
///
/// - An earlier file stays intact until the new one is on the disk. The new one gets its mode, group
///   and access list, and is at no time more readable. A read-only file is not replaced.
/// - A symbolic link is written through, even if its target does not exist yet.
/// - A pipe, a device or an open descriptor such as `/dev/stdout` is written to directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// cubew::write_whole(&path, |file| file.write_all(b"second run"))?;
/// assert_eq!(std::fs::read(&path)?, b"second run");
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If `fill` fails, or if the file cannot be written. An earlier file then stays as it was.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    match Destination::open(path)? {
        Destination::Stream(mut stream) => fill(&mut stream),
        Destination::File(path) => {
            let mut temporary = TemporaryFile::replacing(&path)?;
            fill(temporary.file())?;
            Ok(temporary.rename_to(&path, false)?)
        }
    }
}

/// Where a file goes that is not written from front to back.
#[derive(Debug)]
pub(crate) struct Replacement {
    destination: Destination,
    /// The folder of the temporary file.
    pub(crate) folder: PathBuf,
}

impl Replacement {
    /// Also gives the file to fill. That for a stream lies in the system's temporary folder.
    pub(crate) fn begin(path: &Path) -> io::Result<(Self, TemporaryFile)> {
        let destination = Destination::open(path)?;
        let temporary = match &destination {
            Destination::File(path) => TemporaryFile::replacing(path)?,
            Destination::Stream(_) => TemporaryFile::private(&std::env::temp_dir())?,
        };
        let folder = folder_of(temporary.path()).to_owned();
        Ok((Self { destination, folder }, temporary))
    }

    /// With `sync`, a file that replaces none waits for the disk too.
    pub(crate) fn finish(self, temporary: TemporaryFile, sync: bool) -> io::Result<()> {
        match self.destination {
            Destination::File(path) => temporary.rename_to(&path, sync),
            Destination::Stream(mut stream) => temporary.copy_to(&mut stream),
        }
    }
}

fn folder_of(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}
