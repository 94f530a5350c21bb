//! The tags and texts of an anchor, from quick-xml's events.

use std::borrow::Cow;
use std::io::BufRead;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::errors::SyntaxError;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use super::element::{Element, Tag};
use super::text::{excerpt, number, unescape};
use super::window::Window;
use crate::{Error, Result, limits};

const CDATA: &str = "<![CDATA[";
const MAX_UNKNOWN_NAMES: usize = 100;

pub(super) struct Scanner<'a> {
    reader: Reader<Window<'a>>,
    event_bytes: Vec<u8>,
    /// The attributes of the last opening tag.
    attributes: String,
    self_closed: Option<Element>,
    /// Until it is known that the text is an anchor, an unknown element is an error.
    pub(super) skips_unknown: bool,
    /// The names of the elements that were skipped, each with the line where it first stood.
    pub(super) skipped: Vec<(String, usize)>,
}

/// An event in the anchor's own terms.
enum Markup {
    Known(Tag),
    UnknownOpen { name: String, is_self_closed: bool },
    UnknownClose(String),
    Text(String),
    Other,
}

fn cut_off() -> Error {
    Error::syntax("the text is cut off")
}

fn from_xml(error: quick_xml::Error) -> Error {
    match &error {
        quick_xml::Error::Io(cause) => {
            let own = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>());
            own.cloned().unwrap_or_else(|| Error::syntax(error.to_string()))
        }
        quick_xml::Error::Syntax(SyntaxError::InvalidBangMarkup) => {
            Error::syntax("'<!' starts no comment").caused_by(error)
        }
        quick_xml::Error::Syntax(_) => cut_off().caused_by(error),
        _ => Error::syntax(error.to_string()).caused_by(error),
    }
}

impl<'a> Scanner<'a> {
    pub(super) fn new(input: &'a mut dyn std::io::Read) -> Result<Self> {
        let mut reader = Reader::from_reader(Window::new(input)?);
        let config = reader.config_mut();
        config.trim_text_start = true;
        config.allow_dangling_amp = true;
        // The short cuts pass over tags that quick-xml never sees, so the parser pairs them itself.
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        Ok(Self {
            reader,
            event_bytes: Vec::new(),
            attributes: String::new(),
            self_closed: None,
            skips_unknown: false,
            skipped: Vec::new(),
        })
    }

    pub(super) fn line(&self) -> usize {
        self.reader.get_ref().line()
    }

