use cube_timers::{Misuse, Parameter, Region, Timer, Timers, TimersLayer, region};
use tracing_subscriber::layer::SubscriberExt;

use crate::{pass, report, seconds, spend, times, tree};

#[test]
fn regions_form_an_exact_tree_with_their_open_intervals() {
    let timers = Timers::manual();
    let _main = timers.scope(region!("main"));
    for _ in 0..3 {
        let _step = timers.scope(region!("step"));
        spend(&timers, "solve", 2);
        pass(&timers, 1);
    }
    spend(&timers, "solve", 10);
    pass(&timers, 5);
    assert_eq!(
        times(&timers),
        ["main [5]", "main/step [3]", "main/step/solve [6]", "main/solve [10]"]
    );
    let visits = ["main [1]", "main/step [3]", "main/step/solve [3]", "main/solve [1]"];
    assert_eq!(tree(&report(&timers.snapshot()), "visits"), visits);

    let (main, solve) = (timers.read(region!("main")), timers.read(region!("solve")));
    assert_eq!((main.time(), main.is_running()), (seconds(24), true));
    assert_eq!((solve.time(), solve.visits(), solve.is_running()), (seconds(16), 4, false));
    assert_eq!(timers.snapshot().path(&["main", "solve"]).unwrap().time(), seconds(10));
    assert_eq!(timers.snapshot().path(&["solve"]), None);
}

#[test]
fn recursion_nests_and_counts_once_at_any_depth() {
    let (timers, descend, depth) = (Timers::manual(), region!("descend"), 100_000);
    for _ in 0..depth {
        timers.begin(descend).unwrap();
        spend(&timers, "leaf", 1);
    }
    (0..depth).for_each(|_| timers.end(descend).unwrap());
    let snapshot = timers.snapshot();
    for name in ["descend", "leaf"] {
        for reading in [timers.read(Region::new(name)), snapshot.region(name)] {
            assert_eq!((reading.time(), reading.visits()), (seconds(depth), depth));
        }
    }
    assert_eq!(snapshot.path(&["descend"; 3]).unwrap().time(), seconds(depth - 2));
    assert_eq!(report(&snapshot).definitions().cnodes().len(), 200_001);
    assert!(snapshot.to_string().len() < 200_000 * 150);
}

#[test]
fn timers_overlap_and_reset() {
    let (timers, [a, b]) = (Timers::manual(), ["a", "b"].map(Timer::new));
    timers.start(a).unwrap();
    spend(&timers, "a", 1);
    timers.start(b).unwrap();
    pass(&timers, 2);
    timers.stop(a).unwrap();
    pass(&timers, 4);
    assert_eq!(
        times(&timers),
        ["a [1]", "TIMERS [0]", "TIMERS/a (timer) [3]", "TIMERS/b (timer) [6]"]
    );
    [a, b].into_iter().for_each(|timer| timers.reset(timer).unwrap());
    pass(&timers, 1);
    let [a, b] = [a, b].map(|timer| timers.read_timer(timer));
    assert_eq!((a.time(), a.visits(), b.time(), b.visits()), (seconds(0), 0, seconds(1), 1));
}

#[test]
fn misuse_is_counted_and_leaves_the_tree_sound() {
    let (timers, timer) = (Timers::manual(), Timer::new("t"));
    assert_eq!(timers.end(region!("never")), Err(Misuse::NotRunning));
    assert_eq!(timers.stop(timer), Err(Misuse::NotRunning));
    timers.start(timer).unwrap();
    for _ in 0..2 {
        assert_eq!(timers.start(timer), Err(Misuse::AlreadyRunning));
        timers.begin(region!("outer")).unwrap();
        timers.begin(region!("inner")).unwrap();
        pass(&timers, 1);
        assert_eq!(timers.end(region!("outer")), Err(Misuse::OutOfOrder));
        assert_eq!(timers.end(region!("inner")), Err(Misuse::NotRunning));
    }
    assert_eq!(
        times(&timers),
        ["outer [0]", "outer/inner [2]", "TIMERS [0]", "TIMERS/t (timer) [2]"]
    );
    let kinds = [Misuse::NotRunning, Misuse::AlreadyRunning, Misuse::OutOfOrder, Misuse::Reentered];
    assert_eq!(kinds.map(|kind| timers.snapshot().misuse(kind)), [4, 2, 2, 0]);
    assert!(timers.snapshot().to_string().contains("Misuse not_running: 4, first in 'never'\n"));
}

#[test]
fn switching_at_any_level_keeps_begins_and_ends_paired() {
    let (timers, timer) = (Timers::manual(), Timer::new("t"));
    let main = timers.scope(region!("main"));
    timers.set_enabled(false);
    let hidden = timers.scope(region!("hidden"));
    timers.start(timer).unwrap();
    spend(&timers, "also hidden", 1);
    timers.set_enabled(true);
    spend(&timers, "seen", 2);
    timers.stop(timer).unwrap();
    drop(hidden);
    timers.configure("off").unwrap();
    drop(main);
    pass(&timers, 4);
    assert_eq!(times(&timers), ["main [1]", "main/seen [2]", "TIMERS [0]", "TIMERS/t (timer) [0]"]);
    assert!(!timers.snapshot().to_string().contains("Misuse"));
}

#[test]
fn parameters_and_iterations_split_call_paths() {
    let timers = Timers::manual();
    let sized = |size| region!("fft").with_parameter("size", Parameter::Number(size));
    for size in [8.0, 16.0, 8.0] {
        let _outer = timers.scope(sized(size));
        let _inner = timers.scope(sized(8.0));
        pass(&timers, 1);
    }
    let read = [region!("fft"), sized(8.0), sized(16.0)].map(|region| timers.read(region).time());
    assert_eq!(read, [3, 3, 1].map(seconds));
    let report = report(&timers.snapshot());
    let definitions = report.definitions();
    let outer = definitions.call_tree().children(cuber::CnodeId::new(0));
    let roots = outer.flat_map(|id| definitions.parameters(id));
    assert!(roots.eq([8.0, 16.0].map(|size| ("size", Parameter::Number(size)))));
    let place = definitions.region(definitions.find_region("fft").unwrap());
    assert!(place.module == file!() && place.begin_line > 0);

    let timers = Timers::manual();
    (998..1003).for_each(|number| drop(timers.scope(Region::iteration(number))));
    let visits = tree(&crate::report(&timers.snapshot()), "visits");
    assert_eq!(visits, ["iteration=998 [1]", "iteration=999 [1]", "iteration=1000+ [3]"]);
}

#[test]
fn spans_of_tracing_become_regions() {
    let timers = Timers::manual();
    let subscriber = tracing_subscriber::registry().with(TimersLayer::new(&timers));
    tracing::subscriber::with_default(subscriber, || {
        let _request = tracing::info_span!("request", id = 7).entered();
        let query = tracing::info_span!("query");
        for _ in 0..2 {
            query.in_scope(|| pass(&timers, 3));
            pass(&timers, 1);
        }
    });
    assert_eq!(times(&timers), ["request [2]", "request/query [6]"]);
    assert!(timers.snapshot().to_json().contains(file!()));
}
