//! The one error of the program, and warnings. Both go to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use cube_analysis::document::escape::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Failure,
    Usage,
    ClosedPipe,
}

#[derive(Debug)]
pub(crate) struct Error {
    kind: Kind,
    status: u8,
    message: String,
}

impl Error {
    /// Bad input that no single file is to blame for. Exits 1.
    pub(crate) fn failure(message: impl Display) -> Self {
        Self { kind: Kind::Failure, status: 1, message: message.to_string() }
    }

    /// Bad input in a file, or a failure to read or write it. Exits 1.
    pub(crate) fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::failure(format_args!("{}: {cause}", path.display()))
    }

    /// A wrong command line. Exits 2.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { kind: Kind::Usage, status: 2, message: message.to_string() }
    }

    /// Another exit status, for a command whose 1 is an answer.
    pub(crate) fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn status(&self) -> u8 {
        self.status
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.kind == Kind::ClosedPipe
    }

    pub(crate) fn print(&self, old_name: Option<&str>) {
        let program = old_name.unwrap_or("cube");
        for (at, line) in self.message.lines().enumerate() {
            let prefix = if at == 0 { format!("{program}: error: ") } else { String::new() };
            note(format_args!("{prefix}{line}"));
        }
        if self.kind == Kind::Usage && old_name.is_some() {
            note(format_args!("Try '{program} -h'."));
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<cuber::Error> for Error {
    fn from(error: cuber::Error) -> Self {
        Self::failure(error)
    }
}

/// For writes to an [`Output`](crate::Output), whose errors name it. Else use [`Error::in_file`].
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { kind: Kind::ClosedPipe, ..Self::failure(error) },
            _ => Self::failure(error),
        }
    }
}

/// Prints one line on standard error.
pub(crate) fn note(message: impl Display) {
    let line = format!("{}\n", printable(&message.to_string()));
    // With standard error gone there is nobody left to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Says what is odd about a file that can still be used.
pub(crate) fn warn(path: &Path, message: impl Display) {
    note(format_args!("warning: {}: {message}", path.display()));
}
