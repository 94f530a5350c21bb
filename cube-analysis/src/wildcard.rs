//! Shell patterns as `fnmatch` reads them without flags: bytewise, and `*` crosses `/`.

#[derive(Clone, Debug)]
pub(crate) struct Wildcard(Vec<Token>);

#[derive(Clone, Debug)]
enum Token {
    Byte(u8),
    Set(Box<[bool; 256]>),
    Star,
}

impl Token {
    fn byte(&self) -> Option<u8> {
        if let Self::Byte(byte) = self { Some(*byte) } else { None }
    }
}

impl Wildcard {
    pub(crate) fn new(pattern: &str) -> Self {
        let mut rest = pattern.as_bytes();
        let mut tokens = Vec::new();
        // Once one `[` finds no `]`, none does; searching again for each would be quadratic.
        let mut may_close = true;
        while let Some(&byte) = rest.split_off_first() {
            tokens.push(match byte {
                b'*' => Token::Star,
                b'?' => Token::Set(Box::new([true; 256])),
                b'\\' => Token::Byte(*rest.split_off_first().unwrap_or(&byte)),
                b'[' if may_close => bracket(&mut rest).unwrap_or_else(|| {
                    may_close = false;
                    Token::Byte(byte)
                }),
                _ => Token::Byte(byte),
            });
        }
        Self(tokens)
    }

    /// The one text that matches, if there is no other.
    pub(crate) fn literal(&self) -> Option<Vec<u8>> {
        self.0.iter().map(Token::byte).collect()
    }

    /// The runs of plain bytes, which every matching text holds.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = Vec<u8>> {
        let runs = self.0.split(|token| token.byte().is_none()).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().filter_map(Token::byte).collect())
    }

    pub(crate) fn matches(&self, text: &str) -> bool {
        let text = text.as_bytes();
        let (mut token, mut at) = (0, 0);
        // Only the last star ever has to take more.
        let mut last_star = None;
        while let Some(&byte) = text.get(at) {
            let fits = match self.0.get(token) {
                Some(Token::Star) => {
                    token += 1;
                    last_star = Some((token, at));
                    continue;
                }
                Some(Token::Byte(wanted)) => *wanted == byte,
                Some(Token::Set(members)) => members[usize::from(byte)],
                None => false,
            };
            (token, at) = match &mut last_star {
                _ if fits => (token + 1, at + 1),
                Some((after, end)) => {
                    *end += 1;
                    (*after, *end)
                }
                None => return false,
            };
        }
        self.0[token..].iter().all(|token| matches!(token, Token::Star))
    }
}

/// Takes what follows a `[` up to its `]` from `text`, unless there is no `]`.
fn bracket(text: &mut &[u8]) -> Option<Token> {
    let is_negated = matches!(text.first(), Some(b'!' | b'^'));
    let start = &text[usize::from(is_negated)..];
    let (mut rest, mut members) = (start, [is_negated; 256]);
    let take = |rest: &mut &[u8]| match *rest.split_off_first()? {
        b'\\' => rest.split_off_first().copied(),
        byte => Some(byte),
    };
    while rest.len() == start.len() || *rest.first()? != b']' {
        if let Some((name, is_member)) = CLASSES.iter().find(|(name, _)| rest.starts_with(name)) {
            (0..=255).filter(is_member).for_each(|byte| members[usize::from(byte)] = !is_negated);
            rest = &rest[name.len()..];
            continue;
        }
        let low = take(&mut rest)?;
        let high = match rest {
            [b'-', next, ..] if *next != b']' => {
                rest = &rest[1..];
                take(&mut rest)?
            }
            _ => low,
        };
        (low..=high).for_each(|byte| members[usize::from(byte)] = !is_negated);
    }
    *text = &rest[1..];
    Some(Token::Set(Box::new(members)))
}

type Class = (&'static [u8], fn(&u8) -> bool);

const CLASSES: [Class; 12] = [
    (b"[:alnum:]", u8::is_ascii_alphanumeric),
    (b"[:alpha:]", u8::is_ascii_alphabetic),
    (b"[:blank:]", |byte| matches!(byte, b' ' | b'\t')),
    (b"[:cntrl:]", u8::is_ascii_control),
    (b"[:digit:]", u8::is_ascii_digit),
    (b"[:graph:]", u8::is_ascii_graphic),
    (b"[:lower:]", u8::is_ascii_lowercase),
    (b"[:print:]", |byte| matches!(byte, b' '..=b'~')),
    (b"[:punct:]", u8::is_ascii_punctuation),
    (b"[:space:]", u8::is_ascii_whitespace),
    (b"[:upper:]", u8::is_ascii_uppercase),
    (b"[:xdigit:]", u8::is_ascii_hexdigit),
];

#[test]
fn patterns_match_as_in_a_shell() {
    for (pattern, matching, other) in [
        ("*.c", "src/a.c", "a.cc"),
        ("a*b*c", "abxbxc", "abxbx"),
        ("a?c", "abc", "ac"),
        (r"operator\[\]\ \*", "operator[] *", "operator[] x"),
        ("[a-c]x[!0-9]", "bxy", "bx1"),
        ("[]-]", "]", "a"),
        ("[[:upper:]_]*", "Main", "main"),
        ("operator[]", "operator[]", "operator"),
    ] {
        let wildcard = Wildcard::new(pattern);
        assert!(wildcard.matches(matching), "{pattern}");
        assert!(!wildcard.matches(other), "{pattern}");
    }
}
