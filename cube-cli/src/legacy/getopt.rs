//! Command lines as GNU `getopt` reads them: `-ab`, `-mtime`, options after files, and `--`.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::{Error, Result};

#[derive(Debug)]
struct Given {
    letter: char,
    value: OsString,
    text: String,
}

#[derive(Debug, Default)]
pub(super) struct Arguments {
    options: Vec<Given>,
    /// The words that are neither options nor their values.
    pub(super) operands: Vec<PathBuf>,
}

impl Arguments {
    /// Gives `None` if help is asked for.
    pub(super) fn parse(
        known: &str,
        words: impl Iterator<Item = OsString>,
    ) -> Result<Option<Self>> {
        let (known, keywords) = known.split_once(' ').unwrap_or((known, ""));
        let is_keyword = |word: &OsString| keywords.split(' ').any(|keyword| word == keyword);
        let (mut arguments, mut words) = (Self::default(), words.peekable());
        while let Some(word) = words.next() {
            let mut letters = match word.as_bytes() {
                b"--" => break,
                b"--help" => return Ok(None),
                [b'-', b'-', ..] => {
                    return Err(Error::usage(format_args!("unknown option {}", word.display())));
                }
                [b'-', letters @ ..] if !letters.is_empty() => letters,
                _ => {
                    arguments.operands.push(word.into());
                    continue;
                }
            };
            while let Some(&byte) = letters.split_off_first() {
                let letter = char::from(byte);
                let value = match known.split_once(letter).filter(|_| !matches!(letter, ':' | ';'))
                {
                    None if matches!(letter, 'h' | '?') => return Ok(None),
                    None => return Err(Error::usage(format_args!("unknown option -{letter}"))),
                    Some((_, after)) if after.starts_with(';') && letters.is_empty() => {
                        words.next_if(is_keyword).unwrap_or_default()
                    }
                    Some((_, after)) if !after.starts_with([':', ';']) => OsString::new(),
                    Some(_) if letters.is_empty() => words
                        .next()
                        .ok_or_else(|| Error::usage(format_args!("-{letter} needs a value")))?,
                    Some(_) => OsStr::from_bytes(std::mem::take(&mut letters)).to_owned(),
                };
                let text = value.to_string_lossy().into_owned();
                arguments.options.push(Given { letter, value, text });
            }
        }
        arguments.operands.extend(words.map(PathBuf::from));
        Ok(Some(arguments))
    }

    /// Every option with its value, in the order given. A flag's value is empty.
    pub(super) fn options(&self) -> impl Iterator<Item = (char, &str)> {
        self.options.iter().map(|given| (given.letter, given.text.as_str()))
    }

    pub(super) fn has(&self, letter: char) -> bool {
        self.value(letter).is_some()
    }

    /// Every value of a repeatable option.
    pub(super) fn values(&self, letter: char) -> impl Iterator<Item = &str> {
        self.options().filter(move |option| option.0 == letter).map(|option| option.1)
    }

    /// The last value of an option.
    pub(super) fn value(&self, letter: char) -> Option<&str> {
        self.values(letter).last()
    }

    /// The last value of an option that names a file.
    pub(super) fn path(&self, letter: char) -> Option<&Path> {
        self.options.iter().rfind(|given| given.letter == letter).map(|given| given.value.as_ref())
    }

    /// The last value of an option that takes a number.
    pub(super) fn number<T: FromStr>(&self, letter: char) -> Result<Option<T>> {
        let wrong = |text| Error::usage(format_args!("-{letter} cannot take '{text}' as a number"));
        self.value(letter).map(|text| text.trim().parse().map_err(|_| wrong(text))).transpose()
    }

    /// What the last value of an option means. Without the option it is the first meaning.
    pub(super) fn keyword<T: Copy>(&self, letter: char, meanings: &[(&str, T)]) -> Result<T> {
        let word = self.value(letter).unwrap_or(meanings[0].0);
        let found = meanings.iter().find(|meaning| meaning.0.eq_ignore_ascii_case(word));
        found.map(|meaning| meaning.1).ok_or_else(|| {
            let words: Vec<_> = meanings.iter().map(|meaning| meaning.0).collect();
            Error::usage(format_args!("-{letter} takes one of {}, not '{word}'", words.join(", ")))
        })
    }

    /// The operands, of which there must be exactly `N`.
    pub(super) fn exactly<const N: usize>(&self) -> Result<&[PathBuf; N]> {
        self.operands.as_slice().try_into().map_err(|_| self.wrong_count(N, ""))
    }

    /// The operands, of which there must be `count` or more.
    pub(super) fn at_least(&self, count: usize) -> Result<&[PathBuf]> {
        if self.operands.len() >= count {
            Ok(&self.operands)
        } else {
            Err(self.wrong_count(count, "at least "))
        }
    }

    fn wrong_count(&self, count: usize, bound: &str) -> Error {
        let (plural, given) = (if count == 1 { "" } else { "s" }, self.operands.len());
        Error::usage(format_args!("expected {bound}{count} file name{plural}, but got {given}"))
    }
}

#[test]
fn words_are_read_as_getopt_does() {
    let parse = |line: &str| Arguments::parse("abm:", line.split(' ').map(OsString::from));
    let arguments = parse("x -abmtime - -m -a -- -b").unwrap().unwrap();
    let options: Vec<_> = arguments.options().collect();
    assert_eq!(options, [('a', ""), ('b', ""), ('m', "time"), ('m', "-a")]);
    assert_eq!(arguments.operands, ["x", "-", "-b"].map(PathBuf::from));
    assert!(parse("-ah").unwrap().is_none());
    for wrong in ["-z", "-:", "-m", "--all"] {
        assert_eq!(parse(wrong).unwrap_err().status(), 2, "{wrong}");
    }
}
