//! A location's own definitions: what its ids stand for, and how far its clock is off.

use hashbrown::HashMap;

use super::damaged;
use super::fields::Fields;
use crate::Result;

const MAPPING: u8 = 5;
const CLOCK_OFFSET: u8 = 6;

/// The kinds of ids that are translated, by their numbers in the file.
#[derive(Clone, Copy)]
pub(super) enum Table {
    String = 0,
    Attribute = 1,
    Region = 3,
    Metric = 5,
    Communicator = 6,
    Parameter = 7,
    CallingContext = 10,
}

#[derive(Default)]
pub(super) struct Local {
    mappings: [HashMap<u32, u32>; Table::CallingContext as usize + 1],
    /// Readings of the clock, each with what must be added to it. The readings rise.
    offsets: Vec<(u64, i64)>,
}

impl Local {
    pub(super) fn add(&mut self, code: u8, mut fields: Fields<'_>) -> Result<()> {
        match code {
            MAPPING => {
                let table = self.mappings.get_mut(usize::from(fields.byte()?));
                let Some(table) = table else { return Ok(()) };
                let (count, has_pairs) = (fields.u64()?, fields.byte()? != 0);
                for position in 0..count {
                    let own = if has_pairs { fields.u64()? } else { position };
                    table.insert(own as u32, fields.u64()? as u32);
                }
            }
            CLOCK_OFFSET => {
                let (reading, offset) = (fields.fixed(8)?, fields.i64()?);
                if self.offsets.last().is_some_and(|&(before, _)| before >= reading) {
                    return Err(damaged("the clock's offsets are not in the order of time"));
                }
                self.offsets.push((reading, offset));
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads an id of this location, and gives the trace's id for the same thing.
    #[inline]
    pub(super) fn id(&self, table: Table, fields: &mut Fields<'_>) -> Result<u32> {
        let own = fields.u32()?;
        Ok(self.mappings[table as usize].get(&own).copied().unwrap_or(own))
    }

    /// A reading of this location's clock, on the trace's clock.
    ///
    /// As in OTF2's own reader, one offset alone corrects nothing.
    #[inline]
    pub(super) fn corrected(&self, reading: u64) -> u64 {
        let Some(last_pair) = self.offsets.len().checked_sub(2) else { return reading };
        let pair = self.offsets[1..last_pair + 1].partition_point(|&(end, _)| end < reading);
        let ((start, first), (end, second)) = (self.offsets[pair], self.offsets[pair + 1]);
        let slope = second.wrapping_sub(first) as f64 / (end - start) as f64;
        let drift = (slope * reading.wrapping_sub(start) as i64 as f64).round_ties_even() as i64;
        reading.wrapping_add_signed(first.wrapping_add(drift))
    }
}
