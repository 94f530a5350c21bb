//! Many shell patterns, of which a text is tried only against those that can match it.

use std::cmp::Reverse;

use aho_corasick::AhoCorasick;
use cuber::{Error, ErrorKind, Result};
use hashbrown::HashMap;

use crate::wildcard::Wildcard;

/// Patterns with a value each, of which the greatest that matches counts.
///
/// A text can match a pattern only if it holds all the pattern's plain pieces. So each pattern is
/// filed under its rarest piece, and one search of the text finds the pieces that it holds.
#[derive(Clone, Debug)]
pub(crate) struct WildcardSet<T> {
    /// Generated filters list thousands of plain names, which a lookup finds at once.
    literals: HashMap<Vec<u8>, T>,
    pieces: Option<AhoCorasick>,
    by_piece: Vec<Vec<(Wildcard, T)>>,
    /// Patterns such as `*`.
    without_piece: Vec<(Wildcard, T)>,
}

impl<T> Default for WildcardSet<T> {
    fn default() -> Self {
        let literals = HashMap::new();
        Self { literals, pieces: None, by_piece: Vec::new(), without_piece: Vec::new() }
    }
}

impl<T: Copy + Ord> WildcardSet<T> {
    /// The values must ascend.
    pub(crate) fn new<'a>(patterns: impl IntoIterator<Item = (&'a str, T)>) -> Result<Self> {
        let mut set = Self::default();
        let mut wildcards = Vec::new();
        let mut uses = HashMap::<Vec<u8>, usize>::new();
        for (pattern, value) in patterns {
            let wildcard = Wildcard::new(pattern);
            if let Some(text) = wildcard.literal() {
                set.literals.insert(text, value);
                continue;
            }
            wildcard.pieces().for_each(|piece| *uses.entry(piece).or_default() += 1);
            wildcards.push((wildcard, value));
        }
        let mut filed = HashMap::<Vec<u8>, Vec<_>>::new();
        for rule in wildcards {
            match rule.0.pieces().min_by_key(|piece| (uses[piece], Reverse(piece.len()))) {
                Some(piece) => filed.entry(piece).or_default().push(rule),
                None => set.without_piece.push(rule),
            }
        }
        if !filed.is_empty() {
            let pieces: Vec<Vec<u8>>;
            (pieces, set.by_piece) = filed.into_iter().unzip();
            let too_many =
                |cause| Error::new(ErrorKind::Limit, format!("too many patterns: {cause}"));
            set.pieces = Some(AhoCorasick::new(pieces).map_err(too_many)?);
        }
        Ok(set)
    }

    /// The greatest value of a pattern that matches the whole text.
    pub(crate) fn find(&self, text: &str) -> Option<T> {
        let found = self.pieces.iter().flat_map(|pieces| pieces.find_overlapping_iter(text));
        let mut held: Vec<usize> = found.map(|piece| piece.pattern().as_usize()).collect();
        held.sort_unstable();
        held.dedup();
        let lists =
            held.into_iter().map(|piece| &self.by_piece[piece]).chain([&self.without_piece]);
        let matching = lists.filter_map(|list| list.iter().rfind(|rule| rule.0.matches(text)));
        matching.map(|&(_, value)| value).max().max(self.literals.get(text.as_bytes()).copied())
    }
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(cube_testkit::seeded(256))]

    #[test]
    fn the_set_finds_what_trying_each_pattern_finds(
        patterns in proptest::collection::vec(r"([abc*?]|\[ab\]|\\\*){0,5}", 0..12),
        texts in proptest::collection::vec("[abc*]{0,6}", 20),
    ) {
        let set = WildcardSet::new(patterns.iter().map(String::as_str).zip(0..)).unwrap();
        for text in texts {
            let last = patterns.iter().rposition(|pattern| Wildcard::new(pattern).matches(&text));
            assert_eq!(set.find(&text), last, "{text}");
        }
    }
}
