//! Holds back the rows of a large metric that are nearly empty, until it is clear how many are.
//!
//! A row has a value for every location. If each of 10,000 locations has a call path of its own,
//! plain rows take 800 MB for 10,000 numbers. Such a metric is compressed without being asked.

use crate::{Result, ValueType, Values};

/// Smaller metrics are always plain.
const LEAST_METRIC_BYTES: u64 = 32 << 20;
/// A row that proves to be plain is written out of order, which costs shorter ones too much.
const LEAST_ROW_BYTES: u64 = 4 << 10;
/// Rows are looked at in chunks of so many values.
const CHUNK_VALUES: usize = 8;
/// A row is nearly empty if at most one in so many chunks holds anything.
const EMPTY_ROW_SHARE: usize = 32;
/// A metric is compressed if at most one in so many rows is not nearly empty.
const FULL_ROWS_SHARE: usize = 10;
/// Rows beyond this count as full.
const MOST_HELD_BYTES: usize = 32 << 20;

#[derive(Debug)]
pub(crate) struct SparseRows {
    /// A chunk of neutral values and, if that differs, one of zeros, which Score-P writes instead.
    backgrounds: Vec<Vec<u8>>,
    row_bytes: usize,
    /// By slot. It ends with the last row that was held.
    rows: Vec<Option<Box<HeldRow>>>,
    held_bytes: usize,
}

#[derive(Debug)]
struct HeldRow {
    background: usize,
    /// The places of the chunks that differ from the background, and their bytes.
    places: Vec<usize>,
    bytes: Vec<u8>,
}

impl SparseRows {
    /// `None` if the metric is too small to gain from it.
    pub(crate) fn new(value_type: ValueType, row_bytes: u64, rows: usize) -> Result<Option<Self>> {
        if row_bytes < LEAST_ROW_BYTES || row_bytes * (rows as u64) < LEAST_METRIC_BYTES {
            return Ok(None);
        }
        let neutral = Values::neutral(value_type, CHUNK_VALUES);
        let neutral = neutral.view().encode(value_type, &mut Vec::new())?.to_vec();
        let zeros = vec![0; neutral.len()];
        let mut backgrounds = vec![neutral, zeros];
        backgrounds.dedup();
        Ok(Some(Self {
            backgrounds,
            row_bytes: row_bytes as usize,
            rows: Vec::new(),
            held_bytes: 0,
        }))
    }

    /// Takes the row if it is nearly empty. An earlier row of its slot is forgotten either way.
    pub(crate) fn hold(&mut self, slot: usize, row: &[u8]) -> bool {
        let has_room = self.held_bytes < MOST_HELD_BYTES;
        let mut backgrounds = (0..self.backgrounds.len()).filter(|_| has_room);
        let Some(held) = backgrounds.find_map(|background| self.pack(row, background)) else {
            self.rows.get_mut(slot).map(Option::take);
            return false;
        };
        self.held_bytes += size_of::<HeldRow>() + size_of_val(&*held.places) + held.bytes.len();
        self.rows.resize_with(self.rows.len().max(slot + 1), || None);
        self.rows[slot] = Some(Box::new(held));
        true
    }

    /// Gives up on a full row after a small part of it.
    fn pack(&self, row: &[u8], background: usize) -> Option<HeldRow> {
        let empty = &self.backgrounds[background];
        let most = row.len() / empty.len() / EMPTY_ROW_SHARE;
        let used =
            || row.chunks(empty.len()).enumerate().filter(|(_, chunk)| !empty.starts_with(chunk));
        if used().nth(most).is_some() {
            return None;
        }
        let mut held = HeldRow { background, places: Vec::new(), bytes: Vec::new() };
        for (place, chunk) in used() {
            held.places.push(place);
            held.bytes.extend_from_slice(chunk);
        }
        Some(held)
    }

    pub(crate) fn is_held(&self, slot: usize) -> bool {
        self.rows.get(slot).is_some_and(Option::is_some)
    }

    /// Makes `row` the row of a slot. False if that is not held.
    pub(crate) fn unpack(&self, slot: usize, row: &mut Vec<u8>) -> bool {
        let Some(Some(held)) = self.rows.get(slot) else { return false };
        let empty = &self.backgrounds[held.background];
        row.resize(self.row_bytes, 0);
        row.chunks_mut(empty.len()).for_each(|chunk| chunk.copy_from_slice(&empty[..chunk.len()]));
        for (place, chunk) in held.places.iter().zip(held.bytes.chunks(empty.len())) {
            row[place * empty.len()..][..chunk.len()].copy_from_slice(chunk);
        }
        true
    }

    /// Whether a metric of so many rows, of which so many are not nearly empty, is compressed.
    pub(crate) fn is_worth_compressing(&self, rows: usize, full_rows: usize) -> bool {
        full_rows * FULL_ROWS_SHARE <= rows
            && rows as u64 * self.row_bytes as u64 >= LEAST_METRIC_BYTES
    }
}
