//! Cuts a file into chunks, and those into records, a buffer at a time.
//!
//! No file stays open, since a trace may have more locations than a process may open files.

use std::io::Read;
use std::path::PathBuf;

use super::fields::{ESCAPE, Fields};
use super::{codes, damaged};
use crate::{Error, Files, Result};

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

/// The type of a record, and where its fields lie, counted from its start.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) code: u8,
    fields: usize,
    end: usize,
}

pub(super) struct Records {
    pub(super) file: PathBuf,
    holding: Holding,
    chunk_bytes: u64,
    buffer_bytes: usize,
    buffer: Vec<u8>,
    /// Where the buffer starts in the file.
    buffer_start: u64,
    /// Whether the file ends with the buffer.
    is_exhausted: bool,
    /// Where the next record starts in the buffer, and where the chunk or the buffer ends.
    at: usize,
    limit: usize,
    /// Where the current chunk ends in the file, or 0 before the first.
    chunk_end: u64,
    is_big_endian: bool,
    /// The events so far, and how many there are by the end of the chunk, if its header is right.
    events: u64,
    last_event: u64,
    pub(super) ending: Option<Ending>,
}

impl Records {
    pub(super) fn new(
        file: PathBuf,
        holding: Holding,
        chunk_bytes: u64,
        buffer_bytes: usize,
    ) -> Self {
        Self {
            file,
            holding,
            chunk_bytes,
            buffer_bytes,
            buffer: Vec::new(),
            buffer_start: 0,
            is_exhausted: false,
            at: 0,
            limit: 0,
            chunk_end: 0,
            is_big_endian: false,
            events: 0,
            last_event: 0,
            ending: None,
        }
    }

    /// Where the next record starts in the file.
    #[inline]
    pub(super) fn offset(&self) -> u64 {
        self.buffer_start + self.at as u64
    }

    /// Names the file, and the record at `offset`.
    #[cold]
    pub(super) fn locate(&self, error: Error, offset: u64) -> Error {
        error.context(format_args!("byte {offset}")).in_file(&self.file)
    }

    /// The next whole record, without taking it. After the last, `ending` is set.
    #[inline(always)]
    pub(super) fn peek(&mut self, files: &dyn Files) -> Result<Option<Frame>> {
        match self.frame() {
            Some(frame) => Ok(Some(frame)),
            None => self.read_on(files).map_err(|error| error.in_file(&self.file)),
        }
    }

    /// The fields of the record that [`peek`](Self::peek) has just given.
    #[inline(always)]
    pub(super) fn take(&mut self, frame: Frame) -> Fields<'_> {
        let start = self.at;
        self.at += frame.end;
        self.events += u64::from(!matches!(frame.code, codes::TIMESTAMP | codes::ATTRIBUTES));
        Fields::new(&self.buffer[start + frame.fields..self.at], self.is_big_endian)
    }

    /// Hands `sink` the type, the offset and the fields of each whole record.
    pub(super) fn for_each(
        &mut self,
        files: &dyn Files,
        mut sink: impl FnMut(u8, u64, Fields<'_>) -> Result<()>,
    ) -> Result<()> {
        while let Some(frame) = self.peek(files)? {
            let offset = self.offset();
            let outcome = sink(frame.code, offset, self.take(frame));
            outcome.map_err(|error| self.locate(error, offset))?;
        }
        Ok(())
    }

    /// The next record, if all of it is in the buffer and it ends neither chunk nor file.
    #[inline(always)]
    fn frame(&self) -> Option<Frame> {
        let bytes = &self.buffer[self.at..self.limit];
        let &[code, second, ..] = bytes else { return None };
        let is_event = self.holding == Holding::Events;
        let (fields, end) = match code {
            codes::TIMESTAMP if is_event => (1, 9),
            END_OF_CHUNK | END_OF_FILE => return None,
            _ if is_event && codes::has_no_length(code) => {
                (1, if second == ESCAPE { 2 } else { 2 + usize::from(second) })
            }
            _ if second == ESCAPE => {
                let length = Fields::new(bytes.get(2..10)?, self.is_big_endian).fixed(8).ok()?;
                (10, usize::try_from(length).ok()?.checked_add(10)?)
            }
            _ => (2, 2 + usize::from(second)),
        };
        (end <= bytes.len()).then_some(Frame { code, fields, end })
    }

    #[cold]
    fn read_on(&mut self, files: &dyn Files) -> Result<Option<Frame>> {
        while self.ending.is_none() {
            if let Some(frame) = self.frame() {
                return Ok(Some(frame));
            }
            let has_whole_chunk = self.buffer_start + self.buffer.len() as u64 >= self.chunk_end;
            match self.buffer[self.at..self.limit].first() {
                None if self.chunk_end == 0 => self.enter_chunk(files)?,
                Some(&END_OF_CHUNK) => self.enter_chunk(files)?,
                Some(&END_OF_FILE) => {
                    self.check_events()?;
                    self.end(Ending::Whole);
                }
                _ if has_whole_chunk => {
                    return Err(
                        self.locate(damaged("a record ends after its chunk"), self.offset())
                    );
                }
                _ if self.is_exhausted => self.end(Ending::CutOff),
                _ => self.refill(files)?,
            }
        }
        Ok(None)
    }

    fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        self.buffer = Vec::new();
        self.at = 0;
        self.limit = 0;
    }

    /// Goes to the chunk after the current one.
    fn enter_chunk(&mut self, files: &dyn Files) -> Result<()> {
        let start = self.chunk_end;
        let skipped = (start - self.buffer_start).min(self.buffer.len() as u64);
        self.buffer.drain(..skipped as usize);
        self.buffer_start = start;
        self.at = 0;
        if self.buffer.len() < HEADER_BYTES as usize && !self.is_exhausted {
            self.refill(files)?;
        }
        let Some(header) = self.buffer.get(..HEADER_BYTES as usize) else {
            self.end(Ending::CutOff);
            return Ok(());
        };
        self.check_events()?;
        let Some(mut header) = Fields::after_magic(header) else {
            return Err(self.locate(damaged("no chunk of OTF2 starts here"), start));
        };
        let _first_event = header.fixed(8)?;
        self.last_event = header.fixed(8)?;
        self.is_big_endian = header.is_big_endian();
        self.chunk_end = start.saturating_add(self.chunk_bytes);
        self.at = HEADER_BYTES as usize;
        self.set_limit();
        Ok(())
    }

    /// Without this check, a stretch of zeros would pass for the end of a chunk.
    fn check_events(&self) -> Result<()> {
        if self.holding == Holding::Definitions || self.events == self.last_event {
            return Ok(());
        }
        let start = self.chunk_end.saturating_sub(self.chunk_bytes);
        let cause = format!("the chunk at byte {start} ends after event {}", self.events);
        Err(damaged(format!("{cause}, but its header says {}", self.last_event)))
    }

    /// Drops what has been taken, and reads on. The buffer doubles for a record that outgrows it.
    fn refill(&mut self, files: &dyn Files) -> Result<()> {
        self.buffer.drain(..self.at);
        self.buffer_start += self.at as u64;
        self.at = 0;
        let held = self.buffer.len();
        let wanted = self.buffer_bytes.max(2 * held) - held;
        self.buffer.reserve_exact(wanted);
        let stream = files.open_at(&self.file, self.buffer_start.saturating_add(held as u64))?;
        self.is_exhausted = stream.take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        self.set_limit();
        Ok(())
    }

    fn set_limit(&mut self) {
        self.limit = (self.chunk_end - self.buffer_start).min(self.buffer.len() as u64) as usize;
    }
}
