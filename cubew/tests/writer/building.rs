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
