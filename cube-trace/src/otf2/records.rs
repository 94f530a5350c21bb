//! Cuts a file into chunks, and those into records.

use std::io::Read;

use super::fields::Fields;
use super::{codes, damaged};
use crate::Result;

const END_OF_CHUNK: u8 = 0;
const END_OF_FILE: u8 = 2;
pub(super) const HEADER_BYTES: u64 = 18;

/// The files of events and those of definitions frame their records differently.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holding {
    Definitions,
    Events,
}

/// How a file ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Whole,
    CutOff,
}

/// Hands `sink` the type and the fields of each whole record. One chunk is in memory at a time.
pub(super) fn read(
    mut file: impl Read,
    holding: Holding,
    chunk_bytes: u64,
    mut sink: impl FnMut(u8, Fields<'_>) -> Result<()>,
) -> Result<Ending> {
    let (mut chunk, mut start, mut events) = (Vec::new(), 0, 0);
    loop {
        chunk.clear();
        let length = file.by_ref().take(chunk_bytes).read_to_end(&mut chunk)? as u64;
        if length < HEADER_BYTES {
            return Ok(Ending::CutOff);
        }
        let Some(mut rest) = Fields::after_magic(&chunk) else {
            return Err(damaged(format!("byte {start}: no chunk of OTF2 starts here")));
        };
        let (_, last_event) = (rest.fixed(8)?, rest.fixed(8)?);
        let is_last = length < chunk_bytes;
        let mark = loop {
            let offset = start + length - rest.len() as u64;
            let located = |error: crate::Error| error.context(format_args!("byte {offset}"));
            match next_record(&mut rest, holding) {
                Ok((mark @ (END_OF_CHUNK | END_OF_FILE), _)) => break mark,
                Ok((code, fields)) => {
                    events += u64::from(!matches!(code, codes::TIMESTAMP | codes::ATTRIBUTES));
                    sink(code, fields).map_err(located)?;
                }
                Err(_) if is_last => return Ok(Ending::CutOff),
                Err(error) => return Err(located(error)),
            }
        };
        if mark == END_OF_CHUNK && is_last {
            return Ok(Ending::CutOff);
        }
        // Otherwise a stretch of zeros would pass for the end of a chunk.
        if holding == Holding::Events && events != last_event {
            let cause = format!("the chunk at byte {start} ends after event {events}");
            return Err(damaged(format!("{cause}, but its header says {last_event}")));
        }
        if mark == END_OF_FILE {
            return Ok(Ending::Whole);
        }
        start += length;
    }
}

/// Fails only if the record reaches past the chunk.
#[inline]
fn next_record<'a>(rest: &mut Fields<'a>, holding: Holding) -> Result<(u8, Fields<'a>)> {
    let code = rest.byte()?;
    let fields = match (code, holding) {
        (END_OF_CHUNK | END_OF_FILE, _) => rest.split_off(0),
        (codes::TIMESTAMP, Holding::Events) => rest.split_off(8),
        (_, Holding::Events) if codes::has_no_length(code) => rest.bare_record(),
        _ => rest.sized_record(),
    };
    Ok((code, fields?))
}
