//! Splits a stream into tags and texts, holding one window of it at a time.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;
use std::str::FromStr;

use memchr::{memchr, memchr_iter, memmem};

use super::element::{Element, Tag};
use super::text::{attributes, decode, excerpt, number};
use crate::{Error, Result, limits};

const WINDOW_BYTES: usize = 128 << 10;
const CDATA: &[u8] = b"<![CDATA[";

pub(super) struct Scanner<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    /// The part of `buffer` that is read but not yet scanned.
    ahead: Range<usize>,
    dropped_bytes: u64,
    dropped_lines: usize,
    /// The attributes of the last opening tag, valid until the scanner moves on.
    attributes: Range<usize>,
    self_closed: Option<Element>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: &'a mut dyn Read) -> Result<Self> {
        let mut scanner = Self {
            input,
            buffer: vec![0; WINDOW_BYTES],
            ahead: 0..0,
            dropped_bytes: 0,
            dropped_lines: 0,
            attributes: 0..0,
            self_closed: None,
        };
        scanner.eat("\u{feff}".as_bytes())?;
        Ok(scanner)
    }

    pub(super) fn line(&self) -> usize {
        1 + self.dropped_lines + memchr_iter(b'\n', &self.buffer[..self.ahead.start]).count()
    }

    /// The bytes that can be looked at without reading. They may end anywhere.
    #[inline]
    pub(super) fn ahead(&self) -> &[u8] {
        if self.self_closed.is_some() { &[] } else { &self.buffer[self.ahead.clone()] }
    }

    #[inline]
    pub(super) fn advance(&mut self, count: usize) {
        self.ahead.start += count;
    }

    /// Reads more, keeping what is not scanned yet. Returns false at the end of the input.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.dropped_lines = self.line() - 1;
        self.dropped_bytes += self.ahead.start as u64;
        self.buffer.copy_within(self.ahead.clone(), 0);
        self.ahead = 0..self.ahead.len();
        limits::check(self.dropped_bytes, limits::ANCHOR_BYTES, "bytes in an anchor")?;
        limits::check(self.ahead.end as u64, limits::TEXT_BYTES as u64, "bytes in one text")?;
        // Filling at least half of a doubling buffer keeps the rescans of a long text linear.
        if self.ahead.end > self.buffer.len() / 2 {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
        let kept = self.ahead.end;
        while self.ahead.end < self.buffer.len() {
            match self.input.read(&mut self.buffer[self.ahead.end..]) {
                Ok(0) => break,
                Ok(count) => self.ahead.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(self.ahead.end > kept)
    }

    /// Reads until `search` finds its place in the bytes ahead.
    #[inline]
    fn find(&mut self, search: impl Fn(&[u8]) -> Option<usize>) -> Result<usize> {
        loop {
            if let Some(place) = search(self.ahead()) {
                return Ok(place);
            }
            if !self.refill()? {
                return Err(Error::syntax("the text is cut off"));
            }
        }
    }

    #[inline]
    fn eat(&mut self, literal: &[u8]) -> Result<bool> {
        if self.ahead.len() < literal.len() {
            self.refill()?;
        }
        let found = self.ahead().starts_with(literal);
        self.advance(if found { literal.len() } else { 0 });
        Ok(found)
    }

    fn skip_past(&mut self, end: &[u8]) -> Result<()> {
        let length = self.find(|bytes| memmem::find(bytes, end))?;
        self.advance(length + end.len());
        Ok(())
    }

    /// The next tag. Blanks, comments and declarations are skipped; other text is an error.
    pub(super) fn next_tag(&mut self) -> Result<Tag> {
        if let Some(element) = self.self_closed.take() {
            return Ok(Tag::Close(element));
        }
        loop {
            self.advance(self.ahead.len() - self.ahead().trim_ascii_start().len());
            match self.ahead() {
                [b'<', b'!' | b'?', ..] => {
                    let is_comment = self.eat(b"<!--")?;
                    self.skip_past(if is_comment { b"-->" } else { b">" })?;
                }
                [b'<', _, ..] => return self.tag(),
                [] | [b'<'] => {
                    if !self.refill()? {
                        return Ok(Tag::EndOfText);
                    }
                }
                text => return Err(Error::syntax(format!("unexpected text '{}'", excerpt(text)))),
            }
        }
    }

    fn tag(&mut self) -> Result<Tag> {
        let length = self.find(end_of_tag)?;
        let mut inner = self.ahead.start + 1..self.ahead.start + length;
        let is_closing = self.buffer[inner.start] == b'/';
        let is_self_closed = !is_closing && self.buffer[inner.end - 1] == b'/';
        inner.start += usize::from(is_closing);
        inner.end -= usize::from(is_self_closed);
        let text = &self.buffer[inner.clone()];
        let name = &text[..text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len())];
        let element = Element::from_name(name)
            .ok_or_else(|| Error::syntax(format!("unknown element <{}>", excerpt(name))))?;
        self.attributes = inner.start + name.len()..inner.end;
        self.advance(length + 1);
        self.self_closed = is_self_closed.then_some(element);
        Ok(if is_closing { Tag::Close(element) } else { Tag::Open(element) })
    }

    /// Replaces `out` by the text of the element just opened, and moves past its closing tag.
    pub(super) fn text(&mut self, element: Element, out: &mut String) -> Result<()> {
        out.clear();
        while self.self_closed.is_none() {
            let length =
                self.find(|bytes| memchr(b'<', bytes).filter(|at| at + 1 < bytes.len()))?;
            out.push_str(&decode(&self.ahead()[..length]));
            self.advance(length);
            if self.ahead()[1] == b'/' {
                break;
            } else if self.eat(CDATA)? {
                let length = self.find(|bytes| memmem::find(bytes, b"]]>"))?;
                out.push_str(&String::from_utf8_lossy(&self.ahead()[..length]));
                self.advance(length + 3);
            } else {
                out.push('<');
                self.advance(1);
            }
            limits::check(out.len() as u64, limits::TEXT_BYTES as u64, "bytes in one text")?;
        }
        match self.next_tag()? {
            Tag::Close(closed) if closed == element => Ok(()),
            _ => Err(Error::syntax(format!("<{element}> is not closed"))),
        }
    }

    /// An attribute of the tag just opened. Letter case does not matter: files have `id` and `Id`.
    #[inline]
    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut pairs = attributes(&self.buffer[self.attributes.clone()]);
        pairs.find(|(key, _)| key.eq_ignore_ascii_case(name.as_bytes())).map(|pair| decode(pair.1))
    }

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>> {
        self.attribute(name).ok_or_else(|| Error::syntax(format!("attribute '{name}' is missing")))
    }

    pub(super) fn required_number<T: FromStr>(&self, name: &str) -> Result<T> {
        number(&self.required(name)?, name)
    }

    pub(super) fn is_attribute(&self, name: &str, word: &str) -> bool {
        self.attribute(name).is_some_and(|value| value.trim_ascii().eq_ignore_ascii_case(word))
    }
}

/// The place of the first `>` outside quotes.
fn end_of_tag(bytes: &[u8]) -> Option<usize> {
    let mut quote = None;
    bytes.iter().position(|&byte| {
        match (quote, byte) {
            (None, b'>') => return true,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        false
    })
}
