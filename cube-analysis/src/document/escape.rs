//! Keeps text from a report text, in a terminal or in Markdown.

use std::borrow::Cow;

/// The text on one line, with control characters shown as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    controls_except(text, &[])
}

/// Besides the control characters proper, those that reorder a line.
pub fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Like [`printable`], but some control characters stay.
pub fn controls_except<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let steers = |c: char| is_control(c) && !kept.contains(&c);
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::new();
    text.chars()
        .for_each(|c| if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) });
    Cow::Owned(shown)
}

/// The text between backticks, where Markdown makes no link, mention or tag of it.
pub fn quoted(text: &str) -> String {
    // Two backticks in a row would open a span that ends somewhere else.
    let text = if text.is_empty() { " " } else { text };
    format!("`{}`", printable(text).replace('`', "'"))
}
