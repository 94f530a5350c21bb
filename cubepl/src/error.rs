use std::fmt;

/// A place in the text of an expression. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// A fault in an expression, printed as `line 2, column 7: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    position: Position,
    is_limit: bool,
    cause: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(position: Position, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { position, is_limit: false, cause: cause.into() }))
    }

    #[cold]
    pub(crate) fn limit(position: Position, limit: impl fmt::Display, what: &str) -> Self {
        let cause = format!("more than the limit of {limit} {what}");
        Self(Box::new(Details { position, is_limit: true, cause }))
    }

    /// The line, counted from 1.
    pub fn line(&self) -> u32 {
        self.0.position.line
    }

    /// The character within the line, counted from 1.
    pub fn column(&self) -> u32 {
        self.0.position.column
    }

    /// Whether the expression went past one of the [`limits`](crate::limits).
    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.0.cause)
    }
}

impl std::error::Error for Error {}

/// Why an evaluation gave no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure<E> {
    /// The expression is at fault.
    Expression(Error),
    /// The [`Scope`](crate::Scope) could not give a metric's value.
    Scope(E),
}
