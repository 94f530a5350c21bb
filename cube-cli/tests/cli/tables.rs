//! Reads the numbers that the program prints.

use serde_json::Value;

use crate::common::Folder;

/// A folder with links to some of the small cases, if those are present.
pub(crate) fn cases(files: &[&str]) -> Option<Folder> {
    let folder = Folder::new();
    for file in files {
        let target = cube_testkit::case(file)?.canonicalize().unwrap();
        std::os::unix::fs::symlink(&target, folder.path().join(target.file_name()?)).unwrap();
    }
    Some(folder)
}

#[track_caller]
pub(crate) fn rows(folder: &Folder, line: &str) -> Vec<Value> {
    let Value::Array(rows) = folder.run(&format!("{line} --format json")).json() else { panic!() };
    rows
}

#[track_caller]
pub(crate) fn find<'a>(rows: &'a [Value], key: &str, name: &str) -> &'a Value {
    rows.iter().find(|row| row[key] == name).unwrap_or_else(|| panic!("no {name} in {rows:?}"))
}

pub(crate) fn column(rows: &[Value], key: &str) -> Vec<f64> {
    rows.iter().map(|row| row[key].as_f64().unwrap_or(f64::NAN)).collect()
}

#[track_caller]
pub(crate) fn total(folder: &Folder, report: &str, metric: &str) -> Option<f64> {
    let totals = rows(folder, &format!("cube info {report} --totals --list metrics"));
    find(&totals, "metric", metric)["total"].as_f64()
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Option<f64>>, expected: f64, tolerance: f64) {
    let found = found.into().expect("there is a value");
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected}");
}
