//! Interned text: two million threads share a few dozen names.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Stands for one text of a [`Strings`] table. The default is the empty text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(u32);

#[derive(Clone, Debug)]
pub(crate) struct Strings {
    text: String,
    /// Symbol `i` spans `bounds[i]..bounds[i + 1]`.
    bounds: Vec<usize>,
    /// Each entry keeps its hash, so that growing the table reads no text.
    table: HashTable<(Symbol, u32)>,
    hasher: DefaultHashBuilder,
}

impl Default for Strings {
    fn default() -> Self {
        let (table, hasher) = Default::default();
        Self { text: String::new(), bounds: vec![0, 0], table, hasher }
    }
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Strings {
    #[inline]
    pub(crate) fn get(&self, symbol: Symbol) -> &str {
        let index = symbol.0 as usize;
        &self.text[self.bounds[index]..self.bounds[index + 1]]
    }

    /// Whether a symbol stands for a text.
    #[inline]
    pub(crate) fn is(&self, symbol: Symbol, text: &str) -> bool {
        // An empty `String` points nowhere, which costs some processors' `memcmp` 100 ns.
        if text.is_empty() { symbol == Symbol::default() } else { self.get(symbol) == text }
    }

    pub(crate) fn find(&self, text: &str) -> Option<Symbol> {
        self.find_hashed(text, self.hasher.hash_one(text) as u32)
    }

    #[inline]
    pub(crate) fn intern(&mut self, text: &str) -> Symbol {
        if text.is_empty() { Symbol::default() } else { self.find_or_add(text) }
    }

    fn find_or_add(&mut self, text: &str) -> Symbol {
        let hash = self.hasher.hash_one(text) as u32;
        self.find_hashed(text, hash).unwrap_or_else(|| {
            let symbol = Symbol(u32::try_from(self.bounds.len() - 1).expect("under 2^32 texts"));
            self.text.push_str(text);
            self.bounds.push(self.text.len());
            self.table.insert_unique(widen(hash), (symbol, hash), |&(_, hash)| widen(hash));
            symbol
        })
    }

    fn find_hashed(&self, text: &str, hash: u32) -> Option<Symbol> {
        if text.is_empty() {
            return Some(Symbol::default());
        }
        let same = |&(symbol, other): &(Symbol, u32)| other == hash && self.get(symbol) == text;
        self.table.find(widen(hash), same).map(|&(symbol, _)| symbol)
    }
}
