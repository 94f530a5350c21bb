use std::fmt;
use std::io;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
///
/// That line says all. [`source`](std::error::Error::source) leads through the same causes one by
/// one, down to the error of the system or of a library.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.one_line())]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    message: String,
    source: Option<Cause>,
}

/// Shared, so that errors can be cloned. It is no error itself, so a caller can downcast what it holds.
#[derive(Clone, Debug)]
struct Cause(Arc<dyn std::error::Error + Send + Sync>);

impl Deref for Cause {
    type Target = dyn std::error::Error + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

// A cause is never changed, so a panic cannot leave it half changed.
impl UnwindSafe for Cause {}
impl RefUnwindSafe for Cause {}

impl Details {
    fn one_line(&self) -> String {
        let file = self.file.as_ref().map(|file| format!("{}: ", file.display()));
        let mut line = String::new();
        // Messages quote names from reports, which must not steer a terminal or break the line.
        for character in file.unwrap_or_default().chars().chain(self.message.chars()) {
            if character.is_control() {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
        line
    }
}

impl Error {
    /// An error that names no file yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, file: None, message: message.into(), source: None }))
    }

    /// Sets what [`source`](std::error::Error::source) gives. The message stays.
    #[must_use]
    pub fn caused_by(mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Cause(Arc::new(cause)));
        self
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
        let mut outer = Self::new(self.kind(), format!("{place}: {}", self.0.message));
        outer.0.file = self.0.file.take();
        // An error that only repeats its cause would be the same link twice.
        outer.0.source = self.0.source.take_if(|cause| cause.to_string() == self.0.message);
        if outer.0.source.is_some() { outer } else { outer.caused_by(self) }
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

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        error.downcast::<Self>().unwrap_or_else(|error| {
            let own = match error.kind() {
                UnexpectedEof => Self::damaged("the file is cut off"),
                // This is how decompressors report a corrupt stream.
                InvalidData | InvalidInput if error.raw_os_error().is_none() => {
                    Self::damaged(error.to_string())
                }
                kind => Self::new(ErrorKind::Io(kind), error.to_string()),
            };
            own.caused_by(error)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_causes_lead_down_to_the_system() {
        let full = Error::from(io::Error::from_raw_os_error(28));
        let error = full.in_file("a.cubex").context("row 3").context("metric 'time'");
        let cause = "No space left on device (os error 28)";
        assert_eq!(error.to_string(), format!("a.cubex: metric 'time': row 3: {cause}"));
        assert_eq!(error.kind(), ErrorKind::Io(io::ErrorKind::StorageFull));

        let first: &dyn std::error::Error = &error;
        let chain: Vec<_> = std::iter::successors(Some(first), |&it| it.source()).collect();
        assert_eq!(chain[1].to_string(), format!("row 3: {cause}"));
        assert_eq!(chain[2].downcast_ref::<io::Error>().unwrap().raw_os_error(), Some(28));
        assert_eq!((chain.len(), size_of::<Error>()), (3, size_of::<usize>()));
    }

    #[test]
    fn prints_one_line_whatever_the_names_hold() {
        let error = Error::invalid("no metric 'a\u{1b}[2J'").in_file("two\nlines.cubex");
        assert_eq!(error.to_string(), r"two\nlines.cubex: no metric 'a\u{1b}[2J'");
    }
}
