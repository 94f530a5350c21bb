use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

/// Inflates one or more gzip members. Unlike the usual decoder it ignores zeros after the last,
/// with which writers keep an anchor from filling its last tar block.
#[derive(Debug)]
pub struct Gunzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Gunzip<R> {
    /// Starts at the first member.
    pub fn new(input: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, input))))
    }
}

impl Gunzip<()> {
    /// The first two bytes of a gzip stream.
    pub const MAGIC: [u8; 2] = [0x1f, 0x8b];
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let goes_on = member.get_mut().fill_buf()?.first().is_some_and(|&byte| byte != 0);
            self.0 =
                self.0.take().filter(|_| goes_on).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}
