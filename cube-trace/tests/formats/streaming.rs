//! What is summed up or converted on the way, and parts of a trace, beside the whole in memory.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

use cube_testkit::otf2::scenes::SCENES;
use cube_testkit::otf2::{Archive, ENTER, IRECV, LEAVE, POST, RECV, SEND, TEAM_BEGIN};
use cube_trace::{Dump, Files, Kind, OpenOptions, Profiler, Trace, TraceReader};
use cuber::{Flavour, Report};
use proptest::prelude::*;

use crate::{Memory, SAMPLE, by_path, corpus_traces, dump_with, lines};

fn reader<'a>(files: &'a dyn Files, name: &str) -> TraceReader<'a> {
    OpenOptions::new().reader_in(files, name).unwrap()
}

fn sample() -> Memory {
    Memory([("run.paje".into(), SAMPLE.into())].into())
}

fn scene(at: usize) -> Memory {
    let mut archive = Archive::new(false);
    SCENES[at](&mut archive);
    Memory(archive.files())
}

/// Every cell that is not 0.
fn cells(report: &Report) -> Vec<(String, String, Vec<f64>)> {
    let definitions = report.definitions();
    let mut cells = Vec::new();
    for name in definitions.metrics().map(|id| &definitions.metric(id).name) {
        let rows = by_path(report, name, Flavour::Exclusive).into_iter();
        let filled = rows.filter(|(_, row)| row.iter().any(|&value| value != 0.0));
        cells.extend(filled.map(|(path, row)| (name.clone(), path, row)));
    }
    cells
}

/// The events of Chrome trace JSON, sorted, and without the ids of flows.
fn chrome_events(json: Vec<u8>) -> Vec<String> {
    let mut whole: serde_json::Value = serde_json::from_slice(&json).unwrap();
    let without_id = |event: &mut serde_json::Value| {
        event.as_object_mut().unwrap().remove("id");
        event.to_string()
    };
    let mut events: Vec<_> =
        whole["traceEvents"].as_array_mut().unwrap().iter_mut().map(without_id).collect();
    events.sort();
    events
}

fn assert_like_memory(reader: &TraceReader<'_>) {
    let trace = reader.load().unwrap();
    let summary = reader.summary().unwrap();
    let dump = dump_with(Dump::new(), &trace);
    for kind in Kind::ALL {
        let count = dump.lines().filter(|line| line.starts_with(&format!("{kind:?},"))).count();
        assert_eq!(summary.count(kind), count as u64, "{kind:?}");
    }
    assert_eq!(
        [summary.start, summary.end],
        [trace.start(), trace.end()].map(|it| trace.seconds(it))
    );
    assert_eq!(summary.warnings, trace.warnings());

    match Profiler::new(&trace) {
        Ok(_) => assert_eq!(
            cells(&reader.profile().unwrap().report),
            cells(&crate::whole_profile(&trace))
        ),
        Err(_) => assert!(reader.profile().unwrap_err().to_string().contains("no states")),
    }
    // The order of the two differs, so they are compared as sets, which takes long for many.
    if trace.record_count() < 20_000 {
        let [mut streamed, mut from_memory] = [Vec::new(), Vec::new()];
        reader.chrome_json().unwrap().write(&mut streamed).unwrap().unwrap();
        cube_trace::write_chrome_json(&trace, &mut from_memory).unwrap();
        assert!(chrome_events(streamed) == chrome_events(from_memory));
    }
}

/// The summary, the profile and the export of a trace are those of the same trace in memory.
pub(crate) fn assert_streams_like_memory(path: &Path) {
    assert_like_memory(&OpenOptions::new().reader(path).unwrap());
}

#[test]
fn streams_give_what_memory_gives() {
    assert_like_memory(&reader(&sample(), "run.paje"));
    (0..SCENES.len()).for_each(|at| assert_like_memory(&reader(&scene(at), "run.otf2")));
    for path in [corpus_traces("paje"), corpus_traces("otf2")].concat() {
        assert_streams_like_memory(&path);
    }
}

