use std::io;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use cube_testkit::say_skipped;
use cube_timers::{Clock, Misuse, Quantity, Timers, Value, region};
use cuber::{Calls, Entity, Places};

use crate::{on_thread, pass, report, seconds, spend, tree};

/// A clock whose quantities all show the number that comes with it.
fn dial(quantities: Vec<Quantity>) -> (Clock, Arc<AtomicI64>) {
    let shown = Arc::new(AtomicI64::new(0));
    let own = shown.clone();
    let read = move |values: &mut [Value]| {
        values.fill(Value::Integer(own.load(Relaxed)));
        Ok(())
    };
    (Clock::new(quantities, read), shown)
}

#[test]
fn each_kind_of_quantity_combines_in_its_way() {
    let timers = Timers::manual();
    let makers = [Quantity::count, Quantity::real, Quantity::minimum, Quantity::maximum];
    let names = ["count", "real", "low", "high"];
    let (clock, shown) =
        dial(makers.iter().zip(names).map(|(make, name)| make(name, "")).collect());
    timers.add_clock(clock).unwrap();
    shown.store(10, Relaxed);
    let outer = timers.scope(region!("outer"));
    for (start, end) in [(20, 25), (7, 4)] {
        shown.store(start, Relaxed);
        let _inner = timers.scope(region!("inner"));
        shown.store(end, Relaxed);
    }
    shown.store(11, Relaxed);
    drop(outer);
    let read = |region| names.map(|name| timers.read(region).get(name).unwrap());
    assert_eq!(read(region!("inner")), [2.0, 2.0, 4.0, 25.0]);
    assert_eq!(read(region!("outer")), [1.0, 1.0, 4.0, 25.0]);

    on_thread(|| spend(&timers, "elsewhere", 0));
    let report = report(&timers.snapshot());
    let total = |name| report.value(report.find_metric(name).unwrap(), Calls::All, Places::All);
    assert_eq!(names.map(|name| total(name).unwrap().to_f64()), [1.0, 1.0, 4.0, 25.0]);
    assert_eq!(tree(&report, "count"), ["outer [-1, 0]", "outer/inner [2, 0]", "elsewhere [0, 0]"]);
}

#[test]
fn a_late_clock_counts_from_its_adding() {
    let timers = Timers::manual();
    let (clock, shown) = dial(vec![Quantity::count("late", "")]);
    spend(&timers, "before", 1);
    let _main = timers.scope(region!("main"));
    shown.store(100, Relaxed);
    timers.add_clock(clock).unwrap();
    shown.store(103, Relaxed);
    assert_eq!(tree(&report(&timers.snapshot()), "late"), ["before [0]", "main [3]"]);

    on_thread(|| {
        timers.add_clock(dial(vec![Quantity::count("later", "")]).0).unwrap();
        assert_eq!(timers.read(region!("main")).get("later"), None);
    });
    assert_eq!(timers.read(region!("main")).get("later"), Some(0.0));
}

#[test]
fn clocks_stop_in_reverse_order_with_the_wall_clock_innermost() {
    let (timers, order) = (Timers::manual(), Arc::new(Mutex::new(String::new())));
    for name in ["a", "b"] {
        let (own, order) = (timers.clone(), order.clone());
        let slow = move |_: &mut [Value]| {
            order.lock().unwrap().push_str(name);
            pass(&own, 50);
            Ok(())
        };
        timers.add_clock(Clock::new([Quantity::count(name, "")], slow)).unwrap();
    }
    spend(&timers, "first", 0);
    order.lock().unwrap().clear();
    spend(&timers, "work", 1);
    assert_eq!(*order.lock().unwrap(), "abba");
    assert_eq!(timers.read(region!("work")).time(), seconds(1));
}

