//! Keeps text from a report text, in a terminal or a spreadsheet.

use std::borrow::Cow;

pub(crate) use cube_analysis::document::escape::{controls_except, is_control, printable};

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
