//! A file under a temporary name, which is renamed when it is whole and removed otherwise.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

#[derive(Debug)]
pub(crate) struct TemporaryFile {
    file: File,
    cursor: u64,
    size_limit: u64,
    name: TemporaryName,
}

#[derive(Debug)]
struct TemporaryName(PathBuf);

impl Drop for TemporaryName {
    fn drop(&mut self) {
        // After a rename there is nothing to remove, and after a failure its cause matters more.
        let _ = fs::remove_file(&self.0);
    }
}

/// Where a report for `path` ends up: behind any link, and whatever directory is current by then.
pub(crate) fn destination(path: &Path) -> io::Result<PathBuf> {
    let Ok(existing) = fs::canonicalize(path) else { return std::path::absolute(path) };
    if !existing.is_file() {
        return Err(io::Error::other("it exists and is not a regular file"));
    }
    // A rename would replace even a report that its owner has made read-only.
    File::options().write(true).open(&existing)?;
    Ok(existing)
}

/// Lets `fill` write a file that appears whole or not at all, so `path` may be one that is being read.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let destination = destination(path)?;
    let mut temporary = TemporaryFile::beside(&destination)?;
    fill(&mut temporary.file)?;
    Ok(temporary.persist(&destination, true)?)
}

impl TemporaryFile {
    /// Creates a hidden file in the folder of `destination`.
    pub(crate) fn beside(destination: &Path) -> io::Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path =
                destination.with_file_name(format!(".cubew-{}-{serial}.tmp", std::process::id()));
            match File::options().read(true).write(true).create_new(true).open(&path) {
                Ok(file) => {
                    let name = TemporaryName(path);
                    return Ok(Self { file, cursor: 0, size_limit: size_limit(), name });
                }
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn seek(&mut self, offset: u64, length: usize) -> io::Result<()> {
        if offset != self.cursor {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        self.cursor = offset + length as u64;
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.name.0
    }

    #[inline]
    fn check_size(&self, size: u64) -> io::Result<()> {
        if size > self.size_limit {
            let cause = format!("the file size limit (ulimit -f) is {} bytes", self.size_limit);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        Ok(())
    }

    /// Extends the file by a range of zeros.
    pub(crate) fn reserve(&mut self, range: Range<u64>) -> io::Result<()> {
        self.check_size(range.end)?;
        self.file.set_len(range.end)?;
        allocate(&self.file, range)
    }

    pub(crate) fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.check_size(offset + bytes.len() as u64)?;
        self.seek(offset, bytes.len())?;
        self.file.write_all(bytes)
    }

    pub(crate) fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.seek(offset, bytes.len())?;
        self.file.read_exact(bytes)
    }

    /// Replaces `destination` in one step, keeping the permissions of a file that is there.
    pub(crate) fn persist(self, destination: &Path, sync: bool) -> io::Result<()> {
        if let Ok(earlier) = fs::metadata(destination) {
            // Some file systems have no permissions, which is no reason to lose the report.
            let _ = self.file.set_permissions(earlier.permissions());
        }
        if sync {
            self.file.sync_all()?;
        }
        close(self.file)?;
        fs::rename(&self.name.0, destination)
    }
}

/// A write past this size would raise `SIGXFSZ`, which ends the program that is being measured.
#[cfg(unix)]
#[allow(unsafe_code, clippy::unnecessary_cast, reason = "`rlim_t` differs between systems")]
fn size_limit() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    if limit.rlim_cur == libc::RLIM_INFINITY { u64::MAX } else { limit.rlim_cur as u64 }
}

#[cfg(not(unix))]
fn size_limit() -> u64 {
    u64::MAX
}

/// Finds a full disk or quota now, if the file system can tell, and not amid a collective write.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[allow(unsafe_code)]
fn allocate(file: &File, range: Range<u64>) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let (start, length) = (range.start as i64, (range.end - range.start) as i64);
    // SAFETY: the descriptor is open, and no memory is passed.
    if unsafe { libc::fallocate(file.as_raw_fd(), 0, start, length) } == 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Err(error),
        _ => Ok(()),
    }
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
fn allocate(_: &File, _: Range<u64>) -> io::Result<()> {
    Ok(())
}

/// Network file systems report a full disk or quota on close, which dropping a `File` ignores.
#[cfg(unix)]
#[allow(unsafe_code)]
fn close(file: File) -> io::Result<()> {
    use std::os::fd::IntoRawFd;
    // SAFETY: the descriptor is open, and `into_raw_fd` has given up its only owner.
    match unsafe { libc::close(file.into_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

#[cfg(not(unix))]
fn close(file: File) -> io::Result<()> {
    file.sync_all()
}
