//! Traces that libotf2 writes: random ones beside its own reader, and scenes with known answers.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cube_trace::otf2::{Archive, Consumer, Detail, DetailValue, Event, Findings, Moment, Reading};
use cube_trace::{Code, ContainerId, Disk, Flaw, OpenOptions, Trace};
use cuber::Flavour;
use serde_json::{Value, json};

use crate::streaming::assert_streams_like_memory;
use crate::{by_path, lines, warnings};

/// Runs a script of `programs/libotf2`, and gives its output.
fn python(script: &str, arguments: &[&str]) -> Option<String> {
    let script =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/programs/libotf2").join(script);
    crate::output_of(cube_testkit::python()?.arg("-B").arg(script).args(arguments))
}

#[derive(Default)]
struct Log(Vec<(Moment, Event, Vec<Value>)>);

impl Consumer<'_> for Log {
    fn wants_details(&self) -> bool {
        true
    }

    fn take(&mut self, at: Moment, event: Event, details: &[Detail<'_>]) {
        let pair = |&Detail { name, value, .. }: &Detail<'_>| match value {
            DetailValue::Text(text) => json!([name, text]),
            DetailValue::Unsigned(number) => json!([name, number]),
            DetailValue::Signed(number) => json!([name, number]),
            DetailValue::Float(number) => json!([name, f64::from(number)]),
            DetailValue::Double(number) => json!([name, number]),
        };
        self.0.push((at, event, details.iter().map(pair).collect()));
    }
}

/// An event as `expected.py` prints it.
fn line(
    outline: &Trace,
    findings: &Findings<'_>,
    (at, event, details): &(Moment, Event, Vec<Value>),
) -> Value {
    let (time, paths) = (at.time, &findings.paths);
    let text = |posting| format!("{posting:?}");
    // The side of an intercommunicator that is unnamed does not occur here.
    let ends = |it: cube_trace::otf2::Channel| {
        json!([outline[it.sender].name, outline[it.receiver].name, it.communicator, it.tag])
    };
    match *event {
        Event::Step(change) => {
            let regions =
                paths.stacks().outwards(at.stack).filter_map(|it| paths.stacks().value(it));
            let mut names: Vec<_> = regions.map(|id| &paths.region(outline, id).name).collect();
            names.reverse();
            json!([time, format!("{change:?}"), names, details])
        }
        Event::Send { channel, bytes, request } => {
            json!([time, "Send", ends(channel), bytes, request])
        }
        Event::Receive { channel, bytes, posting } => {
            json!([time, "Receive", ends(channel), bytes, posting.map(text)])
        }
        Event::SendComplete(request) => json!([time, "SendComplete", request]),
        Event::PostReceive(posting) => json!([time, "PostReceive", text(posting)]),
        Event::Cancel(posting) => json!([time, "Cancel", text(posting)]),
        Event::CollectiveBegin(request) => json!([time, "CollectiveBegin", request]),
        Event::CollectiveEnd(it) => {
            json!([
                time,
                "CollectiveEnd",
                it.operation,
                it.communicator,
                it.root,
                it.sent,
                it.received,
                it.request
            ])
        }
        Event::TeamBegin(team) => json!([time, "TeamBegin", team]),
        Event::TeamEnd(team) => json!([time, "TeamEnd", team]),
        Event::Instant(name) => json!([time, "Instant", name, details]),
        Event::Metric(_, Reading::Unsigned(number)) => json!([time, "Metric", number]),
        Event::Metric(_, Reading::Signed(number)) => json!([time, "Metric", number]),
        Event::Metric(_, Reading::Double(number)) => json!([time, "Metric", number]),
        Event::Amount(measure, amount) => json!([time, "Amount", measure.index(), amount.value]),
        other => panic!("expected.py does not know {other:?}"),
    }
}

