use std::io::{self, Read};
use std::ops::Range;

/// Bytes that can be read at any offset from several threads: a file, a buffer, a remote object.
pub trait ByteSource: Send + Sync {
    /// The number of bytes.
    fn size(&self) -> u64;

    /// Fills `buffer` from `offset` on, or fails with [`io::ErrorKind::UnexpectedEof`].
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// Whether many short reads cost little more than one long one, as in a file of this machine.
    fn has_quick_reads(&self) -> bool {
        false
    }
}

impl<T: AsRef<[u8]> + Send + Sync> ByteSource for T {
    fn size(&self) -> u64 {
        self.as_ref().len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|start| self.as_ref().get(start..));
        rest.unwrap_or_default().read_exact(buffer)
    }

    fn has_quick_reads(&self) -> bool {
        true
    }
}

/// Reads one range of a [`ByteSource`] as a stream.
pub struct RangeReader<'a> {
    source: &'a dyn ByteSource,
    rest: Range<u64>,
}

impl<'a> RangeReader<'a> {
    /// A reader at the start of `range`.
    pub fn new(source: &'a dyn ByteSource, range: Range<u64>) -> Self {
        Self { source, rest: range }
    }
}

impl Read for RangeReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.rest.end.saturating_sub(self.rest.start).min(buffer.len() as u64);
        self.source.read_at(self.rest.start, &mut buffer[..count as usize])?;
        self.rest.start += count;
        Ok(count as usize)
    }
}

impl std::fmt::Debug for RangeReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RangeReader").field("rest", &self.rest).finish_non_exhaustive()
    }
}
