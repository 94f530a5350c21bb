//! The part of an anchor's text that is in memory, decoded to UTF-8.

use std::io::{self, BufRead, Read};

use encoding_rs::{Decoder, UTF_8};
use memchr::memchr_iter;
use quick_xml::events::Event;

use crate::{Result, limits};

/// Small enough to stay in the processor's cache.
const READ_BYTES: u64 = 64 << 10;

pub(super) struct Window<'a> {
    input: &'a mut dyn Read,
    /// Bytes that are read but not decoded.
    raw: Vec<u8>,
    /// `None` once the input has ended.
    decoder: Option<Decoder>,
    text: String,
    /// How much of `text` is scanned.
    scanned: usize,
    dropped_bytes: u64,
    dropped_lines: usize,
    /// Where the present tag or text began, counted from the start of the input.
    item_start: u64,
}

impl<'a> Window<'a> {
    /// Follows a byte order mark or the declared encoding. Bytes that are invalid in it become U+FFFD.
    pub(super) fn new(input: &'a mut dyn Read) -> Result<Self> {
        let mut raw = Vec::with_capacity(READ_BYTES as usize);
        input.take(READ_BYTES).read_to_end(&mut raw)?;
        let declared = match quick_xml::Reader::from_reader(&raw[..]).read_event() {
            Ok(Event::Decl(declaration)) => declaration.encoder(),
            _ => None,
        };
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        let encoding = declared.map_or(UTF_8, |declared| declared.output_encoding());
        Ok(Self {
            input,
            raw,
            decoder: Some(encoding.new_decoder()),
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
            if self.raw.is_empty() {
                // Doubling what is kept makes the repeated searches in a long text linear.
                self.input.take(READ_BYTES.max(kept as u64)).read_to_end(&mut self.raw)?;
            }
            let has_ended = self.raw.is_empty();
            self.text.reserve(decoder.max_utf8_buffer_length(self.raw.len()).unwrap_or_default());
            let (_, decoded_bytes, _) =
                decoder.decode_to_string(&self.raw, &mut self.text, has_ended);
            self.raw.drain(..decoded_bytes);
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
