use bytemuck::{cast_slice, cast_slice_mut};

use super::value_type::Lane;
use super::{Histogram, ScaleFunction, Statistics, ValueType};

/// One value of any [`ValueType`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A `DOUBLE`.
    Double(f64),
    /// A `MINDOUBLE`; [`f64::MAX`] if nothing was measured.
    Min(f64),
    /// A `MAXDOUBLE`; [`f64::MIN`] if nothing was measured.
    Max(f64),
    /// A signed integer of any width.
    Int(i64),
    /// An unsigned integer of any width.
    UInt(u64),
    /// A `TAU_ATOMIC`.
    TauAtomic(Statistics),
    /// A `RATE`.
    Rate {
        /// The upper part of the fraction.
        numerator: f64,
        /// The lower part of the fraction.
        denominator: f64,
    },
    /// A `COMPLEX`.
    Complex {
        /// The real part.
        re: f64,
        /// The imaginary part.
        im: f64,
    },
    /// An `NDOUBLES(n)`.
    Doubles(Vec<f64>),
    /// A `HISTOGRAM(n)`.
    Histogram(Histogram),
    /// A `SCALE_FUNC`.
    ScaleFunction(ScaleFunction),
}

macro_rules! value_from {
    ($($number:ty => $variant:ident)*) => {$(
        impl From<$number> for Value {
            fn from(number: $number) -> Self {
                Self::$variant(number.into())
            }
        }
    )*};
}

value_from!(f64 => Double i64 => Int i32 => Int u64 => UInt u32 => UInt);

impl Value {
    /// Whether this is the minimum or the maximum of nothing.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Min(f64::MAX) | Self::Max(f64::MIN))
    }

    /// Like [`to_f64`](Self::to_f64), but of statistics the sum, since their means do not add up.
    pub fn amount(&self) -> f64 {
        if let Self::TauAtomic(statistics) = self { statistics.sum } else { self.to_f64() }
    }

    /// The value as one number.
    ///
    /// That is the mean of statistics, the quotient of a rate, the modulus of a complex number,
    /// the sum of several doubles or counts, and 0 for a minimum or maximum of nothing.
    #[inline]
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Min(f64::MAX) | Self::Max(f64::MIN) => 0.0,
            Self::Double(number) | Self::Min(number) | Self::Max(number) => *number,
            Self::Int(number) => *number as f64,
            Self::UInt(number) => *number as f64,
            Self::TauAtomic(statistics) => statistics.mean(),
            Self::Rate { denominator: 0.0, .. } => f64::NAN,
            Self::Rate { numerator, denominator } => numerator / denominator,
            Self::Complex { re, im } => re.hypot(*im),
            Self::Doubles(counts) | Self::Histogram(Histogram { counts, .. }) => {
                counts.iter().sum()
            }
            Self::ScaleFunction(function) => function.growth_rank(),
        }
    }

    #[inline]
    pub(super) fn from_words(value_type: ValueType, words: &[u64]) -> Self {
        let fields: &[f64] = cast_slice(words);
        match value_type {
            ValueType::Double => Self::Double(fields[0]),
            ValueType::MinDouble => Self::Min(fields[0]),
            ValueType::MaxDouble => Self::Max(fields[0]),
            ValueType::TauAtomic => Self::TauAtomic(Statistics::from_fields(fields)),
            ValueType::Rate => Self::Rate { numerator: fields[0], denominator: fields[1] },
            ValueType::Complex => Self::Complex { re: fields[0], im: fields[1] },
            ValueType::Doubles(_) => Self::Doubles(fields.to_vec()),
            ValueType::Histogram(_) => {
                let min = fields[0];
                let max = fields[1];
                let counts = fields[2..].to_vec();
                Self::Histogram(Histogram { min, max, counts })
            }
            ValueType::ScaleFunction => Self::ScaleFunction(ScaleFunction::from_fields(fields)),
            _ if value_type.lane() == Lane::Signed => Self::Int(words[0] as i64),
            _ => Self::UInt(words[0]),
        }
    }

    /// Stores the value, or returns false if it is not of that type.
    pub(super) fn write_words(&self, value_type: ValueType, words: &mut [u64]) -> bool {
        let fields: &mut [f64] = cast_slice_mut(words);
        match (self, value_type) {
            (Self::Double(number), ValueType::Double)
            | (Self::Min(number), ValueType::MinDouble)
            | (Self::Max(number), ValueType::MaxDouble) => fields[0] = *number,
            (Self::Int(number), _) if value_type.lane() == Lane::Signed => {
                words[0] = *number as u64
            }
            (Self::UInt(number), _) if value_type.lane() == Lane::Unsigned => words[0] = *number,
            (Self::TauAtomic(statistics), ValueType::TauAtomic) => {
                fields.copy_from_slice(&statistics.to_fields());
            }
            (Self::Rate { numerator: first, denominator: second }, ValueType::Rate)
            | (Self::Complex { re: first, im: second }, ValueType::Complex) => {
                fields.copy_from_slice(&[*first, *second]);
            }
            (Self::Doubles(numbers), ValueType::Doubles(_)) if numbers.len() == fields.len() => {
                fields.copy_from_slice(numbers);
            }
            (Self::Histogram(Histogram { min, max, counts }), ValueType::Histogram(bins))
                if counts.len() == bins as usize =>
            {
                (fields[0], fields[1]) = (*min, *max);
                fields[2..].copy_from_slice(counts);
            }
            (Self::ScaleFunction(function), ValueType::ScaleFunction) => {
                function.write_fields(fields);
            }
            _ => return false,
        }
        true
    }
}
