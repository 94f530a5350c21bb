//! The laws of meaning, on random programs with tasks, recursion, parameters and clusters.

use std::sync::Arc;

use cube_analysis::{Cut, Remap, Spec, SystemShape, cut, fold_all_iterations, mean, remap, save};
use cube_testkit::Measurement;
use cuber::{Calls, Flavour, OpenOptions, Places, Report, Tasks};
use proptest::prelude::*;

const THREADS: usize = 2;
const RANKS: usize = 2;

/// A call or a task, in a cluster or outside the loop, on one location.
#[derive(Clone, Debug)]
struct Event {
    cluster: usize,
    callers: Vec<usize>,
    task: Option<(usize, Vec<Vec<usize>>)>,
    location: usize,
    seconds: f64,
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let calls = || prop::collection::vec(0..4_usize, 1..4);
    let task = prop::option::of((0..2_usize, prop::collection::vec(calls(), 0..3)));
    let event = (0..3_usize, calls(), task, 0..RANKS * THREADS, 1..5000_u32).prop_map(
        |(cluster, callers, task, location, milliseconds)| Event {
            cluster,
            callers,
            task,
            location,
            seconds: f64::from(milliseconds) / 1000.0,
        },
    );
    prop::collection::vec(event, 1..25)
}

fn path(calls: &[usize]) -> String {
    let names = ["solve", "smooth{level=1}", "smooth{level=2}", "MPI_Wait"];
    calls.iter().map(|&at| names[at]).collect::<Vec<_>>().join(" > ")
}

/// The report, with the seconds and the visits that really were.
fn measure(events: &[Event], folder: &std::path::Path) -> (Arc<Report>, f64, f64) {
    let mut run = Measurement::new(RANKS, THREADS);
    let (mut seconds, mut visits) = (0.0, RANKS);
    for event in events {
        let place = ["main", "main > timestep > instance=1", "main > timestep > instance=2"];
        let caller = format!("{} > {}", place[event.cluster], path(&event.callers));
        let Some((construct, calls)) = &event.task else {
            run.visit(&caller, event.location, 1, event.seconds);
            (seconds, visits) = (seconds + event.seconds, visits + 1);
            continue;
        };
        let task = ["!$omp task @a.c:1", "!$omp untied task @a.c:2"][*construct];
        let paths: Vec<_> = calls.iter().map(|call| path(call)).collect();
        let calls: Vec<_> = paths.iter().map(|path| (path.as_str(), event.seconds)).collect();
        let place = format!("{caller} > !$omp taskwait @a.c:3 > {task}");
        run.run_task(&place, event.location, event.seconds, &calls);
        seconds += event.seconds * (1 + calls.len()) as f64;
        visits += 1 + calls.len();
    }
    run.set_clusters("main > timestep", &["instance=1", "instance=2", "instance=1", "instance=1"]);
    run.write(&folder.join("run.cubex"));
    (Arc::new(Report::open(folder.join("run.cubex")).unwrap()), seconds, visits as f64)
}

#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    assert!(
        (found - expected).abs() <= 1e-9 * expected.abs().max(1.0),
        "{what}: {found}, not {expected}"
    );
}

/// Exclusive values add up to the total and are not negative, and a part is within the whole.
#[track_caller]
fn assert_lawful(report: &Report, name: &str, total: f64) {
    let metric = report.find_metric(name).unwrap();
    assert_close(report.value(metric, Calls::All, Places::All).unwrap().to_f64(), total, name);
    let tree = report.call_tree_values(metric, Places::All).unwrap();
    let flat = report.flat_profile(metric, Places::All).unwrap();
    assert_close(tree.exclusive.to_f64().iter().sum(), total, "the call tree");
    assert_close(flat.exclusive.to_f64().iter().sum(), total, "the flat profile");
    let parts = [tree.inclusive.to_f64(), flat.inclusive.to_f64()].concat();
    assert!(parts.iter().all(|&part| part <= total * (1.0 + 1e-9)), "{name}: {parts:?}");
    let all: Vec<_> = report.definitions().cnodes().collect();
    let cells = report.rows(metric, &all, Flavour::Exclusive).unwrap().to_f64();
    assert!(cells.iter().all(|&cell| cell >= -1e-12), "{name}: {cells:?}");
    assert_close(cells.iter().sum(), total, "the rows");
}

proptest! {
    #![proptest_config(cube_testkit::seeded(60))]

    #[test]
    fn each_second_and_each_visit_counts_once_whatever_is_done_to_the_report(events in events()) {
        let folder = tempfile::tempdir().unwrap();
        let (report, seconds, visits) = measure(&events, folder.path());
        let spec = Spec::read("spec", cube_testkit::programs::SPEC.as_bytes()).unwrap();
        let mut stored = Remap::default();
        stored.store = true;
        let mut leaves = Cut::default();
        leaves.leaves = report.find_regions("solve").map_or(Vec::new(), |found| found.regions);
        // What CubeLib's tools make of the file must mean the same.
        let as_stored = Arc::new(report.view(OpenOptions::new().as_stored()));
        let results = [
            report.view(OpenOptions::new()),
            remap(&report, &spec, Remap::default()).unwrap(),
            remap(&report, &spec, stored).unwrap(),
            cut(&report, &leaves).unwrap(),
            fold_all_iterations(&report),
            mean(&[report.clone(), report.clone()], SystemShape::Keep).unwrap(),
        ];
        let copy = folder.path().join("copy.cubex");
        for result in results {
            save(&result, &copy, cubew::Options::new()).unwrap();
            let reopened = Report::open(&copy).unwrap();
            prop_assert_eq!(reopened.warnings(), &[] as &[String]);
            for report in [result, reopened] {
                assert_lawful(&report, "time", seconds);
                assert_lawful(&report, "visits", visits);
            }
        }
        save(&remap(&as_stored, &spec, stored).unwrap(), &copy, cubew::Options::new()).unwrap();
        let reopened = Report::open(&copy).unwrap();
        assert_lawful(&reopened, "time", seconds);
        assert_lawful(&reopened, "execution", seconds);
        let mpi = |report: &Report| {
            report.value(report.find_metric("mpi").unwrap(), Calls::All, Places::All).unwrap().to_f64()
        };
        assert_lawful(&reopened, "mpi", mpi(&remap(&report, &spec, stored).unwrap()));
    }

    #[test]
    fn a_call_path_of_both_views_keeps_its_id_also_in_a_saved_report(events in events()) {
        let folder = tempfile::tempdir().unwrap();
        let (report, seconds, _) = measure(&events, folder.path());
        let stored = report.view(OpenOptions::new().as_stored());
        save(&report, folder.path().join("copy.cubex"), cubew::Options::new()).unwrap();
        let saved = Report::open(folder.path().join("copy.cubex")).unwrap();
        for id in stored.definitions().cnodes() {
            let path = |report: &Report| cuber::names::path(report.definitions(), id);
            prop_assert_eq!(path(&report), path(&stored));
            prop_assert_eq!(path(&saved), path(&stored));
        }
        for id in report.definitions().cnodes() {
            prop_assert_eq!(saved.definitions().cnode(id), report.definitions().cnode(id));
        }
        let detached = report.view(OpenOptions::new().tasks(Tasks::Detached));
        let time = detached.find_metric("time").unwrap();
        assert_close(detached.value(time, Calls::All, Places::All).unwrap().to_f64(), seconds, "detached");
    }
}
