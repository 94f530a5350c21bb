//! Our encoder for rows beside flate2's levels, on the rows of one report.

use std::time::Instant;

use cube_format::data::RowCompressor;
use cuber::{OpenOptions, Result};
use flate2::{Compress, Compression, FlushCompress};

const ROUNDS: usize = 3;

/// Prints each encoder's name, its megabytes per second, and the percent of the bytes that are left.
pub(crate) fn compare(path: &str) -> Result<()> {
    let report = OpenOptions::new().as_stored().open(path)?;
    let mut rows = Vec::new();
    for metric in report.definitions().metrics() {
        if !report.definitions().metric(metric).kind.is_derived() {
            report.for_each_stored_row(metric, |_, row| {
                rows.push(row.encode(row.value_type(), &mut Vec::new())?.to_vec());
                Ok(())
            })?;
        }
    }
    let mut ours = RowCompressor::default();
    measure("ours", &rows, |row, out| ours.compress(row, out));
    for level in 1..=3 {
        let mut theirs = Compress::new(Compression::new(level), true);
        measure(&format!("flate2-{level}"), &rows, |row, out| {
            theirs.reset();
            out.reserve(2 * row.len() + 64);
            theirs.compress_vec(row, out, FlushCompress::Finish).expect("there is room");
        });
    }
    Ok(())
}

fn measure(name: &str, rows: &[Vec<u8>], mut compress: impl FnMut(&[u8], &mut Vec<u8>)) {
    let plain_bytes = rows.iter().map(Vec::len).sum::<usize>() as f64;
    let mut stream = Vec::new();
    let mut packed_bytes = 0;
    let mut seconds = f64::MAX;
    for _ in 0..ROUNDS {
        let start = Instant::now();
        packed_bytes = 0;
        for row in rows {
            stream.clear();
            compress(row, &mut stream);
            packed_bytes += stream.len();
        }
        seconds = seconds.min(start.elapsed().as_secs_f64());
    }
    let percent = 100.0 * packed_bytes as f64 / plain_bytes;
    println!("{name} {:.0} {percent:.1}", plain_bytes / seconds / 1e6);
}
