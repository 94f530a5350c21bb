//! What reports and traces share as files: marks in their names, and the limit on their size.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Puts the rank in place of `%r`, the process id in place of `%p`, and `%` in place of `%%`.
pub(crate) fn expand(path: &Path, rank: u32) -> PathBuf {
    let (mut rest, mut expanded) = (path.as_os_str().as_bytes(), Vec::new());
    while let [first, others @ ..] = rest {
        let mark = match rest {
            [b'%', b'r', ..] => Some(rank.to_string()),
            [b'%', b'p', ..] => Some(std::process::id().to_string()),
            [b'%', b'%', ..] => Some("%".to_owned()),
            _ => None,
        };
        expanded.extend(mark.as_ref().map_or(std::slice::from_ref(first), String::as_bytes));
        rest = &others[usize::from(mark.is_some())..];
    }
    OsString::from_vec(expanded).into()
}

/// Puts a dot and `infix` before the suffix.
pub(crate) fn with_infix(path: &Path, infix: &str) -> PathBuf {
    let suffix = path.extension().unwrap_or_default();
    path.with_extension("").with_added_extension(infix).with_added_extension(suffix)
}

/// Fails if a file of this size would raise `SIGXFSZ`, which ends the measured program.
#[allow(clippy::unnecessary_cast, reason = "`rlim_t` differs between systems")]
pub(crate) fn check_file_size(size: u64) -> std::io::Result<()> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    let fits = limit.rlim_cur == libc::RLIM_INFINITY || size <= limit.rlim_cur as u64;
    if fits { Ok(()) } else { Err(std::io::ErrorKind::FileTooLarge.into()) }
}
