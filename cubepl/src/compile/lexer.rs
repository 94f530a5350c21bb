//! Splits an expression into tokens.

use std::fmt;

use crate::Error;
use crate::error::Position;
use crate::numbers::leading_number;

/// Longer ones come before their starts.
const SYMBOLS: [&str; 22] = [
    "==", "!=", "<=", ">=", "=~", "<", ">", "=", "+", "-", "*", "/", "^", "|", "(", ")", "[", "]",
    "{", "}", ",", ";",
];
const METRIC_PREFIXES: [&str; 8] = [
    "metric::context::",
    "metric::fixed::",
    "metric::call::",
    "metric::",
    "cube::metric::get::",
    "cube::metric::set::",
    "cube::metric::postderived::",
    "cube::metric::prederived::",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// Between its quotes, with its escapes.
    Text(&'a str),
    Pattern(&'a str),
    Inline(&'a str),
    Variable(&'a str),
    /// The variable in `global(…)` and its like.
    Name(&'a str),
    /// A prefix and the name after it.
    Metric(&'static str, &'a str),
    /// A keyword or an operator.
    Word(&'a str),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(_) => f.write_str("a number"),
            Self::Text(_) => f.write_str("a string"),
            Self::Pattern(_) => f.write_str("a regular expression"),
            Self::Inline(_) => f.write_str("'<<'"),
            Self::Variable(name) => write!(f, "'${{{name:.40}}}'"),
            Self::Metric(prefix, name) => write!(f, "'{prefix}{name:.40}'"),
            Self::Word(word) | Self::Name(word) => write!(f, "'{word:.40}'"),
            Self::End => f.write_str("the end"),
        }
    }
}

pub(super) struct Lexed<'a> {
    /// The last one is [`Token::End`].
    pub(super) tokens: Vec<(Token<'a>, Position)>,
    /// The first character that is no part of the language, and the index of the token after it.
    pub(super) stray: Option<(Error, usize)>,
}

pub(super) fn tokens(mut rest: &str) -> Result<Lexed<'_>, Error> {
    let mut stray = None;
    let (mut tokens, mut position) = (Vec::new(), Position { line: 1, column: 1 });
    while !rest.is_empty() {
        let (token, length) = next(rest, &tokens).map_err(|cause| Error::new(position, cause))?;
        if token.is_none() && stray.is_none() {
            stray = stray_cause(rest).map(|cause| (Error::new(position, cause), tokens.len()));
        }
        tokens.extend(token.map(|token| (token, position)));
        for character in rest[..length].chars() {
            match character {
                '\n' => position = Position { line: position.line + 1, column: 1 },
                '\u{feff}' => {}
                _ => position.column += 1,
            }
        }
        rest = &rest[length..];
    }
    tokens.push((Token::End, position));
    Ok(Lexed { tokens, stray })
}

/// What is wrong with the start of a skipped text, unless it is a blank or a comment.
fn stray_cause(skipped: &str) -> Option<String> {
    let first = skipped.chars().next()?;
    let hint = match first {
        '/' | '\u{feff}' => return None,
        _ if first.is_whitespace() => return None,
        '!' => "; write not(…)",
        '&' => "; write 'and'",
        '%' => "; a remainder is a - b * floor(a / b)",
        _ => "",
    };
    Some(format!("the character {first:?} is no part of CubePL{hint}"))
}

/// The start of `text` that consists of letters, digits and `others`.
fn run<'a>(text: &'a str, others: &str) -> &'a str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !others.contains(c));
    &text[..end.unwrap_or(text.len())]
}

fn variable_name(text: &str) -> Option<&str> {
    text.starts_with(|c: char| c.is_ascii_alphabetic()).then(|| run(text, ":_#-"))
}

/// What stands between the first character and its next occurrence without a backslash.
fn quoted(text: &str) -> Option<&str> {
    let (quote, mut is_escaped) = (text.as_bytes()[0], false);
    let length = text.bytes().skip(1).position(|byte| {
        let is_end = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    Some(&text[1..=length])
}

/// The token at the start of `text`, if it is not something to skip, and its length.
fn next<'a>(
    text: &'a str,
    before: &[(Token<'_>, Position)],
) -> Result<(Option<Token<'a>>, usize), &'static str> {
    use Token::Word;
    let first = text.chars().next().unwrap_or_default();
    let takes_name = matches!(
        before,
        [.., (Word("global" | "local" | "sizeof" | "defined"), _), (Word("("), _)]
    );
    let (token, length) = if text.starts_with("//") {
        return Ok((None, text.find(['\n', '\r']).unwrap_or(text.len())));
    } else if first == '/' && matches!(before, [.., (Word("=~"), _)]) {
        let pattern = quoted(text).ok_or("the regular expression has no closing '/'")?;
        (Token::Pattern(pattern), pattern.len() + 2)
    } else if first == '"' {
        let inner = quoted(text).ok_or("the string has no closing quote")?;
        (Token::Text(inner), inner.len() + 2)
    } else if let Some(rest) = text.strip_prefix("<<") {
        let (inner, _) = rest.split_once(">>").ok_or("'<<' has no closing '>>'")?;
        (Token::Inline(inner), inner.len() + 4)
    } else if let Some(rest) = text.strip_prefix("${").map(str::trim_start) {
        let name = variable_name(rest).ok_or("a variable's name must start with a letter")?;
        let after = rest[name.len()..].trim_start().strip_prefix('}');
        (Token::Variable(name), text.len() - after.ok_or("'${' has no closing '}'")?.len())
    } else if let Some(name) = takes_name.then(|| variable_name(text)).flatten() {
        (Token::Name(name), name.len())
    } else if let Some(prefix) = METRIC_PREFIXES.into_iter().find(|&start| text.starts_with(start))
    {
        let name = run(&text[prefix.len()..], "_:=");
        if name.is_empty() {
            return Err("the metric's name is missing");
        }
        (Token::Metric(prefix, name), prefix.len() + name.len())
    } else if first.is_ascii_digit() || first == '.' {
        let length = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
        (Token::Number(leading_number(&text[..length])), length)
    } else if first.is_ascii_alphabetic() {
        let word = run(text, "_:");
        (Word(word), word.len())
    } else if let Some(symbol) = SYMBOLS.into_iter().find(|&symbol| text.starts_with(symbol)) {
        (Word(symbol), symbol.len())
    } else {
        return Ok((None, first.len_utf8()));
    };
    Ok((Some(token), length))
}

/// A string without its escapes.
pub(super) fn unescape(raw: &str) -> String {
    let mut characters = raw.chars();
    let next = || match characters.next()? {
        '\\' => characters.next().map(|escaped| match escaped {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

/// The expression with other names for the metrics whose values it reads. `None` keeps a name.
pub fn rename_operands(expression: &str, mut rename: impl FnMut(&str) -> Option<String>) -> String {
    let Ok(lexed) = tokens(expression) else { return expression.to_owned() };
    let (mut renamed, mut copied) = (String::new(), 0);
    for (token, _) in lexed.tokens {
        if let Token::Metric(prefix, name) = token
            && prefix.starts_with("metric")
            && let Some(new_name) = rename(name)
        {
            let start = name.as_ptr().addr() - expression.as_ptr().addr();
            renamed.extend([&expression[copied..start], &new_name]);
            copied = start + name.len();
        }
    }
    renamed + &expression[copied..]
}

#[test]
fn only_operands_are_renamed() {
    let text = r#"metric::a(e) / metric::fixed::a() + metric::ab() + "metric::a()" // metric::a()"#;
    let renamed = rename_operands(text, |name| (name == "a").then(|| "x".to_owned()));
    let expected =
        r#"metric::x(e) / metric::fixed::x() + metric::ab() + "metric::a()" // metric::a()"#;
    assert_eq!(renamed, expected);
}
