//! Rows and the types of their values.

use std::ffi::{c_char, c_void};

use cube_format::index::RowOrder;
use cubew::ValueType;

use crate::invalid;
use crate::known::KnownSet;
use crate::report::handles::{CCnode, CCube, CMetric, CnodeList};
use crate::report::{Report, with};
use crate::rows::{self, SCALE_FUNC, Source};

/// Makes a metric sparse. Call path `i` has a row if `bits[i / 8] & (0x80 >> i % 8)` is set.
///
/// Rows for other call paths are dropped. A row that is announced and not written is zero bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cube_set_known_cnodes_for_metric(
    cube: CCube,
    metric: CMetric,
    bits: *const c_char,
) {
    with(cube, |report, cube| {
        let Some(metric) = cube.own(metric)? else { return Ok(()) };
        let covered = report.output.definitions().cnodes().len();
        if bits.is_null() {
            return Err(invalid("a NULL set of known call paths is ignored"));
        }
        // SAFETY: C promises a bit for each call path.
        let bits = unsafe { std::slice::from_raw_parts(bits.cast(), covered.div_ceil(8)) };
        metric.known.replace(KnownSet { bits: bits.to_vec(), covered });
        Ok(())
    });
}

/// All call paths in the order in which a metric's rows are stored, which is the fastest to write.
#[unsafe(no_mangle)]
pub extern "C" fn cube_get_cnodes_for_metric(cube: CCube, metric: CMetric) -> *mut CnodeList {
    with(cube, |Report { output, handles, .. }, cube| {
        let definitions = output.definitions();
        // Scalasca reads the list without a check, so a refused metric gets one too.
        let kind = cube.own(metric)?.map(|metric| definitions.metric(metric.id).kind);
        let order = kind.map_or(RowOrder::ById, RowOrder::of);
        let orders = &mut handles.row_orders;
        let place = orders.iter().position(|(known, _)| *known == order).unwrap_or_else(|| {
            orders.push((order, Box::default()));
            orders.len() - 1
        });
        let (list, all) = (&*orders[place].1, &handles.cnodes.list);
        if list.size() != all.size() {
            list.take();
            let ids = order.cnodes(definitions.call_tree());
            ids.iter().filter_map(|id| all.get(id.get())).for_each(|cnode| list.push(cnode));
        }
        Ok(std::ptr::from_ref(list).cast_mut())
    })
}

macro_rules! row_writers {
    ($($(#[$doc:meta])* $with_cube:ident $without_cube:ident($value:ty) = $source:expr;)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $with_cube(cube: CCube, metric: CMetric, cnode: CCnode, row: *const $value) {
            // SAFETY: C promises one value per location.
            unsafe { rows::write(cube, metric, cnode, row.cast(), $source) }
        }

        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $without_cube(metric: CMetric, cnode: CCnode, row: *const $value) {
            // SAFETY: the two functions ask the same of their caller.
            unsafe { $with_cube(metric.map(|metric| metric.cube), metric, cnode, row) }
        }
    )*};
}

macro_rules! value_types {
    ($(#[$layout:meta] $name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[$layout]
        #[allow(non_camel_case_types, non_snake_case)]
        pub(crate) struct $name { $($field: $type),* }
    )*};
}

value_types! {
    #[repr(C)] cube_type_uint8 { value: u8 }
    #[repr(C)] cube_type_int8 { value: i8 }
    #[repr(C)] cube_type_uint16 { value: u16 }
    #[repr(C)] cube_type_int16 { value: i16 }
    #[repr(C)] cube_type_uint32 { value: u32 }
    #[repr(C)] cube_type_int32 { value: i32 }
    #[repr(C)] cube_type_uint64 { value: u64 }
    #[repr(C)] cube_type_int64 { value: i64 }
    #[repr(C)] cube_type_double { value: f64 }
    #[repr(C, packed)] cube_type_tau_atomic { N: u32, Min: f64, Max: f64, Sum: f64, Sum2: f64 }
    #[repr(C, packed)] cube_type_complex { re_value: f64, im_value: f64 }
    #[repr(C, packed)] cube_type_rate { numerator: f64, denominator: f64 }
    #[repr(C, packed)] cube_type_scale_func { value: [f64; 27] }
}

