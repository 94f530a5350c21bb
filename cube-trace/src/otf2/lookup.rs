//! What an id refers to, in the strings or in any other table of definitions.

use hashbrown::HashMap;

use super::damaged;
use super::fields::{Fields, UNDEFINED};
use crate::Result;

/// A small file could otherwise fill the memory by using one long string many times.
const MOST_COPIED_BYTES: u64 = 1 << 30;

/// Looks up what an id refers to.
pub(super) fn defined<'a, K: Copy + Eq + std::hash::Hash + std::fmt::Display, V>(
    table: &'a HashMap<K, V>,
    what: &str,
    id: K,
) -> Result<&'a V> {
    table.get(&id).ok_or_else(|| damaged(format!("{what} {id} is not defined")))
}

#[derive(Default)]
pub(super) struct Strings {
    texts: HashMap<u32, String>,
    copied_bytes: std::cell::Cell<u64>,
}

impl Strings {
    pub(super) fn define(&mut self, id: u32, text: String) {
        self.texts.insert(id, text);
    }

    /// Reads an id, and gives a copy of its text.
    pub(super) fn read(&self, fields: &mut Fields<'_>) -> Result<String> {
        self.copy(fields.u32()?)
    }

    pub(super) fn copy(&self, id: u32) -> Result<String> {
        self.counted(if id == UNDEFINED { "" } else { defined(&self.texts, "string", id)? })
    }

    /// A copy that counts towards the limit, as far as it is longer than names usually are.
    pub(super) fn counted(&self, text: &str) -> Result<String> {
        self.copied_bytes.set(self.copied_bytes.get() + text.len().saturating_sub(256) as u64);
        cube_format::limits::check(
            self.copied_bytes.get(),
            MOST_COPIED_BYTES,
            "bytes in long names",
        )?;
        Ok(text.to_owned())
    }
}
