//! Remapping against CubeLib's results, and specs as people write them.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use cube_analysis::{Remap, Spec, SystemShape, merge, remap, save};
use cube_testkit::{corpus, corpus_reports, expected_values, original, sample};
use cuber::{Calls, CnodeId, Flavour, LocationId, MetricKind, Places, RegionId, Report};

/// Lines of `heat-4x2` on which CubeLib is wrong. It walks the call paths by id, so it takes 49 to
/// 51, which lie inside a parallel region but were numbered last, for regions of their own.
const WALKED_BY_ID: &[&str] = &[
    "time\tincl\tcall\t51\tincl\t*",
    "time\tincl\tcall\t51\texcl\t*",
    "omp_idle_threads\texcl\tcall\t0\tincl\t*",
    "omp_idle_threads\tincl\tcall\t51\tincl\t*",
    "omp_idle_threads\tincl\tcall\t51\texcl\t*",
    "omp_limited_parallelism\tincl\tcall\t0\tincl\t*",
    "omp_limited_parallelism\tincl\tcall\t1\tincl\t*",
];

/// Reports, and the start of the names of metrics, where CubeLib reads the bytes of `TAU_ATOMIC`
/// values as plain numbers. `statistics_become_their_sums` has the right values.
const REINTERPRETED: &[(&str, &str)] = &[("heat-tuple", "bytes"), ("heat-threadtuple", "")];

fn open(path: impl AsRef<Path>) -> Arc<Report> {
    Arc::new(cuber::OpenOptions::new().as_stored().open(path).unwrap())
}

/// CubeLib's imbalance belongs to this view.
fn as_stored(report: Report) -> Arc<Report> {
    Arc::new(report.view(cuber::OpenOptions::new().as_stored()))
}

fn options(store: bool, scalasca_metrics: bool) -> Remap {
    let mut options = Remap::default();
    (options.store, options.scalasca_metrics) = (store, scalasca_metrics);
    options
}

/// Remaps into a file, and opens that.
fn remapped(input: &Arc<Report>, spec: &Spec, options: Remap, path: &Path) -> Arc<Report> {
    save(&remap(input, spec, options).unwrap(), path, cubew::Options::new()).unwrap();
    let report = open(path);
    assert_eq!(report.warnings(), [""; 0]);
    report
}

fn flavour(is_inclusive: bool) -> Flavour {
    if is_inclusive { Flavour::Inclusive } else { Flavour::Exclusive }
}

fn visible_names(report: &Report) -> Vec<&str> {
    let definitions = report.definitions();
    let metrics = definitions.metric_tree().preorder().map(|id| definitions.metric(id));
    metrics.filter(|metric| !metric.ghost).map(|metric| metric.name.as_str()).collect()
}

/// Every metric, call path and location.
fn assert_same_values(ours: &Report, theirs: &Report) {
    assert_eq!(visible_names(ours), visible_names(theirs));
    let cnodes: Vec<_> = ours.definitions().cnodes().collect();
    let rows = |report: &Report, name| {
        report
            .rows(report.find_metric(name).unwrap(), &cnodes, Flavour::Inclusive)
            .unwrap()
            .to_f64()
    };
    let seconds = rows(theirs, "time").into_iter().fold(0.0, f64::max);
    for name in visible_names(ours) {
        for (at, (a, b)) in rows(ours, name).into_iter().zip(rows(theirs, name)).enumerate() {
            let is_close = (a - b).abs() <= 1e-9 * b.abs() + 1e-12 * seconds;
            assert!(is_close, "{}: {name}, cell {at}: {a} and {b}", theirs.path().display());
        }
    }
}

