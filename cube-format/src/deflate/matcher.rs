//! Finds repeats in a row, one 8-byte word at a time.

use super::block::Block;

const WORD: usize = 8;
const TABLE_BITS: u32 = 12;
const WINDOW_WORDS: usize = 4096;
const LONGEST_MATCH: usize = 258;
const SHORTEST_MATCH: usize = 3;

#[derive(Debug)]
pub(super) struct Matcher {
    /// By hash, the last word that had it. Words count on from row to row, so no row clears this.
    table: Box<[u32; 1 << TABLE_BITS]>,
    first_word: u32,
    next_row: u32,
}

impl Default for Matcher {
    fn default() -> Self {
        Self { table: Box::new([0; _]), first_word: 1, next_row: 1 }
    }
}

impl Matcher {
    pub(super) fn begin_row(&mut self, bytes: usize) {
        let words = (bytes / WORD) as u32;
        if self.next_row.checked_add(words).is_none() {
            *self = Self::default();
        }
        self.first_word = self.next_row;
        self.next_row += words;
    }

    /// Records the matches of `row[start..]`. They may refer to what lies before.
    pub(super) fn find(&mut self, row: &[u8], start: usize, block: &mut Block) {
        let words = row.as_chunks::<WORD>().0;
        let word = |at: usize| u64::from_le_bytes(words[at]);
        // The end of a match that has reached word `at`, if it began at byte `from`.
        let extend = |from: usize, at: usize, distance: usize| {
            let limit = words.len().min((from + LONGEST_MATCH) / WORD);
            let pairs = words[at..limit].iter().zip(&words[at - distance..]);
            at + pairs.take_while(|(own, earlier)| own == earlier).count()
        };
        let mut matched_to = start;
        let mut record = |from: usize, to: usize, distance: usize| {
            block.add_match(from - matched_to, to - from, distance * WORD);
            matched_to = to;
        };
        let mut at = (start / WORD).max(1);
        while at < words.len() {
            let (own, from) = (word(at), at * WORD);
            let changed = own ^ word(at - 1);
            let distance = if changed == 0 { Some(1) } else { self.earlier_copy(own, at, word) };
            if let Some(distance) = distance {
                at = extend(from, at + 1, distance);
                record(from, at * WORD, distance);
                continue;
            }
            // Small counts share their high bytes with their neighbour, round doubles their low ones.
            let (low, high) =
                (changed.trailing_zeros() as usize / 8, changed.leading_zeros() as usize / 8);
            if low >= SHORTEST_MATCH {
                record(from, from + low, 1);
            }
            at += 1;
            if high >= SHORTEST_MATCH {
                let from = at * WORD - high;
                at = extend(from, at, 1);
                record(from, at * WORD, 1);
            }
        }
    }

    /// How many words back the same word was last seen, if that is within reach.
    #[inline(always)]
    fn earlier_copy(&mut self, own: u64, at: usize, word: impl Fn(usize) -> u64) -> Option<usize> {
        let hash = own.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - TABLE_BITS);
        let number = self.first_word + at as u32;
        let distance =
            (number - std::mem::replace(&mut self.table[hash as usize], number)) as usize;
        // In noise it is a toss-up whether the entry is in reach, so that must not be a branch.
        let is_in_reach = distance <= at.min(WINDOW_WORDS);
        let candidate = std::hint::select_unpredictable(is_in_reach, distance, 1);
        (word(at - candidate) == own).then_some(distance)
    }
}