proptest! {
    #![proptest_config(cube_testkit::seeded(96))]

    #[test]
    fn a_range_has_one_profile_however_it_is_made(
        which in 0..=SCENES.len(), from in -1..6, length in 1..12,
    ) {
        let (files, name) =
            if which == SCENES.len() { (sample(), "run.paje") } else { (scene(which), "run.otf2") };
        let whole = reader(&files, name).load().unwrap();
        let [from, to] = [from, from + length].map(f64::from);
        let Ok(profiler) = Profiler::new(&whole) else { return Ok(()) };
        prop_assume!(whole.ticks(from) <= whole.end());
        let expected = cells(&profiler.report(&whole, "", whole.ticks(from)..whole.ticks(to)));
        let part = reader(&files, name).range(Some(from), Some(to)).unwrap();
        prop_assert_eq!(&cells(&part.profile().unwrap().report), &expected);

        let times = |cells: Vec<(String, _, _)>| -> Vec<_> {
            cells.into_iter().filter(|cell| cell.0 == "time").collect()
        };
        prop_assert_eq!(times(cells(&crate::whole_profile(&part.load().unwrap()))), times(expected));
    }
}

#[test]
fn a_range_keeps_only_what_lies_in_it() {
    let files = sample();
    let part = reader(&files, "run.paje").range(Some(3.5), Some(6.5)).unwrap().load().unwrap();
    let expected = "\
Container, 0, 0, 3.5, 6.5, 3, 0
Container, 0, Host, 3.5, 6.5, 3, node01
Container, node01, Process, 3.5, 6.5, 3, Rank 0
Variable, Rank 0, Memory, 3.5, 4.0, 0.5, 16.0
Variable, Rank 0, Memory, 4.0, 6.5, 2.5, 48.0
Container, Rank 0, Thread, 3.5, 6.5, 3, Main
State, Main, Function, 3.5, 6.5, 3.0, 0.0, main
State, Main, Function, 3.5, 4.0, 0.5, 1.0, solve
State, Main, Function, 6.0, 6.5, 0.5, 1.0, solve
Event, Main, Mark, 5.0, checkpoint
Container, Rank 0, Thread, 3.5, 6.5, 3, Worker
State, Worker, Function, 3.5, 6.5, 3.0, 0.0, solve
";
    assert_eq!(dump_with(Dump::new().decimals(1), &part), expected);
}

#[test]
fn a_counter_grows_evenly_between_its_readings_and_stays_whole() {
    let mut archive = Archive::new(false);
    archive.events(0, &[(0, ENTER, &[0])]);
    cube_testkit::otf2::scenes::metrics(&mut archive);
    archive.events(0, &[(6, LEAVE, &[0])]);
    let files = Memory(archive.files());
    let read = |from, to| {
        let profile = reader(&files, "run.otf2").range(Some(from), Some(to)).unwrap().profile();
        by_path(&profile.unwrap().report, "read", Flavour::Exclusive)["main"][0]
    };
    assert_eq!([read(0.0, 1.0), read(1.0, 3.0), read(3.0, 6.0)], [5.0, 6.0, 3.0]);
}

#[test]
fn some_ranks_come_with_the_links_among_them() {
    let mut archive = Archive::new(false);
    cube_testkit::otf2::scenes::messages(&mut archive);
    let files = Memory(archive.files());
    let part = reader(&files, "run.otf2").ranks([1..=2]).load().unwrap();
    assert_eq!(part.ranks(), [1, 2]);
    assert_eq!(part.warnings(), []);
    let starts: Vec<_> =
        lines(&part, "Link").iter().map(|it| it.split(", ").nth(2).unwrap().to_owned()).collect();
    assert_eq!(starts, ["8", "10", "12"]);
    assert!(!part.files().contains(&"run/0.evt".into()), "other ranks are not even read");
    let error = reader(&files, "run.otf2").ranks([7..=9]).load().unwrap_err();
    assert_eq!(error.to_string(), "run.otf2: the trace has none of these ranks");
}

