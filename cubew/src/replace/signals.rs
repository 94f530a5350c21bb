//! The list of temporary files, in a form that a signal handler can walk.

#![allow(unsafe_code)]

use std::ffi::{CString, c_char};
use std::io;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// Slots are reused and never freed. A name belongs to whoever swaps it out.
#[derive(Debug, Default)]
struct Slot {
    name: AtomicPtr<c_char>,
    next: OnceLock<Box<Slot>>,
}

static FIRST: Slot = Slot { name: AtomicPtr::new(null_mut()), next: OnceLock::new() };

/// Keeps a file on the list while it lives.
#[derive(Debug)]
pub(super) struct Registration(&'static Slot);

impl Registration {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        let name = CString::new(path.as_os_str().as_encoded_bytes())?.into_raw();
        let mut slot = &FIRST;
        while slot.name.compare_exchange(null_mut(), name, SeqCst, SeqCst).is_err() {
            slot = slot.next.get_or_init(Box::default);
        }
        Ok(Self(slot))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let name = self.0.name.swap(null_mut(), SeqCst);
        if !name.is_null() {
            // SAFETY: it came from `into_raw`, and the swap has made this its only owner.
            drop(unsafe { CString::from_raw(name) });
        }
    }
}

/// Makes `SIGINT`, `SIGTERM`, `SIGHUP` and `SIGXFSZ` remove all unfinished files before they end the process.
///
/// This is for a program's `main`: it replaces the handlers of those signals. One that is ignored,
/// as under `nohup`, stays ignored.
pub fn remove_temporary_files_on_signals() {
    #[cfg(unix)]
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ] {
        // SAFETY: zeros are a valid `sigaction`, and the handler makes only calls that one may make.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = remove_and_end as extern "C" fn(_) as libc::sighandler_t;
                action.sa_flags = 0;
                libc::sigfillset(&mut action.sa_mask);
                libc::sigaction(signal, &action, null_mut());
            }
        }
    }
}

#[cfg(unix)]
extern "C" fn remove_and_end(signal: libc::c_int) {
    for slot in std::iter::successors(Some(&FIRST), |slot| slot.next.get().map(Box::as_ref)) {
        let name = slot.name.swap(null_mut(), SeqCst);
        if !name.is_null() {
            // SAFETY: the name ends in a zero, and nobody frees it after the swap.
            unsafe { libc::unlink(name) };
        }
    }
    // SAFETY: no memory is passed. The signal arrives again when this handler returns.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