#[test]
fn a_denied_clock_is_unavailable_and_never_zero() {
    let (timers, main) = (Timers::manual(), std::thread::current().id());
    let denied = Clock::new([Quantity::count("denied", "")], |_| Err(io::Error::other("no way")));
    let open = move || {
        if std::thread::current().id() == main {
            Ok(|_: &mut [Value]| Ok(()))
        } else {
            Err(io::Error::other("not here"))
        }
    };
    timers.add_clock(denied).unwrap();
    timers.add_clock(Clock::per_thread([Quantity::count("partly", "")], open)).unwrap();
    spend(&timers, "here", 1);
    on_thread(|| spend(&timers, "there", 1));

    let read = |region| ["denied", "partly"].map(|name| timers.read(region).get(name));
    assert_eq!(read(region!("here")), [None, Some(0.0)]);
    assert_eq!([read(region!("there")), read(region!("never"))], [[None; 2]; 2]);
    let snapshot = timers.snapshot();
    assert_eq!(snapshot.unavailable("partly"), Some("not here"));
    assert!(snapshot.to_string().contains("n/a     n/a  there\nUnavailable denied: no way\n"));
    let report = report(&snapshot);
    let definitions = report.definitions();
    let shown = definitions.metrics().map(|id| &definitions.metric(id).display_name);
    assert!(shown.eq(["Visits", "Time", "partly (incomplete)"]));
    assert_eq!(definitions.attribute(Entity::Report, "Rank 0 unavailable denied"), Some("no way"));
}

#[test]
fn faulty_clocks_and_counters_are_refused() {
    let timers = Timers::manual();
    for name in ["time", "visits", "two words", ""] {
        assert!(timers.add_clock(dial(vec![Quantity::time(name)]).0).is_err());
    }
    assert_eq!(timers.counter("sent", "bytes").unwrap(), timers.counter("sent", "bytes").unwrap());
    assert!(timers.counter("sent", "messages").is_err());
    let foreign = Timers::new().counter("sent", "bytes").unwrap();
    assert_eq!(timers.count(foreign, 1.0), Err(Misuse::BadArgument));

    spend(&timers, "work", 1);
    let own = timers.clone();
    let calls_back = move |_: &mut [Value]| {
        drop(own.scope(region!("work")));
        Ok(())
    };
    timers.add_clock(Clock::new([Quantity::count("nosy", "")], calls_back)).unwrap();
    assert_eq!(timers.snapshot().misuse(Misuse::Reentered), 2);
}

const PAGES: usize = 10_000;

/// Works for a fiftieth of a second of CPU time, touches new pages, and sleeps.
fn exercise(clocks: &str) -> (Timers, impl Fn(&str) -> Option<f64> + use<>) {
    let timers = Timers::new();
    timers.configure(&format!("clocks=cpu+{clocks}")).unwrap();
    let work = timers.scope(region!("work"));
    while timers.read(region!("work")).get("cpu_time").unwrap() < 0.02 {}
    let mut pages = vec![0u8; PAGES << 12];
    pages.iter_mut().step_by(1 << 12).for_each(|byte| *std::hint::black_box(byte) = 1);
    std::thread::sleep(std::time::Duration::from_millis(50));
    drop(work);
    let reading = timers.read(region!("work"));
    (timers, move |name: &str| reading.get(name))
}

#[test]
fn the_systems_clocks_agree_with_each_other() {
    let (_, get) = exercise("CPU + process_cpu+rusage+cycles");
    let get = |name| get(name).expect(name);
    assert!(
        get("cpu_time") < get("time") - 0.04 && get("cpu_time") < get("process_cpu_time") + 0.01
    );
    assert!((get("user_time") + get("system_time") - get("cpu_time")).abs() < 0.019);
    assert!(get("minor_faults") >= 10.0 && get("voluntary_switches") >= 1.0);
    assert!(get("max_rss") > (PAGES << 11) as f64 && get("cycles") > 1e6);
}

#[test]
fn each_perf_event_counts_or_says_why_not() {
    let events = [
        ("task-clock", 0.019),
        ("page-faults", 10.0),
        ("context-switches", 1.0),
        ("instructions", 1e6),
    ];
    let (timers, get) = exercise(&events.map(|(event, _)| format!("perf:{event}")).join("+"));
    for (event, least) in events {
        let name = format!("perf_{}", event.replace('-', "_"));
        match (get(&name), timers.snapshot().unavailable(&name)) {
            (Some(value), None) => assert!(value >= least, "{name} is {value}"),
            (None, Some(cause)) => say_skipped(&format!("counting {event}: {cause}")),
            both => panic!("{name} is {both:?}"),
        }
    }
}

#[test]
fn another_thread_sees_the_cpu_time_of_an_open_region() {
    let timers = Timers::new();
    timers.configure("clocks=cpu").unwrap();
    let _work = timers.scope(region!("work"));
    let cpu_time = || timers.read(region!("work")).get("cpu_time").unwrap();
    while cpu_time() < 0.02 {}
    on_thread(|| assert!(cpu_time() >= 0.02));
}
