//! Finds the calling thread's recorder, and retires it when the thread ends.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::{Arc, OnceLock};

use super::recorder::Recorder;
use crate::Misuse;
use crate::lock::Pass;
use crate::shared::Shared;

thread_local! {
    /// One for each `Timers`, the last used first. Has no destructor, since `exit` runs those before
    /// the `atexit` handlers and C++ destructors, in which programs end their outermost regions.
    static RECORDERS: RefCell<ManuallyDrop<Vec<Recorder>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

#[inline(always)]
pub(crate) fn with_recorder<T>(
    shared: &Arc<Shared>,
    action: impl FnOnce(&mut Recorder) -> Result<T, Misuse>,
) -> Result<T, Misuse> {
    // SAFETY: with no destructor, it lasts as long as the thread. A closure would not be inlined.
    let recorders = unsafe { &*RECORDERS.with(std::ptr::from_ref) };
    let Ok(mut recorders) = recorders.try_borrow_mut() else {
        return Err(shared.misuse.note(Misuse::Reentered, None));
    };
    if !recorders.first().is_some_and(|first| first.is_up_to_date(shared)) {
        bring_forward(&mut recorders, shared);
    }
    action(&mut recorders[0])
}

#[cold]
fn bring_forward(recorders: &mut Vec<Recorder>, shared: &Arc<Shared>) {
    let known = recorders.iter().position(|recorder| recorder.serves(shared));
    let at = known.unwrap_or_else(|| enlist(recorders, shared));
    recorders.swap(0, at);
    recorders[0].keep_up(shared);
}

/// Lets the calling thread take note of new clocks and of a fork, if it measures at all.
pub(crate) fn refresh(shared: &Arc<Shared>) {
    RECORDERS.with(|recorders| {
        if let Ok(mut recorders) = recorders.try_borrow_mut() {
            let own = recorders.iter_mut().filter(|recorder| recorder.serves(shared));
            own.for_each(|recorder| recorder.keep_up(shared));
        }
    });
}

fn enlist(recorders: &mut Vec<Recorder>, shared: &Arc<Shared>) -> usize {
    static KEY: OnceLock<Option<libc::pthread_key_t>> = OnceLock::new();
    let _pass = Pass::new();
    let key = KEY.get_or_init(|| {
        let mut key = 0;
        // SAFETY: the pointer is to a local, and this library is never unloaded.
        (unsafe { libc::pthread_key_create(&mut key, Some(retire)) } == 0).then_some(key)
    });
    if let Some(key) = *key {
        // SAFETY: the key exists. Its value is never read, but must not be null for `retire`.
        unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
    }
    recorders.retain(Recorder::is_needed);
    recorders.push(Recorder::new(shared));
    recorders.len() - 1
}

extern "C" fn retire(_: *mut c_void) {
    // A user's clock may panic, and that must not reach the C library.
    let _ = std::panic::catch_unwind(|| {
        let own = RECORDERS.with_borrow_mut(|recorders| std::mem::take(&mut **recorders));
        own.into_iter().for_each(Recorder::retire);
    });
}
