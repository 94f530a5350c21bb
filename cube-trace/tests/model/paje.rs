use cube_trace::{Flaw, OpenOptions, Trace};

use crate::text::{Memory, entities, line, read, read_with, warnings, with_header};

const RECORDS: &str = r#"set 1 a S w # a comment
push+ "halo # exchange" 4096 S a 2
push 2 a S zero
pop 2 a S
pop 3 a S surplus
push 4 a S ""
set 5 a S idle
reset 6 a S
reset 6 a S

event 1.5 "Rank B" E tick
= 1 b V 10
+= 2 b V 5
-= 2 b V 1
receive 3 0 L b m k
send 4 0 L a m k 64
send 5 0 L a m k 1
send 6 0 L a m k 2
receive 7 0 L b m k
receive 7.5 0 L b m k
push 7 b S last
destroy 8 b P
destroy 9 a P
"#;

#[test]
fn every_kind_of_record_has_its_meaning() {
    let trace = read(&with_header(RECORDS)).unwrap();
    let expected = [
        "Rank A 1-5 depth 0 hard work",
        "Rank A 2-3 depth 1 halo # exchange Bytes=4096",
        "Rank A 2-2 depth 2 zero",
        "Rank A 4-5 depth 1 ",
        "Rank A 5-6 depth 0 idle",
        "Rank B at 1.5 tick",
        "Rank B 1-2 = 10",
        "Rank B 2-8 = 14",
        "Rank A > Rank B 4-3 k 64",
        "Rank A > Rank B 5-7 k 1",
        "Rank A > Rank B 6-7.5 k 2",
        "Rank B 7-8 depth 0 last",
    ];
    assert_eq!(entities(&trace), expected);
    assert_eq!(trace.values()[0].color, Some([0, 128, 255]));
    assert_eq!((trace.seconds(trace.end()), warnings(&trace)), (9.0, vec![]));
}

#[test]
fn line_ends_marks_and_old_names_change_nothing() {
    let text = with_header(RECORDS);
    let variants = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        text.replace("% ", "%\t").replace("%E", " % E").replace('\n', " \t\n\n"),
        text.replace("% Start", "% Source").replace("% End", "% Dest"),
        text.replace("% Type", "% EntityType").replace("% Alias", "% NewType"),
        "# longer than a chunk\n".repeat(20_000) + &text,
    ];
    for variant in variants {
        let trace = read(&variant).unwrap();
        assert_eq!((entities(&trace), warnings(&trace)), (entities(&read(&text).unwrap()), vec![]));
    }
}

#[test]
fn a_malformed_line_is_named_by_its_number() {
    let cases = [
        ("jump 1 a S w", "the event id `jump` is not defined"),
        ("push 1 a S", "PajePushState needs 4 values, and has 3"),
        ("push 1,5 a S w", "the time `1,5` is not a number"),
        ("push nan a S w", "the time `nan` is not a number"),
        ("push 1e30 a S w", "the time 1e30 is too large"),
        ("push 1 c S w", "the container `c` is not defined"),
        ("push 1 a T w", "the type `T` is not defined"),
        ("push 1 a V w", "`Load` is no state type"),
        ("push 1 0 S w", "the type `State` is not a child of `0`, the type of `0`"),
        ("push 1 a S \"w", "a quote is not closed"),
        ("= 1 a V much", "the value `much` is not a number"),
        ("create 1 a P 0 Again", "the container `a` is defined twice"),
        ("%EventDef PajePopState pop", "the event id pop is defined twice"),
    ];
    for (record, cause) in cases {
        let error = read(&with_header(&format!("\n{record}\nreset 2 a S\n"))).unwrap_err();
        assert_eq!(error.to_string(), format!("t.paje: line {}: {cause}", line(2)));
    }
    let error = read("%EventDef PajePopState 1\n% Time date\n%EndEventDef\n").unwrap_err();
    assert_eq!(error.to_string(), "t.paje: line 3: PajePopState lacks the field Type");
    for other in ["", "hello", "<xml>\n"] {
        assert!(read(other).unwrap_err().to_string().starts_with("t.paje: not a Pajé trace"));
    }
}

