use std::io::{self, BufRead, BufReader, Read, Take};

use flate2::bufread::GzDecoder;

use crate::limits;

/// Inflates one or more gzip members. Unlike the usual decoder it ignores zeros after the last,
/// with which writers keep an anchor from filling its last tar block.
#[derive(Debug)]
pub struct Gunzip<R> {
    /// The `Take` only counts what is read.
    member: Option<GzDecoder<BufReader<Take<R>>>>,
    inflated: u64,
}

impl<R: Read> Gunzip<R> {
    /// Starts at the first member.
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(32 << 10, input.take(u64::MAX));
        Self { member: Some(GzDecoder::new(input)), inflated: 0 }
    }
}

impl Gunzip<()> {
    /// The first two bytes of a gzip stream.
    pub const MAGIC: [u8; 2] = [0x1f, 0x8b];
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            self.inflated += count as u64;
            let packed = u64::MAX - member.get_ref().get_ref().limit();
            limits::check_inflation(packed, self.inflated).map_err(io::Error::other)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let goes_on = member.get_mut().fill_buf()?.first().is_some_and(|&byte| byte != 0);
            self.member = self
                .member
                .take()
                .filter(|_| goes_on)
                .map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}
