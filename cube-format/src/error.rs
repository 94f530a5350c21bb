use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// The result of a fallible operation on a report.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for callers that react to some failures differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The system refused a read or a write.
    Io(io::ErrorKind),
    /// The input is something other than a Cube report.
    NotAReport,
    /// A text, such as the anchor, breaks its grammar or contradicts itself.
    Syntax,
    /// The archive, an index or a data member is cut off or inconsistent.
    Damaged,
    /// The input is past one of the [`limits`](crate::limits).
    Limit,
    /// The caller asked for something that the report cannot give or hold.
    Invalid,
    /// The request is valid, but this library cannot answer it.
    Unsupported,
}

/// A failure, printed as one line: the file, the place in it, and the cause.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    message: String,
}

impl Error {
    /// An error that names no file yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, file: None, message: message.into() }))
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, if one is known.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Puts the place or the action, such as a member's name, before the cause.
    #[must_use]
    pub fn context(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn damaged(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, message)
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn syntax(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, message)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.0.file.as_ref().map(|file| format!("{}: ", file.display()));
        // Messages quote names from reports, which must not steer a terminal or break the line.
        file.unwrap_or_default().chars().chain(self.0.message.chars()).try_for_each(|c| {
            match c.is_control() {
                true => write!(f, "{}", c.escape_default()),
                false => write!(f, "{c}"),
            }
        })
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        error.downcast::<Self>().unwrap_or_else(|error| match error.kind() {
            UnexpectedEof => Self::damaged("the file is cut off"),
            // This is how decompressors report a corrupt stream.
            InvalidData | InvalidInput if error.raw_os_error().is_none() => {
                Self::damaged(error.to_string())
            }
            kind => Self::new(ErrorKind::Io(kind), error.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_one_line_whatever_the_names_hold() {
        let error = Error::invalid("no metric 'a\u{1b}[2J'").in_file("two\nlines.cubex");
        assert_eq!(error.to_string(), r"two\nlines.cubex: no metric 'a\u{1b}[2J'");
    }
}
