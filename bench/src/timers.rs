//! Times a begin and an end of `cube-timers`.

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::time::Instant;

use cube_timers::{Region, Timer, Timers, region};

const ROUNDS: u32 = 200;
const PAIRS: u32 = 20_000;

fn nanoseconds(mut pair: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..PAIRS).for_each(|_| pair());
    start.elapsed().as_secs_f64() * 1e9 / f64::from(PAIRS)
}

fn read_clock() {
    let mut time = MaybeUninit::uninit();
    // SAFETY: the pointer is to a local of the right type.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, time.as_mut_ptr()) };
}

/// Prints the job, its best time and that of two clock reads, which alternate with it.
fn print(job: &str, mut pair: impl FnMut()) {
    let (mut best, mut clocks) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        clocks = clocks.min(nanoseconds(|| (0..2).for_each(|_| read_clock())));
        best = best.min(nanoseconds(&mut pair));
    }
    println!("{job}\t{best:.1}\t{clocks:.1}");
}

pub(crate) fn run() {
    let (timers, inner, timer) = (Timers::global(), region!("inner"), Timer::new("timer"));
    let _outer = timers.scope(region!("outer"));
    print("a region", || drop(timers.scope(black_box(inner))));
    let siblings: Vec<_> = (0..100).map(Region::iteration).collect();
    let mut turns = siblings.iter().cycle();
    print("100 regions in turn", || drop(turns.next().map(|&next| timers.scope(next))));
    print("a timer", || timers.start(timer).and_then(|()| timers.stop(timer)).expect("paired"));
    timers.set_enabled(false);
    print("switched off", || drop(timers.scope(black_box(inner))));
    assert_eq!(timers.read(inner).visits(), u64::from(ROUNDS * PAIRS));
}
