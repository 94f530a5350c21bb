//! Tells other processes where to write their rows.

use std::ffi::{CString, c_char};

/// Where the rows of a metric belong. A row is `locations` values of `value_size` bytes.
#[repr(C)]
pub(crate) struct Layout {
    /// The absolute name of the unfinished report, or "" if the metric stores no row.
    pub(crate) file: *const c_char,
    /// Where the row of each call path starts, by id. 0 stands for a row that is to be dropped.
    pub(crate) offsets: *const u64,
    pub(crate) cnodes: usize,
    pub(crate) locations: usize,
    pub(crate) value_size: usize,
    /// The highest rank of a location's process, and the sum of those ranks, each times its
    /// location's id plus 1, modulo 2^64. They show whether the writers hold what was defined.
    pub(crate) last_rank: u64,
    pub(crate) rank_sum: u64,
}

/// A layout with what it points to.
pub(crate) struct Reservation {
    pub(crate) layout: Layout,
    pub(crate) _parts: (CString, Vec<u64>),
}
