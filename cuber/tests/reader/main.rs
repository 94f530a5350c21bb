//! The reader on reports that the tests write themselves.

mod aggregation;
mod clusters;
mod damage;
mod finding;
mod opening;
mod phases;
mod scale;
mod sparse;

use cuber::{Calls, Places, Report};

fn total_time(report: &Report) -> cuber::Result<f64> {
    Ok(report.value(report.find_metric("time")?, Calls::All, Places::All)?.to_f64())
}

fn sample_bytes(compress: bool) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read(cube_testkit::sample_with(
        folder.path(),
        cubew::Options::new().compress(compress),
    ))
    .unwrap()
}
