//! Regular expressions in ECMAScript's syntax.

use fancy_regex::{Regex, RegexBuilder};

use crate::limits;

const COMPILED_BYTES: usize = 1 << 20;
const WORD: &str = "[0-9A-Za-z_]";

pub(crate) fn compile(pattern: &str) -> Result<Regex, String> {
    let mut builder = RegexBuilder::new(&translate(pattern));
    builder.backtrack_limit(limits::BACKTRACKING).delegate_size_limit(COMPILED_BYTES);
    builder.build().map_err(|error| match error {
        fancy_regex::Error::ParseError(_, cause) => cause.to_string(),
        other => other.to_string(),
    })
}

/// Spells out what Rust's syntax reads otherwise. Classes are ASCII, which needs no Unicode tables.
fn translate(pattern: &str) -> String {
    let (mut out, mut is_in_class) = (String::new(), false);
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some('d') => out += "[0-9]",
                Some('D') => out += "[^0-9]",
                Some('w') => out += WORD,
                Some('W') => out += "[^0-9A-Za-z_]",
                Some('s') => out += r"[\x20\t-\r]",
                Some('S') => out += r"[^\x20\t-\r]",
                Some('b') if is_in_class => out += r"\x08",
                Some('b') => out += &format!("(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))"),
                Some('B') => out += &format!("(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))"),
                Some(kept @ ('f' | 'n' | 'r' | 't' | 'v' | 'x' | 'u' | '1'..='9')) => {
                    out.extend(['\\', kept]);
                }
                Some(literal) => out += &format!(r"\x{{{:x}}}", u32::from(literal)),
                None => out.push('\\'),
            },
            '[' if is_in_class && characters.peek() == Some(&':') => {
                out.push('[');
                out.extend(characters.by_ref().take_while(|&inner| inner != ']').chain([']']));
            }
            '[' | '&' | '~' if is_in_class => out.extend(['\\', character]),
            '[' | ']' => {
                is_in_class = character == '[';
                out.push(character);
            }
            _ => out.push(character),
        }
    }
    out
}
