//! The largest input that is accepted. The writer refuses what the reader would.

use crate::{Error, ErrorKind, Result};

/// Call paths, regions, system nodes, groups or locations in a report, each.
pub const ENTITIES: usize = 1 << 26;

/// Metrics in a report.
pub const METRICS: usize = 1 << 20;

/// Bytes in one name, attribute, expression or other text of the anchor.
pub const TEXT_BYTES: usize = 1 << 26;

/// Bytes in an anchor, after inflating.
pub const ANCHOR_BYTES: u64 = (1 << 33) - 2;

/// The `n` of `NDOUBLES(n)` and `HISTOGRAM(n)`.
pub const VALUE_FIELDS: u32 = 1 << 16;

/// Bytes in one row, and in one value for each call path or region.
pub const ROW_BYTES: u64 = 1 << 31;

/// Bytes in a report that must be held in memory because it is gzipped, zipped or piped.
pub const UNPACKED_BYTES: u64 = 1 << 31;

/// Bytes that any gzip or zip stream may inflate to. Beyond them, [`INFLATION`] counts.
pub const FREELY_INFLATED_BYTES: u64 = 1 << 27;

/// Times that a long stream may grow by inflating. Anchors grow up to about 50 times.
pub const INFLATION: u64 = 250;

/// Call paths that clustered iterations are expanded to. Beyond it they are shown as stored.
pub const EXPANDED_CNODES: u64 = 1 << 22;

/// Fails if `packed` bytes stand for more than they may.
#[doc(hidden)]
pub fn check_inflation(packed: u64, inflated: u64) -> Result<()> {
    if inflated > FREELY_INFLATED_BYTES {
        check(inflated / packed.max(1), INFLATION, "times its size, inflated; unpack it first")
    } else {
        Ok(())
    }
}

/// Fails if `count` of `what` is more than `limit`.
#[doc(hidden)]
pub fn check(count: u64, limit: u64, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::new(ErrorKind::Limit, format!("more than the limit of {limit} {what}")));
    }
    Ok(())
}
