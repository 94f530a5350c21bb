use cubew::{CnodeId, ErrorKind, Metric, MetricKind, Region, ReportBuilder, ValueType};

use crate::member;

fn numbers<const N: usize>(data: &[u8], decode: fn([u8; N]) -> f64) -> Vec<f64> {
    data["CUBEX.DATA".len()..].as_chunks().0.iter().map(|&bytes| decode(bytes)).collect()
}

#[test]
fn names_find_what_they_have_defined() {
    let mut report = ReportBuilder::new();
    let solve = report.call_path(["main", "solve"]).unwrap();
    let nested = report.call_path("main/solve/solve".split('/')).unwrap();
    assert_eq!(report.call_path([String::from("main"), "solve".into()]).unwrap(), solve);
    assert_eq!(report.definitions().call_tree().parent(nested), Some(solve));
    assert_eq!(report.definitions().regions().len(), 2);
    assert_ne!(
        report.region(Region::new("solve").with_source("a.c", 1, 2)),
        report.region("solve")
    );
    assert_eq!(report.metric("time", "sec"), report.metric("time", "sec"));

    report.process(3, "node7").unwrap();
    let locations = [(3, 1), (0, 0), (3, 0), (3, 1)].map(|(rank, at)| report.location(rank, at));
    assert_eq!(locations.map(|id| id.get()), [0, 1, 2, 0]);
    let error = report.process(3, "node8").unwrap_err();
    assert_eq!(error.to_string(), "rank 3 is on the host 'node7' already");
    assert_eq!(report.call_path([""; 0]).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn samples_combine_by_the_type_of_their_metric() {
    let mut report = ReportBuilder::new();
    let time = report.metric("time", "sec");
    let [least, visits] = [("least", ValueType::MinDouble), ("visits", ValueType::UInt64)]
        .map(|(name, kind)| report.metric_like(Metric::new(name, kind, MetricKind::Exclusive)));
    for (path, rank, seconds) in [("a/b", 0, 4.0), ("a", 1, 0.5), ("a/b", 0, 2.0)] {
        let (path, location) =
            (report.call_path(path.split('/')).unwrap(), report.location(rank, 0));
        report.add(time, path, location, seconds).unwrap();
        report.add(least, path, location, seconds).unwrap();
        report.add(visits, path, location, 1).unwrap();
    }
    let (root, first) = (CnodeId::new(0), report.location(0, 0));
    for (sample, message) in [(0.5, "0.5"), (-1.0, "-1"), (f64::NAN, "NaN")] {
        let error = report.add(visits, root, first, sample).unwrap_err();
        assert_eq!(error.to_string(), format!("metric 'visits': {message} does not fit UINT64"));
    }
    assert!(report.add(time, CnodeId::new(2), first, 1.0).is_err());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("built.cubex");
    report.write(&path).unwrap();
    assert_eq!(numbers(&member(&path, "0.data"), f64::from_ne_bytes), [0.0, 0.5, 6.0, 0.0]);
    assert_eq!(
        numbers(&member(&path, "1.data"), f64::from_ne_bytes),
        [f64::MAX, 0.5, 2.0, f64::MAX]
    );
    let count = |bytes| u64::from_ne_bytes(bytes) as f64;
    assert_eq!(numbers(&member(&path, "2.data"), count), [0.0, 1.0, 2.0, 0.0]);
}

#[test]
fn a_sum_that_does_not_fit_is_refused_and_the_cell_stays() {
    let mut report = ReportBuilder::new();
    let (path, location) = (report.call_path(["main"]).unwrap(), report.location(0, 0));
    for (value_type, sample, message) in [
        (ValueType::UInt8, 200, "400 does not fit UINT8"),
        (ValueType::Int32, -2_000_000_000, "-4000000000 does not fit INT32"),
        (ValueType::Int64, i64::MAX, "18446744073709551614 does not fit INT64"),
    ] {
        let metric = report.metric_like(Metric::new(message, value_type, MetricKind::Exclusive));
        report.add(metric, path, location, sample).unwrap();
        let error = report.add(metric, path, location, sample).unwrap_err();
        assert!(error.to_string().ends_with(message), "{error}");
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("built.cubex");
    report.write(&file).unwrap();
    assert_eq!(numbers(&member(&file, "0.data"), |[byte]| byte.into()), [200.0]);
}

#[test]
fn a_caller_without_an_inclusive_sample_gets_the_sum_of_its_callees() {
    let mut report = ReportBuilder::new();
    let time = report.metric_like(Metric::new("time", ValueType::Double, MetricKind::Inclusive));
    for (path, rank, seconds) in
        [("a/b/c", 0, 4.0), ("a/d", 0, 1.0), ("a/d", 1, 2.0), ("a", 1, 3.0)]
    {
        let (path, location) =
            (report.call_path(path.split('/')).unwrap(), report.location(rank, 0));
        report.add(time, path, location, seconds).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("built.cubex");
    report.write(&file).unwrap();
    // The rows of a, b, d and c.
    let expected = [5.0, 3.0, 4.0, 0.0, 1.0, 2.0, 4.0, 0.0];
    assert_eq!(numbers(&member(&file, "0.data"), f64::from_ne_bytes), expected);
}
