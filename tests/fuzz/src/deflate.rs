//! Our deflate encoder, against two inflaters that share no code.

use cube_format::data::{RowCompressor, RowInflater};
use cuber::Result;

/// Enough copies of an input to fill several blocks and the window.
const LONG_ROW_BYTES: usize = 150_000;

/// Compresses the input as a row, and then a long row that is made of it.
pub(crate) fn deflate(input: &[u8]) -> Result<()> {
    let period = usize::from(input.first().copied().unwrap_or_default()) + 1;
    let copies = input.iter().cycle().take(LONG_ROW_BYTES * period / 256).enumerate();
    let long: Vec<u8> = copies.map(|(at, &byte)| byte ^ (at / (64 * period)) as u8).collect();
    let mut compressor = RowCompressor::default();
    for row in [input, &long] {
        let mut stream = Vec::new();
        compressor.compress(row, &mut stream);
        let mut by_zlib = vec![0; row.len()];
        RowInflater::default().inflate(&stream, &mut by_zlib).expect("zlib-rs takes the stream");
        let by_miniz = miniz_oxide::inflate::decompress_to_vec_zlib(&stream);
        assert!(by_zlib == row && by_miniz.expect("miniz takes the stream") == row);
    }
    Ok(())
}

/// Rows of counts, of seconds and of next to nothing.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let counts = (0..300_u64).flat_map(|at| (at * at % 37).to_le_bytes());
    let seconds = (1..300).flat_map(|at| (1.0 / f64::from(at)).to_le_bytes());
    vec![counts.collect(), seconds.collect(), [vec![1; 64], vec![0; 1000]].concat()]
}
