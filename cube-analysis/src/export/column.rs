//! A metric as a column of plain numbers.

use cuber::{Metric, Report, Result, Value, ValueType, Values};

use crate::invalid;
use crate::value_types::is_plain;

/// The values of one metric in a table, for one run or many.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    /// The metric's unique name.
    pub name: String,
    /// `Double`, `Int64` or `UInt64`.
    pub value_type: ValueType,
    pub(super) is_ghost: bool,
}

impl Column {
    /// The column that holds a metric's [`plain_numbers`].
    pub fn of(metric: &Metric) -> Self {
        let value_type = plain_type(metric.value_type);
        Self { name: metric.name.clone(), value_type, is_ghost: metric.ghost }
    }

    /// Makes room for the same metric of another run.
    pub(super) fn widen(&mut self, other: &Self) {
        self.is_ghost &= other.is_ghost;
        self.value_type = match (self.value_type, other.value_type) {
            (own, other) if own == other => own,
            (ValueType::Double, _) | (_, ValueType::Double) => ValueType::Double,
            _ => ValueType::Int64,
        };
    }

    pub(super) fn convert(&self, report: &Report, values: Values) -> Result<Values> {
        let is_too_large = |counts: &[u64]| counts.iter().any(|&n| i64::try_from(n).is_err());
        if self.value_type == ValueType::Int64 && values.as_u64().is_some_and(is_too_large) {
            let cause =
                format!("metric '{}' is too large for another run's signed type", self.name);
            return Err(invalid(cause).in_file(report.path()));
        }
        plain_numbers(values).into_type(self.value_type)
    }
}

fn plain_type(value_type: ValueType) -> ValueType {
    use ValueType::{Double, Int8, Int16, Int32, Int64, UInt64};
    match value_type {
        Int8 | Int16 | Int32 | Int64 => Int64,
        _ if value_type.is_integer() => UInt64,
        _ => Double,
    }
}

/// Integers and doubles as they are, and any other value as one double.
///
/// That is NaN for the minimum or maximum of nothing, and else [`Value::to_f64`].
pub fn plain_numbers(values: Values) -> Values {
    if is_plain(values.value_type()) {
        return values;
    }
    let number = |value: Value| if value.is_absent() { f64::NAN } else { value.to_f64() };
    values.view().iter().map(number).collect::<Vec<_>>().into()
}