/// Three ranks pass many messages round, and rank 0 has a receive open all the while.
fn ring(steps: u64) -> Memory {
    let mut archive = Archive::new(false);
    archive.events(0, &[(0, POST, &[1])]);
    for (step, rank) in (0..steps).flat_map(|step| (0..3).map(move |rank| (step, rank))) {
        let time = 10 * step + rank;
        archive.events(
            rank,
            &[(time, ENTER, &[rank]), (time, SEND, &[(rank + 1) % 3, 0, 0, step + 1])],
        );
        archive.events(
            rank,
            &[(time + 5, RECV, &[(rank + 2) % 3, 0, 0, step + 1]), (time + 5, LEAVE, &[rank])],
        );
    }
    archive.events(1, &[(10 * steps, SEND, &[0, 0, 9, steps + 1])]);
    archive.events(0, &[(10 * steps + 4, IRECV, &[1, 0, 9, steps + 1, 1])]);
    Memory(archive.files())
}

#[test]
fn messages_pair_across_rounds_on_any_number_of_threads() {
    let files = ring(12_000);
    let [one, many] = [1, 3].map(|threads| {
        reader(&files, "run.otf2").threads(NonZeroUsize::new(threads).unwrap()).load().unwrap()
    });
    assert_eq!(one.warnings(), []);
    assert!(dump_with(Dump::new(), &one) == dump_with(Dump::new(), &many));
    let mut count = 0;
    let check = |entity: cube_trace::Entity<'_>| {
        if let Some(link) = entity.link {
            assert_eq!([link.start / 10, link.end / 10], [link.bytes as i64 - 1; 2]);
            count += 1;
        }
        Ok::<_, ()>(())
    };
    many.try_for_each_entity(check).unwrap();
    assert_eq!(count, 36_001);
}

#[test]
fn a_worker_that_begins_before_its_master_continues_the_right_call_path() {
    let mut archive = Archive::new(false);
    for (start, caller) in [(0, 1), (10, 2)] {
        archive.events(0, &[(start, ENTER, &[caller])]);
        archive.event(
            0,
            start,
            53,
            &[cube_testkit::otf2::Field::Byte(3), cube_testkit::otf2::Field::N(2)],
        );
        archive.events(
            10,
            &[(start + 1, TEAM_BEGIN, &[7]), (start + 1, ENTER, &[3]), (start + 3, LEAVE, &[3])],
        );
        archive.events(0, &[(start + 2, TEAM_BEGIN, &[7]), (start + 5, LEAVE, &[caller])]);
    }
    let files = Memory(archive.files());
    let reader = reader(&files, "run.otf2");
    assert!(
        by_path(&reader.profile().unwrap().report, "time", Flavour::Exclusive)
            .keys()
            .eq(["a", "a/c", "b", "b/c"])
    );
    assert_like_memory(&reader);
}

#[test]
fn progress_rises_to_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    ring(9000).write_to(folder.path());
    let shares = Mutex::new(Vec::new());
    let note = |share| shares.lock().unwrap().push(share);
    let reader = OpenOptions::new().reader(folder.path()).unwrap().threads(NonZeroUsize::MIN);
    reader.on_progress(&note).profile().unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares[0] < 0.5 && shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn a_profile_is_partial_if_its_trace_has_lost_records() {
    let reason = |files: &Memory, name| {
        let report = reader(files, name).profile().unwrap().report;
        let loaded: Trace = reader(files, name).load().unwrap();
        let from_memory = crate::whole_profile(&loaded);
        assert_eq!(
            report.definitions().partial_reason(),
            from_memory.definitions().partial_reason()
        );
        report.definitions().partial_reason().map(str::to_owned)
    };
    let mut files = ring(3);
    assert_eq!(reason(&files, "run.otf2"), None);
    files.0.get_mut(Path::new("run/1.evt")).unwrap().truncate(60);
    assert_eq!(reason(&files, "run.otf2").unwrap(), "the trace is cut off");
    files.0.remove(Path::new("run/1.evt"));
    assert_eq!(reason(&files, "run.otf2").unwrap(), "a file of the trace is missing");

    let paje = |text: &str| reason(&Memory([("run.paje".into(), text.into())].into()), "run.paje");
    assert_eq!(paje(SAMPLE.trim_end()), None);
    assert_eq!(
        paje(&SAMPLE[..SAMPLE.find("7 4 a F").unwrap()]).unwrap(),
        "the trace ends inside a state"
    );
}
