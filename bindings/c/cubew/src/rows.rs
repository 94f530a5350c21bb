//! CubeW's protocol for rows: known sets, metrics that begin by themselves, and conversions.

use std::ffi::c_void;

use cube_format::ByteOrder;
use cubew::{MetricWriter, Result, Rows, ValueType, Values, Writer};

use crate::invalid;
use crate::report::handles::{CCnode, CCube, CMetric, MetricHandle};
use crate::report::{Report, with};

/// CubeW's `cube_type_scale_func` is not the `SCALE_FUNC` that readers know.
pub(crate) const SCALE_FUNC: ValueType = ValueType::Doubles(27);

/// What a client says that its values are.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Raw,
    Histogram,
    Typed(ValueType),
}

impl Source {
    fn value_type(self, stored: ValueType) -> Result<ValueType> {
        match (self, stored) {
            (Self::Typed(given), _) => Ok(given),
            (Self::Raw, _) | (Self::Histogram, ValueType::Histogram(_)) => Ok(stored),
            (Self::Histogram, _) => Err(invalid(format!("histograms cannot become {stored}"))),
        }
    }
}

/// Whether values go into the file as they are. Score-P passes `INT64` counters as `uint64_t`.
pub(crate) fn has_same_bytes(given: ValueType, stored: ValueType) -> bool {
    use ValueType::{Double, Int64, MaxDouble, MinDouble, UInt64};
    given == stored
        || matches!(
            (given, stored),
            (Double, MinDouble | MaxDouble) | (UInt64, Int64) | (Int64, UInt64)
        )
}

/// Turns `bytes` into `values` that the writer takes for a metric of type `stored`.
fn convert(bytes: &[u8], given: ValueType, stored: ValueType, values: &mut Values) -> Result<()> {
    if !given.is_scalar() || !stored.is_scalar() {
        return Err(invalid(format!("{given} values cannot become {stored}")));
    }
    values.decode(given, bytes.len() / given.size(), ByteOrder::NATIVE, |buffer| {
        buffer.copy_from_slice(bytes);
        Ok(())
    })?;
    if let Some(numbers) = values.as_f64() {
        let (wide, range) = match stored {
            ValueType::UInt64 => (stored, 0.0..u64::MAX as f64),
            _ => (ValueType::Int64, i64::MIN as f64..i64::MAX as f64),
        };
        if let Some(number) = numbers.iter().find(|number| !range.contains(&number.trunc())) {
            return Err(invalid(format!("{number} does not fit {stored}")));
        }
        *values = values.view().convert(wide)?;
    }
    Ok(())
}

/// As in CubeW, an announced row that was never written is zero bytes, not the neutral value.
pub(crate) fn end_metric(writer: &mut Writer, locations: Option<usize>) -> Result<()> {
    let Some(id) = writer.open_metric().map(|open| open.id()) else { return Ok(()) };
    let value_type = writer.definitions().metric(id).value_type;
    let neutral = Values::neutral(value_type, 1);
    if neutral.as_f64().is_none_or(|fields| fields.iter().all(|&field| field == 0.0)) {
        return Ok(());
    }
    let cnodes = writer.definitions().cnodes();
    let mut open = open_metric(writer);
    let mut zeros = Vec::new();
    for cnode in cnodes {
        if open.accepts(cnode) && !open.is_written(cnode) {
            zeros.resize(locations.unwrap_or(0) * value_type.size(), 0);
            open.write_packed(cnode, &zeros)?;
        }
    }
    Ok(())
}

#[inline]
fn open_metric(writer: &mut Writer) -> MetricWriter<'_> {
    writer.open_metric().expect("a metric has begun")
}

/// Ends the open metric, and lets `begin` start the next with its known rows.
pub(crate) fn begin_metric<T>(
    writer: &mut Writer,
    metric: &MetricHandle,
    locations: usize,
    begin: impl FnOnce(&mut Writer, Rows<'_>) -> Result<T>,
) -> Result<T> {
    end_metric(writer, Some(locations))?;
    writer.expect_locations(locations);
    metric.has_rows.set(true);
    let known = metric.known.borrow();
    if known.covered == 0 {
        return begin(writer, Rows::All);
    }
    let cnodes: Vec<_> = writer.definitions().cnodes().filter(|&id| known.contains(id)).collect();
    begin(writer, Rows::Only(&cnodes))
}

/// Writes a row, or drops one that the report has no place for.
///
/// # Safety
///
/// `row` is NULL or points to one value of the source's type for each location.
pub(crate) unsafe fn write(
    cube: CCube,
    metric: CMetric,
    cnode: CCnode,
    row: *const c_void,
    source: Source,
) {
    with(cube, |Report { output, rows, .. }, cube| {
        if let Err(error) = cube.own(metric).and(cube.own(cnode)) {
            output.fail(error);
            return Ok(());
        }
        let metric = metric.ok_or_else(|| invalid("a row for a NULL metric is ignored"))?;
        let cnode = cnode.ok_or_else(|| invalid("a row for a NULL call path is ignored"))?.id();
        let definitions = output.definitions();
        let locations = rows.fix_locations(cube, definitions);
        let definition = definitions.metric(metric.id);
        let stored = definition.value_type;
        if definition.kind.is_derived() || !metric.known.borrow().contains(cnode) {
            return Ok(());
        }
        if row.is_null() {
            return Err(invalid(format!("metric '{}': a NULL row is ignored", definition.name)));
        }
        output.write(|writer| {
            if writer.open_metric().is_none_or(|open| open.id() != metric.id) {
                begin_metric(writer, metric, locations, |writer, rows| {
                    writer.metric(metric.id, rows).map(drop)
                })?;
            }
            let at_row = |error: cubew::Error| {
                let name = &writer.definitions().metric(metric.id).name;
                error.context(format_args!("metric '{name}', call path {cnode}"))
            };
            let given = source.value_type(stored).map_err(at_row)?;
            // SAFETY: this is the caller's promise.
            let bytes = unsafe { std::slice::from_raw_parts(row.cast(), locations * given.size()) };
            if has_same_bytes(given, stored) {
                return open_metric(writer).write_packed(cnode, bytes);
            }
            let values = rows.converted.get_or_insert_with(|| Values::neutral(given, 0));
            convert(bytes, given, stored, values).map_err(at_row)?;
            open_metric(writer).write(cnode, &*values)
        });
        Ok(())
    });
}
