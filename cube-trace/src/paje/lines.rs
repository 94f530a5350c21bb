//! A stream as chunks of whole lines, and a line as fields.

use std::borrow::Cow;
use std::io::{ErrorKind, Read};

use crate::Result;

const CHUNK_BYTES: u64 = 1 << 17;

/// The longest line.
const LINE_BYTES: u64 = 1 << 24;

pub(super) struct Chunks<R> {
    file: R,
    buffer: Vec<u8>,
    /// How much of the buffer the last chunk was, once there has been one.
    given: Option<usize>,
    /// Whether the file is gzipped, and lacks its end.
    pub(super) is_cut_off: bool,
}

impl<R: Read> Chunks<R> {
    pub(super) fn new(file: R) -> Self {
        Self { file, buffer: Vec::new(), given: None, is_cut_off: false }
    }

    fn fill(&mut self) -> Result<()> {
        match self.file.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.buffer) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => self.is_cut_off = true,
            result => _ = result?,
        }
        Ok(())
    }

    /// Some lines. Only the file's last line may lack its end.
    pub(super) fn next(&mut self) -> Result<Option<Cow<'_, str>>> {
        self.buffer.drain(..self.given.unwrap_or(0));
        let length = loop {
            let before = self.buffer.len();
            cube_format::limits::check(before as u64, LINE_BYTES, "bytes in a line")?;
            self.buffer.reserve(CHUNK_BYTES as usize);
            self.fill()?;
            if self.buffer.len() == before {
                break before;
            }
            if let Some(line_end) = memchr::memrchr(b'\n', &self.buffer[before..]) {
                break before + line_end + 1;
            }
        };
        let mut bytes = &self.buffer[..length];
        if self.given.replace(length).is_none() {
            bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        }
        // The strict check is many times faster than the lossy conversion's own.
        let text =
            || str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
        Ok((length > 0).then(text))
    }
}

#[derive(Default)]
pub(super) struct Line {
    /// It starts with `%`, which is not among the fields.
    pub(super) is_header: bool,
    pub(super) has_open_quote: bool,
    pub(super) is_ended: bool,
}

impl Line {
    pub(super) fn is_blank(&self, fields: &[&str]) -> bool {
        fields.is_empty() && !self.has_open_quote
    }
}

/// Takes the first line off `rest`, and makes `fields` its fields.
#[inline]
pub(super) fn split<'a>(rest: &mut &'a str, fields: &mut Vec<&'a str>) -> Line {
    let (text, bytes) = (*rest, rest.as_bytes());
    let (mut line, mut at) = (Line::default(), 0);
    let find = |from: usize, a, b| {
        memchr::memchr2(a, b, &bytes[from..]).map_or(bytes.len(), |offset| from + offset)
    };
    fields.clear();
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b' ' | b'\t' | b'\r' => at += 1,
            b'\n' => {
                line.is_ended = true;
                at += 1;
                break;
            }
            b'#' => at = find(at, b'\n', b'\n'),
            b'"' => {
                let end = find(at + 1, b'"', b'\n');
                fields.push(&text[at + 1..end]);
                line.has_open_quote = bytes.get(end) != Some(&b'"');
                at = end + usize::from(!line.has_open_quote);
            }
            b'%' if fields.is_empty() && !line.is_header => {
                line.is_header = true;
                at += 1;
            }
            _ => {
                let end = word_end(bytes, at + 1);
                fields.push(&text[at..end]);
                at = end;
            }
        }
    }
    *rest = &text[at..];
    line
}

#[inline]
pub(super) fn word_end(bytes: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    loop {
        // All that ends a word is below `$`, and eight bytes are searched for such at once.
        while let Some(&eight) = bytes[at..].first_chunk() {
            let word = u64::from_le_bytes(eight);
            let low = word.wrapping_sub(ONES * u64::from(b'$')) & !word & (ONES << 7);
            at += low.trailing_zeros() as usize / 8;
            if low != 0 {
                break;
            }
        }
        match bytes.get(at) {
            None | Some(b' ' | b'\t' | b'\r' | b'\n' | b'#') => return at,
            Some(_) => at += 1,
        }
    }
}
