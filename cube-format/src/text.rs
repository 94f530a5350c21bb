//! Files that people type, such as filters and lists of names.

use std::io::Read;

use crate::{Result, limits};

/// All of a text file. Bytes that are not UTF-8 become U+FFFD.
pub fn read(file: impl Read) -> Result<String> {
    read_up_to(limits::UNPACKED_BYTES, file)
}

/// Like [`read`], but fails past a size of the caller's.
pub fn read_up_to(most_bytes: u64, file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    file.take(most_bytes + 1).read_to_end(&mut bytes)?;
    limits::check(bytes.len() as u64, most_bytes, "bytes of text")?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The text without the byte order mark that some editors put before it.
pub fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// The lines of a text, whether LF, CRLF or CR ends them.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    without_mark(text).lines().flat_map(|line| line.split('\r'))
}

#[test]
fn every_kind_of_line_end_gives_the_same_lines() {
    for saved in ["a\n\nb\n", "\u{feff}a\r\n\r\nb\r\n", "a\r\rb"] {
        assert_eq!(Vec::from_iter(lines(&read(saved.as_bytes()).unwrap())), ["a", "", "b"]);
    }
    let error = read_up_to(2, &b"abc"[..]).unwrap_err();
    assert_eq!(error.to_string(), "more than the limit of 2 bytes of text");
}
