//! The `.data` member: a marker, then plain rows, or a table and one zlib stream per row.

use flate2::{Decompress, FlushDecompress, Status};

pub use crate::deflate::RowCompressor;
use crate::{ByteOrder, Definitions, Error, MetricId, Result};

/// What a plain member starts with. Row `k` follows at `k` times the row's size.
pub const PLAIN_MARKER: &[u8] = b"CUBEX.DATA";

/// What a compressed member starts with. The number of rows and their table follow.
pub const COMPRESSED_MARKER: &[u8] = b"ZCUBEX.DATA";

/// Where the table of a compressed member starts.
pub const TABLE_START: u64 = 19;

/// The size of one entry of that table.
pub const TABLE_ENTRY_BYTES: u64 = 24;

/// The names of a metric's data and index members.
pub fn member_names(definitions: &Definitions, metric: MetricId) -> (String, String) {
    let prefix = if definitions.metric(metric).ghost { "ghost_" } else { "" };
    let number = definitions.metric_number(metric);
    (format!("{prefix}{number}.data"), format!("{prefix}{number}.index"))
}

/// Whether a member's name has the form of a metric's data or index.
pub fn is_metric_member(name: &str) -> bool {
    let stem = name.strip_suffix(".data").or_else(|| name.strip_suffix(".index"));
    let number = stem.map(|stem| stem.strip_prefix("ghost_").unwrap_or(stem));
    number.is_some_and(|number| !number.is_empty() && number.bytes().all(|b| b.is_ascii_digit()))
}

/// Where one row's zlib stream lies, counted from the end of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream {
    /// The first byte.
    pub offset: u64,
    /// The number of bytes; 0 for a row that was never written.
    pub size: u64,
}

/// The marker and table of a compressed member whose streams have `sizes` and lie in row order.
pub fn encode_table(row_bytes: u64, sizes: impl ExactSizeIterator<Item = u64>) -> Vec<u8> {
    let mut bytes = COMPRESSED_MARKER.to_vec();
    bytes.extend((sizes.len() as u64).to_ne_bytes());
    let mut offset = 0;
    for (size, row) in sizes.zip(0..) {
        bytes.extend([row * row_bytes, offset, size].map(u64::to_ne_bytes).as_flattened());
        offset += size;
    }
    bytes
}

/// The number of rows that the first [`TABLE_START`] bytes of a compressed member state.
pub fn decode_row_count(start: &[u8; TABLE_START as usize], order: ByteOrder) -> u64 {
    order.read(&start[COMPRESSED_MARKER.len()..])
}

/// The entries of a table: each row's offset among the plain rows, and its stream.
pub fn decode_table(table: &[u8], order: ByteOrder) -> impl Iterator<Item = (u64, Stream)> + '_ {
    table.chunks_exact(TABLE_ENTRY_BYTES as usize).map(move |entry| {
        let field = |index: usize| order.read(&entry[8 * index..][..8]);
        (field(0), Stream { offset: field(1), size: field(2) })
    })
}

/// Turns zlib streams into rows, reusing its state.
#[derive(Debug)]
pub struct RowInflater(Decompress);

impl Default for RowInflater {
    fn default() -> Self {
        Self(Decompress::new(true))
    }
}

impl RowInflater {
    /// Fills `row`, or fails if the stream is corrupt or of another length.
    pub fn inflate(&mut self, stream: &[u8], row: &mut [u8]) -> Result<()> {
        self.0.reset(true);
        match self.0.decompress(stream, row, FlushDecompress::Finish) {
            Ok(Status::StreamEnd) if self.0.total_out() == row.len() as u64 => Ok(()),
            Ok(_) => Err(Error::damaged(format!("it does not inflate to {} bytes", row.len()))),
            Err(error) => Err(Error::damaged(error.to_string()).caused_by(error)),
        }
    }
}
