//! Interned strings, so that comparing two is comparing two numbers.

use std::sync::Arc;

use hashbrown::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextId(u32);

impl TextId {
    pub(crate) const EMPTY: Self = Self(0);
}

/// The strings from id `first` on. An evaluation adds its own to those of the library.
#[derive(Clone, Debug)]
pub(crate) struct Texts {
    first: usize,
    list: Vec<Arc<str>>,
    ids: HashMap<Arc<str>, TextId>,
}

impl Default for Texts {
    fn default() -> Self {
        let mut texts = Self { first: 0, list: Vec::new(), ids: HashMap::new() };
        texts.intern("");
        texts
    }
}

impl Texts {
    pub(crate) fn following(&self) -> Self {
        Self { first: self.first + self.list.len(), list: Vec::new(), ids: HashMap::new() }
    }

    pub(crate) fn get(&self, id: TextId) -> Option<&str> {
        self.list.get((id.0 as usize).checked_sub(self.first)?).map(|text| &**text)
    }

    pub(crate) fn find(&self, text: &str) -> Option<TextId> {
        self.ids.get(text).copied()
    }

    pub(crate) fn intern(&mut self, text: &str) -> TextId {
        self.find(text).unwrap_or_else(|| {
            let (id, text) = (TextId((self.first + self.list.len()) as u32), Arc::from(text));
            self.list.push(Arc::clone(&text));
            self.ids.insert(text, id);
            id
        })
    }
}

/// A number or a string in eight bytes: a string's id hides in a NaN that no number uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(u64);

impl Cell {
    const TEXT: u64 = 0xFFFF_FFFF << 32;

    /// What was never written reads as `""`, and so as 0.
    pub(crate) const EMPTY: Self = Self::text(TextId::EMPTY);

    #[inline]
    pub(crate) fn number(number: f64) -> Self {
        Self(if number.is_nan() { f64::NAN } else { number }.to_bits())
    }

    #[inline]
    pub(crate) const fn text(id: TextId) -> Self {
        Self(Self::TEXT | id.0 as u64)
    }

    /// The number, or else the string.
    #[inline]
    pub(crate) fn as_number(self) -> Result<f64, TextId> {
        if self.0 >= Self::TEXT { Err(TextId(self.0 as u32)) } else { Ok(f64::from_bits(self.0)) }
    }
}
