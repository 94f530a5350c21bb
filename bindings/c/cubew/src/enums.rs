//! The enums of `cubew_base.h`. They arrive as integers, because C can pass any number.

use std::ffi::c_int;

use cubew::{GroupKind, LocationKind, Metric, MetricKind, Result, ValueType};

use crate::invalid;

pub(crate) type CBool = c_int;
pub(crate) type CFlavour = c_int;
pub(crate) type CMetricKind = c_int;
pub(crate) type CVisibility = c_int;
pub(crate) type COperator = c_int;
pub(crate) type CGroupKind = c_int;
pub(crate) type CLocationKind = c_int;
pub(crate) type CEvent = c_int;

pub(crate) const MASTER: CFlavour = 0;
pub(crate) const SLAVE: CFlavour = 2;

pub(crate) const PLUS: COperator = 0;
pub(crate) const MINUS: COperator = 1;
pub(crate) const AGGREGATE: COperator = 3;

/// An enum whose C values count from 0.
pub(crate) trait Numbered: Copy + PartialEq + 'static {
    const C_NAME: &str;
    const IN_ORDER: &[Self];

    fn from_c(number: c_int) -> Result<Self> {
        let known = usize::try_from(number).ok().and_then(|index| Self::IN_ORDER.get(index));
        known.copied().ok_or_else(|| invalid(format!("{number} is not a {}", Self::C_NAME)))
    }

    fn to_c(self) -> c_int {
        Self::IN_ORDER.iter().position(|&known| known == self).unwrap_or(0) as c_int
    }
}

impl Numbered for MetricKind {
    const C_NAME: &str = "CubeMetricType";
    const IN_ORDER: &[Self] = &[
        Self::Inclusive,
        Self::Exclusive,
        Self::Simple,
        Self::Postderived,
        Self::PrederivedInclusive,
        Self::PrederivedExclusive,
    ];
}

impl Numbered for GroupKind {
    const C_NAME: &str = "cube_location_group_type";
    const IN_ORDER: &[Self] = &[Self::Process, Self::Metrics, Self::Accelerator];
}

impl Numbered for LocationKind {
    const C_NAME: &str = "cube_location_type";
    const IN_ORDER: &[Self] = &[Self::Thread, Self::AcceleratorStream, Self::Metric];
}

/// A metric's `enum DataType`, and the length that its name states.
pub(crate) fn data_type(metric: &Metric) -> (c_int, Option<u32>) {
    // The metric's own type may be a stand-in for the one that C has named.
    let number = match ValueType::from_name(&metric.type_alias) {
        Some(ValueType::Double) => 1,
        Some(ValueType::UInt8) => 2,
        Some(ValueType::Int8) => 3,
        Some(ValueType::UInt16) => 4,
        Some(ValueType::Int16) => 5,
        Some(ValueType::UInt32) => 6,
        Some(ValueType::Int32) => 7,
        Some(ValueType::UInt64) => 8,
        Some(ValueType::Int64) => 9,
        Some(ValueType::TauAtomic) => 10,
        Some(ValueType::Complex) => 11,
        Some(ValueType::Rate) => 12,
        Some(ValueType::MinDouble) => 13,
        Some(ValueType::MaxDouble) => 14,
        Some(ValueType::ScaleFunction) => 15,
        Some(ValueType::Histogram(bins)) => return (16, Some(bins)),
        Some(ValueType::Doubles(count)) => return (17, Some(count)),
        _ => 0,
    };
    (number, None)
}
