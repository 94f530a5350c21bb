//! The timers as a program uses them, mostly on the manual clock.

mod checkpoints;
mod clocks;
mod processes;
mod reports;
mod threads;
mod traces;
mod trees;

use std::time::Duration;

use cube_timers::{Region, Snapshot, Timers};
use cuber::{Calls, Places, Report};

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn pass(timers: &Timers, count: u64) {
    timers.advance(seconds(count)).unwrap();
}

fn spend(timers: &Timers, name: &str, count: u64) {
    let _scope = timers.scope(Region::new(name));
    pass(timers, count);
}

fn on_thread(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap());
}

fn report(snapshot: &Snapshot) -> Report {
    let folder = tempfile::tempdir().unwrap();
    snapshot.write(folder.path().join("report.cubex")).unwrap();
    Report::open(folder.path().read_dir().unwrap().next().unwrap().unwrap().path()).unwrap()
}

/// A line for each call path below the root, with its exclusive value on each location.
fn tree(report: &Report, metric: &str) -> Vec<String> {
    let (definitions, metric) = (report.definitions(), report.find_metric(metric).unwrap());
    let line = |cnode| {
        let above = definitions.call_tree().ancestors(cnode);
        let mut path: Vec<_> =
            [cnode].into_iter().chain(above).map(|id| definitions.cnode_name(id)).collect();
        assert_eq!(path.pop(), Some("PROGRAM"));
        path.reverse();
        let row = report.rows(metric, &[cnode], cuber::Flavour::Exclusive).unwrap();
        format!("{} {:?}", path.join("/"), row.to_f64()).replace(".0", "")
    };
    definitions.call_tree().preorder().skip(1).map(line).collect()
}

/// The regions' lines of `time`, and the timers' of `timer_time`.
fn times(timers: &Timers) -> Vec<String> {
    let report = report(&timers.snapshot());
    let is_timer = |line: &String| line.starts_with("TIMERS");
    let mut lines = tree(&report, "time");
    if lines.iter().any(is_timer) {
        lines.retain(|line| !is_timer(line));
        lines.extend(tree(&report, "timer_time").into_iter().filter(is_timer));
    }
    lines
}

fn total(report: &Report, metric: &str) -> f64 {
    report.value(report.find_metric(metric).unwrap(), Calls::All, Places::All).unwrap().to_f64()
}
