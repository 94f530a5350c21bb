//! The usual layout of the two elements that large anchors consist of, matched literally.
//!
//! Anything else, or an element that the window cuts off, is left to the scanner.

use crate::Location;

/// A thread with a plain name and no attributes.
pub(super) struct PlainThread<'a> {
    pub(super) id: u64,
    pub(super) location: Location<'a>,
    pub(super) length: usize,
}

impl<'a> PlainThread<'a> {
    #[inline]
    pub(super) fn scan(bytes: &'a [u8]) -> Option<Self> {
        let (id, rest) = digits(bytes.trim_ascii_start().strip_prefix(b"<location Id=\"")?)?;
        let rest = rest.strip_prefix(b"\">")?.trim_ascii_start().strip_prefix(b"<name>")?;
        let name_end = rest.iter().position(|byte| matches!(byte, b'<' | b'&' | b'\r'))?;
        let (name, rest) = rest.split_at(name_end);
        let rest = rest.strip_prefix(b"</name>")?.trim_ascii_start().strip_prefix(b"<rank>")?;
        let (rank, rest) = digits(rest)?;
        let rest = rest.strip_prefix(b"</rank>")?.trim_ascii_start();
        let rest = rest.strip_prefix(b"<type>thread</type>")?.trim_ascii_start();
        let length = bytes.len() - rest.strip_prefix(b"</location>")?.len();
        let location = Location::thread(str::from_utf8(name).ok()?, rank.into());
        Some(Self { id: id.into(), location, length })
    }
}

/// The opening tag of a call path without a call site.
pub(super) struct PlainCall {
    pub(super) id: u64,
    pub(super) callee: u64,
    pub(super) length: usize,
}

impl PlainCall {
    #[inline]
    pub(super) fn scan(bytes: &[u8]) -> Option<Self> {
        let (id, rest) = digits(bytes.trim_ascii_start().strip_prefix(b"<cnode id=\"")?)?;
        let (callee, rest) = digits(rest.strip_prefix(b"\" calleeId=\"")?)?;
        let length = bytes.len() - rest.strip_prefix(b"\">")?.len();
        Some(Self { id: id.into(), callee: callee.into(), length })
    }
}

/// The length of a call path's closing tag, with the blanks before it.
#[inline]
pub(super) fn end_of_call(bytes: &[u8]) -> Option<usize> {
    Some(bytes.len() - bytes.trim_ascii_start().strip_prefix(b"</cnode>")?.len())
}

/// Up to nine digits, which cannot overflow.
#[inline(always)]
fn digits(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (mut number, mut count) = (0, 0);
    while let Some(digit @ b'0'..=b'9') = bytes.get(count).filter(|_| count < 9) {
        number = 10 * number + u32::from(digit - b'0');
        count += 1;
    }
    (count > 0).then(|| (number, &bytes[count..]))
}
