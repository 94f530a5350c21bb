//! Buffered output of markup, escaped text and numbers.

use std::io::Write;

use super::text::escape_xml;
use crate::{Result, limits};

const FLUSH_BYTES: usize = 256 << 10;

/// A piece of markup that is likely to come again, and what it was printed from.
pub(super) struct Repeated<K> {
    key: Option<K>,
    markup: Vec<u8>,
}

impl<K> Default for Repeated<K> {
    fn default() -> Self {
        Self { key: None, markup: Vec::new() }
    }
}

pub(super) struct XmlOut<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    flushed: u64,
    longest_text: usize,
}

impl<'a> XmlOut<'a> {
    pub(super) fn new(output: &'a mut dyn Write) -> Self {
        Self { output, buffer: Vec::with_capacity(FLUSH_BYTES + 4096), flushed: 0, longest_text: 0 }
    }

    #[inline(always)]
    pub(super) fn raw(&mut self, markup: &str) -> &mut Self {
        self.buffer.extend_from_slice(markup.as_bytes());
        self
    }

    #[inline]
    pub(super) fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.raw(itoa::Buffer::new().format(number))
    }

    #[inline]
    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.escaped(&escape_xml(text))
    }

    #[inline]
    pub(super) fn escaped(&mut self, escaped: &str) -> &mut Self {
        self.longest_text = self.longest_text.max(escaped.len());
        self.raw(escaped)
    }

    /// Writes what `print` writes, or what it wrote last time if that was for an equal key.
    #[inline]
    pub(super) fn repeated<K: PartialEq>(
        &mut self,
        last: &mut Repeated<K>,
        key: K,
        print: impl FnOnce(&mut Self),
    ) {
        if last.key.as_ref() == Some(&key) {
            return self.buffer.extend_from_slice(&last.markup);
        }
        let start = self.buffer.len();
        print(self);
        self.buffer[start..].clone_into(&mut last.markup);
        last.key = Some(key);
    }

    /// Writes ` name="value"`, unless the value is empty.
    pub(super) fn optional_attribute(&mut self, name: &str, value: &str) -> &mut Self {
        if value.is_empty() {
            self
        } else {
            self.raw(" ").raw(name).raw("=\"").text(value).raw("\"")
        }
    }

    /// Writes one line of `<name>text</name>`.
    #[inline(always)]
    pub(super) fn element(&mut self, name: &str, text: &str) -> &mut Self {
        self.raw("<").raw(name).raw(">").text(text).raw("</").raw(name).raw(">\n")
    }

    pub(super) fn optional_element(&mut self, name: &str, text: &str) -> &mut Self {
        if text.is_empty() { self } else { self.element(name, text) }
    }

    /// Passes the buffer on once it is full. Call it after each entity.
    #[inline]
    pub(super) fn drain(&mut self) -> Result<()> {
        if self.buffer.len() < FLUSH_BYTES { Ok(()) } else { self.flush() }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.flushed += self.buffer.len() as u64;
        limits::check(self.flushed, limits::ANCHOR_BYTES, "bytes in an anchor")?;
        limits::check(self.longest_text as u64, limits::TEXT_BYTES as u64, "bytes in one text")?;
        self.output.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }
}
