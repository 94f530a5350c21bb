//! The part of an anchor's text that is in memory, decoded to UTF-8.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};
use memchr::memchr_iter;
use quick_xml::events::Event;

use crate::{Result, limits};

/// Small enough to stay in the processor's cache.
const READ_BYTES: usize = 128 << 10;

pub(super) struct Window<'a> {
    input: &'a mut dyn Read,
    /// Its first `raw_len` bytes are read but not decoded.
    raw: Vec<u8>,
    raw_len: usize,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    /// The encoding's name, if some bytes were invalid in it.
    pub(super) failed_encoding: Option<&'static str>,
    text: String,
    /// How much of `text` is scanned.
    scanned: usize,
    dropped_bytes: u64,
    dropped_lines: usize,
    /// Where the present tag or text began, counted from the start of the input.
    item_start: u64,
}

/// Reads until `buffer` is full or the input ends. `read_to_end` would begin with small reads.
fn fill(input: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

impl<'a> Window<'a> {
    /// Follows a byte order mark or the declared encoding. Bytes that are invalid in it become U+FFFD.
    pub(super) fn new(input: &'a mut dyn Read) -> Result<Self> {
        let mut raw = vec![0; READ_BYTES];
        let raw_len = fill(input, &mut raw)?;
        let declared = match quick_xml::Reader::from_reader(&raw[..raw_len]).read_event() {
            Ok(Event::Decl(declaration)) => declaration.encoder(),
            _ => None,
        };
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        let encoding = declared.map_or(UTF_8, |declared| declared.output_encoding());
        Ok(Self {
            input,
            raw,
            raw_len,
            decoder: Some(encoding.new_decoder()),
            failed_encoding: None,
            text: String::new(),
            scanned: 0,
            dropped_bytes: 0,
            dropped_lines: 0,
            item_start: 0,
        })
    }

    pub(super) fn line(&self) -> usize {
        1 + self.dropped_lines + memchr_iter(b'\n', &self.text.as_bytes()[..self.scanned]).count()
    }

    /// The text that can be looked at without reading. It may end anywhere.
    #[inline]
    pub(super) fn ahead(&self) -> &str {
        &self.text[self.scanned..]
    }

    /// Starts counting towards the limit on one text.
    pub(super) fn begin_item(&mut self) {
        self.item_start = self.dropped_bytes + self.scanned as u64;
    }

    /// Reads more, keeping what is not scanned yet. Returns false at the end of the input.
    #[cold]
    pub(super) fn refill(&mut self) -> Result<bool> {
        self.dropped_lines = self.line() - 1;
        self.dropped_bytes += self.scanned as u64;
        self.text.drain(..std::mem::take(&mut self.scanned));
        let kept = self.text.len();
        let item_bytes = self.dropped_bytes + kept as u64 - self.item_start;
        limits::check(self.dropped_bytes, limits::ANCHOR_BYTES, "bytes in an anchor")?;
        limits::check(item_bytes, limits::TEXT_BYTES as u64, "bytes in one text")?;
        while self.text.len() == kept
            && let Some(decoder) = &mut self.decoder
        {
            if self.raw_len == 0 {
                // Doubling what is kept makes the repeated searches in a long text linear.
                self.raw.resize(READ_BYTES.max(kept), 0);
                self.raw_len = fill(self.input, &mut self.raw)?;
            }
            let raw = &self.raw[..std::mem::take(&mut self.raw_len)];
            let has_ended = raw.is_empty();
            // With this much room, all is decoded.
            self.text.reserve(decoder.max_utf8_buffer_length(raw.len()).unwrap_or_default());
            let (_, _, has_replaced) = decoder.decode_to_string(raw, &mut self.text, has_ended);
            if has_replaced {
                self.failed_encoding = Some(decoder.encoding().name());
            }
            self.decoder.take_if(|_| has_ended);
        }
        Ok(self.text.len() > kept)
    }
}

impl Read for Window<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Window<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.scanned == self.text.len() {
            self.refill().map_err(io::Error::other)?;
        }
        Ok(&self.text.as_bytes()[self.scanned..])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.scanned += count;
    }
}
