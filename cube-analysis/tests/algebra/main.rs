//! Combining and reshaping: laws on random reports, worked cases, and real reports.

mod cases;
mod laws;
mod real;

use std::sync::Arc;

use cuber::{Calls, Places, Report};

/// The report as it reads after being written to a file.
fn saved(report: Report) -> Arc<Report> {
    let file = tempfile::NamedTempFile::new().unwrap();
    cube_analysis::save(&report, file.path(), cubew::Options::new()).unwrap();
    Arc::new(Report::open(file.path()).unwrap())
}

fn total(report: &Report, metric: &str) -> f64 {
    report.value(report.find_metric(metric).unwrap(), Calls::All, Places::All).unwrap().to_f64()
}

#[track_caller]
fn assert_equal(a: &Arc<Report>, b: &Arc<Report>, tolerance: f64) {
    let differences = cube_analysis::compare(a, b, tolerance).unwrap().differences;
    assert!(differences.is_empty(), "{}: {}", a.path().display(), differences[0]);
}

#[track_caller]
fn assert_all_zero(report: &Report) {
    assert_eq!(cube_analysis::inspect::first_value(report).unwrap(), None);
    let definitions = report.definitions();
    let is_data =
        |&id: &_| !definitions.metric(id).kind.is_derived() && !definitions.metric(id).ghost;
    for metric in definitions.metrics().filter(is_data) {
        let rows = report.stored_rows(metric, &report.stored_cnodes(metric).unwrap()).unwrap();
        assert!(rows.to_f64().iter().all(|&x| x == 0.0), "{}", definitions.metric(metric).name);
    }
}
