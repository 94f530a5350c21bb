use std::fmt;

use super::composite::SCALE_FUNCTION_WORDS;
use crate::{Error, Result, limits};

/// The type of a metric's values. It prints as an anchor spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ValueType {
    /// A 64-bit float; `FLOAT` in older reports.
    Double,
    /// A 64-bit float that aggregates to the smallest.
    MinDouble,
    /// A 64-bit float that aggregates to the largest.
    MaxDouble,
    /// A signed 8-bit integer.
    Int8,
    /// A signed 16-bit integer.
    Int16,
    /// A signed 32-bit integer.
    Int32,
    /// A signed 64-bit integer; `INTEGER` in older reports.
    Int64,
    /// An unsigned 8-bit integer.
    UInt8,
    /// An unsigned 16-bit integer.
    UInt16,
    /// An unsigned 32-bit integer.
    UInt32,
    /// An unsigned 64-bit integer.
    UInt64,
    /// The [`Statistics`](crate::Statistics) of a series of samples.
    TauAtomic,
    /// A fraction.
    Rate,
    /// A complex number.
    Complex,
    /// This many doubles.
    Doubles(u32),
    /// A [`Histogram`](crate::Histogram) with this many bins.
    Histogram(u32),
    /// A [`ScaleFunction`](crate::ScaleFunction).
    ScaleFunction,
}

/// How a word in memory is to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Float,
    Signed,
    Unsigned,
}

/// The names that CubeLib reads, the usual one first.
const NAMES: [(ValueType, &[&str]); 15] = [
    (ValueType::Double, &["DOUBLE", "FLOAT"]),
    (ValueType::MinDouble, &["MINDOUBLE"]),
    (ValueType::MaxDouble, &["MAXDOUBLE"]),
    (ValueType::Int8, &["INT8"]),
    (ValueType::Int16, &["INT16", "SHORT INT", "SIGNED SHORT INT"]),
    (ValueType::Int32, &["INT32", "INT", "SIGNED INT"]),
    (ValueType::Int64, &["INT64", "INTEGER", "SIGNED INTEGER"]),
    (ValueType::UInt8, &["UINT8", "CHAR"]),
    (ValueType::UInt16, &["UINT16", "UNSIGNED SHORT INT"]),
    (ValueType::UInt32, &["UINT32", "UNSIGNED INT"]),
    (ValueType::UInt64, &["UINT64", "UNSIGNED INTEGER"]),
    (ValueType::TauAtomic, &["TAU_ATOMIC"]),
    (ValueType::Rate, &["RATE"]),
    (ValueType::Complex, &["COMPLEX"]),
    (ValueType::ScaleFunction, &["SCALE_FUNC"]),
];

impl ValueType {
    /// The type that a name or one of its aliases stands for, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().to_ascii_uppercase();
        let argument = |prefix: &str| {
            let inner = name.strip_prefix(prefix)?.trim().strip_prefix('(')?.strip_suffix(')')?;
            inner.trim().parse().ok()
        };
        let plain = NAMES.iter().find(|(_, names)| names.contains(&name.as_str()));
        (plain.map(|&(value_type, _)| value_type))
            .or_else(|| (name == "SHORT UNSIGNED INT").then_some(Self::UInt16))
            .or_else(|| argument("NDOUBLES").map(Self::Doubles))
            .or_else(|| argument("HISTOGRAM").map(Self::Histogram))
    }

    /// The bytes that one value takes on disk.
    pub fn size(self) -> usize {
        match self {
            Self::Int8 | Self::UInt8 => 1,
            Self::Int16 | Self::UInt16 => 2,
            Self::Int32 | Self::UInt32 => 4,
            Self::TauAtomic => 36,
            Self::ScaleFunction => 848,
            _ => 8 * self.fields(),
        }
    }

    /// The 64-bit words that one value takes in a row in memory.
    #[inline]
    pub fn fields(self) -> usize {
        match self {
            Self::Rate | Self::Complex => 2,
            Self::TauAtomic => 5,
            Self::Doubles(count) => count as usize,
            Self::Histogram(bins) => bins as usize + 2,
            Self::ScaleFunction => SCALE_FUNCTION_WORDS,
            _ => 1,
        }
    }

    /// Whether a value is an integer of any width.
    pub fn is_integer(self) -> bool {
        self.lane() != Lane::Float
    }

    /// Whether a value is one number.
    pub fn is_scalar(self) -> bool {
        self.is_integer() || matches!(self, Self::Double | Self::MinDouble | Self::MaxDouble)
    }

    /// Whether subtraction undoes aggregation. It does not where a minimum or maximum is kept.
    pub fn is_additive(self) -> bool {
        !matches!(self, Self::MinDouble | Self::MaxDouble | Self::TauAtomic | Self::Histogram(_))
    }

    #[inline]
    pub(super) fn lane(self) -> Lane {
        match self {
            Self::Int8 | Self::Int16 | Self::Int32 | Self::Int64 => Lane::Signed,
            Self::UInt8 | Self::UInt16 | Self::UInt32 | Self::UInt64 => Lane::Unsigned,
            _ => Lane::Float,
        }
    }

    pub(crate) fn has_alias(self, name: &str) -> bool {
        self.names().contains(&name)
    }

    fn names(self) -> &'static [&'static str] {
        NAMES.iter().find(|(value_type, _)| *value_type == self).map_or(&[], |(_, names)| names)
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Doubles(0) | Self::Histogram(0) => {
                Err(Error::invalid(format!("a value of type {self} would be empty")))
            }
            Self::Doubles(count) | Self::Histogram(count) => {
                limits::check(count.into(), limits::VALUE_FIELDS.into(), "fields in a value")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Doubles(count) => f.pad(&format!("NDOUBLES({count})")),
            Self::Histogram(bins) => f.pad(&format!("HISTOGRAM({bins})")),
            _ => f.pad(self.names()[0]),
        }
    }
}
