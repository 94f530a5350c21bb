//! Derived metrics, on the sample report and against CubeLib's values.

use std::ops::Range;

use cube_testkit::{beside_corpus, corpus, sample, sample_definitions};
use cuber::Flavour::{Exclusive, Inclusive};
use cuber::MetricKind::{Postderived, PrederivedExclusive, PrederivedInclusive};
use cuber::{
    Calls, Cnode, CnodeId, Definitions, Error, ErrorKind, GroupId, Metric, MetricId, MetricKind,
    OpenOptions, Piece, Places, RegionId, Report, Result, RowSource, ValueType,
};

fn open_sample() -> Report {
    let folder = tempfile::tempdir().unwrap();
    Report::from_bytes("sample", std::fs::read(sample(folder.path())).unwrap()).unwrap()
}

fn total(report: &Report, name: &str) -> Result<f64> {
    Ok(report.value(report.find_metric(name)?, Calls::All, Places::All)?.to_f64())
}

/// `mpi` is 1, 2 and 3 on every call path.
struct Ones;

impl RowSource for Ones {
    fn has_row(&self, metric: MetricId, _: CnodeId) -> Result<bool> {
        Ok(metric.index() == 1)
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        for index in (0..cnodes.len()).filter(|_| metric.index() == 1) {
            sink(Piece { index, first_column: 0, values: (&[1.0, 2.0, 3.0]).into() });
        }
        Ok(())
    }
}

fn with_metrics(mut definitions: Definitions, metrics: impl IntoIterator<Item = Metric>) -> Report {
    metrics.into_iter().for_each(|metric| _ = definitions.add_metric(metric, None));
    Report::from_source("made", definitions, Ones)
}

fn with_init(mut metric: Metric, init: &str) -> Metric {
    metric.formulas.init = init.into();
    metric
}

fn post(name: &str, expression: &str) -> Metric {
    Metric::derived(name, Postderived, expression)
}

fn assert_close(actual: f64, expected: f64, what: &str) {
    let is_close = (actual - expected).abs() <= 1e-12 * expected.abs();
    let is_same = actual == expected || (actual.is_nan() && expected.is_nan());
    assert!(is_close || is_same, "{what}: {actual}, expected {expected}");
}

#[test]
fn all_cases_give_cubelibs_values() {
    let Some(corpus) = corpus() else { return };
    let cases = std::fs::read_to_string(beside_corpus("spec/cubepl-cases.tsv").unwrap()).unwrap();
    assert_eq!(cases.lines().skip(1).count(), 89);
    for case in cases.lines().skip(1) {
        let [kind, text, init, _, cnode, flavour, expected] =
            case.split('\t').collect::<Vec<_>>()[..]
        else {
            panic!("{case} has not seven columns");
        };
        let mut report =
            Report::open(corpus.join("reports/scorep84-calltree-order.cubex")).unwrap();
        let metric = Metric::derived("case", MetricKind::from_name(kind).unwrap(), text);
        let added = report.add_metric(with_init(metric, init), None);
        assert_eq!(added.is_err(), expected == "error", "{case}: {added:?}");
        let Ok(metric) = added else { continue };
        let cnode = CnodeId::new(cnode.parse().unwrap());
        let flavour = if flavour == "incl" { Inclusive } else { Exclusive };
        let value = report.value(metric, Calls::Path(cnode, flavour), Places::All).unwrap();
        let tree = report.call_tree_values(metric, Places::All).unwrap();
        for actual in [value, tree.of(flavour).get(cnode.index())] {
            assert_close(actual.to_f64(), expected.parse().unwrap(), case);
        }
    }
}

