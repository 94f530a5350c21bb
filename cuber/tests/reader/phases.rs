//! Score-P's phases, which it records where they ran and again as roots.

use cuber::{Calls, OpenOptions, Places, Report, Tasks, names};
use cubew::{Metric, MetricKind, Region, ReportBuilder, ValueType};

/// Each call path has its visits and its inclusive seconds.
fn written(rows: &[(&str, u64, f64)], options: OpenOptions) -> Report {
    let mut run = ReportBuilder::new();
    let visits = run.metric_like(Metric::new("visits", ValueType::UInt64, MetricKind::Exclusive));
    let time = run.metric_like(Metric::new("time", ValueType::Double, MetricKind::Inclusive));
    let location = run.location(0, 0);
    for &(path, count, seconds) in rows {
        let mut cnode = None;
        for name in path.split('/') {
            let role = if name.starts_with(char::is_uppercase) { "phase" } else { "function" };
            let region = run.region(Region::new(name).with_role("user", role));
            cnode = Some(run.call(cnode, region));
        }
        run.add(visits, cnode.unwrap(), location, count).unwrap();
        run.add(time, cnode.unwrap(), location, seconds).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("phases.cubex");
    run.write(&file).unwrap();
    options.open(file).unwrap()
}

fn total(report: &Report, metric: &str) -> f64 {
    report.value(report.find_metric(metric).unwrap(), Calls::All, Places::All).unwrap().to_f64()
}

const NESTED: [(&str, u64, f64); 9] = [
    ("main", 1, 20.0),
    ("main/Step", 3, 12.0),
    ("main/last", 1, 5.0),
    ("main/last/Step", 1, 4.0),
    ("Step", 4, 16.0),
    ("Step/wait", 4, 4.0),
    ("Step/Solve", 8, 8.0),
    ("Solve", 8, 8.0),
    ("Solve/kernel", 16, 6.0),
];

#[test]
fn a_phase_counts_once_below_each_place_where_it_ran() {
    let report = written(&NESTED, OpenOptions::new());
    let time = report.call_tree_values(report.find_metric("time").unwrap(), Places::All).unwrap();
    let definitions = report.definitions();
    let line = |id| format!("{} {}", names::path(definitions, id), time.exclusive(id).to_f64());
    let lines: Vec<_> = definitions.call_tree().preorder().map(line).collect();
    let expected = [
        "main 3",
        "main/Step 3",
        "main/Step/wait 3",
        "main/Step/Solve 1.5",
        "main/Step/Solve/kernel 4.5",
        "main/last 1",
        "main/last/Step 1",
        "main/last/Step/wait 1",
        "main/last/Step/Solve 0.5",
        "main/last/Step/Solve/kernel 1.5",
    ];
    assert_eq!(lines, expected);
    assert_eq!((total(&report, "visits"), report.warnings().len()), (34.0, 0));
}

#[test]
fn only_the_view_as_stored_counts_a_phase_twice() {
    let seconds = |options| total(&written(&NESTED, options), "time");
    assert_eq!(seconds(OpenOptions::new()), 20.0);
    assert_eq!(seconds(OpenOptions::new().tasks(Tasks::Detached)), 20.0);
    assert_eq!(seconds(OpenOptions::new().as_stored()), 44.0);
}

#[test]
fn a_root_that_is_more_than_its_leaves_stays_with_a_warning() {
    let rows = [("main", 1, 5.0), ("main/Step", 1, 2.0), ("Step", 2, 9.0)];
    let report = written(&rows, OpenOptions::new());
    assert_eq!(report.definitions().call_tree().roots().len(), 2);
    assert_eq!(
        report.warnings(),
        ["the phase 'Step' does not fit where it ran, and may count twice"]
    );
}

#[test]
fn a_leaf_that_was_never_suspended_keeps_its_own_extremes() {
    let mut run = cube_testkit::Measurement::new(1, 1);
    for (caller, seconds) in [("short", 1.0), ("long", 5.0)] {
        run.visit(&format!("{caller} > !$omp task @a.c:1"), 0, 1, seconds);
    }
    run.visit("TASKS > !$omp task @a.c:1", 0, 2, 6.0);
    let folder = tempfile::tempdir().unwrap();
    run.write(&folder.path().join("tasks.cubex"));
    let report = Report::open(folder.path().join("tasks.cubex")).unwrap();
    let longest = report.call_tree_values(report.find_metric("max_time").unwrap(), Places::All);
    let leaf = report.find_call_path(["program", "short", "!$omp task @a.c:1"]).unwrap();
    assert_eq!(longest.unwrap().exclusive(leaf).to_f64(), 1.0);
}
