//! How a failure reaches the user and the calling program.

use std::cell::Cell;
use std::ffi::c_char;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

const ERROR_BYTES: usize = 2048;

thread_local! {
    /// Has no destructor: measurement systems call from `atexit`, when destructors have run.
    static LAST_ERROR: Cell<[u8; ERROR_BYTES]> = const { Cell::new([0; ERROR_BYTES]) };
}

/// Runs the body of an entry point. A panic comes back as a message and does not cross into C.
#[inline]
pub fn guard<T>(body: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(body)).map_err(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let cause = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        format!("internal error: {cause}")
    })
}

/// Writes one line to stderr, in one piece so that the lines of MPI ranks do not mix.
pub fn print_error(library: &str, message: &str) {
    // A closed stderr is no reason to end the program.
    let _ = std::io::stderr().write_all(format!("{library}: {message}\n").as_bytes());
}

/// Keeps a message for [`last_error`]. Of a very long one the end stays, which has the cause.
pub fn set_last_error(message: &str) {
    let start = message.ceil_char_boundary(message.len().saturating_sub(ERROR_BYTES - 1));
    let mut bytes = [0; ERROR_BYTES];
    bytes[..message.len() - start].copy_from_slice(&message.as_bytes()[start..]);
    LAST_ERROR.set(bytes);
}

/// This thread's last message as a C string, which is empty if there was none.
pub fn last_error() -> *const c_char {
    LAST_ERROR.with(|bytes| bytes.as_ptr().cast_const().cast())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        assert_eq!(guard(|| 7), Ok(7));
        assert_eq!(guard(|| panic!("fixed")), Err::<(), _>("internal error: fixed".into()));
        let empty: &[u8] = std::hint::black_box(&[]);
        assert!(guard(|| empty[0]).unwrap_err().contains("out of bounds"));
    }

    #[test]
    fn a_long_message_keeps_its_cause() {
        set_last_error(&format!("{}: disk full", "é".repeat(ERROR_BYTES)));
        // SAFETY: the buffer ends in a zero byte and outlives the test.
        let kept = unsafe { std::ffi::CStr::from_ptr(last_error()) };
        assert!(kept.to_str().unwrap().ends_with("éé: disk full"));
    }
}
