//! Value types, single values and typed rows.
//!
//! In memory every field of every type is one 64-bit word: integers are widened, so that sums do
//! not overflow, and the fields of a composite value are doubles. Code picks a loop by type once
//! per row.

pub(crate) mod arithmetic;
mod codec;
mod composite;
mod value;
mod value_type;
mod vector;

pub use codec::ByteOrder;
pub use composite::{Histogram, Measurement, ScaleFunction, Statistics, Term};
pub use value::Value;
pub use value_type::ValueType;
pub use vector::{Values, ValuesRef};
