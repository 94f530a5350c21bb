//! Each type's own way to aggregate, and its inverse.

use bytemuck::{cast_slice, cast_slice_mut};

use super::composite::{add_histogram, add_rate};
use super::value_type::Lane;
use super::{ScaleFunction, Value, ValueType, Values, ValuesRef};

/// A `UINT64` above this is a hardware counter that ran backwards.
const LAST_FORWARD_COUNT: u64 = 0xFFFF_FFFF_FFFF_FBFF;

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// `a - b`, or 0 if all that is left is rounding error.
#[inline(always)]
pub fn difference(a: f64, b: f64) -> f64 {
    let rest = a - b;
    let is_noise = rest.abs() < 2.0 * f64::EPSILON * (a + b).abs();
    if is_noise || rest.abs() < f64::MIN_POSITIVE { 0.0 } else { rest }
}

#[inline(always)]
fn each<T: Copy>(totals: &mut [T], others: &[T], combine: impl Fn(T, T) -> T) {
    totals.iter_mut().zip(others).for_each(|(total, &other)| *total = combine(*total, other));
}

#[inline]
fn add(value_type: ValueType, totals: &mut [u64], others: &[u64]) {
    if value_type.is_integer() {
        return each(totals, others, u64::wrapping_add);
    }
    let (totals, others): (&mut [f64], &[f64]) = (cast_slice_mut(totals), cast_slice(others));
    match value_type {
        ValueType::Double | ValueType::Complex | ValueType::Doubles(_) => {
            each(totals, others, |a, b| a + b);
        }
        ValueType::MinDouble => each(totals, others, smaller),
        ValueType::MaxDouble => each(totals, others, larger),
        _ => combine_composites(value_type, totals, others, 1.0),
    }
}

/// [`add`] for one scalar.
#[inline(always)]
fn add_scalar(value_type: ValueType, total: u64, other: u64) -> u64 {
    let (a, b) = (f64::from_bits(total), f64::from_bits(other));
    match value_type {
        ValueType::Double => (a + b).to_bits(),
        ValueType::MinDouble => smaller(a, b).to_bits(),
        ValueType::MaxDouble => larger(a, b).to_bits(),
        _ => total.wrapping_add(other),
    }
}

#[inline]
fn subtract(value_type: ValueType, totals: &mut [u64], others: &[u64]) {
    match value_type.lane() {
        Lane::Signed => return each(totals, others, u64::wrapping_sub),
        Lane::Unsigned if value_type == ValueType::UInt64 => {
            return each(totals, others, u64::saturating_sub);
        }
        Lane::Unsigned => {
            let mask = (1 << (8 * value_type.size())) - 1;
            return each(totals, others, |a, b| {
                a.checked_sub(b).unwrap_or(a.wrapping_sub(b) & mask)
            });
        }
        Lane::Float => {}
    }
    let (totals, others): (&mut [f64], &[f64]) = (cast_slice_mut(totals), cast_slice(others));
    match value_type {
        ValueType::Double | ValueType::Complex | ValueType::Doubles(_) => {
            each(totals, others, difference);
        }
        // An extreme of the whole says nothing about the rest, so it stays.
        ValueType::MinDouble | ValueType::MaxDouble | ValueType::Histogram(_) => {}
        _ => combine_composites(value_type, totals, others, -1.0),
    }
}

fn combine_composites(value_type: ValueType, totals: &mut [f64], others: &[f64], sign: f64) {
    let fields = value_type.fields();
    for (total, other) in totals.chunks_exact_mut(fields).zip(others.chunks_exact(fields)) {
        match value_type {
            ValueType::TauAtomic => {
                for field in [0, 3, 4] {
                    total[field] += sign * other[field];
                }
                if sign > 0.0 {
                    (total[1], total[2]) =
                        (smaller(total[1], other[1]), larger(total[2], other[2]));
                }
            }
            ValueType::Rate => add_rate(total, other, sign),
            ValueType::Histogram(_) => add_histogram(total, other),
            _ => {
                let mut function = ScaleFunction::from_fields(total);
                function.add(&ScaleFunction::from_fields(other), sign);
                function.write_fields(total);
            }
        }
    }
}

