//! Sequences of values of one type: owned and borrowed.

use std::fmt;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut, cast_vec};

use super::value_type::Lane;
use super::{Value, ValueType};
use crate::{Error, Result};

/// Values of one type, such as a row: one metric and call path over all locations.
///
/// ```
/// use cube_format::{Value, Values};
///
/// let mut total = Values::from(vec![1.0, 2.0]);
/// total.add_at(0, (&[10.0, 20.0]).into());
/// assert_eq!(total.as_f64(), Some(&[11.0, 22.0][..]));
/// assert_eq!(total.view().total(), Value::Double(33.0));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Values {
    pub(super) value_type: ValueType,
    pub(super) words: Vec<u64>,
}

/// Borrowed [`Values`]. Slices of `f64`, `i64` and `u64` convert into it.
///
/// Like the owned form, it is equal to another if all their bits are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ValuesRef<'a> {
    pub(super) value_type: ValueType,
    pub(super) words: &'a [u64],
}

/// The fields at the start of a type's neutral value; all others are zero.
fn neutral_head(value_type: ValueType) -> &'static [f64] {
    match value_type {
        ValueType::MinDouble => &[f64::MAX],
        ValueType::MaxDouble => &[f64::MIN],
        ValueType::TauAtomic => &[0.0, f64::MAX, f64::MIN],
        ValueType::Rate => &[0.0, 1.0],
        ValueType::Histogram(_) => &[f64::MAX, f64::MIN],
        _ => &[],
    }
}

impl Values {
    /// `len` times the value that changes no aggregate. An absent row reads like this.
    pub fn neutral(value_type: ValueType, len: usize) -> Self {
        let mut values = Self { value_type, words: vec![0; len * value_type.fields()] };
        values.write_neutral_heads();
        values
    }

    /// No values, with room for `len`.
    #[doc(hidden)]
    pub fn with_capacity(value_type: ValueType, len: usize) -> Self {
        Self { value_type, words: Vec::with_capacity(len * value_type.fields()) }
    }

    /// Becomes [`neutral`](Self::neutral), reusing the allocation.
    #[doc(hidden)]
    pub fn reset(&mut self, value_type: ValueType, len: usize) {
        self.value_type = value_type;
        self.words.clear();
        self.words.resize(len * value_type.fields(), 0);
        self.write_neutral_heads();
    }

    fn write_neutral_heads(&mut self) {
        match *cast_slice(neutral_head(self.value_type)) {
            [] => {}
            [word] => self.words.fill(word),
            ref head => (self.words.chunks_exact_mut(self.value_type.fields()))
                .for_each(|value| value[..head.len()].copy_from_slice(head)),
        }
    }

    /// Collects single values, or fails if one is of another type.
    pub fn collect(value_type: ValueType, values: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut collected = Self::neutral(value_type, 0);
        for (index, value) in values.into_iter().enumerate() {
            collected.words.resize((index + 1) * value_type.fields(), 0);
            collected.set(index, &value)?;
        }
        Ok(collected)
    }

    /// Replaces one value, or fails if the new one is of another type.
    pub fn set(&mut self, index: usize, value: &Value) -> Result<()> {
        let value_type = self.value_type;
        if value.write_words(value_type, self.words_at(index, value_type.fields())) {
            Ok(())
        } else {
            Err(Error::invalid(format!("{value:?} is not of type {value_type}")))
        }
    }

    /// Replaces the values from index `start` on.
    ///
    /// # Panics
    ///
    /// If `other` is of another type or reaches past the end.
    #[inline]
    pub fn copy_at(&mut self, start: usize, other: ValuesRef<'_>) {
        self.target_of(start, other).copy_from_slice(other.words);
    }

    /// Appends values.
    ///
    /// # Panics
    ///
    /// If `other` is of another type.
    #[inline]
    pub fn extend(&mut self, other: ValuesRef<'_>) {
        assert_eq!(self.value_type, other.value_type, "values of different types");
        self.words.extend_from_slice(other.words);
    }

    #[inline]
    pub(super) fn target_of(&mut self, start: usize, other: ValuesRef<'_>) -> &mut [u64] {
        assert_eq!(self.value_type, other.value_type, "values of different types");
        self.words_at(start, other.words.len())
    }

