//! Arithmetic on rows of numbers, in a form that the compiler vectorises.

const LANES: usize = 8;

/// A single running result would make each step wait for the one before.
#[inline]
fn fold(numbers: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> f64 {
    let (groups, rest) = numbers.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for group in groups {
        lanes.iter_mut().zip(group).for_each(|(lane, &number)| *lane = step(*lane, number));
    }
    lanes.iter().chain(rest).copied().fold(start, step)
}

pub(crate) fn sum(numbers: &[f64]) -> f64 {
    fold(numbers, 0.0, |sum, number| sum + number)
}

pub(crate) fn mean(numbers: &[f64]) -> f64 {
    sum(numbers) / numbers.len() as f64
}

/// The sum of those numbers whose key is above 0.
pub(crate) fn sum_where_positive(numbers: &[f64], keys: &[f64]) -> f64 {
    let counted = |(&number, &key): (&f64, &f64)| if key > 0.0 { number } else { 0.0 };
    let (groups, rest) = numbers.as_chunks::<LANES>();
    let (key_groups, other_keys) = keys.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (group, keys) in groups.iter().zip(key_groups) {
        lanes
            .iter_mut()
            .zip(group.iter().zip(keys))
            .for_each(|(lane, pair)| *lane += counted(pair));
    }
    lanes.into_iter().chain(rest.iter().zip(other_keys).map(counted)).sum()
}

/// What one pass tells of a row.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowSummary {
    pub(crate) sum: f64,
    /// The sum of the numbers that are below 0.
    pub(crate) negative_sum: f64,
    /// The largest number, or 0.
    pub(crate) largest: f64,
}

impl RowSummary {
    pub(crate) fn of(row: &[f64]) -> Self {
        let mut summary = Self::default();
        // A long row would have left the cache before its second pass.
        for piece in row.chunks(2048) {
            summary.sum += sum(piece);
            summary.largest = summary.largest.max(largest(piece));
            if has_sign(piece) {
                summary.negative_sum += piece.iter().map(|it| it.min(0.0)).sum::<f64>();
            }
        }
        summary
    }
}

/// Whether any number has its sign bit set, which is quicker to find than a comparison.
fn has_sign(numbers: &[f64]) -> bool {
    f64::from_bits(numbers.iter().fold(0, |bits, it| bits | it.to_bits())).is_sign_negative()
}

/// The largest number, or 0.
pub(crate) fn largest(numbers: &[f64]) -> f64 {
    fold(numbers, 0.0, |most, number| if number > most { number } else { most })
}

/// `part` over `whole`, kept within 0 and 1.
pub(crate) fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 }
}

/// The index of the first number that is the largest, or 0 without any.
pub(crate) fn position_of_largest(numbers: &[f64]) -> usize {
    let most = largest(numbers);
    numbers.iter().position(|&number| number == most).unwrap_or(0)
}

pub(crate) fn add(sums: &mut [f64], numbers: &[f64]) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
}