/// Folds in eight independent lanes, which vectorises and fixes the order on every CPU.
#[inline(always)]
fn fold(numbers: &[f64], neutral: f64, combine: impl Fn(f64, f64) -> f64 + Copy) -> f64 {
    let (runs, rest) = numbers.as_chunks::<8>();
    let mut lanes = [neutral; 8];
    for run in runs {
        each(&mut lanes, run, combine);
    }
    lanes.iter().chain(rest).fold(neutral, |total, &number| combine(total, number))
}

#[inline(always)]
fn fold_rows<'a>(
    totals: &mut [u64],
    rows: impl Iterator<Item = &'a [u64]>,
    neutral: f64,
    combine: impl Fn(f64, f64) -> f64 + Copy,
) {
    for (total, row) in cast_slice_mut::<u64, f64>(totals).iter_mut().zip(rows) {
        *total = combine(*total, fold(cast_slice(row), neutral, combine));
    }
}

impl Values {
    /// Aggregates `other` into the values from index `start` on, one by one.
    ///
    /// Most types add; `MINDOUBLE` keeps the smaller value, and so on.
    ///
    /// # Panics
    ///
    /// If `other` is of another type or reaches past the end. So do the other operations.
    #[inline]
    pub fn add_at(&mut self, start: usize, other: ValuesRef<'_>) {
        add(self.value_type, self.target_of(start, other), other.words);
    }

    /// Takes `other` out of the values from index `start` on, one by one.
    ///
    /// A double that is mere rounding error becomes 0, and so does a negative `UINT64`. Narrower
    /// unsigned types wrap. Minima and maxima stay as they are.
    #[inline]
    pub fn subtract_at(&mut self, start: usize, other: ValuesRef<'_>) {
        subtract(self.value_type, self.target_of(start, other), other.words);
    }

    /// Aggregates the value at index `source` into the one at `target`.
    ///
    /// # Panics
    ///
    /// If the two are the same.
    #[inline]
    #[doc(hidden)]
    pub fn add_within(&mut self, target: usize, source: usize) {
        if self.value_type.is_scalar() && target != source {
            self.words[target] =
                add_scalar(self.value_type, self.words[target], self.words[source]);
            return;
        }
        let fields = self.value_type.fields();
        let ranges = [target, source].map(|index| index * fields..(index + 1) * fields);
        let [total, other] = self.words.get_disjoint_mut(ranges).expect("two different values");
        add(self.value_type, total, other);
    }

    /// For each pair of indices, aggregates the second, of `others`, into the first, of these.
    #[doc(hidden)]
    pub fn add_pairs(
        &mut self,
        others: ValuesRef<'_>,
        pairs: impl Iterator<Item = (usize, usize)>,
    ) {
        let value_type = self.value_type;
        assert_eq!(value_type, others.value_type, "values of different types");
        if !value_type.is_scalar() {
            return pairs.for_each(|(to, from)| self.add_at(to, others.slice(from..from + 1)));
        }
        let totals = &mut self.words[..];
        pairs.for_each(|(to, from)| {
            totals[to] = add_scalar(value_type, totals[to], others.words[from])
        });
    }

    /// Moves the value at each index `i` to index `targets[i]` of `len` values. The rest is neutral.
    #[doc(hidden)]
    #[must_use]
    pub fn scattered(&self, len: usize, targets: impl Iterator<Item = usize>) -> Self {
        let mut scattered = Self::neutral(self.value_type, len);
        if self.value_type.is_scalar() {
            targets.zip(&self.words).for_each(|(to, &word)| scattered.words[to] = word);
        } else {
            targets.enumerate().for_each(|(at, to)| scattered.copy_at(to, self.slice(at..at + 1)));
        }
        scattered
    }

    /// Aggregates all of `others` into the one value at `index`.
    #[inline]
    #[doc(hidden)]
    pub fn add_total_at(&mut self, index: usize, others: ValuesRef<'_>) {
        self.add_totals_at(index, others, others.len());
    }

