//! The usual layout of the few elements that large anchors consist of, matched literally.
//!
//! Anything else, or an element that the window cuts off, is left to the scanner.

use std::borrow::Cow;

use super::text::unescape;

/// A place in a text. A step that does not fit gives `None`.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    #[inline(always)]
    fn rest(self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline(always)]
    fn literal(&mut self, literal: &str) -> Option<()> {
        self.rest().starts_with(literal.as_bytes()).then(|| self.at += literal.len())
    }

    /// Markup that blanks may precede.
    #[inline(always)]
    fn markup(&mut self, markup: &str) -> Option<()> {
        let rest = self.rest();
        if rest.first() == Some(&b'\n') && rest[1..].starts_with(markup.as_bytes()) {
            self.at += 1 + markup.len();
            return Some(());
        }
        self.at = self.text.len() - rest.trim_ascii_start().len();
        self.literal(markup)
    }

    /// Up to eight digits, all at once. Eight bytes must be in sight.
    #[inline(always)]
    fn digits(&mut self) -> Option<u32> {
        const EACH_BYTE: u64 = u64::MAX / 255;
        let values =
            u64::from_le_bytes(*self.rest().first_chunk()?) ^ (u64::from(b'0') * EACH_BYTE);
        // A byte above 9 gets its top bit set. A carry can only spoil bytes after such a one.
        let others = (values.wrapping_add(118 * EACH_BYTE) | values) & (128 * EACH_BYTE);
        let count = others.trailing_zeros() / 8;
        // The shift puts zeros before the number. Then neighbours join: two, four and eight digits.
        let ones = values.checked_shl(64 - 8 * count)?;
        let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
        self.at += count as usize;
        Some((fours.wrapping_mul(10_000) + (fours >> 32)) as u32)
    }

    fn line_number(&mut self) -> Option<i32> {
        self.literal("-1").map(|()| -1).or_else(|| Some(self.digits()? as i32))
    }

    /// The raw text before the first byte of `end`, if `end` follows there.
    #[inline(always)]
    fn before(&mut self, end: &str) -> Option<&'a str> {
        let start = self.at;
        self.at += memchr::memchr(end.as_bytes()[0], self.rest())?;
        let raw = &self.text[start..self.at];
        self.literal(end).map(|()| raw)
    }

    #[inline(always)]
    fn element(&mut self, open: &str, close: &str) -> Option<&'a str> {
        self.markup(open)?;
        self.before(close)
    }

    /// The `<name>` and the `<rank>` of a group or a location.
    #[inline(always)]
    fn name_and_rank(&mut self) -> Option<(Cow<'a, str>, i64)> {
        let name = self.element("<name>", "</name>")?;
        self.markup("<rank>")?;
        let rank = self.digits()?;
        self.literal("</rank>").map(|()| (unescape(name), rank.into()))
    }
}

/// The opening tag and the names of a region.
pub(super) struct PlainRegion<'a> {
    pub(super) id: u64,
    pub(super) module: Cow<'a, str>,
    pub(super) lines: [i32; 2],
    pub(super) name: Cow<'a, str>,
    /// `None` if it is the name.
    pub(super) mangled_name: Option<Cow<'a, str>>,
    pub(super) length: usize,
}

impl<'a> PlainRegion<'a> {
    #[inline]
    pub(super) fn scan(text: &'a str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        cursor.markup("<region id=\"")?;
        let id = cursor.digits()?.into();
        cursor.literal("\" mod=\"")?;
        let module = cursor.before("\" begin=\"")?;
        let begin_line = cursor.line_number()?;
        cursor.literal("\" end=\"")?;
        let end_line = cursor.line_number()?;
        cursor.literal("\">")?;
        let name = cursor.element("<name>", "</name>")?;
        let mangled_name = cursor.element("<mangled_name>", "</mangled_name>")?;
        Some(Self {
            id,
            module: unescape(module),
            lines: [begin_line, end_line],
            name: unescape(name),
            mangled_name: (mangled_name != name).then(|| unescape(mangled_name)),
            length: cursor.at,
        })
    }
}

/// What follows the [names](PlainRegion) of a region without attributes. Most are like the last.
pub(super) struct RegionEnd {
    pub(super) text: String,
    pub(super) paradigm: String,
    pub(super) role: String,
    pub(super) url: String,
    pub(super) description: String,
}

impl RegionEnd {
    pub(super) fn scan(text: &str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        Some(Self {
            paradigm: unescape(cursor.element("<paradigm>", "</paradigm>")?).into(),
            role: unescape(cursor.element("<role>", "</role>")?).into(),
            url: unescape(cursor.element("<url>", "</url>")?).into(),
            description: unescape(cursor.element("<descr>", "</descr>")?).into(),
            text: cursor.markup("</region>").map(|()| text[..cursor.at].to_owned())?,
        })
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
    pub(super) fn scan(text: &str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        cursor.markup("<cnode id=\"")?;
        let id = cursor.digits()?.into();
        cursor.literal("\" calleeId=\"")?;
        let callee = cursor.digits()?.into();
        cursor.literal("\">").map(|()| Self { id, callee, length: cursor.at })
    }
}

/// The opening tag and the fields of a process.
pub(super) struct PlainProcess<'a> {
    pub(super) id: u64,
    pub(super) name: Cow<'a, str>,
    pub(super) rank: i64,
    pub(super) length: usize,
}

impl<'a> PlainProcess<'a> {
    pub(super) fn scan(text: &'a str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        cursor.markup("<locationgroup Id=\"")?;
        let id = cursor.digits()?.into();
        cursor.literal("\">")?;
        let (name, rank) = cursor.name_and_rank()?;
        cursor.markup("<type>process</type>").map(|()| Self { id, name, rank, length: cursor.at })
    }
}

/// The id of a location, and the length of the text up to its last digit.
#[inline]
pub(super) fn location_id(text: &str) -> Option<(u64, usize)> {
    let mut cursor = Cursor::new(text);
    cursor.markup("<location Id=\"")?;
    cursor.digits().map(|id| (id.into(), cursor.at))
}

/// What follows the [id](location_id) of a thread without attributes.
pub(super) struct PlainThread<'a> {
    pub(super) name: Cow<'a, str>,
    pub(super) rank: i64,
    pub(super) length: usize,
}

impl<'a> PlainThread<'a> {
    pub(super) fn scan(text: &'a str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        cursor.literal("\">")?;
        let (name, rank) = cursor.name_and_rank()?;
        cursor.markup("<type>thread</type>")?;
        cursor.markup("</location>").map(|()| Self { name, rank, length: cursor.at })
    }
}

/// The length of a closing tag with the blanks before it, if the text starts so.
#[inline(always)]
pub(super) fn closing(text: &str, tag: &str) -> Option<usize> {
    let mut cursor = Cursor::new(text);
    cursor.markup(tag).map(|()| cursor.at)
}

#[test]
fn digits_are_read_up_to_the_first_other_byte() {
    for (text, expected) in [
        ("0\">     ", Some((0, 1))),
        ("907</rank>", Some((907, 3))),
        ("1835007:9", Some((1_835_007, 7))),
        ("12ö45678", Some((12, 2))),
        ("999999999", Some((99_999_999, 8))),
        ("/1234567", None),
        ("123", None),
    ] {
        let mut cursor = Cursor::new(text);
        assert_eq!(cursor.digits().map(|number| (number, cursor.at)), expected, "{text}");
    }
}
