//! What a path to write to stands for.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::folder_of;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Debug)]
pub(super) enum Destination {
    /// A regular file or a free name. The path is absolute, since the current folder may change.
    File(PathBuf),
    /// What must not be renamed over.
    Stream(File),
}

impl Destination {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(path) {
            Ok(existing) => Some(existing),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path)?;
        let Some(existing) = existing else { return Ok(Self::File(target)) };
        if existing.is_dir() {
            return Err(io::Error::other("it exists and is not a regular file"));
        }
        if is_descriptor(&target) {
            return open_descriptor(&target).map(Self::Stream);
        }
        // Also for a regular file: a rename would replace even one that its owner made read-only.
        let opened = File::options().write(true).open(&target)?;
        Ok(if existing.is_file() { Self::File(target) } else { Self::Stream(opened) })
    }
}

/// Whether `path` is a pipe, a device or an open descriptor such as `/dev/stdout`.
///
/// Those are written to, never replaced, and their names take no suffix.
pub fn is_stream(path: &Path) -> bool {
    let Ok(existing) = fs::metadata(path) else { return false };
    if existing.is_file() {
        return follow_links(path).is_ok_and(|target| is_descriptor(&target));
    }
    !existing.is_dir()
}

/// The name behind all links, which need not exist. The link of a descriptor is not followed.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder_of(path)).is_ok_and(|folder| {
        folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
    })
}

/// A descriptor of this process is duplicated. Opened anew, a job's log would have two positions,
/// and the next line that the job prints would overwrite what was written here.
#[cfg(unix)]
#[allow(unsafe_code)]
fn open_descriptor(path: &Path) -> io::Result<File> {
    use std::os::fd::{BorrowedFd, RawFd};
    let is_own = fs::canonicalize(folder_of(path)).ok() == fs::canonicalize("/dev/fd").ok();
    let number = path.file_name().and_then(|name| name.to_str()?.parse::<RawFd>().ok());
    match number {
        Some(number) if is_own => {
            // SAFETY: the descriptor's entry exists, so it is open, and it is only duplicated.
            let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
            Ok(descriptor.try_clone_to_owned()?.into())
        }
        _ => File::options().append(true).open(path),
    }
}

#[cfg(not(unix))]
fn open_descriptor(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}