    /// Aggregates each row of `width` values into one value, from index `start` on.
    #[doc(hidden)]
    pub fn add_totals_at(&mut self, start: usize, rows: ValuesRef<'_>, width: usize) {
        let value_type = self.value_type;
        assert_eq!(value_type, rows.value_type, "values of different types");
        let fields = value_type.fields();
        let totals = &mut self.words[start * fields..][..rows.len() / width.max(1) * fields];
        let rows = rows.words.chunks_exact((width * fields).max(1));
        match value_type {
            ValueType::Double => fold_rows(totals, rows, 0.0, |a, b| a + b),
            ValueType::MinDouble => fold_rows(totals, rows, f64::MAX, smaller),
            ValueType::MaxDouble => fold_rows(totals, rows, f64::MIN, larger),
            integer if integer.is_integer() => {
                for (total, row) in totals.iter_mut().zip(rows) {
                    *total = row.iter().fold(*total, |sum, &word| sum.wrapping_add(word));
                }
            }
            composite => {
                for (total, row) in totals.chunks_exact_mut(fields).zip(rows) {
                    row.chunks_exact(fields).for_each(|value| add(composite, total, value));
                }
            }
        }
    }

    /// Turns the aggregate of `count` like contributions at `index` into one of them.
    ///
    /// Integers truncate, and minima and maxima stay.
    #[doc(hidden)]
    pub fn divide_at(&mut self, index: usize, count: std::num::NonZeroU32) {
        let count = count.get();
        self.reduce_at(
            index,
            |number| number / f64::from(count),
            |whole| whole / i128::from(count),
        );
    }

    /// Keeps the part of the value at `index` that lies between two fractions of it.
    ///
    /// Counts stay whole, and the parts of adjoining ranges from 0 to 1 add up to the count.
    /// Minima and maxima stay.
    #[doc(hidden)]
    pub fn keep_part_at(&mut self, index: usize, part: std::ops::Range<f64>) {
        let up_to = |whole: i128, fraction: f64| {
            if fraction >= 1.0 { whole } else { (whole as f64 * fraction).round() as i128 }
        };
        let of_count = |whole| up_to(whole, part.end) - up_to(whole, part.start);
        self.reduce_at(index, |number| number * (part.end - part.start), of_count);
    }

    /// Changes those fields of a value that grow with the number of its contributions.
    #[inline]
    fn reduce_at(
        &mut self,
        index: usize,
        of_amount: impl Fn(f64) -> f64,
        of_count: impl Fn(i128) -> i128,
    ) {
        let fields = self.value_type.fields();
        let words = &mut self.words[index * fields..][..fields];
        let amounts = match (self.value_type, self.value_type.lane()) {
            (_, Lane::Signed) => return words[0] = of_count((words[0] as i64).into()) as u64,
            (_, Lane::Unsigned) => return words[0] = of_count(words[0].into()) as u64,
            (ValueType::MinDouble | ValueType::MaxDouble, _) => return,
            (ValueType::TauAtomic, _) => {
                words[0] = (of_count(f64::from_bits(words[0]) as i128) as f64).to_bits();
                (3..5).step_by(1)
            }
            (ValueType::Rate, _) => (0..1).step_by(1),
            (ValueType::Histogram(_), _) => (2..fields).step_by(1),
            (ValueType::ScaleFunction, _) => {
                (2..fields.min(2 + 4 * f64::from_bits(words[0]) as usize)).step_by(4)
            }
            _ => (0..fields).step_by(1),
        };
        let numbers: &mut [f64] = cast_slice_mut(words);
        amounts.for_each(|field| numbers[field] = of_amount(numbers[field]));
    }
}

impl ValuesRef<'_> {
    /// If some values are counters that ran backwards, a copy in which those are 0.
    ///
    /// Such a value is a `UINT64` within 1024 of 2^64.
    #[inline]
    #[doc(hidden)]
    pub fn without_backward_counters(self) -> Option<Values> {
        // Combining all bits first is several times faster, and rules out almost every row.
        let any_bits = || self.words.iter().fold(0, |any, word| any | word);
        let is_backward = |word: u64| word > LAST_FORWARD_COUNT;
        let has_any = self.value_type == ValueType::UInt64
            && is_backward(any_bits())
            && self.words.iter().copied().any(is_backward);
        let cleared = self.words.iter().map(|&word| if is_backward(word) { 0 } else { word });
        has_any.then(|| cleared.collect::<Vec<u64>>().into())
    }

    /// The aggregate of all values.
    pub fn total(self) -> Value {
        let mut total = Values::neutral(self.value_type, 1);
        total.add_total_at(0, self);
        total.get(0)
    }
}