    #[inline]
    fn words_at(&mut self, start: usize, count: usize) -> &mut [u64] {
        &mut self.words[start * self.value_type.fields()..][..count]
    }

    /// Borrows all values.
    #[inline]
    pub fn view(&self) -> ValuesRef<'_> {
        ValuesRef { value_type: self.value_type, words: &self.words }
    }

    /// Borrows some values.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> ValuesRef<'_> {
        self.view().slice(range)
    }

    /// The type of every value.
    #[inline]
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }

    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.view().len()
    }

    /// Whether there are no values.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// One value.
    #[inline]
    pub fn get(&self, index: usize) -> Value {
        self.view().get(index)
    }

    /// See [`ValuesRef::as_f64`].
    pub fn as_f64(&self) -> Option<&[f64]> {
        self.view().as_f64()
    }

    /// See [`ValuesRef::as_i64`].
    pub fn as_i64(&self) -> Option<&[i64]> {
        self.view().as_i64()
    }

    /// See [`ValuesRef::as_u64`].
    pub fn as_u64(&self) -> Option<&[u64]> {
        self.view().as_u64()
    }

    /// Like [`as_f64`](Self::as_f64), to change the numbers.
    pub fn as_f64_mut(&mut self) -> Option<&mut [f64]> {
        (self.value_type.lane() == Lane::Float).then(|| cast_slice_mut(&mut self.words))
    }

    /// Like [`as_i64`](Self::as_i64), to change the numbers.
    pub fn as_i64_mut(&mut self) -> Option<&mut [i64]> {
        (self.value_type.lane() == Lane::Signed).then(|| cast_slice_mut(&mut self.words))
    }

    /// Like [`as_u64`](Self::as_u64), to change the numbers.
    pub fn as_u64_mut(&mut self) -> Option<&mut [u64]> {
        (self.value_type.lane() == Lane::Unsigned).then_some(&mut self.words[..])
    }

    /// The bits of all numbers.
    #[doc(hidden)]
    pub fn into_words(self) -> Vec<u64> {
        self.words
    }

    /// Like [`ValuesRef::convert`], without a copy where the bits stay.
    pub fn into_type(self, value_type: ValueType) -> Result<Self> {
        if self.value_type == value_type
            || (self.value_type.is_integer() && value_type.is_integer())
        {
            return Ok(Self { value_type, ..self });
        }
        self.view().convert(value_type)
    }

    /// Each value as one number, by [`Value::to_f64`].
    pub fn to_f64(&self) -> Vec<f64> {
        self.view().to_f64()
    }
}

impl<'a> ValuesRef<'a> {
    /// The one value whose fields begin `words`, as [`Values::into_words`] gives them.
    #[doc(hidden)]
    pub fn of_fields(value_type: ValueType, words: &'a [u64]) -> Self {
        Self { value_type, words: &words[..value_type.fields()] }
    }

    /// The type of every value.
    #[inline]
    pub fn value_type(self) -> ValueType {
        self.value_type
    }

    /// The number of values.
    #[inline]
    pub fn len(self) -> usize {
        match self.value_type.fields() {
            0 | 1 => self.words.len(),
            fields => self.words.len() / fields,
        }
    }

    /// Whether there are no values.
    pub fn is_empty(self) -> bool {
        self.words.is_empty()
    }

    /// One value.
    #[inline]
    pub fn get(self, index: usize) -> Value {
        Value::from_words(self.value_type, self.slice(index..index + 1).words)
    }

