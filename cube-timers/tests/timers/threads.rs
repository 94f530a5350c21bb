use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cube_timers::{Misuse, Timer, Timers, region};

use crate::{on_thread, pass, seconds, spend, times};

#[test]
fn an_ended_thread_keeps_its_values_and_stops_what_it_left_running() {
    let timers = Timers::manual();
    spend(&timers, "work", 1);
    on_thread(|| spend(&timers, "work", 2));
    on_thread(|| {
        timers.begin(region!("forgotten")).unwrap();
        timers.start(Timer::new("t")).unwrap();
        pass(&timers, 4);
    });
    pass(&timers, 100);
    let expected =
        ["work [1, 2, 0]", "forgotten [0, 0, 4]", "TIMERS [0, 0, 0]", "TIMERS/t (timer) [0, 0, 4]"];
    assert_eq!(times(&timers), expected);
    assert_eq!(timers.read(region!("work")).time(), seconds(3));
    assert_eq!(timers.snapshot().misuse(Misuse::LeftRunning), 2);
}

#[test]
fn the_totals_of_ended_threads_follow_resets_and_later_clocks() {
    let (timers, timer) = (Timers::manual(), Timer::new("t"));
    let work = || {
        timers.start(timer).unwrap();
        let _outer = timers.scope(region!("work"));
        spend(&timers, "work", 2);
        timers.stop(timer).unwrap();
    };
    on_thread(work);
    let sent = timers.counter("sent", "bytes").unwrap();
    assert_eq!(timers.read(region!("work")).get("sent"), Some(0.0));
    on_thread(|| {
        work();
        timers.count_for(timer, sent, 3.0).unwrap();
    });
    work();
    let snapshot = timers.snapshot();
    assert_eq!(timers.read(region!("work")), snapshot.region("work"));
    assert_eq!(timers.read_timer(timer), snapshot.timer("t"));
    assert_eq!((snapshot.region("work").time(), snapshot.region("work").visits()), (seconds(6), 6));

    timers.reset(timer).unwrap();
    on_thread(work);
    let readings = [timers.read_timer(timer), timers.snapshot().timer("t")];
    assert_eq!(readings.map(|it| (it.time(), it.get("sent"))), [(seconds(2), Some(0.0)); 2]);
}

#[test]
fn another_thread_reads_a_running_timer_but_cannot_stop_it() {
    let (timers, timer) = (Timers::manual(), Timer::new("t"));
    timers.start(timer).unwrap();
    pass(&timers, 3);
    on_thread(|| {
        assert_eq!(timers.stop(timer), Err(Misuse::NotRunning));
        assert_eq!(timers.reset(timer), Err(Misuse::AlreadyRunning));
        let reading = timers.read_timer(timer);
        assert_eq!((reading.time(), reading.is_running()), (seconds(3), true));
    });
    pass(&timers, 1);
    timers.stop(timer).unwrap();
    assert_eq!(timers.read_timer(timer).time(), seconds(4));
}

/// Time passes only in `inner`, so a value that mixes two intervals falls outside the bounds.
#[test]
fn readings_amid_a_busy_thread_are_values_that_it_really_had() {
    let (timers, is_done) = (Timers::manual(), AtomicBool::new(false));
    let ticks = timers.counter("ticks", "occ").unwrap();
    let faults = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                let _outer = timers.scope(region!("outer"));
                let _inner = timers.scope(region!("inner"));
                timers.count(ticks, 1.0).unwrap();
                pass(&timers, 1);
            }
        });
        while timers.elapsed().is_zero() {
            std::thread::yield_now();
        }
        let is_faulty = |_: &u32| {
            let (before, snapshot, after) = (timers.elapsed(), timers.snapshot(), timers.elapsed());
            let (inner, outer) = (snapshot.region("inner"), snapshot.region("outer"));
            let possible_ticks = before.as_secs_f64()..=after.as_secs_f64() + 1.0;
            ![before, inner.time(), outer.time(), after].is_sorted()
                || !possible_ticks.contains(&inner.get("ticks").unwrap())
        };
        let faults = (0..20_000).filter(is_faulty).count();
        is_done.store(true, Relaxed);
        faults
    });
    assert_eq!(faults, 0);
}
