//! Values with all their fields: exact integers, and composite values.

use std::mem::MaybeUninit;

use cube_c_support::Text;
use cuber::{Report, Result, ValueType, ValuesRef};

use crate::names::*;
use crate::{Handle, answer_all, given, given_text, invalid, status, values};

/// One of the `CUBER_FIELDS` of a value. Only the integer types have a field that is no `number`.
///
/// TAU_ATOMIC has count, minimum, maximum, sum and sum of squares. RATE has numerator and
/// denominator, COMPLEX the real and the imaginary part, and HISTOGRAM minimum, maximum and bins.
/// A minimum of nothing is DBL_MAX, and a maximum of nothing -DBL_MAX.
#[derive(Clone, Copy)]
#[repr(C)]
pub union Word {
    /// A floating-point field.
    pub number: f64,
    /// The value of INT8 to INT64.
    pub integer: i64,
    /// The value of UINT8 to UINT64.
    pub count: u64,
}

impl std::fmt::Debug for Word {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Word")
    }
}

/// The same as `cuber_values`, with the fields of each value in place of one number.
///
/// # Safety
///
/// `result` has room for `capacity` fields. If that is too few: `CUBER_INVALID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_fields(
    report: Option<&Handle>,
    metric: Choice,
    calls: Choice,
    places: Choice,
    result: *mut Word,
    capacity: usize,
) -> Status {
    let query = |report: &Report| Ok(values::chosen(report, [metric, calls, places])?.into_words());
    // SAFETY: the caller makes the same promise, and a word has the layout of its `count`.
    unsafe { answer_all(report, result.cast::<u64>(), capacity, query) }
}

/// What `cuber_fields` gives over `CUBER_EACH` place, for `count` call paths from the id of `first`
/// on. One call costs less than one for each.
///
/// # Safety
///
/// As for `cuber_fields`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_rows(
    report: Option<&Handle>,
    metric: Choice,
    first: Choice,
    count: u32,
    places: Choice,
    result: *mut Word,
    capacity: usize,
) -> Status {
    let query =
        |report: &Report| Ok(values::rows(report, [metric, first, places], count)?.into_words());
    // SAFETY: the caller makes the same promise, and a word has the layout of its `count`.
    unsafe { answer_all(report, result.cast::<u64>(), capacity, query) }
}

/// A value as one number. `value_type` is its metric's `CUBER_TYPE`. The minimum or maximum of
/// nothing is 0.
///
/// # Safety
///
/// `value` has the fields of that type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_fields_to_number(
    value_type: Text,
    value: *const Word,
    result: Option<&mut MaybeUninit<f64>>,
) -> Status {
    status(|| {
        // SAFETY: the caller makes the same promise.
        let value = unsafe { borrowed(value_type, value, "value") }?;
        given(result, "result")?.write(value.get(0).to_f64());
        Ok(())
    })
}

/// Aggregates `value` into `total` as their type demands: a sum, a minimum or a maximum.
///
/// # Safety
///
/// Both have the fields of `value_type`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cuber_add_fields(
    value_type: Text,
    total: *mut Word,
    value: *const Word,
) -> Status {
    status(|| {
        // SAFETY: the caller promises the fields of both. Neither is borrowed during the write.
        unsafe {
            let mut sum = borrowed(value_type, total, "total")?.to_values();
            sum.add_at(0, borrowed(value_type, value, "value")?);
            let words = sum.into_words();
            total.cast::<u64>().copy_from_nonoverlapping(words.as_ptr(), words.len());
        }
        Ok(())
    })
}

/// # Safety
///
/// `fields` is NULL, or has the fields of `value_type` for as long as the result is used.
unsafe fn borrowed<'a>(
    value_type: Text,
    fields: *const Word,
    argument: &str,
) -> Result<ValuesRef<'a>> {
    let name = given_text(value_type, "value_type")?.read().into_owned();
    let value_type = ValueType::from_name(&name)
        .ok_or_else(|| invalid(format!("there is no value type '{name}'")))?;
    given((!fields.is_null()).then_some(()), argument)?;
    // SAFETY: the caller promises these fields.
    let words = unsafe { std::slice::from_raw_parts(fields.cast::<u64>(), value_type.fields()) };
    Ok(ValuesRef::of_fields(value_type, words))
}
