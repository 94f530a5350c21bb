//! Keeps text from a report text, in a terminal or a spreadsheet.

use std::borrow::Cow;

/// The text on one line, with control characters shown as escapes.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    controls_except(text, &[])
}

/// Besides the control characters proper, those that reorder a line.
pub(super) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(super) fn controls_except<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let steers = |c: char| is_control(c) && !kept.contains(&c);
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    text.chars()
        .for_each(|c| if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) });
    Cow::Owned(shown)
}

/// The text on one line, after an apostrophe if a spreadsheet would take it for a formula.
pub(crate) fn without_formula(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}

/// A field by RFC 4180.
pub(super) fn push_csv(out: &mut Vec<u8>, text: &str) {
    let text = without_formula(text);
    // Some spreadsheets split at semicolons.
    if text.contains([',', '"', ';']) {
        out.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}