/// Compares doubles up to their last bit, which JSON's reader may miss.
fn is_same(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_same(a, b))
        }
        _ if ours.is_f64() && theirs.is_f64() => {
            ours.as_f64().unwrap().to_bits().abs_diff(theirs.as_f64().unwrap().to_bits()) <= 1
        }
        _ => ours == theirs,
    }
}

fn assert_same_regions(outline: &Trace, expected: &Value) {
    let codes = outline.values().iter().map(|it| (&it.name, it.code.as_deref().unwrap()));
    let mut regions: Vec<_> = codes.collect();
    regions.sort_by_key(|&(name, _)| name);
    let fields = |&(name, it): &(&String, &Code)| {
        json!([name, it.mangled_name, it.description, it.module, it.begin_line, it.end_line])
    };
    assert!(regions.iter().map(fields).collect::<Value>() == *expected);
    // The regions have all 41 roles and all 26 paradigms, of which NONE counts as unknown.
    let roles: BTreeSet<_> = regions.iter().map(|(_, code)| &code.role).collect();
    let paradigms: BTreeSet<_> = regions.iter().map(|(_, code)| &code.paradigm).collect();
    assert_eq!([roles.len(), paradigms.len()], [41, 25]);
}

fn assert_like_libotf2(seed: u32, events: u32) {
    let folder = tempfile::tempdir().unwrap();
    let anchor = folder.path().join("run/traces.otf2");
    let arguments =
        [anchor.parent().unwrap().to_str().unwrap(), &seed.to_string(), &events.to_string()];
    let Some(_) = python("random_trace.py", &arguments) else { return };
    let expected = python("expected.py", &[anchor.to_str().unwrap()]).unwrap();
    let expected: Value = serde_json::from_str(&expected).unwrap();

    let archive = Archive::open(&Disk, &anchor).unwrap();
    let outline = archive.outline();
    assert_same_regions(outline, &expected["regions"]);
    let processes = archive.read_each(NonZeroUsize::MIN, |_| Log::default()).unwrap();
    assert_eq!(processes.len(), expected["events"].as_object().unwrap().len());
    for (findings, log) in &processes {
        let location = findings.locations[0];
        let outwards =
            std::iter::successors(Some(location.container), |&id| Some(outline[id].parent));
        let names = outwards.take_while(|&id| id != ContainerId::ROOT).map(|id| &outline[id].name);
        let place = json!([names.collect::<Vec<_>>(), outline[location.process].rank]);
        assert_eq!(place, expected["places"][location.id.to_string()]);
        let theirs = expected["events"][location.id.to_string()].as_array().unwrap();
        for (ours, theirs) in log.0.iter().map(|it| line(outline, findings, it)).zip(theirs) {
            assert!(is_same(&ours, theirs), "seed {seed}:\n  ours {ours}\ntheirs {theirs}");
        }
        assert_eq!(log.0.len(), theirs.len());
    }

    let summary = OpenOptions::new().reader(&anchor).unwrap().summary().unwrap();
    assert!(summary.properties.contains(&("records".into(), expected["records"].to_string())));
    assert!(summary.warnings.iter().all(|it| it.flaw == Flaw::UnpairedLink), "{summary:?}");
    if events > 1 {
        let sizes = summary.files.iter().map(|file| file.metadata().unwrap().len());
        assert!(sizes.filter(|&bytes| bytes > 256 << 10).count() >= 2, "files of several chunks");
    }
}

#[test]
fn every_kind_of_record_is_read_as_libotf2_reads_it() {
    (1..=4).for_each(|seed| assert_like_libotf2(seed, 1));
}

#[test]
fn files_of_several_chunks_are_read_as_libotf2_reads_them() {
    assert_like_libotf2(0, 6000);
}

