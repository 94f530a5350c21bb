//! A zlib encoder for rows.
//!
//! Rows are short, and they repeat whole 8-byte values or nothing. A general encoder spends its
//! time on resetting large tables and on searching noise for matches; this one looks once per
//! value. Any inflater reads the result.

mod bits;
mod block;
mod huffman;
mod matcher;

use bits::BitWriter;
use block::Block;
use matcher::Matcher;

/// Whole values that fit a stored block.
const BLOCK_BYTES: usize = 0xFFF8;
/// Deflate with a 32 KiB window, at the fastest level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x01];

/// Turns rows into zlib streams. A stream depends on its row alone.
#[derive(Debug, Default)]
pub struct RowCompressor {
    matcher: Matcher,
    block: Block,
}

impl RowCompressor {
    /// Appends the stream of one row to `out`.
    pub fn compress(&mut self, row: &[u8], out: &mut Vec<u8>) {
        out.extend(ZLIB_HEADER);
        let mut bits = BitWriter::new(out);
        self.matcher.begin_row(row.len());
        for start in (0..row.len().max(1)).step_by(BLOCK_BYTES) {
            let end = row.len().min(start + BLOCK_BYTES);
            self.block.clear();
            self.matcher.find(&row[..end], start, &mut self.block);
            self.block.write(&row[start..end], end == row.len(), &mut bits);
        }
        bits.finish();
        out.extend(zlib_rs::adler32::adler32(1, row).to_be_bytes());
    }
}
