//! Several files as one input, so that a change of length in one leaves the others in place.

use std::collections::BTreeMap;

pub(crate) type Bundle = BTreeMap<String, Vec<u8>>;

/// Precedes each file's name, which a line feed ends.
const MARK: &[u8] = b"\xfeFILE ";

pub(crate) fn join(files: &Bundle) -> Vec<u8> {
    files.iter().flat_map(|(name, bytes)| [MARK, name.as_bytes(), b"\n", bytes].concat()).collect()
}

pub(crate) fn split(mut input: &[u8]) -> Bundle {
    let mut files = Bundle::new();
    while let Some(start) = input.windows(MARK.len()).rposition(|window| window == MARK) {
        let mut parts = input[start + MARK.len()..].splitn(2, |&byte| byte == b'\n');
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        files.insert(name.into_owned(), parts.next().unwrap_or_default().to_vec());
        input = &input[..start];
    }
    files
}
