//! Which types of value go together.

use cuber::{Error, Report, ValueType, Values};

use crate::invalid;

pub(crate) fn is_unsigned(value_type: ValueType) -> bool {
    Values::neutral(value_type, 0).as_u64().is_some()
}

/// Whether a value is one number, and sums of such are ordinary ones.
pub(crate) fn is_plain(value_type: ValueType) -> bool {
    value_type.is_integer() || value_type == ValueType::Double
}

/// A type that holds values of both types, if they are alike enough.
pub(crate) fn common_type(a: ValueType, b: ValueType) -> Option<ValueType> {
    match (a, b) {
        _ if a == b => Some(a),
        _ if is_unsigned(a) && is_unsigned(b) => Some(ValueType::UInt64),
        _ if a.is_integer() && b.is_integer() => Some(ValueType::Int64),
        _ => (is_plain(a) && is_plain(b)).then_some(ValueType::Double),
    }
}

pub(crate) fn unlike_types(
    metric: &str,
    (own, report): (ValueType, &Report),
    other: (ValueType, &Report),
) -> Error {
    let (other_type, other) = (other.0, other.1.path().display());
    invalid(format!("metric '{metric}' is {own} here, but {other_type} in {other}"))
        .in_file(report.path())
}

/// Whether two spellings may mean the same unit. One that is not stated suits any.
pub(crate) fn is_same_unit(first: &str, second: &str) -> bool {
    let plain = |unit: &str| match unit.trim().to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => "sec".to_owned(),
        "#" | "occ" | "count" | "counts" => "occ".to_owned(),
        "b" | "byte" | "bytes" => "bytes".to_owned(),
        other => other.to_owned(),
    };
    let first = plain(first);
    let second = plain(second);
    first == second || first.is_empty() || second.is_empty()
}
