//! How failures reach the caller.

use std::ffi::c_int;

use cube_c_support::{Text, guard, set_last_error};
use cube_timers::{Error, ErrorKind, Misuse};

/// What a call came to. After a failure, `cube_timers_last_error` has the message.
pub type Status = c_int;
/// Success.
pub const CUBE_TIMERS_OK: Status = 0;
/// The call did not fit, such as an end with no begin. Reports say how often that happened.
pub const CUBE_TIMERS_MISUSE: Status = 1;
/// The system denies the clock.
pub const CUBE_TIMERS_UNAVAILABLE: Status = 2;
/// An argument, a setting or the contents of a file are wrong.
pub const CUBE_TIMERS_INVALID: Status = 3;
/// The system refused a read or a write.
pub const CUBE_TIMERS_IO: Status = 4;
/// A fault in this library.
pub const CUBE_TIMERS_INTERNAL: Status = 5;

pub(crate) struct Failure(pub(crate) Status, pub(crate) String);

pub(crate) type Outcome<T> = Result<T, Failure>;

impl From<Misuse> for Failure {
    #[cold]
    fn from(misuse: Misuse) -> Self {
        Self(CUBE_TIMERS_MISUSE, misuse.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let is_io = matches!(error.kind(), ErrorKind::Io(_));
        Self(if is_io { CUBE_TIMERS_IO } else { CUBE_TIMERS_INVALID }, error.to_string())
    }
}

pub(crate) fn invalid(message: String) -> Failure {
    Failure(CUBE_TIMERS_INVALID, message)
}

pub(crate) fn given<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| invalid(format!("the argument '{name}' is NULL")))
}

pub(crate) fn given_text(text: Text, name: &str) -> Outcome<Text> {
    given((!text.is_null()).then_some(text), name)
}

/// Keeps the message for `cube_timers_last_error`.
#[cold]
pub(crate) fn fail(Failure(status, message): Failure) -> Status {
    set_last_error(&message);
    status
}

/// Runs the body of an entry point.
fn attempt<T>(body: impl FnOnce() -> Outcome<T>) -> Result<T, Status> {
    let outcome = guard(body).unwrap_or_else(|panic| Err(Failure(CUBE_TIMERS_INTERNAL, panic)));
    outcome.map_err(fail)
}

pub(crate) fn status(body: impl FnOnce() -> Outcome<()>) -> Status {
    attempt(body).err().unwrap_or(CUBE_TIMERS_OK)
}

pub(crate) fn result_or<T>(failed: T, body: impl FnOnce() -> Outcome<T>) -> T {
    attempt(body).unwrap_or(failed)
}
