//! Real reports against CubeLib's values.

use cube_testkit::{Expected, corpus, corpus_reports, expected_values};
use cuber::{
    Calls, Clusters, CnodeId, ErrorKind, Flavour, LocationId, OpenOptions, Places, RegionId,
    Report, Tasks,
};

/// Lines on which CubeLib is wrong: report, start of the line, and the reason.
const DEFECTS: &[(&str, &str, &str)] = &[
    ("cubelib482-all-value-types", "UINT8\tincl\tcall\t0\texcl\t*", NEGATIVE_UNSIGNED),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM\tincl\tcall\t1\texcl\t*", BACKWARD_COUNTER),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM\tincl\tcall\t134\tincl\t*", BACKWARD_COUNTER),
    ("scorep70-wrapped-counter", "PAPI_L2_DCM\tincl\tcall\t134\texcl\t*", BACKWARD_COUNTER),
];
const NEGATIVE_UNSIGNED: &str = "CubeLib gives -58, though it wraps UINT16 and UINT32 like us";
const BACKWARD_COUNTER: &str = "CubeLib shows a cell of 2^64 - 1 as 0, but adds it up as -1";

fn flavour(is_inclusive: bool) -> Flavour {
    if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

/// The line's value by each way there is to ask for it.
fn answers(report: &Report, line: &Expected) -> Vec<f64> {
    let metric = (report.find_metric(line.metric).unwrap(), flavour(line.is_metric_inclusive));
    let (id, flavour) = (line.id, flavour(line.is_inclusive));
    let places = line.location.map_or(Places::All, |id| Places::Location(LocationId::new(id)));
    let (calls, of_tree) = if line.is_region {
        let flat = report.flat_profile(metric, places).unwrap();
        let values = if line.is_inclusive { flat.inclusive } else { flat.exclusive };
        (Calls::Region(RegionId::new(id), flavour), values.get(id as usize))
    } else {
        let values = report.call_tree_values(metric, places).unwrap();
        (Calls::Path(CnodeId::new(id), flavour), values.of(flavour).get(id as usize))
    };
    let of_row = line.location.map(|id| report.row(metric, calls).unwrap().get(id as usize));
    let values = [report.value(metric, calls, places).unwrap(), of_tree].into_iter().chain(of_row);
    values.map(|value| value.to_f64()).collect()
}

#[test]
fn every_value_matches_cubelib() {
    let mut faults = Vec::new();
    for (name, path, table) in corpus_reports(".values.tsv") {
        let clusters =
            if name.ends_with("-unexpanded") { Clusters::Stored } else { Clusters::Expanded };
        let report = OpenOptions::new().as_stored().clusters(clusters).open(path).unwrap();
        report.check_layout().unwrap();
        assert_eq!(report.warnings(), [""; 0], "{name}");
        let definitions = report.definitions();
        let (counts, lines) = expected_values(&table);
        let visible = definitions.metrics().filter(|&id| !definitions.metric(id).ghost).count();
        let ours = [
            visible,
            definitions.cnodes().len(),
            definitions.regions().len(),
            definitions.locations().len(),
        ];
        if counts != ours {
            faults.push(format!("{name}: counts {ours:?}, expected {counts:?}"));
        }
        for line in &lines {
            let answers = answers(&report, line);
            let is_defect =
                DEFECTS.iter().any(|&(report, key, _)| report == name && key == line.key);
            if answers.iter().any(|&answer| line.matches(answer) == is_defect) {
                faults.push(format!(
                    "{name}: {} is {answers:?}, CubeLib has {}",
                    line.key, line.value
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

fn root_visits(report: &Report) -> f64 {
    let root = Calls::Path(CnodeId::new(0), Flavour::Inclusive);
    report.value(report.find_metric("visits").unwrap(), root, Places::All).unwrap().to_f64()
}

#[test]
fn wrong_member_sizes_are_mended() {
    let Some(corpus) = corpus() else { return };
    let report =
        OpenOptions::new().as_stored().open(corpus.join("reports/heat-zlib.cubex")).unwrap();
    assert_eq!(root_visits(&report), 300_804.0);
}

#[test]
fn only_the_view_as_stored_counts_the_visits_of_tasks_twice() {
    let Some(corpus) = corpus() else { return };
    let path = corpus.join("reports/heat-traced.cubex");
    assert_eq!(root_visits(&OpenOptions::new().as_stored().open(&path).unwrap()), 780.0);
    assert_eq!(root_visits(&Report::open(&path).unwrap()), 764.0);
    assert_eq!(root_visits(&OpenOptions::new().tasks(Tasks::Detached).open(&path).unwrap()), 764.0);
}

#[test]
fn an_appledouble_file_is_refused() {
    let Some(corpus) = corpus() else { return };
    let error = Report::open(corpus.join("reports/broken-appledouble.cubex")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotAReport);
    let message = "broken-appledouble.cubex: not a Cube report: it is an AppleDouble file";
    assert!(error.to_string().contains(message), "{error}");
}

#[test]
fn a_backward_counter_counts_as_zero_but_stays_reachable() {
    let Some(corpus) = corpus() else { return };
    let report = Report::open(corpus.join("reports/scorep70-wrapped-counter.cubex")).unwrap();
    let (metric, cnode) = (report.find_metric("PAPI_L2_DCM").unwrap(), CnodeId::new(134));
    let stored = report.stored_rows(metric, &[cnode]).unwrap();
    let (backward, forward): (Vec<u64>, Vec<u64>) =
        stored.as_u64().unwrap().iter().partition(|&&count| count == u64::MAX);
    assert_eq!((backward.len(), forward.iter().sum()), (1, 133));
    let total = report.value(metric, Calls::Path(cnode, Flavour::Inclusive), Places::All);
    assert_eq!(total.unwrap().to_f64(), 133.0);
}
