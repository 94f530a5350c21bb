//! After the first visit, measuring allocates nothing and waits for no lock.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::mpsc::channel;
use std::sync::{Arc, Barrier};
use std::time::Duration;

use cube_timers::{Region, Timer, Timers, region};

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: likewise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

fn measure(timers: &Timers) {
    let timer = Timer::new("timer");
    let _outer = timers.scope(region!("outer"));
    timers.start(timer).unwrap();
    for name in ["first", "second"] {
        drop(timers.scope(Region::new(name)));
    }
    timers.stop(timer).unwrap();
}

#[test]
fn only_the_first_visit_allocates() {
    for settings in ["", "clocks=cycles+cpu+rusage+perf:page-faults+perf:instructions"] {
        let timers = Timers::new();
        timers.configure(settings).unwrap();
        assert!(allocations(|| measure(&timers)) > 0);
        assert_eq!(allocations(|| (0..1000).for_each(|_| measure(&timers))), 0);
        assert_eq!(timers.read(region!("second")).visits(), 1001);
    }
}

#[test]
fn a_trace_needs_no_more_memory_as_it_grows() {
    let (timers, file) = (Timers::manual(), tempfile::NamedTempFile::new().unwrap());
    timers.configure(&format!("trace={}", file.path().display())).unwrap();
    (0..2000).for_each(|_| measure(&timers));
    let before = HELD.get();
    (0..20_000).for_each(|_| measure(&timers));
    assert_eq!(HELD.get(), before);
    assert!(file.path().metadata().unwrap().len() > 3_000_000);
}

/// A fork waits for all of the library's locks and holds them, and so does this handler inside it.
#[test]
fn measuring_goes_on_while_every_lock_is_held() {
    thread_local!(static AMID_FORK: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) });
    extern "C" fn amid_fork() {
        AMID_FORK.take().into_iter().for_each(|action| action());
    }
    if std::env::var_os("ALONE").is_none() {
        // Handlers run in reverse order, so this one must be there before any use of the timers.
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        let output = alone.arg("every_lock").env("ALONE", "1").output().unwrap();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    // SAFETY: the handler is a function of this program.
    unsafe { libc::pthread_atfork(Some(amid_fork), None, None) };

    let (turn, (progress, watched)) = (Arc::new(Barrier::new(2)), channel());
    let (own_turn, timers) = (turn.clone(), Timers::new());
    let worker = std::thread::spawn(move || {
        measure(&timers);
        own_turn.wait();
        own_turn.wait();
        measure(&timers);
        progress.send("known paths").unwrap();
        drop(timers.scope(region!("new")));
        let _ = progress.send("a new path");
    });
    turn.wait();
    AMID_FORK.set(Some(Box::new(move || {
        turn.wait();
        assert_eq!(watched.recv_timeout(Duration::from_secs(60)), Ok("known paths"));
        assert!(watched.recv_timeout(Duration::from_millis(100)).is_err());
    })));
    // SAFETY: the child only exits.
    unsafe {
        if libc::fork() == 0 {
            libc::_exit(0);
        }
    }
    assert!(AMID_FORK.take().is_none());
    worker.join().unwrap();
}
