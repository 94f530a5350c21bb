//! Locks that no other thread holds during a `fork`, so that the child finds them free.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::clock::monotonic;

/// Holders of locks share it, and a forking thread has it alone.
static GATE: RwLock<()> = RwLock::new(());
static FORKS: AtomicU64 = AtomicU64::new(0);
static FORK_TIME: AtomicI64 = AtomicI64::new(0);

thread_local! {
    static PASSES: Cell<u32> = const { Cell::new(0) };
    static CLOSED: Cell<Option<ManuallyDrop<RwLockWriteGuard<'static, ()>>>> =
        const { Cell::new(None) };
}

/// How many forks lie between the first process and this one.
#[inline]
pub(crate) fn forks() -> u64 {
    FORKS.load(Relaxed)
}

/// The monotonic time of the last of them.
pub(crate) fn fork_time() -> i64 {
    FORK_TIME.load(Relaxed)
}

/// Whether the calling thread holds a lock, as it may when a signal handler interrupts it.
pub(crate) fn is_held() -> bool {
    PASSES.get() > 0
}

extern "C" fn before_fork() {
    if PASSES.replace(PASSES.get() + 1) == 0 {
        CLOSED.set(Some(ManuallyDrop::new(GATE.write().unwrap_or_else(PoisonError::into_inner))));
    }
}

extern "C" fn after_fork() {
    PASSES.set(PASSES.get() - 1);
    drop(CLOSED.take().map(ManuallyDrop::into_inner));
}

extern "C" fn in_child() {
    FORKS.fetch_add(1, Relaxed);
    FORK_TIME.store(monotonic(), Relaxed);
    after_fork();
}

/// Holds back forks. A thread must drop its passes in reverse order.
pub(crate) struct Pass {
    _outermost: Option<RwLockReadGuard<'static, ()>>,
}

impl Pass {
    pub(crate) fn new() -> Self {
        static HANDLERS: Once = Once::new();
        // SAFETY: the handlers are functions of this library, which is never unloaded.
        HANDLERS.call_once(|| unsafe {
            libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(in_child));
        });
        let is_outermost = PASSES.replace(PASSES.get() + 1) == 0;
        let enter = || GATE.read().unwrap_or_else(PoisonError::into_inner);
        Self { _outermost: is_outermost.then(enter) }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        PASSES.set(PASSES.get() - 1);
    }
}

#[derive(Default)]
pub(crate) struct Lock<T>(Mutex<T>);

pub(crate) struct Locked<'a, T> {
    value: MutexGuard<'a, T>,
    _pass: Pass,
}

impl<T> Lock<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub(crate) fn lock(&self) -> Locked<'_, T> {
        let pass = Pass::new();
        Locked { value: self.0.lock().unwrap_or_else(PoisonError::into_inner), _pass: pass }
    }
}

impl<T> Deref for Locked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Locked<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