#[test]
fn stored_or_not_every_value_matches_cubelib() {
    let (folder, mut faults) = (tempfile::tempdir().unwrap(), Vec::new());
    for (name, path, table) in corpus_reports(".remapped.tsv") {
        let input = open(path);
        let spec = Spec::embedded(&input).unwrap().unwrap();
        let [report, derived] = [true, false].map(|store| {
            let path = folder.path().join(format!("{name}-{store}.cubex"));
            remapped(&input, &spec, options(store, true), &path)
        });
        assert_same_values(&report, &derived);
        let (definitions, (counts, lines)) = (report.definitions(), expected_values(&table));
        let (cnodes, regions) = (definitions.cnodes().len(), definitions.regions().len());
        let ours = [visible_names(&report).len(), cnodes, regions, definitions.locations().len()];
        assert_eq!(counts, ours, "{name}");
        let is_garbage = |metric: &str| {
            REINTERPRETED.iter().any(|&(report, start)| report == name && metric.starts_with(start))
        };
        for line in lines.iter().filter(|line| !is_garbage(line.metric)) {
            let metric =
                (report.find_metric(line.metric).unwrap(), flavour(line.is_metric_inclusive));
            let calls = if line.is_region {
                Calls::Region(RegionId::new(line.id), flavour(line.is_inclusive))
            } else {
                Calls::Path(CnodeId::new(line.id), flavour(line.is_inclusive))
            };
            let places =
                line.location.map_or(Places::All, |id| Places::Location(LocationId::new(id)));
            let value = report.value(metric, calls, places).unwrap().to_f64();
            let is_defect = name == "heat-4x2" && WALKED_BY_ID.contains(&line.key);
            if line.matches(value) == is_defect {
                faults.push(format!("{name}: {} is {value}, CubeLib has {}", line.key, line.value));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn statistics_become_their_sums() {
    let Some(corpus) = corpus() else { return };
    for (name, metric) in [("heat-tuple", "bytes_sent"), ("heat-threadtuple", "visits")] {
        let input = open(corpus.join(format!("reports/{name}.cubex")));
        let spec = Spec::embedded(&input).unwrap().unwrap();
        let [before, after] =
            [&*input, &remap(&input, &spec, options(true, true)).unwrap()].map(|report| {
                report.value(report.find_metric(metric).unwrap(), Calls::All, Places::All).unwrap()
            });
        let cuber::Value::TauAtomic(statistics) = before else { panic!("{before:?}") };
        assert!(statistics.sum > 0.0 && after.to_f64() == statistics.sum, "{before:?} {after:?}");
    }
}

fn run_original(tool: &str, folder: &Path, arguments: &[&str]) -> Option<String> {
    let tool = original(&format!("cubelib/bin/{tool}"))?;
    let output = Command::new(tool).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[test]
fn cubelib_reads_both_results() {
    let Some(corpus) = corpus() else { return };
    let (folder, input) =
        (tempfile::tempdir().unwrap(), open(corpus.join("reports/heat-2x2.cubex")));
    let spec = Spec::embedded(&input).unwrap().unwrap();
    for store in [true, false] {
        let report = remapped(&input, &spec, options(store, true), &folder.path().join("r.cubex"));
        let words =
            ["-y", "-m", "all", "-c", "0", "-z", "incl", "-t", "aggr", "-s", "csv2", "r.cubex"];
        let Some(table) = run_original("cube_dump", folder.path(), &words) else { return };
        let (names, numbers) = table.trim().split_once('\n').unwrap();
        assert_eq!(names.split(',').skip(1).collect::<Vec<_>>(), visible_names(&report));
        for (name, number) in names.split(',').zip(numbers.split(',')).skip(1) {
            let ours = report.value(report.find_metric(name).unwrap(), Calls::All, Places::All);
            let (ours, theirs) = (ours.unwrap().to_f64(), number.parse::<f64>().unwrap());
            assert!((ours - theirs).abs() <= 1e-5 * ours.abs(), "{name}: {ours} and {theirs}");
        }
    }
}

#[test]
fn scalascas_post_processing_gives_cubelibs_numbers() {
    let Some(corpus) = corpus() else { return };
    let Some(spec) = original("src/scalasca/share/scout_pre44.spec.in") else { return };
    let paths = ["trace-profile", "scout"].map(|part| {
        corpus.join(format!("reports/be-fujitsu-btmz-{part}.cubex")).canonicalize().unwrap()
    });
    let folder = tempfile::tempdir().unwrap();
    let [profile, trace, spec_name] =
        [&paths[0], &paths[1], &spec].map(|path| path.to_str().unwrap());
    let Some(_) = run_original("cube_merge", folder.path(), &[profile, trace]) else { return };
    run_original("cube_remap2", folder.path(), &["-d", "-s", "-r", spec_name, "merge.cubex"]);
    let theirs = open(folder.path().join("remap.cubex"));

    let merged = as_stored(merge(&paths.each_ref().map(open), SystemShape::Keep).unwrap());
    for store in [true, false] {
        let path = folder.path().join("ours.cubex");
        let ours = remapped(&merged, &Spec::open(&spec).unwrap(), options(store, true), &path);
        assert_same_values(&ours, &theirs);
    }
}

const SPEC: &str = r#"<doc><mirrors><murl>docs/</murl></mirrors></doc>
<metrics>
  <!-- The input has it as INCLUSIVE. -->
  <metric>
    <uniq_name>time</uniq_name> <dtype>FLOAT</dtype>
    <metric type="PREDERIVED_EXCLUSIVE">
      <uniq_name>
        sending
      </uniq_name>
      <cubepl>${sends}[${calculation::callpath::id}] * metric::time(e)</cubepl>
      <cubeplinit>{
        global(sends); // One cell for each call path.
        while (${i} < ${cube::#callpaths}) {
          if (${cube::region::name}[${cube::callpath::calleeid}[${i}]] =~ /^send$/) {
            ${sends}[${i}] = 1;
          };
          ${i} = ${i} + 1;
        };
        cube::metric::set::unused("value", "VOID");
        return 0;
      }</cubeplinit>
    </metric>
    <metric><uniq_name>unused</uniq_name></metric>
  </metric>
  <metric viztype="GHOST"><uniq_name>visits</uniq_name><dtype>FLOAT</dtype></metric>
  <metric type="POSTDERIVED" convertible="false">
    <uniq_name>per_visit</uniq_name>
    <cubepl>${sends}[2] * metric::sending() / metric::visits()</cubepl>
  </metric>
</metrics>
"#;

#[test]
fn a_spec_gives_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (input, path) = (open(sample(folder.path())), folder.path().join("remap.cubex"));
    let declared = format!("<?xml version=\"1.0\"?>\n{SPEC}");
    let texts = [SPEC, &SPEC.replace('\n', "\r\n"), &format!("\u{feff}\n{SPEC}\n\n"), &declared];
    for (text, store) in texts.into_iter().flat_map(|text| [(text, false), (text, true)]) {
        let spec = Spec::read("spec", text.as_bytes()).unwrap();
        let report = remapped(&input, &spec, options(store, false), &path);
        let names = visible_names(&report);
        assert_eq!(names, ["time", "sending", "mpi", "per_visit", "min_time"]);
        let metrics = names.iter().map(|name| report.find_metric(name).unwrap());
        let totals = metrics.map(|id| report.value(id, Calls::All, Places::All).unwrap().to_f64());
        assert_eq!(totals.collect::<Vec<_>>(), [3441.0, 1332.0, 860.25, 1332.0 / 45.0, 4.0]);
        let kind = report.definitions().metric(report.find_metric("time").unwrap()).kind;
        assert_eq!(kind, if store { MetricKind::Inclusive } else { MetricKind::Exclusive });
    }
}

#[test]
fn a_faulty_spec_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let input = open(sample(folder.path()));
    for (text, cause) in [
        (String::new(), "line 1: expected <doc> or <metrics>"),
        (SPEC.replace("cubepl>", "cubpl>"), "has no <cubepl>, and line "),
        (SPEC.replace(">unused<", ">time<"), "two metrics are named 'time'"),
        (SPEC.replace("] = 1;", "] = 1"), "metric 'sending': init expression: line 16, column 11"),
        (SPEC.replace("[2] *", "[2] %"), "line 28, column 13: the character '%' is no part"),
        (SPEC.replace("metric::visits", "metric::per_visit"), "go in a circle"),
    ] {
        let spec = Spec::read("my.spec", text.as_bytes());
        let error = spec.and_then(|spec| remap(&input, &spec, Remap::default())).unwrap_err();
        let error = error.to_string();
        assert!(error.starts_with("my.spec: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn remapping_again_changes_nothing() {
    let Some(corpus) = corpus() else { return };
    let input = open(corpus.join("reports/heat-2x2.cubex"));
    let spec = Spec::embedded(&input).unwrap().unwrap();
    let once = as_stored(remap(&input, &spec, options(true, true)).unwrap());
    assert_same_values(&remap(&once, &spec, options(true, true)).unwrap(), &once);
}