row_writers! {
    /// Writes one value per location, in the metric's own type.
    ///
    /// Rows come in any order, but one metric after the other. A repeated row replaces the earlier.
    cube_write_sev_row cube_metric_write_row(c_void) = Source::Raw;
    /// Writes numbers, converted to the metric's type. If one does not fit, the report fails.
    cube_write_sev_row_of_doubles cube_metric_write_row_of_doubles(f64) =
        Source::Typed(ValueType::Double);
    cube_write_sev_row_of_uint64 cube_metric_write_row_of_uint64(u64) =
        Source::Typed(ValueType::UInt64);
    cube_write_sev_row_of_int64 cube_metric_write_row_of_int64(i64) =
        Source::Typed(ValueType::Int64);
    cube_write_sev_row_of_cube_type_uint8
        cube_metric_write_row_of_cube_type_uint8(cube_type_uint8) =
        Source::Typed(ValueType::UInt8);
    cube_write_sev_row_of_cube_type_int8
        cube_metric_write_row_of_cube_type_int8(cube_type_int8) =
        Source::Typed(ValueType::Int8);
    cube_write_sev_row_of_cube_type_uint16
        cube_metric_write_row_of_cube_type_uint16(cube_type_uint16) =
        Source::Typed(ValueType::UInt16);
    cube_write_sev_row_of_cube_type_int16
        cube_metric_write_row_of_cube_type_int16(cube_type_int16) =
        Source::Typed(ValueType::Int16);
    cube_write_sev_row_of_cube_type_uint32
        cube_metric_write_row_of_cube_type_uint32(cube_type_uint32) =
        Source::Typed(ValueType::UInt32);
    cube_write_sev_row_of_cube_type_int32
        cube_metric_write_row_of_cube_type_int32(cube_type_int32) =
        Source::Typed(ValueType::Int32);
    cube_write_sev_row_of_cube_type_uint64
        cube_metric_write_row_of_cube_type_uint64(cube_type_uint64) =
        Source::Typed(ValueType::UInt64);
    cube_write_sev_row_of_cube_type_int64
        cube_metric_write_row_of_cube_type_int64(cube_type_int64) =
        Source::Typed(ValueType::Int64);
    cube_write_sev_row_of_cube_type_double
        cube_metric_write_row_of_cube_type_double(cube_type_double) =
        Source::Typed(ValueType::Double);
    /// Writes composite values, which must be of the metric's type.
    cube_write_sev_row_of_cube_type_tau_atomic
        cube_metric_write_row_of_cube_type_tau_atomic(cube_type_tau_atomic) =
        Source::Typed(ValueType::TauAtomic);
    cube_write_sev_row_of_cube_type_complex
        cube_metric_write_row_of_cube_type_complex(cube_type_complex) =
        Source::Typed(ValueType::Complex);
    cube_write_sev_row_of_cube_type_rate
        cube_metric_write_row_of_cube_type_rate(cube_type_rate) =
        Source::Typed(ValueType::Rate);
    /// Writes to a `SCALE_FUNC` metric, which is stored as `NDOUBLES(27)`.
    cube_write_sev_row_of_cube_type_scale_func
        cube_metric_write_row_of_cube_type_scale_func(cube_type_scale_func) =
        Source::Typed(SCALE_FUNC);
    /// Writes to a `HISTOGRAM(n)` metric: per location the minimum, the maximum and `n` bins.
    cube_write_sev_row_of_cube_type_histogram
        cube_metric_write_row_of_cube_type_histogram(cube_type_double) = Source::Histogram;
}
