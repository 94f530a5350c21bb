//! Which files are this process's to write, where several processes were given the same name.
//!
//! A file is another's if a living process on this host has claimed its name, or if it was written
//! since this measurement began. A claim is a lock on one byte of the folder, chosen by the name,
//! so it needs no file of its own, outlasts the renames of a report, and ends with its process.

use std::collections::VecDeque;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hashbrown::HashMap;

use crate::files::with_infix;
use crate::lock::{self, Lock};
use crate::{invalid, warn};

/// Each lock takes a descriptor, and a program may write a file of a new name at every step.
const MOST_PASSING_LOCKS: usize = 16;

#[derive(Clone)]
enum Claim {
    /// No other process had claimed the name. One on another host may still write the file first.
    Reserved,
    Refused,
    /// This file stands for the name from now on.
    Settled(PathBuf),
}

/// How long a claim keeps other processes off.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// Until the process ends.
    Lasting,
    /// Until [`MOST_PASSING_LOCKS`] newer ones are made.
    Passing,
}

#[derive(Default)]
struct Claims {
    forks: u64,
    by_name: HashMap<PathBuf, Claim>,
    lasting: Vec<File>,
    passing: VecDeque<File>,
}

fn with_claims<T>(action: impl FnOnce(&mut Claims) -> T) -> T {
    static CLAIMS: Lock<Option<Claims>> = Lock::new(None);
    let mut claims = CLAIMS.lock();
    if claims.as_ref().is_some_and(|claims| claims.forks != lock::forks()) {
        // Dropping the parent's would close descriptors whose numbers the child may have reused.
        std::mem::forget(claims.take());
    }
    action(claims.get_or_insert_with(|| Claims { forks: lock::forks(), ..Claims::default() }))
}

/// One spelling for each file, as far as its folder exists.
fn canonical(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    resolved().unwrap_or(path)
}

/// Locks the name's byte of its folder, and says whether any other holder has done so too.
fn lock_name(path: &Path) -> Option<(File, bool)> {
    let folder = File::open(path.parent()?).ok()?;
    let mut hasher = DefaultHasher::new();
    path.file_name()?.hash(&mut hasher);
    // SAFETY: zeros are a valid `flock`.
    let mut range: libc::flock = unsafe { std::mem::zeroed() };
    range.l_start = hasher.finish() as libc::off_t & (libc::off_t::MAX >> 1);
    range.l_len = 1;
    let mut call = |command, lock_type| {
        range.l_type = lock_type as libc::c_short;
        // SAFETY: the descriptor is open, and the pointer is to a local of the right type.
        let status = unsafe { libc::fcntl(folder.as_raw_fd(), command, &raw mut range) };
        (status == 0).then_some(range.l_type)
    };
    // A folder takes only shared locks. If two processes come at the same moment, both give way.
    call(libc::F_OFD_SETLK, libc::F_RDLCK)?;
    let obstacle = call(libc::F_OFD_GETLK, libc::F_WRLCK)?;
    Some((folder, obstacle != libc::F_UNLCK as libc::c_short))
}

/// An empty file is no report: the program has made it, as with `mkstemp`.
fn was_written_since(path: &Path, start: SystemTime) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    metadata.len() > 0 && metadata.modified().is_ok_and(|time| time > start)
}

impl Claims {
    fn claim(&mut self, path: &Path, term: Term) -> Claim {
        if let Some(known) = self.by_name.get(path) {
            return known.clone();
        }
        let claim = match lock_name(path) {
            Some((_, true)) => Claim::Refused,
            Some((folder, false)) => {
                self.keep(folder, term);
                Claim::Reserved
            }
            // The folder may be yet to come, or have no locks. The time of the file still tells.
            None => return Claim::Reserved,
        };
        self.by_name.insert(path.to_owned(), claim.clone());
        claim
    }

    fn keep(&mut self, folder: File, term: Term) {
        if term == Term::Lasting {
            return self.lasting.push(folder);
        }
        if self.passing.len() == MOST_PASSING_LOCKS {
            self.passing.pop_front();
        }
        self.passing.push_back(folder);
    }
}

/// Keeps later processes, such as this one's children, from a file that is to be written.
pub(crate) fn reserve(path: &Path) {
    with_claims(|claims| claims.claim(&canonical(path), Term::Lasting));
}

/// Takes over the file from which a run continues, however new it is.
pub(crate) fn adopt(path: &Path) {
    let name = canonical(path);
    with_claims(|claims| {
        if matches!(claims.claim(&name, Term::Passing), Claim::Reserved) {
            claims.by_name.insert(name.clone(), Claim::Settled(name));
        }
    });
}

/// The file to write for `path`: itself, or one with `.PID` before the suffix if it is another's.
pub(crate) fn own_file(path: &Path, start: SystemTime) -> PathBuf {
    let (name, process) = (canonical(path), std::process::id());
    let chosen = with_claims(|claims| {
        let mut candidate = name.clone();
        for attempt in 1.. {
            match claims.claim(&candidate, Term::Passing) {
                Claim::Settled(known) if attempt == 1 => return known,
                Claim::Reserved if !was_written_since(&candidate, start) => break,
                _ if attempt == 1 => candidate = with_infix(&name, &process.to_string()),
                // Processes on other hosts, or in containers, may have the same id.
                _ => candidate = with_infix(&name, &format!("{process}-{attempt}")),
            }
        }
        if candidate != name {
            let cause =
                format!("it is another process's, so this one writes {}", candidate.display());
            warn(&invalid(cause).in_file(path));
        }
        claims.by_name.insert(name.clone(), Claim::Settled(candidate.clone()));
        candidate
    });
    // Messages name the file as the program does.
    if chosen == name { path.to_owned() } else { chosen }
}
