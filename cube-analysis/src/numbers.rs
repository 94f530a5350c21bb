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
    let mut lanes = [0.0; LANES];
    for (numbers, keys) in numbers.chunks(LANES).zip(keys.chunks(LANES)) {
        for ((lane, &number), &key) in lanes.iter_mut().zip(numbers).zip(keys) {
            *lane += if key > 0.0 { number } else { 0.0 };
        }
    }
    lanes.iter().sum()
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
        // Three results in fewer lanes each still fit the registers.
        let [mut sums, mut negative_sums, mut largests] = [[0.0; LANES / 2]; 3];
        let mut add = |lane: usize, number: f64| {
            sums[lane] += number;
            negative_sums[lane] += if number < 0.0 { number } else { 0.0 };
            largests[lane] = if number > largests[lane] { number } else { largests[lane] };
        };
        let (groups, rest) = row.as_chunks::<{ LANES / 2 }>();
        for group in groups {
            group.iter().enumerate().for_each(|(lane, &number)| add(lane, number));
        }
        rest.iter().for_each(|&number| add(0, number));
        Self { sum: sum(&sums), negative_sum: sum(&negative_sums), largest: largest(&largests) }
    }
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
