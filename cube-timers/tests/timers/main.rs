//! The timers as a program uses them, mostly on the manual clock.

mod checkpoints;
mod clocks;
mod reports;
mod threads;
mod traces;
mod trees;

use std::time::Duration;

use cube_timers::{Region, Snapshot, Timers};
use cuber::Report;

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
    let file = tempfile::Builder::new().suffix(".cubex").tempfile().unwrap();
    snapshot.write(file.path()).unwrap();
    Report::open(file.path()).unwrap()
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

fn times(timers: &Timers) -> Vec<String> {
    tree(&report(&timers.snapshot()), "time")
}