/// Every query against the one that gives a single value.
fn assert_queries_agree(report: &Report, metric: MetricId) {
    let definitions = report.definitions();
    let check = |actual: f64, calls: Calls<'_>, places: Places<'_>| {
        let expected = report.value(metric, calls, places).unwrap().to_f64();
        assert_close(
            actual,
            expected,
            &format!("{:?} {calls:?} {places:?}", definitions.metric(metric)),
        );
    };
    let cnodes: Vec<_> = definitions.cnodes().rev().chain([CnodeId::new(1)]).collect();
    for flavour in [Inclusive, Exclusive] {
        for places in [Places::All, Places::Group(GroupId::new(0), flavour)] {
            let tree = report.call_tree_values(metric, places).unwrap().of(flavour).to_f64();
            cnodes.iter().for_each(|&id| check(tree[id.index()], Calls::Path(id, flavour), places));
            let flat = report.flat_profile(metric, places).unwrap();
            let part = if flavour == Inclusive { &flat.inclusive } else { &flat.exclusive };
            for id in definitions.regions() {
                check(part.to_f64()[id.index()], Calls::Region(id, flavour), places);
                check(flat.subroutines.to_f64()[id.index()], Calls::Subroutines(id), places);
            }
        }
        let mut streamed = vec![vec![0.0; 3]; cnodes.len()];
        let keep = |id: CnodeId, row: cuber::ValuesRef<'_>| {
            streamed[id.index()] = row.to_f64();
            Ok::<(), Error>(())
        };
        report.for_each_row(metric, flavour, keep).unwrap();
        let rows = report.rows(metric, &cnodes, flavour).unwrap().to_f64();
        for (&cnode, row) in cnodes.iter().zip(rows.chunks(3)) {
            let calls = Calls::Path(cnode, flavour);
            let system = report.system_tree_values(metric, calls).unwrap();
            assert_eq!(row, streamed[cnode.index()]);
            assert_eq!(row, report.rows(metric, &[cnode], flavour).unwrap().to_f64());
            assert_eq!(row, report.row(metric, calls).unwrap().to_f64());
            assert_eq!(row, system.locations.to_f64());
            definitions
                .locations()
                .for_each(|id| check(row[id.index()], calls, Places::Location(id)));
            for id in definitions.groups() {
                check(system.groups.to_f64()[id.index()], calls, Places::Group(id, Inclusive));
            }
            for id in definitions.nodes() {
                check(system.nodes.to_f64()[id.index()], calls, Places::Node(id, Inclusive));
            }
        }
    }
}

#[test]
fn all_queries_agree() {
    let mut report = open_sample();
    let mut whole = Metric::derived("whole", PrederivedExclusive, "metric::time() / 3");
    whole.value_type = ValueType::Int64;
    report.add_metric(whole, None).unwrap();
    report
        .add_metric(Metric::derived("square", PrederivedInclusive, "metric::visits() ^ 2"), None)
        .unwrap();
    report.add_metric(post("ratio", "metric::mpi() / metric::visits()"), None).unwrap();
    let texts = [
        "metric::time() / metric::visits()",
        "metric::visits(i) + metric::square(e) * metric::min_time(i)",
        "metric::ratio(e) + metric::ratio(i) + metric::whole() + metric::time(*, e)",
        "metric::time() / metric::fixed::time() + metric::fixed::ratio(e)",
        "metric::call::time(${calculation::callpath::id}, e, ${calculation::sysres::sysid}, i)",
        "{ if (metric::time() > 30) { ${r} = arg1 + arg2; }; return ${r} + random(1); }",
        "${calculation::callpath::#elements} + ${calculation::region::id}[1]",
    ];
    for kind in [Postderived, PrederivedExclusive, PrederivedInclusive] {
        for (text, has_operators) in texts.iter().flat_map(|text| [(text, false), (text, true)]) {
            let mut metric = Metric::derived(&format!("{kind:?}{text}{has_operators}"), kind, text);
            if has_operators {
                metric.formulas.plus = "arg1 + 2 * arg2".into();
                metric.formulas.minus = "arg1 - arg2 / 2".into();
                metric.formulas.aggregate = "max(arg1, arg2)".into();
            }
            let metric = report.add_metric(metric, None).unwrap();
            assert_queries_agree(&report, metric);
        }
    }
}

#[test]
fn own_operators_start_from_the_first_element() {
    let mut report = open_sample();
    let mut least = Metric::derived("least", PrederivedExclusive, "metric::time()");
    least.formulas.plus = "min(arg1, arg2)".into();
    least.formulas.aggregate = "min(arg1, arg2)".into();
    let least = report.add_metric(least, None).unwrap();
    let values = report.call_tree_values(least, Places::All).unwrap();
    assert_eq!(values.inclusive.to_f64(), [1.0, 2.0, 4.0, 8.0, 16.0]);
}

#[test]
fn the_cast_to_the_parents_type_comes_last() {
    let mut report = open_sample();
    let visits = report.find_metric("visits").ok();
    let part =
        report.add_metric(Metric::derived("part", PrederivedExclusive, "0.7"), visits).unwrap();
    let leaf = Calls::Path(CnodeId::new(2), Exclusive);
    assert_eq!(report.row(part, leaf).unwrap().as_u64(), Some(&[0, 0, 0][..]));
    assert_eq!(report.value(part, leaf, Places::All).unwrap(), cuber::Value::UInt(2));
}

