//! The texts and numbers within an anchor's markup.

use std::borrow::Cow;
use std::str::FromStr;

use memchr::memchr2;
use quick_xml::escape;

use crate::{Error, Result};

/// Text as it may stand in an element or an attribute of XML.
pub fn escape_xml(text: &str) -> Cow<'_, str> {
    escape::escape(text)
}

/// Resolves entities and CRLF. Old writers leave a bare `&` in names, which stands for itself.
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    if memchr2(b'&', b'\r', raw.as_bytes()).is_none() {
        return raw.into();
    }
    if raw.contains("\r\n") {
        return resolve_entities(&raw.replace("\r\n", "\n")).into_owned().into();
    }
    resolve_entities(raw)
}

fn resolve_entities(raw: &str) -> Cow<'_, str> {
    escape::unescape(raw).unwrap_or_else(|_| {
        let starts = raw.match_indices('&').map(|(at, _)| at).chain([raw.len()]);
        let mut resolved = String::new();
        let mut done = 0;
        for start in starts {
            let piece = &raw[std::mem::replace(&mut done, start)..start];
            resolved += &escape::unescape(piece).unwrap_or(piece.into());
        }
        resolved.into()
    })
}

/// The start of a text, short enough to quote in a message.
pub(super) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}

pub(super) fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    let invalid = || format!("'{}' is not a valid number for {what}", excerpt(text));
    text.trim_ascii().parse().map_err(|_| Error::syntax(invalid()))
}
