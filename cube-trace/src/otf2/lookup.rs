//! What an id refers to, in the strings or in any other table of definitions.

use hashbrown::HashMap;

use super::damaged;
use crate::{Error, Result};

/// A small file could otherwise fill the memory by using one long string many times.
const MOST_COPIED_BYTES: u64 = 1 << 30;

/// A table that is quick for ids that count up from 0, and small for others.
pub(super) struct IdMap<T> {
    dense: Vec<T>,
    sparse: HashMap<u32, T>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: HashMap::new() }
    }
}

impl<T> IdMap<T> {
    pub(super) fn insert(&mut self, id: u32, item: T) {
        if id as usize == self.dense.len() {
            self.dense.push(item);
        } else if let Some(earlier) = self.dense.get_mut(id as usize) {
            *earlier = item;
        } else {
            self.sparse.insert(id, item);
        }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Option<&T> {
        self.dense.get(id as usize).or_else(|| self.sparse.get(&id))
    }

    /// Like [`get`](Self::get), with an error that calls the entry `what`.
    #[inline]
    pub(super) fn defined(&self, what: &str, id: u32) -> Result<&T> {
        self.get(id).ok_or_else(|| not_defined(what, id))
    }
}

#[cold]
pub(super) fn not_defined(what: &str, id: u32) -> Error {
    damaged(format!("{what} {id} is not defined"))
}

/// Counts the bytes of texts that are copied, as far as they are longer than names usually are.
#[derive(Default)]
pub(super) struct CopiedBytes(u64);

impl CopiedBytes {
    pub(super) fn add(&mut self, text: &str) -> Result<()> {
        self.0 += text.len().saturating_sub(256) as u64;
        cube_format::limits::check(self.0, MOST_COPIED_BYTES, "bytes in long names")
    }
}