#[test]
fn a_faulty_metric_is_not_added() {
    let mut report = open_sample();
    for (text, cause) in [
        ("1 +", "sample: metric 'new': expression: line 1, column 4: expected a value"),
        ("metric::new()", "its references go in a circle"),
        ("{ cube::metric::postderived::g<<(>>; return 1; }", "metric 'g': expression: line 1"),
    ] {
        let error = report.add_metric(post("new", text), None).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(report.definitions().metrics().len(), 4);
    }
    report.add_metric(post("new", "sqrt(-1) + metric::tiem()"), None).unwrap();
    assert_eq!((total(&report, "new").unwrap(), total(&report, "new").unwrap()), (0.0, 0.0));
    let expected = [
        "metric 'new': there is no metric 'tiem', so it counts as 0",
        "metric 'new': line 1, column 1: the argument is negative or not a number, so the result is 0",
    ];
    assert_eq!(report.warnings(), expected);
}

#[test]
fn faults_in_a_report_stay_with_their_metrics() {
    let metrics = [
        post("typo", "1 +"),
        post("a", "metric::b()"),
        post("b", "metric::fixed::a()"),
        with_init(post("owner", "1"), "{ global(g); ${g}[10 ^ 10] = 1; return 0; }"),
        post("reader", "${g}"),
        post("sound", "{ cube::metric::prederived::inline(e)<<2>>; return metric::inline(); }"),
    ];
    let report = with_metrics(sample_definitions(), metrics);
    assert_eq!(report.warnings().len(), 4, "{:?}", report.warnings());
    assert_eq!(report.check_formulas().unwrap_err().kind(), ErrorKind::Syntax);
    assert!(total(&report, "typo").unwrap().is_nan());
    assert_eq!(total(&report, "sound").unwrap(), 30.0);
    assert_eq!(total(&report, "a").unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(total(&report, "reader").unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn writes_to_globals_do_not_outlast_an_evaluation() {
    let counter = post("counter", "{ ${n} = ${n} + 1; return ${n}; }");
    let report = with_metrics(
        sample_definitions(),
        [with_init(counter, "{ global(n); ${n} = 41; return 0; }")],
    );
    assert_eq!([(); 2].map(|()| total(&report, "counter").unwrap()), [42.0, 42.0]);
}

#[test]
fn the_environment_is_hidden_unless_allowed() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"{ if (env("CARGO_PKG_NAME") eq "cuber") { ${r} = 1; }; return ${r}; }"#;
    for is_allowed in [false, true] {
        let options = OpenOptions::new().environment(is_allowed);
        let mut report = options.open(sample(folder.path())).unwrap();
        report.add_metric(post("seen", text), None).unwrap();
        assert_eq!(total(&report, "seen").unwrap(), f64::from(is_allowed));
    }
}

#[test]
fn chains_of_references_work_up_to_the_limit() {
    for (kind, link) in [
        (Postderived, "(metric::M() + metric::M()) / 2"),
        (PrederivedExclusive, "metric::M(e) + 0 * metric::M(i)"),
        (PrederivedExclusive, "metric::fixed::M(e) / 3"),
    ] {
        let name = |level| if level == 0 { "mpi".to_owned() } else { format!("m{level}") };
        let metric =
            |level| Metric::derived(&name(level), kind, &link.replace('M', &name(level - 1)));
        let report = with_metrics(sample_definitions(), (1..10_000).map(metric));
        assert_eq!(total(&report, "m64").unwrap(), 30.0);
        assert_eq!(total(&report, "m65").unwrap_err().kind(), ErrorKind::Limit);
        assert_eq!(total(&report, "m9999").unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_deep_chain_takes_one_pass() {
    const DEPTH: usize = 100_000;
    let (mut definitions, top) = (sample_definitions(), CnodeId::new(4));
    (1..DEPTH)
        .fold(top, |parent, _| definitions.add_cnode(Cnode::new(RegionId::new(1)), Some(parent)));
    let below = Metric::derived("below", PrederivedExclusive, "metric::mpi(i)");
    let report = with_metrics(definitions, [below, post("twice", "2 * metric::below()")]);
    let (twice, expected) = (report.find_metric("twice").unwrap(), (DEPTH * (DEPTH + 1)) as f64);
    let tree = report.call_tree_values(twice, Places::All).unwrap();
    assert_eq!(tree.inclusive.get(top.index()).to_f64(), 6.0 * expected);
    assert_eq!(report.rows(twice, &[top], Inclusive).unwrap().to_f64()[0], expected);
}
