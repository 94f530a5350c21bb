//! One deflate block (RFC 1951), in whichever of the three forms is shortest.

use super::bits::{BitWriter, Bits};
use super::huffman::Code;

const SYMBOLS: usize = 288;
const DISTANCES: usize = 30;
const END_OF_BLOCK: usize = 256;
/// One less than deflate allows, so that four literals fit between two flushes.
const LONGEST_WORD: u8 = 14;
/// The order in which a block's header lists the code for code lengths.
const LENGTH_ORDER: [usize; 19] =
    [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

static FIXED: Codes = Codes {
    symbols: Code::from_lengths({
        let (mut lengths, mut symbol) = ([8; SYMBOLS], 144);
        while symbol < 280 {
            lengths[symbol] = if symbol < 256 { 9 } else { 7 };
            symbol += 1;
        }
        lengths
    }),
    distances: Code::from_lengths([5; DISTANCES]),
};

struct Codes {
    symbols: Code<SYMBOLS>,
    distances: Code<DISTANCES>,
}

/// A symbol, and the extra bits that pick one of the numbers that it stands for.
#[derive(Clone, Copy, Debug)]
struct Coded {
    symbol: u16,
    extra: u16,
    extra_bits: u8,
}

impl Coded {
    /// Past the first few, each power of two has `1 << precision` symbols.
    #[inline(always)]
    fn logarithmic(number: usize, precision: u32, first_symbol: usize) -> Self {
        let extra_bits = (number | 1 << precision).ilog2() - precision;
        let symbol = first_symbol + ((extra_bits as usize) << precision) + (number >> extra_bits);
        Self {
            symbol: symbol as u16,
            extra: (number & ((1 << extra_bits) - 1)) as u16,
            extra_bits: extra_bits as u8,
        }
    }

    #[inline(always)]
    fn put<const N: usize>(self, code: &Code<N>, bits: &mut Bits<'_>) {
        code.put(self.symbol.into(), bits);
        bits.put(self.extra.into(), self.extra_bits.into());
    }
}

/// Some literal bytes, then a copy of earlier ones.
#[derive(Clone, Copy, Debug)]
struct Match {
    literals: u16,
    bytes: u16,
    length: Coded,
    distance: Coded,
}

#[derive(Debug, Default)]
pub(super) struct Block {
    matches: Vec<Match>,
}

struct Counts {
    symbols: [u32; SYMBOLS],
    distances: [u32; DISTANCES],
    extra_bits: usize,
}

impl Block {
    pub(super) fn clear(&mut self) {
        self.matches.clear();
    }

    #[inline(always)]
    pub(super) fn add_match(&mut self, literals: usize, bytes: usize, distance: usize) {
        let length = match bytes {
            258 => Coded { symbol: 285, extra: 0, extra_bits: 0 },
            _ => Coded::logarithmic(bytes - 3, 2, END_OF_BLOCK + 1),
        };
        let distance = Coded::logarithmic(distance - 1, 1, 0);
        self.matches.push(Match {
            literals: literals as u16,
            bytes: bytes as u16,
            length,
            distance,
        });
    }

    pub(super) fn write(&self, bytes: &[u8], is_last: bool, out: &mut BitWriter<'_>) {
        let counts = self.count(bytes);
        let (stored_cost, fixed_cost) = (8 * (bytes.len() + 5), counts.cost(&FIXED));
        let plainer_cost = stored_cost.min(fixed_cost);
        if counts.estimate() < plainer_cost {
            let symbols = Code::from_counts(&counts.symbols, LONGEST_WORD);
            let codes =
                Codes { symbols, distances: Code::from_counts(&counts.distances, LONGEST_WORD) };
            let header = Header::new(&codes);
            let cost = header.cost() + counts.cost(&codes);
            if cost < plainer_cost {
                return out.reserve(cost, |bits| {
                    bits.put(u32::from(is_last) | 2 << 1, 3);
                    header.put(bits);
                    self.put(bytes, &codes, bits);
                });
            }
        }
        if fixed_cost < stored_cost {
            return out.reserve(fixed_cost, |bits| {
                bits.put(u32::from(is_last) | 1 << 1, 3);
                self.put(bytes, &FIXED, bits);
            });
        }
        out.reserve(3, |bits| bits.put(is_last.into(), 3));
        let length = bytes.len() as u16;
        out.append_aligned([length, !length].map(u16::to_le_bytes).as_flattened());
        out.append_aligned(bytes);
    }

    fn count(&self, mut bytes: &[u8]) -> Counts {
        let mut counts = Counts { symbols: [0; _], distances: [0; _], extra_bits: 0 };
        for found in &self.matches {
            let literals;
            (literals, bytes) = bytes.split_at(found.literals.into());
            bytes = &bytes[found.bytes.into()..];
            literals.iter().for_each(|&byte| counts.symbols[usize::from(byte)] += 1);
            counts.symbols[usize::from(found.length.symbol)] += 1;
            counts.distances[usize::from(found.distance.symbol)] += 1;
            counts.extra_bits += usize::from(found.length.extra_bits + found.distance.extra_bits);
        }
        bytes.iter().for_each(|&byte| counts.symbols[usize::from(byte)] += 1);
        counts.symbols[END_OF_BLOCK] = 1;
        counts
    }

    #[inline(always)]
    fn put(&self, mut bytes: &[u8], codes: &Codes, bits: &mut Bits<'_>) {
        bits.flush();
        for found in &self.matches {
            put_literals(&bytes[..found.literals.into()], codes, bits);
            bytes = &bytes[usize::from(found.literals + found.bytes)..];
            found.length.put(&codes.symbols, bits);
            found.distance.put(&codes.distances, bits);
            bits.flush();
        }
        put_literals(bytes, codes, bits);
        codes.symbols.put(END_OF_BLOCK, bits);
    }
}

#[inline(always)]
fn put_literals(literals: &[u8], codes: &Codes, bits: &mut Bits<'_>) {
    let (fours, rest) = literals.as_chunks::<4>();
    for four in fours {
        four.iter().for_each(|&byte| codes.symbols.put(byte.into(), bits));
        bits.flush();
    }
    rest.iter().for_each(|&byte| codes.symbols.put(byte.into(), bits));
    bits.flush();
}

impl Counts {
    fn cost(&self, codes: &Codes) -> usize {
        3 + codes.symbols.cost(&self.symbols)
            + codes.distances.cost(&self.distances)
            + self.extra_bits
    }

    /// Roughly the bits of a block with codes of its own: the entropy, and the header.
    fn estimate(&self) -> usize {
        // A float's bits are close to its logarithm; this is in sixteenths.
        let log2 = |count: u32| (count as i32 as f32).to_bits() >> 19;
        let entropy = |counts: &[u32]| {
            let all = log2(counts.iter().sum());
            let bits = |&count: &u32| count * (all - log2(count)) + 16 * 3 * u32::from(count > 0);
            counts.iter().map(bits).sum::<u32>() as usize / 16
        };
        100 + entropy(&self.symbols) + entropy(&self.distances) + self.extra_bits
    }
}

/// The lengths of a block's codes, run-length coded and with a code of their own.
struct Header {
    symbol_count: usize,
    distance_count: usize,
    runs: Vec<Coded>,
    counts: [u32; 19],
    code: Code<19>,
}

/// How many of the lengths must be listed, if zeros at the end need not be.
fn listed(lengths: &[u8], at_least: usize) -> usize {
    lengths.iter().rposition(|&length| length > 0).map_or(0, |last| last + 1).max(at_least)
}

impl Header {
    fn new(codes: &Codes) -> Self {
        let symbols = &codes.symbols.lengths[..listed(&codes.symbols.lengths, END_OF_BLOCK + 1)];
        let distances = &codes.distances.lengths[..listed(&codes.distances.lengths, 1)];
        let mut runs = Vec::with_capacity(SYMBOLS + DISTANCES);
        let mut push = |symbol, extra: usize, extra_bits| {
            runs.push(Coded { symbol, extra: extra as u16, extra_bits })
        };
        for run in symbols.chunk_by(u8::eq).chain(distances.chunk_by(u8::eq)) {
            let mut left = run.len();
            while left > 0 {
                let taken = left.min(if run[0] == 0 { 138 } else { 6 });
                match (run[0], taken) {
                    (0, 11..) => push(18, taken - 11, 7),
                    (0, 3..) => push(17, taken - 3, 3),
                    (_, 3..) if left < run.len() => push(16, taken - 3, 2),
                    (length, _) => {
                        push(length.into(), 0, 0);
                        left -= 1;
                        continue;
                    }
                }
                left -= taken;
            }
        }
        let mut counts = [0; 19];
        runs.iter().for_each(|run| counts[usize::from(run.symbol)] += 1);
        let code = Code::from_counts(&counts, 7);
        Self { symbol_count: symbols.len(), distance_count: distances.len(), runs, counts, code }
    }

    fn own_lengths(&self) -> impl ExactSizeIterator<Item = u8> {
        let lengths = LENGTH_ORDER.map(|symbol| self.code.lengths[symbol]);
        lengths.into_iter().take(listed(&lengths, 4))
    }

    fn cost(&self) -> usize {
        let extra_bits = 2 * self.counts[16] + 3 * self.counts[17] + 7 * self.counts[18];
        14 + 3 * self.own_lengths().len() + self.code.cost(&self.counts) + extra_bits as usize
    }

    #[inline(always)]
    fn put(&self, bits: &mut Bits<'_>) {
        bits.put((self.symbol_count - END_OF_BLOCK - 1) as u32, 5);
        bits.put(self.distance_count as u32 - 1, 5);
        bits.put(self.own_lengths().len() as u32 - 4, 4);
        for length in self.own_lengths() {
            bits.put(length.into(), 3);
            bits.flush();
        }
        for run in &self.runs {
            run.put(&self.code, bits);
            bits.flush();
        }
    }
}
