//! Turns errors and panics into Java exceptions.

use std::io::{self, Read};
use std::path::Path;

use cuber::{Error, ErrorKind};
use jni::errors::ThrowRuntimeExAndDefault;
use jni::strings::JNIString;
use jni::{Env, EnvUnowned};

const BAD_SYNTAX: &str = "scalasca/cubex/cube/errors/BadSyntaxException";
const BAD_LAYOUT: &str = "scalasca/cubex/cube/errors/BadCubeReportLayoutException";
const TAR_HEADER_BYTES: usize = 512;

pub(crate) enum Failure {
    /// An exception to throw: its class and message.
    Throw(&'static str, String),
    Jni(jni::errors::Error),
}

impl Failure {
    pub(crate) fn argument(message: impl ToString) -> Self {
        Self::Throw("java/lang/IllegalArgumentException", message.to_string())
    }

    pub(crate) fn unsupported(message: String) -> Self {
        Self::Throw("java/lang/UnsupportedOperationException", message)
    }

    pub(crate) fn closed() -> Self {
        Self::Throw("java/lang/IllegalStateException", "the report is closed".to_owned())
    }

    pub(crate) fn not_found(message: String) -> Self {
        Self::Throw("java/io/FileNotFoundException", message)
    }

    /// One of the checked exceptions of `openCubeReport`.
    pub(crate) fn opening(path: &Path, error: Error) -> Self {
        use io::ErrorKind::{NotFound, PermissionDenied};
        let class = match error.kind() {
            ErrorKind::Io(NotFound | PermissionDenied) => {
                return Self::not_found(error.to_string());
            }
            ErrorKind::Io(_) => "java/io/IOException",
            ErrorKind::NotAReport if is_start_of_header(path) => BAD_LAYOUT,
            ErrorKind::NotAReport | ErrorKind::Syntax => BAD_SYNTAX,
            _ => BAD_LAYOUT,
        };
        Self::Throw(class, error.to_string())
    }
}

/// Whether the file is empty or ends inside its first tar header, whose name is padded with zeros.
fn is_start_of_header(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: std::fs::File| file.take(TAR_HEADER_BYTES as u64).read_to_end(&mut start);
    path.is_file()
        && std::fs::File::open(path).and_then(read).is_ok_and(|size| size < TAR_HEADER_BYTES)
        && start.first().is_none_or(|&first| first != 0 && start.contains(&0))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Throw("scalasca/cubex/cube/errors/ReportReadException", error.to_string())
    }
}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(error)
    }
}

/// Runs the body of a native method. A panic becomes a `RuntimeException`.
pub(crate) fn guard<'a, T: Default>(
    env: &mut EnvUnowned<'a>,
    body: impl FnOnce(&mut Env<'a>) -> Result<T, Failure>,
) -> T {
    let outcome = env.with_env(|env| match body(env) {
        Ok(result) => Ok(result),
        Err(Failure::Jni(error)) => Err(error),
        Err(Failure::Throw(class, message)) => {
            env.throw_new(JNIString::new(class), JNIString::new(message)).map(|()| T::default())
        }
    });
    outcome.resolve::<ThrowRuntimeExAndDefault>()
}