/// The folder of a scene, and that of the case of the same name if `has_case`.
fn folders(name: &str, has_case: bool) -> Vec<PathBuf> {
    static SCENES: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libotf2-scenes");
        if folder.exists() {
            std::fs::remove_dir_all(&folder).unwrap();
        }
        python("scenes.py", &[folder.to_str().unwrap()]).map(|_| folder)
    });
    let case = has_case.then(|| cube_testkit::case(&format!("otf2/{name}"))).flatten();
    let all: Vec<_> = SCENES.iter().map(|scenes| scenes.join(name)).chain(case).collect();
    all.iter().for_each(|folder| assert_streams_like_memory(folder));
    all
}

/// The scene of this name, which has no flaws.
fn scene(name: &str) -> Vec<Trace> {
    sound(folders(name, false))
}

/// The scene, and the case that once showed a fault.
fn scene_and_case(name: &str) -> Vec<Trace> {
    sound(folders(name, true))
}

fn sound(folders: Vec<PathBuf>) -> Vec<Trace> {
    let traces: Vec<_> = folders.iter().map(|folder| Trace::open(folder).unwrap()).collect();
    traces.iter().for_each(|trace| assert_eq!(trace.warnings(), []));
    traces
}

/// The total over all locations of each call path.
fn totals(trace: &Trace, metric: &str, flavour: Flavour) -> Vec<String> {
    let rows = by_path(&crate::whole_profile(trace), metric, flavour);
    rows.iter().map(|(path, row)| format!("{path} {}", row.iter().sum::<f64>())).collect()
}

/// The start, the end and the bytes of each link.
fn links(trace: &Trace) -> Vec<[i64; 3]> {
    let mut links = Vec::new();
    let add = |entity: cube_trace::Entity<'_>| {
        links.extend(entity.link.map(|link| [link.start, link.end, link.bytes as i64]));
        Ok::<_, ()>(())
    };
    trace.try_for_each_entity(add).unwrap();
    links
}

#[test]
fn two_counters_have_their_own_rates_and_metrics() {
    for trace in scene_and_case("two-counters") {
        let rates = [
            "MPI Rank 0/Master thread, PAPI_TOT_CYC per second, 0, 10, 10, 7000",
            "MPI Rank 0/Master thread, PAPI_TOT_INS per second, 0, 10, 10, 5000",
        ];
        assert_eq!(lines(&trace, "Variable"), rates);
        assert_eq!(totals(&trace, "PAPI_TOT_CYC", Flavour::Exclusive), ["main 70000"]);
        assert_eq!(totals(&trace, "PAPI_TOT_INS", Flavour::Exclusive), ["main 50000"]);
    }
}

#[test]
fn a_metric_that_one_location_reads_for_two_others_is_two_variables() {
    for trace in scene("one-metric-of-two-scopes") {
        let expected = [
            "A/Master thread, power of A, 0, 4, 4, 100",
            "A/Master thread, power of B, 0, 4, 4, 101",
        ];
        assert_eq!(lines(&trace, "Variable"), expected);
    }
}

#[test]
fn a_matching_probe_takes_its_message() {
    for trace in scene_and_case("matched-probe") {
        assert_eq!(links(&trace), [[10, 20, 100], [50, 60, 200]]);
    }
    for trace in scene("probe-that-does-not-block") {
        assert_eq!(links(&trace), [[1, 6, 100], [2, 5, 200]]);
    }
}

#[test]
fn a_world_may_list_location_groups_and_a_region_may_be_a_kernel() {
    for trace in scene_and_case("location-groups") {
        assert_eq!(links(&trace), [[10, 20, 100]]);
        let kernel = trace.values().iter().find(|value| value.name == "kern").unwrap();
        let code = kernel.code.as_ref().unwrap();
        assert_eq!([&code.role, &code.paradigm], ["kernel", "openmp target"]);
    }
}

#[test]
fn messages_cross_an_intercommunicator_whose_one_group_is_oneself() {
    for trace in scene("intercommunicator-with-self") {
        let expected = [
            "0, Message, 1, 2, 1, inter, A/Master thread, B/Master thread, tag 7, 8",
            "0, Message, 5, 6, 1, inter, C/Master thread, A/Master thread, tag 7, 9",
        ];
        assert_eq!(lines(&trace, "Link"), expected);
    }
}