    /// All values, one by one.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value> + 'a {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// Some of the values.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        let fields = self.value_type.fields();
        Self { words: &self.words[range.start * fields..range.end * fields], ..self }
    }

    /// The numbers of any type but the integers: [`ValueType::fields`] for each value.
    #[inline]
    pub fn as_f64(self) -> Option<&'a [f64]> {
        (self.value_type.lane() == Lane::Float).then(|| cast_slice(self.words))
    }

    /// The numbers of a signed integer type of any width.
    #[inline]
    pub fn as_i64(self) -> Option<&'a [i64]> {
        (self.value_type.lane() == Lane::Signed).then(|| cast_slice(self.words))
    }

    /// The numbers of an unsigned integer type of any width.
    #[inline]
    pub fn as_u64(self) -> Option<&'a [u64]> {
        (self.value_type.lane() == Lane::Unsigned).then_some(self.words)
    }

    /// Whether every value is the [neutral](Values::neutral) one.
    pub fn is_neutral(self) -> bool {
        match *cast_slice::<f64, u64>(neutral_head(self.value_type)) {
            [] => self.words.chunks(64).all(|run| run.iter().fold(0, |any, word| any | word) == 0),
            ref head => self.words.chunks_exact(self.value_type.fields()).all(|value| {
                value.starts_with(head) && value[head.len()..].iter().all(|&word| word == 0)
            }),
        }
    }

    /// A copy that owns its values.
    pub fn to_values(self) -> Values {
        Values { value_type: self.value_type, words: self.words.to_vec() }
    }

    /// Each value as one number, by [`Value::to_f64`].
    pub fn to_f64(self) -> Vec<f64> {
        let mut numbers = vec![0.0; self.len()];
        self.write_f64(&mut numbers);
        numbers
    }

    /// Like [`to_f64`](Self::to_f64), into a buffer of the same length.
    pub fn write_f64(self, numbers: &mut [f64]) {
        fn map(numbers: &mut [f64], words: &[u64], number: impl Fn(u64) -> f64) {
            numbers.iter_mut().zip(words).for_each(|(out, &word)| *out = number(word));
        }
        assert_eq!(numbers.len(), self.len(), "buffer of another length");
        let words = self.words;
        match (self.value_type, self.value_type.lane()) {
            (ValueType::Double, _) => numbers.copy_from_slice(cast_slice(words)),
            (ValueType::MinDouble | ValueType::MaxDouble, _) => {
                let neutral = neutral_head(self.value_type)[0].to_bits();
                map(numbers, words, |word| f64::from_bits(if word == neutral { 0 } else { word }));
            }
            (_, Lane::Signed) => map(numbers, words, |word| word as i64 as f64),
            (_, Lane::Unsigned) => map(numbers, words, |word| word as f64),
            _ => numbers.iter_mut().zip(self.iter()).for_each(|(out, value)| *out = value.to_f64()),
        }
    }

    /// The values in another type. Numbers are cast, so doubles truncate towards zero.
    ///
    /// Integers of either sign keep their bits, and a composite value counts as one number.
    /// Fails if the other type is composite.
    pub fn convert(self, value_type: ValueType) -> Result<Values> {
        let words = if self.value_type == value_type
            || (self.value_type.is_integer() && value_type.is_integer())
        {
            self.words.to_vec()
        } else if value_type.is_scalar() {
            let numbers = self.to_f64();
            match value_type.lane() {
                Lane::Float => cast_vec(numbers),
                Lane::Signed => numbers.into_iter().map(|number| number as i64 as u64).collect(),
                Lane::Unsigned => numbers.into_iter().map(|number| number as u64).collect(),
            }
        } else {
            let own_type = self.value_type;
            return Err(Error::invalid(format!("{own_type} values cannot become {value_type}")));
        };
        Ok(Values { value_type, words })
    }
}

impl<'a> From<&'a Values> for ValuesRef<'a> {
    fn from(values: &'a Values) -> Self {
        values.view()
    }
}

macro_rules! from_numbers {
    ($($number:ty => $value_type:ident)*) => {$(
        impl From<Vec<$number>> for Values {
            fn from(numbers: Vec<$number>) -> Self {
                Self { value_type: ValueType::$value_type, words: cast_vec(numbers) }
            }
        }

        impl<'a> From<&'a [$number]> for ValuesRef<'a> {
            #[inline]
            fn from(numbers: &'a [$number]) -> Self {
                Self { value_type: ValueType::$value_type, words: cast_slice(numbers) }
            }
        }

        impl<'a> From<&'a Vec<$number>> for ValuesRef<'a> {
            fn from(numbers: &'a Vec<$number>) -> Self {
                numbers[..].into()
            }
        }

        impl<'a, const N: usize> From<&'a [$number; N]> for ValuesRef<'a> {
            fn from(numbers: &'a [$number; N]) -> Self {
                numbers[..].into()
            }
        }
    )*};
}

from_numbers!(f64 => Double i64 => Int64 u64 => UInt64);

impl fmt::Debug for ValuesRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}
