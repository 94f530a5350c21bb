//! A file under a temporary name, which is renamed when it is whole and removed otherwise.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use super::signals::Registration;
use super::{access, folder_of};

#[derive(Debug)]
pub(crate) struct TemporaryFile {
    file: File,
    cursor: u64,
    size_limit: u64,
    name: TemporaryName,
}

#[derive(Debug)]
struct TemporaryName {
    path: PathBuf,
    /// The process that made the file. A child that it forks must leave the file alone.
    creator: u32,
    _registration: Registration,
}

impl TemporaryName {
    fn check_process(&self) -> io::Result<()> {
        if self.creator == std::process::id() {
            return Ok(());
        }
        Err(io::Error::other(format!("it belongs to the parent process {}", self.creator)))
    }
}

impl Drop for TemporaryName {
    fn drop(&mut self) {
        if self.check_process().is_ok() {
            // After a rename there is nothing to remove, and after a failure its cause matters more.
            let _ = fs::remove_file(&self.path);
        }
    }
}

impl TemporaryFile {
    /// Creates a hidden file beside `destination`, which is no more readable than that.
    pub(super) fn replacing(destination: &Path) -> io::Result<Self> {
        if !destination.exists() {
            return Self::create(folder_of(destination), File::options());
        }
        let temporary = Self::private(folder_of(destination))?;
        access::copy(destination, &temporary.file);
        Ok(temporary)
    }

    /// Creates a hidden file that only its owner can read.
    pub(crate) fn private(folder: &Path) -> io::Result<Self> {
        let mut options = File::options();
        access::make_private(&mut options);
        Self::create(folder, options)
    }

    fn create(folder: &Path, mut options: OpenOptions) -> io::Result<Self> {
        static SERIAL: AtomicU32 = AtomicU32::new(0);
        let creator = std::process::id();
        options.read(true).write(true).create_new(true);
        loop {
            let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
            let path = folder.join(format!(".cubew-{creator}-{serial}.tmp"));
            // First, so that no signal finds a file that is not on the list.
            let registration = Registration::new(&path)?;
            match options.open(&path) {
                Ok(file) => {
                    let name = TemporaryName { path, creator, _registration: registration };
                    return Ok(Self { file, cursor: 0, size_limit: size_limit(), name });
                }
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                Err(error) => return Err(error),
            }
        }
    }

    pub(super) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    fn seek(&mut self, offset: u64, length: usize) -> io::Result<()> {
        self.name.check_process()?;
        if offset != self.cursor {
            self.file.seek(SeekFrom::Start(offset))?;
        }
        self.cursor = offset + length as u64;
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.name.path
    }

    #[inline]
    fn check_size(&self, size: u64) -> io::Result<()> {
        if size > self.size_limit {
            let cause = format!("the file size limit (ulimit -f) is {} bytes", self.size_limit);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
        }
        Ok(())
    }

    /// Moves what is written so far into a file that `create` makes under the name that it is given.
    pub(crate) fn recreate(
        &mut self,
        create: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        self.seek(0, 0)?;
        // Whatever mode `create` chooses, nobody else can open a file in here.
        let folder = self.name.path.with_extension("d");
        access::create_private_folder(&folder)?;
        let path = folder.join("report");
        let moved = create(&path).and_then(|()| self.move_into(&path));
        // After a rename the folder is empty, and after a failure its cause matters more.
        let _ = fs::remove_dir_all(folder);
        moved
    }

    fn move_into(&mut self, path: &Path) -> io::Result<()> {
        let mut file = File::options().read(true).write(true).open(path)?;
        access::copy(&self.name.path, &file);
        self.cursor = io::copy(&mut self.file, &mut file)?;
        self.file = file;
        fs::rename(path, &self.name.path)
    }

    /// Extends the file by a range of zeros.
    pub(crate) fn reserve(&mut self, range: Range<u64>) -> io::Result<()> {
        self.name.check_process()?;
        self.check_size(range.end)?;
        self.file.set_len(range.end)?;
        allocate(&self.file, range)
    }

    /// Announces that all of a range will be written. That spares ext4 a third of its work.
    pub(crate) fn prepare(&mut self, range: Range<u64>) -> io::Result<()> {
        self.name.check_process()?;
        self.check_size(range.end)?;
        allocate(&self.file, range)
    }

    pub(crate) fn truncate(&mut self, size: u64) -> io::Result<()> {
        self.name.check_process()?;
        self.file.set_len(size)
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

    /// Takes the place of `destination` in one step.
    ///
    /// Were an earlier file replaced before the data is on the disk, a power failure could take both.
    pub(super) fn rename_to(self, destination: &Path, sync: bool) -> io::Result<()> {
        self.name.check_process()?;
        let replaces = destination.exists();
        if replaces {
            // It may have appeared, or have been closed to others, since this file was made.
            access::copy(destination, &self.file);
        }
        if replaces || sync {
            self.file.sync_all()?;
        }
        close(self.file)?;
        fs::rename(&self.name.path, destination)?;
        if sync {
            // Not every system can sync a folder, and the file is in place by now.
            let _ = File::open(folder_of(destination)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    pub(super) fn copy_to(mut self, stream: &mut File) -> io::Result<()> {
        self.seek(0, 0)?;
        io::copy(&mut self.file, stream).map(drop)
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
