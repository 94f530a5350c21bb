//! From the bytes of an anchor to text.

use std::borrow::Cow;
use std::str::FromStr;

use memchr::memchr2;

use crate::{Error, Result};

/// Decodes entities and CRLF. An `&` that starts no entity stands for itself.
pub(super) fn decode(raw: &[u8]) -> Cow<'_, str> {
    if memchr2(b'&', b'\r', raw).is_none() {
        return str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::Borrowed);
    }
    let text = String::from_utf8_lossy(raw).replace("\r\n", "\n");
    let mut pieces = text.split('&');
    let mut decoded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (character, rest) = known.unwrap_or(('&', piece));
        decoded.push(character);
        decoded.push_str(rest);
    }
    Cow::Owned(decoded)
}

fn entity(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    }
}

/// The start of a text, short enough to quote in a message.
pub(super) fn excerpt(raw: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&raw[..raw.len().min(40)])
}

pub(super) fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    text.trim_ascii().parse().map_err(|_| {
        Error::syntax(format!("'{}' is not a valid number for {what}", excerpt(text.as_bytes())))
    })
}

/// The `name="value"` pairs inside a tag. Quotes may be single, double or absent.
pub(super) fn attributes(mut rest: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let equals = rest.iter().position(|&byte| byte == b'=')?;
        let name = rest[..equals].trim_ascii();
        let value = rest[equals + 1..].trim_ascii_start();
        let (value, length) = match value.split_first()? {
            (&quote @ (b'"' | b'\''), inner) => (inner, inner.iter().position(|&b| b == quote)),
            _ => (value, value.iter().position(u8::is_ascii_whitespace)),
        };
        let length = length.unwrap_or(value.len());
        rest = value.get(length + 1..).unwrap_or_default();
        Some((name, &value[..length]))
    })
}
