//! A location's own definitions: what its ids stand for, and how far its clock is off.

use super::damaged;
use super::fields::Fields;
use super::lookup::IdMap;
use crate::Result;

const MAPPING: u8 = 5;
const CLOCK_OFFSET: u8 = 6;

/// The kinds of ids that are translated.
#[derive(Clone, Copy)]
pub(super) enum Table {
    String,
    Attribute,
    Region,
    Metric,
    Communicator,
    Parameter,
    CallingContext,
    IoHandle,
}

/// The number of each table in the file.
const TABLE_CODES: [u8; 8] = [0, 1, 3, 5, 6, 7, 10, 13];

/// From a reading of the clock on, what must be added to it, and how fast that changes.
struct Offset {
    reading: u64,
    ticks: i64,
    slope: f64,
}

#[derive(Default)]
pub(super) struct Local {
    mappings: [IdMap<u32>; TABLE_CODES.len()],
    /// The readings rise. The last has no slope of its own.
    offsets: Vec<Offset>,
}

impl Local {
    pub(super) fn add(&mut self, code: u8, mut fields: Fields<'_>) -> Result<()> {
        match code {
            MAPPING => {
                let code = fields.byte()?;
                let Some(table) = TABLE_CODES.iter().position(|&known| known == code) else {
                    return Ok(());
                };
                let count = fields.u64()?;
                let has_pairs = fields.byte()? != 0;
                for position in 0..count {
                    let own = if has_pairs { fields.u64()? } else { position };
                    self.mappings[table].insert(own as u32, fields.u64()? as u32);
                }
            }
            CLOCK_OFFSET => {
                let next = Offset { reading: fields.fixed(8)?, ticks: fields.i64()?, slope: 0.0 };
                if let Some(before) = self.offsets.last_mut() {
                    if before.reading >= next.reading {
                        return Err(damaged("the clock's offsets are not in the order of time"));
                    }
                    let change = next.ticks.wrapping_sub(before.ticks);
                    before.slope = change as f64 / (next.reading - before.reading) as f64;
                }
                self.offsets.push(next);
            }
            _ => {}
        }
        Ok(())
    }

    /// The trace's id for what this location calls `own`.
    #[inline(always)]
    pub(super) fn global_id(&self, table: Table, own: u32) -> u32 {
        self.mappings[table as usize].get(own).copied().unwrap_or(own)
    }

    /// A reading of this location's clock, on the trace's clock.
    ///
    /// As in OTF2's own reader, one offset alone corrects nothing.
    #[inline(always)]
    pub(super) fn corrected(&self, reading: u64) -> u64 {
        let [_, between @ .., _] = &self.offsets[..] else { return reading };
        let offset = &self.offsets[between.partition_point(|later| later.reading < reading)];
        let drift = offset.slope * reading.wrapping_sub(offset.reading) as i64 as f64;
        reading.wrapping_add_signed(offset.ticks.wrapping_add(nearest_even(drift)))
    }
}

/// `round_ties_even` is a call into the C library on plain x86-64, and this is for every timestamp.
#[inline(always)]
fn nearest_even(number: f64) -> i64 {
    /// A sum with this has no bits left for a fraction.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    let is_small = number.abs() < (1_u64 << 51) as f64;
    (if is_small { (number + SHIFT) - SHIFT } else { number.round_ties_even() }) as i64
}

#[test]
fn drifts_are_rounded_as_the_standard_library_rounds() {
    for number in [0.0, 0.49, 0.5, 1.5, 2.5, 7.51, 1e15 + 0.5, 3e15 + 0.5, 1e19, f64::NAN] {
        for signed in [number, -number] {
            assert_eq!(nearest_even(signed), signed.round_ties_even() as i64, "{signed}");
        }
    }
}
