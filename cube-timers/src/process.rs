//! What tells a measured process from all others, and the names of its files.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::claims;
use crate::files::{expand, with_infix};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Process {
    /// Is known only for one process of several.
    pub(crate) rank: Option<u32>,
    /// When the measurement began. The child of a fork has its parent's.
    pub(crate) start: SystemTime,
}

impl Default for Process {
    fn default() -> Self {
        Self { rank: crate::launcher::launcher_rank(), start: SystemTime::now() }
    }
}

impl Process {
    /// A text that no other process has, whatever its rank.
    pub(crate) fn identity(&self, host: &str) -> String {
        let start = self.start.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        format!("{} on {host} since {}", std::process::id(), start.as_nanos())
    }

    /// The name that a path stands for. One rank of several adds `.RANK` if the path has no `%r`.
    pub(crate) fn name_for(&self, path: &Path) -> PathBuf {
        let name = expand(path, self.rank.unwrap_or(0));
        let has_rank = expand(path, 0) != expand(path, 1);
        match self.rank {
            Some(rank) if !has_rank && !cubew::is_stream(&name) => {
                with_infix(&name, &rank.to_string())
            }
            _ => name,
        }
    }

    /// Keeps processes that start later from the file that a path stands for.
    pub(crate) fn reserve(&self, path: &Path) {
        claims::reserve(&self.name_for(path));
    }

    /// The file to write for a path, which is never another process's.
    pub(crate) fn file_to_write(&self, path: &Path) -> PathBuf {
        let name = self.name_for(path);
        if cubew::is_stream(&name) { name } else { claims::own_file(&name, self.start) }
    }

    /// The file that this rank wrote for a path in an earlier run, or else the one of that very name.
    pub(crate) fn file_to_restore(&self, path: &Path) -> PathBuf {
        let name = self.name_for(path);
        if !name.exists() {
            return expand(path, self.rank.unwrap_or(0));
        }
        claims::adopt(&name);
        name
    }
}