#[test]
fn ranks_are_those_of_mpi_or_else_those_in_the_names() {
    for (name, expected) in [("ranks-of-mpi", [1, 2, 0]), ("ranks-in-names", [4, 2, 7])] {
        for trace in scene(name) {
            let processes =
                trace.containers().iter().filter(|it| it.role == cube_trace::Role::Process);
            assert!(processes.map(|it| it.rank.unwrap()).eq(expected), "{name}");
        }
    }
}

#[test]
fn regions_with_the_same_definition_are_one() {
    for trace in scene_and_case("regions-per-rank") {
        assert_eq!(crate::whole_profile(&trace).definitions().cnodes().len(), 2);
        assert_eq!(totals(&trace, "time", Flavour::Inclusive), ["work 20", "work/exchange 5"]);
    }
}

#[test]
fn a_leave_ends_the_region_that_it_names() {
    for folder in folders("overlapping", true) {
        let trace = Trace::open(folder).unwrap();
        let times = ["setup 2", "setup/stopwatch 1", "stopwatch 98"];
        assert_eq!(totals(&trace, "time", Flavour::Inclusive), times);
        let visits = ["setup 1", "setup/stopwatch 1", "stopwatch 0"];
        assert_eq!(totals(&trace, "visits", Flavour::Exclusive), visits);
        let told = warnings(&trace);
        assert!(
            told.len() == 1 && told[0].contains("(setup in MPI Rank 1/Master thread)"),
            "{told:?}"
        );
    }
}

#[test]
fn a_trace_may_end_while_the_measurement_is_off() {
    for trace in scene_and_case("measurement-off") {
        assert_eq!(crate::whole_profile(&trace).definitions().partial_reason(), None);
    }
}

#[test]
fn definitions_may_come_late_or_never() {
    for trace in scene("late-strings") {
        assert_eq!(lines(&trace, "State"), ["Rank 0/Master thread, Region, 0, 5, 5, 0, work"]);
        assert_eq!(lines(&trace, "Container")[2], "rack, node, 0, 5, 5, host");
    }
    if let Some(case) = cube_testkit::case("otf2/late-strings") {
        let trace = Trace::open(case).unwrap();
        assert_eq!(trace.warnings(), []);
        assert_eq!(totals(&trace, "time", Flavour::Inclusive), ["main 196", "main/kern 10"]);
    }
    for folder in folders("undefined-group", true) {
        let trace = Trace::open(folder).unwrap();
        assert_eq!(totals(&trace, "time", Flavour::Exclusive), ["work 5"]);
        assert!(warnings(&trace)[0].starts_with("a definition is missing (location group 0)"));
    }
}

#[test]
fn bytes_count_once_and_undefined_sizes_not_at_all() {
    for trace in scene("transfers") {
        for (metric, bytes) in [
            ("io_bytes_read", 10),
            ("io_bytes_written", 20),
            ("bytes_put", 300),
            ("bytes_get", 400),
            ("bytes_sent", 5001),
            ("bytes_received", 5000),
        ] {
            assert_eq!(
                totals(&trace, metric, Flavour::Exclusive),
                [format!("main {bytes}")],
                "{metric}"
            );
        }
        assert_eq!(lines(&trace, "Event")[1], "MPI Rank 0/Master thread, Event, 2, Complete I/O");
    }
}

#[test]
fn an_untied_task_takes_its_regions_to_another_thread() {
    for trace in scene("untied-task") {
        let report = crate::whole_profile(&trace);
        assert_eq!(by_path(&report, "time", Flavour::Exclusive)["task"], [3.0, 2.0]);
        assert_eq!(by_path(&report, "visits", Flavour::Exclusive)["task"], [0.0, 1.0]);
    }
}
