//! Makes room for the rows that other processes write.

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;

use cubew::{Result, ValueType, Writer};

use crate::invalid;
use crate::layout::{Layout, Reservation};
use crate::report::handles::MetricHandle;
use crate::rows::{self, SCALE_FUNC};

/// The size of a value, if values of the type `given` go into the metric as they are.
fn value_size(given: &str, metric: &cubew::Metric) -> Result<usize> {
    let stored = metric.value_type;
    let cause = match ValueType::from_name(given) {
        Some(ValueType::ScaleFunction) if stored == SCALE_FUNC => return Ok(stored.size()),
        Some(given) if metric.kind.is_derived() => return Ok(given.size()),
        Some(given) if rows::has_same_bytes(given, stored) => return Ok(stored.size()),
        Some(given) => format!("it takes {stored} values, not {given}"),
        None => format!("'{given}' is not a value type"),
    };
    Err(invalid(format!("metric '{}': {cause}", metric.name)))
}

impl Reservation {
    pub(crate) fn new(
        writer: &mut Writer,
        metric: &MetricHandle,
        type_name: &str,
        locations: usize,
    ) -> Result<Self> {
        let definition = writer.definitions().metric(metric.id);
        let value_size = value_size(type_name, definition)?;
        let cnodes = writer.definitions().cnodes();
        let (mut file, mut offsets) = (CString::default(), vec![0; cnodes.len()]);
        let has_rows = !definition.kind.is_derived()
            && writer.definitions().cnodes().any(|id| metric.known.borrow().contains(id));
        if has_rows {
            let reserved = rows::begin_metric(writer, metric, locations, |writer, rows| {
                writer.reserve_metric(metric.id, rows)
            })?;
            cnodes.for_each(|id| offsets[id.index()] = reserved.offset(id).unwrap_or(0));
            file = CString::new(reserved.file().as_os_str().as_bytes())
                .expect("the name of an open file has no zero byte");
        }
        let all = writer.definitions();
        let ranks = || all.locations().map(|id| all.group(all.group_of(id)).rank as u64);
        let layout = Layout {
            last_rank: ranks().max().unwrap_or(0),
            rank_sum: ranks()
                .zip(1..)
                .fold(0, |sum, (rank, place)| sum.wrapping_add(rank.wrapping_mul(place))),
            file: file.as_ptr(),
            offsets: offsets.as_ptr(),
            cnodes: offsets.len(),
            locations,
            value_size,
        };
        Ok(Self { layout, _parts: (file, offsets) })
    }
}
