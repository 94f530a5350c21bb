//! What a clock measures, and the arithmetic of its values.

use serde::{Deserialize, Serialize};

/// One of the values that a clock yields. It becomes a metric of the report.
///
/// A name consists of ASCII letters, digits and `_`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quantity {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Nanoseconds,
    Count,
    Real,
    Minimum,
    Maximum,
}

/// What a clock shows. It is converted to the type of its [`Quantity`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// A count, or a time in nanoseconds.
    Integer(i64),
    /// Any finite number.
    Real(f64),
}

impl Quantity {
    fn new(name: &str, unit: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), unit: unit.to_owned(), kind }
    }

    /// A time, which the clock gives in nanoseconds and readings in seconds. Intervals add up.
    pub fn time(name: &str) -> Self {
        Self::new(name, "sec", Kind::Nanoseconds)
    }

    /// A whole number, whose growth in each interval adds up.
    pub fn count(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Kind::Count)
    }

    /// A real number, whose growth in each interval adds up.
    pub fn real(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Kind::Real)
    }

    /// A level, of which the lowest at any begin or end is kept.
    pub fn minimum(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Kind::Minimum)
    }

    /// A level, of which the highest at any begin or end is kept.
    pub fn maximum(name: &str, unit: &str) -> Self {
        Self::new(name, unit, Kind::Maximum)
    }

    /// The name, which is also that of the metric.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit of readings.
    pub fn unit(&self) -> &str {
        &self.unit
    }
}

impl Value {
    fn integer(self) -> i64 {
        match self {
            Self::Integer(integer) => integer,
            Self::Real(real) => real as i64,
        }
    }

    pub(crate) fn real(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Real(real) => real,
        }
    }
}

/// Values are held as 64 bits, which their kind gives a meaning.
impl Kind {
    fn is_integer(self) -> bool {
        matches!(self, Self::Nanoseconds | Self::Count)
    }

    #[inline]
    pub(crate) fn is_level(self) -> bool {
        matches!(self, Self::Minimum | Self::Maximum)
    }

    /// The total of no intervals.
    pub(crate) fn nothing(self) -> u64 {
        if self.is_level() { f64::NAN.to_bits() } else { 0 }
    }

    pub(crate) fn encode(self, value: Value) -> u64 {
        if self.is_integer() { value.integer() as u64 } else { value.real().to_bits() }
    }

    pub(crate) fn decode(self, bits: u64) -> Option<Value> {
        if self.is_integer() {
            Some(Value::Integer(bits as i64))
        } else {
            Some(f64::from_bits(bits)).filter(|real| real.is_finite()).map(Value::Real)
        }
    }

    #[inline]
    pub(crate) fn join(self, a: u64, b: u64) -> u64 {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        match self {
            Self::Nanoseconds | Self::Count => a.wrapping_add(b),
            Self::Real => (x + y).to_bits(),
            Self::Minimum => x.min(y).to_bits(),
            Self::Maximum => x.max(y).to_bits(),
        }
    }

    /// A total without a part of it. A level stays as it is.
    #[inline]
    pub(crate) fn remove(self, total: u64, part: u64) -> u64 {
        match self {
            Self::Nanoseconds => (total.wrapping_sub(part) as i64).max(0) as u64,
            Self::Count => total.wrapping_sub(part),
            Self::Real => (f64::from_bits(total) - f64::from_bits(part)).to_bits(),
            Self::Minimum | Self::Maximum => total,
        }
    }

    /// What an interval between two readings of the clock contributes.
    #[inline]
    pub(crate) fn interval(self, start: u64, end: u64) -> u64 {
        if self.is_level() { self.join(start, end) } else { self.remove(end, start) }
    }

    /// The value in the quantity's unit.
    pub(crate) fn in_unit(self, value: Value) -> f64 {
        if self == Self::Nanoseconds { value.real() / 1e9 } else { value.real() }
    }

    /// Applies [`Kind::join`] or [`Kind::remove`]. An unavailable sum makes the result so.
    pub(crate) fn apply(
        self,
        operation: Operation,
        a: Option<Value>,
        b: Option<Value>,
    ) -> Option<Value> {
        let level = self.is_level().then(|| self.nothing());
        let [a, b] = [a, b].map(|value| value.map(|value| self.encode(value)).or(level));
        self.decode(operation(self, a?, b?))
    }
}

pub(crate) type Operation = fn(Kind, u64, u64) -> u64;
