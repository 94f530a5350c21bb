//! The numbers within compound values.

use cuber::{Value, ValueType, Values};

use crate::export::plain_numbers;

/// One number of a compound value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    Average,
    Count,
    Sum,
    Least,
    Greatest,
    Deviation,
    Numerator,
    Denominator,
    Real,
    Imaginary,
}

impl Part {
    /// The parts that values of a type have.
    pub fn all_of(value_type: ValueType) -> &'static [Self] {
        use Part::*;
        match value_type {
            ValueType::TauAtomic => &[Average, Count, Sum, Least, Greatest, Deviation],
            ValueType::Histogram(_) => &[Count, Least, Greatest],
            ValueType::Rate => &[Numerator, Denominator],
            ValueType::Complex => &[Real, Imaginary],
            _ => &[],
        }
    }

    /// A value that lacks the part gives its usual number.
    fn of(self, value: &Value) -> f64 {
        let number = match (self, value) {
            (Self::Count, Value::TauAtomic(samples)) => samples.count as f64,
            (Self::Sum, Value::TauAtomic(samples)) => samples.sum,
            (Self::Least, Value::TauAtomic(samples)) => samples.min,
            (Self::Greatest, Value::TauAtomic(samples)) => samples.max,
            (Self::Deviation, Value::TauAtomic(samples)) => samples.deviation(),
            (Self::Least, Value::Histogram(histogram)) => histogram.min,
            (Self::Greatest, Value::Histogram(histogram)) => histogram.max,
            (Self::Numerator, Value::Rate { numerator, .. }) => *numerator,
            (Self::Denominator, Value::Rate { denominator, .. }) => *denominator,
            (Self::Real, Value::Complex { re, .. }) => *re,
            (Self::Imaginary, Value::Complex { im, .. }) => *im,
            _ => value.to_f64(),
        };
        // The extremes of no samples.
        if number.abs() == f64::MAX { f64::NAN } else { number }
    }
}

/// A part of each value, or its usual number. NaN stands for the minimum or maximum of nothing.
pub fn numbers(values: Values, part: Option<Part>) -> Vec<f64> {
    match part.filter(|_| !values.value_type().is_scalar()) {
        Some(part) => values.view().iter().map(|value| part.of(&value)).collect(),
        None => plain_numbers(values).to_f64(),
    }
}

/// Like [`numbers`], for one value.
pub fn number(value: &Value, part: Option<Part>) -> f64 {
    if value.is_absent() {
        return f64::NAN;
    }
    part.map_or_else(|| value.to_f64(), |part| part.of(value))
}
