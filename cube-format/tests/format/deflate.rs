use cube_format::data::{RowCompressor, RowInflater};
use proptest::collection::vec;
use proptest::prelude::*;

/// The stream of a row, once zlib has inflated it to that row.
fn checked_stream(compressor: &mut RowCompressor, row: &[u8]) -> Vec<u8> {
    let (mut stream, mut inflated) = (vec![0xAA], vec![0; row.len()]);
    compressor.compress(row, &mut stream);
    assert_eq!(stream.remove(0), 0xAA);
    RowInflater::default().inflate(&stream, &mut inflated).unwrap();
    assert!(inflated == row);
    stream
}

fn noise(seed: u64) -> u64 {
    let mixed = (seed ^ seed >> 31).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (mixed ^ mixed >> 29).wrapping_mul(0x94D0_49BB_1331_11EB)
}

fn bytes(words: impl IntoIterator<Item = u64>) -> Vec<u8> {
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

#[test]
fn rows_shrink_as_far_as_their_content_allows() {
    let count = 20_000;
    for (row, most_percent) in [
        (bytes((0..count).map(|_| 7)), 1),
        (bytes((0..count).map(|at| if at % 4 == 0 { 4096 << (noise(at) >> 62) } else { 0 })), 4),
        (bytes((0..count).map(|at| noise(at % 4096))), 60),
        (bytes((0..count).map(|at| noise(at) >> 48)), 34),
        (bytes((0..count).map(|at| (1.0 + (noise(at) >> 11) as f64 / 9e15).to_bits())), 95),
        (bytes((0..count).map(noise)), 101),
    ] {
        let size = checked_stream(&mut RowCompressor::default(), &row).len();
        assert!(100 * size <= most_percent * row.len(), "{size} bytes, not {most_percent}%");
    }
}

/// Counts that double from symbol to symbol make the deepest tree.
#[test]
fn very_uneven_counts_still_give_a_valid_code() {
    let mut row: Vec<u8> =
        (0..16).flat_map(|symbol| vec![symbol; 1 << symbol]).take(0xFFF8).collect();
    (0..row.len()).for_each(|at| row.swap(at, (noise(at as u64) >> 32) as usize % (at + 1)));
    assert!(checked_stream(&mut RowCompressor::default(), &row).len() < row.len() / 2);
}

fn rows() -> impl Strategy<Value = Vec<u8>> {
    let mask = (0..64u32, 0..64u32).prop_map(|(high, low)| u64::MAX >> high << low);
    let stretch = (any::<u64>(), mask, 1..6000u64, prop_oneof![0..40u64, 0..9000u64]);
    (vec(stretch, 0..4), vec(any::<u8>(), 0..12)).prop_map(|(stretches, tail)| {
        let words = stretches.into_iter().flat_map(|(seed, mask, period, count)| {
            (0..count).map(move |at| seed ^ (noise(seed ^ (at % period)) & mask))
        });
        [bytes(words), tail].concat()
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_stream_inflates_to_its_row_and_depends_on_nothing_else(rows in vec(rows(), 1..8)) {
        let mut used = RowCompressor::default();
        for row in rows {
            prop_assert!(checked_stream(&mut used, &row) == checked_stream(&mut RowCompressor::default(), &row));
        }
    }
}