#[test]
fn flaws_are_mended_and_counted_unless_loading_is_strict() {
    let cases = [
        ("pop 1 a S\npop 2 a S\n", Flaw::StrayPop, 1, 2, &[][..]),
        ("= 2 a V 1\n= 1 a V 3\n", Flaw::TimeRunsBackwards, 2, 1, &["Rank A 2-2 = 3"]),
        ("+= 1 a V 2\n", Flaw::UnsetVariable, 1, 1, &["Rank A 1-1 = 2"]),
        ("\nreceive 1 0 L b m k\nsend 1 0 L a m j 0\n", Flaw::UnpairedLink, 2, 2, &[]),
        ("%EventDef Novel n\n%EndEventDef\nn\n", Flaw::UnknownRecord, 3, 1, &[]),
        ("event 1 a E x\npush 2 a", Flaw::CutOff, 2, 1, &["Rank A at 1 x"]),
    ];
    for (records, flaw, first, count, expected) in cases {
        let (text, first) = (with_header(records), line(first));
        let trace = read(&text).unwrap();
        let found: Vec<_> =
            trace.warnings().iter().map(|it| (it.flaw, it.line, it.count)).collect();
        assert_eq!(found, [(flaw, Some(first as u64), count)]);
        assert_eq!(entities(&trace), expected);
        let error = read_with(OpenOptions::new().strict(true), &text).unwrap_err();
        assert!(error.to_string().starts_with(&format!("t.paje: line {first}: ")), "{error}");
    }
}

#[test]
fn a_trace_cut_anywhere_opens_and_says_so() {
    let text = with_header(RECORDS);
    for length in "%E".len()..text.len() - 1 {
        let cut = &text[..length];
        let trace = read(cut).unwrap_or_else(|error| panic!("{error} in\n{cut}"));
        let says_so = warnings(&trace).iter().any(|warning| warning.contains("cut off"));
        // Nothing tells a cut between two records, or two definitions, from a short trace.
        assert!(says_so || cut.ends_with('\n') || trace.containers().len() == 1, "{cut}");
    }
    let trace = read(&with_header("push 1 a S w\nevent 2 b E x\n")).unwrap();
    let told = "a state is never left, so the trace may be cut off (hard work in Rank A); it ends with the trace";
    assert_eq!(warnings(&trace), [told]);
}

#[test]
fn times_keep_their_digits_at_any_size() {
    let duration = |options, start: &str, end: &str| {
        let text = with_header(&format!("push {start} a S w\npop {end} a S\n"));
        let trace = read_with(options, &text).unwrap();
        let state = trace.states(cube_trace::TrackId::new(0))[0];
        trace.seconds(state.end - state.start)
    };
    let plain = OpenOptions::new();
    assert_eq!(duration(plain, "1700000000.000000001", "1700000000.000000004"), 3e-9);
    assert_eq!(duration(plain, "1700000000000000001", "1700000000000000004"), 3.0);
    assert_eq!(duration(plain, "0.000000000001", "4e-12"), 3e-12);
    assert_eq!(duration(plain, "-.5", "+2.5"), 3.0);
    assert_eq!(duration(plain.units_per_second(1e3), "1", "4"), 3e-3);
}

#[test]
fn further_files_inherit_the_header_and_stay_in_the_folder() {
    let main = with_header("file a P a.paje\nfile b P ../b.paje\nfile b P t.paje\n");
    let part = "event 1 a E x\nfile a P a.paje\n";
    let files = [("run/t.paje", &*main), ("run/a.paje", part), ("run/../b.paje", part)];
    let trace = OpenOptions::new().open_in(&Memory(&files), "run/t.paje").unwrap();
    assert_eq!(entities(&trace), ["Rank A at 1 x"]);
    assert!(warnings(&trace)[0].contains("../b.paje is outside the trace's folder"));
}

#[test]
fn deep_nesting_needs_no_recursion() {
    let trace = read(&with_header(&("push 1 a S w\n".repeat(100_000) + "reset 2 a S\n"))).unwrap();
    assert_eq!(entities(&trace).last().unwrap(), "Rank A 1-2 depth 99999 hard work");
}

#[test]
fn real_traces_have_the_entities_that_pj_dump_counts() {
    let Some(corpus) = cube_testkit::corpus() else { return };
    let open = |name| Trace::open(corpus.join(format!("paje/{name}.trace"))).unwrap();
    let counts = [
        ("native_sample", 14, 3318 + 2 + 880),
        ("simu-mardi", 307, 13620 + 507 + 405),
        ("g5k", 4798, 7812 + 6314),
        ("ms", 16, 2 + 384 + 17),
        // pj_dump prints only three of the six links, which all start and end at 0.
        ("simgrid-fg126", 7, 12 + 6),
        ("replay_output_shurakai_extract", 2, 10),
        ("links", 4, 2),
    ];
    for (name, containers, count) in counts {
        let trace = open(name);
        let found = (trace.containers().len(), entities(&trace).len(), warnings(&trace));
        assert_eq!(found, (containers, count, vec![]), "{name}");
    }
    assert!(warnings(&open("native_paje"))[0].starts_with("line 1936: time runs backwards"));
}
