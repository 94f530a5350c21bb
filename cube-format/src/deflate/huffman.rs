//! Prefix codes from symbol counts.

use super::bits::Bits;

/// A canonical code for `N` symbols. An unused symbol has length 0.
#[derive(Debug)]
pub(super) struct Code<const N: usize> {
    pub(super) lengths: [u8; N],
    /// Reversed, as they go into the stream.
    words: [u16; N],
}

impl<const N: usize> Code<N> {
    pub(super) const fn from_lengths(lengths: [u8; N]) -> Self {
        let mut next_word = [0u32; 17];
        let mut symbol = 0;
        while symbol < N {
            next_word[lengths[symbol] as usize + 1] += 2;
            symbol += 1;
        }
        next_word[1] = 0;
        let mut length = 2;
        while length < 16 {
            next_word[length] += 2 * next_word[length - 1];
            length += 1;
        }
        let mut words = [0; N];
        while symbol > 0 {
            let (at, length) = (N - symbol, lengths[N - symbol] as usize);
            if length > 0 {
                words[at] = (next_word[length] as u16).reverse_bits() >> (16 - length);
                next_word[length] += 1;
            }
            symbol -= 1;
        }
        Self { lengths, words }
    }

    /// A near-optimal code with no word longer than `limit`. Counts are below 2^22.
    pub(super) fn from_counts(counts: &[u32; N], limit: u8) -> Self {
        let (mut keys, mut used) = ([0u32; N], 0);
        for (symbol, &count) in counts.iter().enumerate() {
            keys[used] = count << 9 | symbol as u32;
            used += usize::from(count > 0);
        }
        // Inflaters want a complete code, which takes two symbols.
        for spare in (0..2).filter(|&symbol| counts[symbol] == 0).take(2usize.saturating_sub(used))
        {
            keys[used] = 1 << 9 | spare as u32;
            used += 1;
        }
        keys[..used].sort_unstable();
        let mut weights = keys.map(|key| key >> 9);
        let mut depths = leaf_depths::<N>(&weights[..used]);
        // The rarest symbol lies deepest. Levelling the weights makes the tree shallower.
        while depths[0] > limit {
            weights.iter_mut().for_each(|weight| *weight = weight.div_ceil(4));
            depths = leaf_depths::<N>(&weights[..used]);
        }
        let mut lengths = [0; N];
        keys[..used]
            .iter()
            .zip(depths)
            .for_each(|(key, depth)| lengths[*key as usize & 511] = depth);
        Self::from_lengths(lengths)
    }

    /// The bits that symbols with these counts take.
    pub(super) fn cost(&self, counts: &[u32; N]) -> usize {
        let bits: u32 =
            counts.iter().zip(self.lengths).map(|(count, length)| count * u32::from(length)).sum();
        bits as usize
    }

    #[inline(always)]
    pub(super) fn put(&self, symbol: usize, bits: &mut Bits<'_>) {
        bits.put(self.words[symbol].into(), self.lengths[symbol].into());
    }
}

/// Huffman's algorithm on ascending weights. Inner nodes arise in ascending order too, so the two
/// lightest are always at the heads of two queues.
fn leaf_depths<const N: usize>(weights: &[u32]) -> [u8; N] {
    let mut inner_weights = [u32::MAX; N];
    let mut inner_parents = [0u16; N];
    let mut leaf_parents = [0u16; N];
    let (mut leaf, mut inner) = (0, 0);
    let root = weights.len() - 2;
    for node in 0..=root {
        let mut weight = 0;
        for _ in 0..2 {
            if weights.get(leaf).is_some_and(|&lightest| lightest <= inner_weights[inner]) {
                (weight, leaf_parents[leaf]) = (weight + weights[leaf], node as u16);
                leaf += 1;
            } else {
                (weight, inner_parents[inner]) = (weight + inner_weights[inner], node as u16);
                inner += 1;
            }
        }
        inner_weights[node] = weight;
    }
    let mut inner_depths = [0u8; N];
    for node in (0..root).rev() {
        inner_depths[node] = inner_depths[usize::from(inner_parents[node])] + 1;
    }
    leaf_parents.map(|parent| inner_depths[usize::from(parent)] + 1)
}
