//! Holds rows whose place is not known until their metric ends: in memory, then in a scratch file.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use crate::file::TemporaryFile;

const MEMORY_BYTES: usize = 32 << 20;
const COPY_BYTES: u64 = 1 << 20;

#[derive(Debug, Default)]
pub(crate) struct Spool {
    /// The bytes from offset `spilled` on.
    recent: Vec<u8>,
    spilled: u64,
    scratch: Option<TemporaryFile>,
}

impl Spool {
    /// Lets `append` add bytes, and returns where they lie. A scratch file goes beside `report`.
    pub(crate) fn push(
        &mut self,
        report: &Path,
        append: impl FnOnce(&mut Vec<u8>),
    ) -> io::Result<Range<u64>> {
        if self.recent.len() >= MEMORY_BYTES {
            let scratch = match &mut self.scratch {
                Some(scratch) => scratch,
                none => none.insert(TemporaryFile::beside(report)?),
            };
            scratch.write_at(self.spilled, &self.recent)?;
            self.spilled += self.recent.len() as u64;
            self.recent.clear();
        }
        let start = self.spilled + self.recent.len() as u64;
        append(&mut self.recent);
        Ok(start..self.spilled + self.recent.len() as u64)
    }

    /// Copies out the given ranges, in that order, and empties the spool.
    pub(crate) fn drain(
        &mut self,
        ranges: impl Iterator<Item = Range<u64>>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let mut buffer = Vec::new();
        let mut ranges = ranges.peekable();
        while let Some(mut run) = ranges.next() {
            while let Some(next) = ranges.next_if(|next| next.start == run.end) {
                run.end = next.end;
            }
            while let Some(scratch) = &mut self.scratch
                && run.start < run.end.min(self.spilled)
            {
                buffer.resize((run.end.min(self.spilled) - run.start).min(COPY_BYTES) as usize, 0);
                scratch.read_at(run.start, &mut buffer)?;
                out.write_all(&buffer)?;
                run.start += buffer.len() as u64;
            }
            let in_memory = |offset: u64| offset.saturating_sub(self.spilled) as usize;
            out.write_all(&self.recent[in_memory(run.start)..in_memory(run.end)])?;
        }
        self.recent.clear();
        (self.spilled, self.scratch) = (0, None);
        Ok(())
    }
}