    pub(super) fn failed_encoding(&self) -> Option<&'static str> {
        self.reader.get_ref().failed_encoding
    }

    /// The text that a short cut may look at. It may end anywhere.
    #[inline]
    pub(super) fn ahead(&self) -> &str {
        if self.self_closed.is_some() { "" } else { self.reader.get_ref().ahead() }
    }

    #[inline]
    pub(super) fn advance(&mut self, count: usize) {
        self.reader.get_mut().consume(count);
    }

    fn next_markup(&mut self) -> Result<Markup> {
        if let Some(element) = self.self_closed.take() {
            return Ok(Markup::Known(Tag::Close(element)));
        }
        self.event_bytes.clear();
        self.reader.get_mut().begin_item();
        let event = self.reader.read_event_into(&mut self.event_bytes).map_err(from_xml)?;
        let is_self_closed = matches!(event, Event::Empty(_));
        Ok(match event {
            Event::Start(tag) | Event::Empty(tag) => match Element::from_name(tag.name().0) {
                Some(element) => {
                    tag.attributes_raw().clone_into(&mut self.attributes);
                    self.self_closed = is_self_closed.then_some(element);
                    Markup::Known(Tag::Open(element))
                }
                None => Markup::UnknownOpen { name: excerpt(tag.name().0).into(), is_self_closed },
            },
            Event::End(tag) => match Element::from_name(tag.name().0) {
                Some(element) => Markup::Known(Tag::Close(element)),
                None => Markup::UnknownClose(excerpt(tag.name().0).into()),
            },
            Event::Text(text) => Markup::Text(excerpt(&text).into()),
            Event::CData(text) => Markup::Text(text.into_inner().into_owned()),
            Event::GeneralRef(name) => Markup::Text(format!("&{};", excerpt(&name))),
            Event::Eof => Markup::Known(Tag::EndOfText),
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => Markup::Other,
        })
    }

    /// The next known tag. Blanks, comments and declarations are skipped; other text is an error.
    pub(super) fn next_tag(&mut self) -> Result<Tag> {
        loop {
            match self.next_markup()? {
                Markup::Known(tag) => return Ok(tag),
                Markup::UnknownOpen { name, is_self_closed } if self.skips_unknown => {
                    self.skip_unknown(name, is_self_closed)?;
                }
                Markup::UnknownOpen { name, .. } => {
                    return Err(Error::syntax(format!("unknown element <{name}>")));
                }
                Markup::UnknownClose(name) => {
                    return Err(Error::syntax(format!("</{name}> closes no open element")));
                }
                Markup::Text(text) => {
                    return Err(Error::syntax(format!("unexpected text '{}'", excerpt(&text))));
                }
                Markup::Other => {}
            }
        }
    }

    /// Passes over an element that a later version of Cube may have added.
    fn skip_unknown(&mut self, name: String, is_self_closed: bool) -> Result<()> {
        let is_new = self.skipped.iter().all(|(known, _)| *known != name);
        if is_new && self.skipped.len() < MAX_UNKNOWN_NAMES {
            self.skipped.push((name.clone(), self.line()));
        }
        let mut depth = usize::from(!is_self_closed);
        while depth > 0 {
            match self.next_markup()? {
                Markup::UnknownOpen { name: inner, is_self_closed: false } if inner == name => {
                    depth += 1;
                }
                Markup::UnknownClose(inner) if inner == name => depth -= 1,
                Markup::Known(Tag::Open(inner)) if inner.holds_values() => {
                    let cause = format!("the unknown element <{name}> holds a <{inner}>");
                    return Err(Error::syntax(cause));
                }
                Markup::Known(Tag::EndOfText) => {
                    return Err(Error::syntax(format!(
                        "the unknown element <{name}> is not closed"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Replaces `out` by the text of the element just opened, and moves past its closing tag.
    ///
    /// Expressions have a bare `<`, which XML forbids, so a text reaches to the next `</`.
    pub(super) fn text(&mut self, element: Element, out: &mut String) -> Result<()> {
        out.clear();
        self.reader.get_mut().begin_item();
        while self.self_closed.is_none() {
            let length = self.length_before_markup()?;
            out.push_str(&unescape(&self.ahead()[..length]));
            self.advance(length);
            if self.ahead().starts_with("</") {
                break;
            } else if !self.ahead().starts_with(CDATA) && !self.ahead().starts_with("<!--") {
                out.push('<');
                self.advance(1);
            } else if let Markup::Text(text) = self.next_markup()? {
                out.push_str(&text);
            }
            limits::check(out.len() as u64, limits::TEXT_BYTES as u64, "bytes in one text")?;
        }
        match self.next_markup()? {
            Markup::Known(Tag::Close(closed)) if closed == element => Ok(()),
            Markup::UnknownClose(name) => {
                Err(Error::syntax(format!("<{element}> is not closed before </{name}>")))
            }
            _ => Err(Error::syntax(format!("<{element}> is not closed"))),
        }
    }

    /// Reads on to the next `<`, and far enough past it to tell what it starts.
    fn length_before_markup(&mut self) -> Result<usize> {
        let window = self.reader.get_mut();
        loop {
            let found = memchr::memchr(b'<', window.ahead().as_bytes());
            let is_clear = found.is_some_and(|at| at + CDATA.len() <= window.ahead().len());
            if is_clear || !window.refill()? {
                return found.ok_or_else(cut_off);
            }
        }
    }

    /// An attribute of the tag just opened. Letter case does not matter: files have `id` and `Id`.
    pub(super) fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        // As in HTML, CubeW leaves some values without quotes.
        let mut attributes = Attributes::html(&self.attributes, 0);
        let mut valid = attributes.with_checks(false).flatten();
        Some(match valid.find(|it| it.key.0.eq_ignore_ascii_case(name))?.value {
            Cow::Borrowed(raw) => unescape(raw),
            Cow::Owned(raw) => unescape(&raw).into_owned().into(),
        })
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
