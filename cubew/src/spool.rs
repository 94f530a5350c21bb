//! Holds rows whose place is not known until their metric ends: in memory, then in a scratch file.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::Result;
use crate::archive::Archive;
use crate::replace::TemporaryFile;

const MEMORY_BYTES: usize = 32 << 20;
const COPY_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Spool {
    /// How much stays in memory.
    memory_bytes: usize,
    /// The bytes from offset `spilled` on.
    recent: Vec<u8>,
    spilled: u64,
    scratch: Option<TemporaryFile>,
}

impl Default for Spool {
    fn default() -> Self {
        Self::with_memory(MEMORY_BYTES)
    }
}

impl Spool {
    pub(crate) fn with_memory(memory_bytes: usize) -> Self {
        Self { memory_bytes, recent: Vec::new(), spilled: 0, scratch: None }
    }

    /// Lets `append` add bytes, and returns where they lie. A scratch file goes into `folder`.
    pub(crate) fn push(
        &mut self,
        folder: &Path,
        append: impl FnOnce(&mut Vec<u8>),
    ) -> io::Result<Range<u64>> {
        if self.recent.len() >= self.memory_bytes {
            let scratch = match &mut self.scratch {
                Some(scratch) => scratch,
                none => none.insert(TemporaryFile::private(folder)?),
            };
            scratch.write_at(self.spilled, &self.recent)?;
            self.spilled += self.recent.len() as u64;
            self.recent.clear();
        }
        let start = self.spilled + self.recent.len() as u64;
        append(&mut self.recent);
        Ok(start..self.spilled + self.recent.len() as u64)
    }

    /// Reads what one call of [`push`](Self::push) has added at `start`.
    pub(crate) fn read_row(&mut self, start: u64, row: &mut [u8]) -> io::Result<()> {
        match &mut self.scratch {
            Some(scratch) if start < self.spilled => scratch.read_at(start, row),
            _ => {
                row.copy_from_slice(&self.recent[(start - self.spilled) as usize..][..row.len()]);
                Ok(())
            }
        }
    }

    /// Lays the given ranges end to end from `offset` on, and empties the spool.
    pub(crate) fn drain(
        &mut self,
        ranges: &[Range<u64>],
        mut offset: u64,
        archive: &mut Archive,
    ) -> Result<()> {
        let mut runs: Vec<(Range<u64>, u64)> = Vec::new();
        for run in ranges.chunk_by(|row, next| row.end == next.start) {
            let run = run[0].start..run[run.len() - 1].end;
            let length = run.end - run.start;
            runs.push((run, offset));
            offset += length;
        }
        // Reading a file out of order would cost a system call per row.
        if self.scratch.is_some() {
            runs.sort_unstable_by_key(|(run, _)| run.start);
        }
        let (mut buffer, mut buffered) = (Vec::new(), 0..0);
        for (mut run, mut offset) in runs {
            while let Some(scratch) = &mut self.scratch
                && run.start < run.end.min(self.spilled)
            {
                if !buffered.contains(&run.start) {
                    buffered = run.start..self.spilled.min(run.start + COPY_BYTES);
                    buffer.resize((buffered.end - buffered.start) as usize, 0);
                    scratch.read_at(buffered.start, &mut buffer)?;
                }
                let length = run.end.min(buffered.end) - run.start;
                let skipped = (run.start - buffered.start) as usize;
                archive.write_at(offset, &buffer[skipped..][..length as usize])?;
                (run.start, offset) = (run.start + length, offset + length);
            }
            if !run.is_empty() {
                let in_memory = |place: u64| (place - self.spilled) as usize;
                archive.write_at(offset, &self.recent[in_memory(run.start)..in_memory(run.end)])?;
            }
        }
        self.recent.clear();
        (self.spilled, self.scratch) = (0, None);
        Ok(())
    }
}
