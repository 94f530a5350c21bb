//! A map from texts that is quick for short ones, of which each line has several to look up.

use std::hash::{Hash, Hasher};

use hashbrown::HashMap;

/// A text of up to 16 bytes as its length, its head and its tail, which may overlap.
#[derive(PartialEq, Eq)]
struct Short(usize, u64, u64);

impl Short {
    #[inline(always)]
    fn new(text: &str) -> Option<Self> {
        let (bytes, length) = (text.as_bytes(), text.len());
        let (head, tail) = match length {
            0 => (0, 0),
            1..4 => {
                (u16::from_ne_bytes([bytes[0], bytes[length / 2]]).into(), bytes[length - 1].into())
            }
            4..8 => {
                let word = |four: &[u8; 4]| u64::from(u32::from_ne_bytes(*four));
                (word(bytes.first_chunk()?), word(bytes.last_chunk()?))
            }
            8..=16 => (
                u64::from_ne_bytes(*bytes.first_chunk()?),
                u64::from_ne_bytes(*bytes.last_chunk()?),
            ),
            _ => return None,
        };
        Some(Self(length, head, tail))
    }
}

impl Hash for Short {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(u128::from(self.1) << 64 | u128::from(self.2));
    }
}

pub(super) struct TextMap<V> {
    short: HashMap<Short, V>,
    long: HashMap<Box<str>, V>,
}

impl<V> Default for TextMap<V> {
    fn default() -> Self {
        Self { short: HashMap::new(), long: HashMap::new() }
    }
}

impl<V> TextMap<V> {
    pub(super) fn is_empty(&self) -> bool {
        self.short.is_empty() && self.long.is_empty()
    }

    pub(super) fn insert(&mut self, text: &str, value: V) {
        match Short::new(text) {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(text.into(), value),
        };
    }

    #[inline(always)]
    pub(super) fn get(&self, text: &str) -> Option<&V> {
        match Short::new(text) {
            Some(key) => self.short.get(&key),
            None => self.long.get(text),
        }
    }
}

#[test]
fn texts_that_differ_in_their_length_or_in_one_byte_are_told_apart() {
    let plain = (0..20).map(|length| "a".repeat(length));
    let marked = (0..20).flat_map(|length| {
        (0..length).map(move |at| format!("{}b{}", "a".repeat(at), "a".repeat(length - at - 1)))
    });
    let (texts, mut map) = (plain.chain(marked).collect::<Vec<_>>(), TextMap::default());
    texts.iter().for_each(|text| map.insert(text, text));
    assert!(texts.iter().all(|text| map.get(text) == Some(&text)));
}
