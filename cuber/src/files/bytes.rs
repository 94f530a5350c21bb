//! Files as sources of bytes. They are read, not mapped: a mapped file that is cut kills the process.
//!
//! A process may have few files open, and a job may have left a report for each rank. So only the
//! first reports keep their files open. The others open them again when they read.

use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

use crate::ByteSource;

/// Together well below the 256 that macOS allows by default.
const MOST_KEPT: usize = 128;
const MOST_RECENT: usize = 32;

static KEPT: AtomicUsize = AtomicUsize::new(0);
/// Holds the files that were opened last, so that a run of reads opens its file once.
///
/// Nobody waits for this lock: in a forked child it may be held for ever.
static RECENT: Mutex<VecDeque<Arc<File>>> = Mutex::new(VecDeque::new());

/// The bytes of a regular file. Reading fails once the file has changed.
#[derive(Debug)]
pub struct FileBytes {
    handle: Handle,
    opened: Version,
}

#[derive(Debug)]
enum Handle {
    /// This one can still be read after the file is replaced or removed.
    Kept(File),
    Reopened {
        path: PathBuf,
        latest: Mutex<Weak<File>>,
    },
}

/// Tells a file from its successors under the same name.
#[derive(Debug, PartialEq)]
struct Version {
    size: u64,
    modified: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Version {
    fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(metadata),
        }
    }
}

impl FileBytes {
    /// Takes over `file`, which was opened as `path`.
    pub fn new(file: File, path: &Path) -> io::Result<Self> {
        let opened = Version::of(&file.metadata()?);
        let take_place = |kept| (kept < MOST_KEPT).then_some(kept + 1);
        if KEPT.fetch_update(Relaxed, Relaxed, take_place).is_ok() {
            return Ok(Self { handle: Handle::Kept(file), opened });
        }
        let latest = Mutex::new(Arc::downgrade(&keep_for_a_while(file)));
        Ok(Self { handle: Handle::Reopened { path: std::path::absolute(path)?, latest }, opened })
    }

    fn read_unchanged(&self, file: &File, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let read = read_exact_at(file, offset, buffer);
        // Rows of a file that was overwritten or replaced would be another report's numbers.
        if Version::of(&file.metadata()?) != self.opened {
            return Err(io::Error::other("the file has changed since it was opened"));
        }
        read
    }
}

fn keep_for_a_while(file: File) -> Arc<File> {
    let file = Arc::new(file);
    // The oldest is closed after the lock is released.
    let _oldest = RECENT.try_lock().ok().and_then(|mut recent| {
        recent.push_back(file.clone());
        if recent.len() > MOST_RECENT { recent.pop_front() } else { None }
    });
    file
}

fn reopen(path: &Path, latest: &Mutex<Weak<File>>) -> io::Result<Arc<File>> {
    if let Some(file) = latest.try_lock().ok().and_then(|latest| latest.upgrade()) {
        return Ok(file);
    }
    let file = keep_for_a_while(File::open(path)?);
    if let Ok(mut latest) = latest.try_lock() {
        *latest = Arc::downgrade(&file);
    }
    Ok(file)
}

impl Drop for FileBytes {
    fn drop(&mut self) {
        match &self.handle {
            Handle::Kept(_) => _ = KEPT.fetch_sub(1, Relaxed),
            Handle::Reopened { latest, .. } => {
                if let (Ok(latest), Ok(mut recent)) = (latest.try_lock(), RECENT.try_lock()) {
                    recent.retain(|file| Arc::as_ptr(file) != latest.as_ptr());
                }
            }
        }
    }
}

impl ByteSource for FileBytes {
    fn size(&self) -> u64 {
        self.opened.size
    }

    fn has_quick_reads(&self) -> bool {
        true
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        match &self.handle {
            Handle::Kept(file) => self.read_unchanged(file, offset, buffer),
            Handle::Reopened { path, latest } => {
                self.read_unchanged(&*reopen(path, latest)?, offset, buffer)
            }
        }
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
