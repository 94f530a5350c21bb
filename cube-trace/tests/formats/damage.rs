//! Traces that are cut off, incomplete or damaged.

use std::path::Path;

use cube_testkit::otf2::Field::{Byte, N};
use cube_testkit::otf2::{Archive, CHUNK_BYTES, ENTER, LEAVE, NONE};
use cube_trace::{ErrorKind, Flaw, OpenOptions, Trace};

use crate::{Memory, SAMPLE, lines, open, read_paje, warnings};

/// Location 0 calls `a` 40 times from `main`, and location 1 runs longer.
fn calls() -> Memory {
    let mut archive = Archive::new(false);
    archive.events(0, &[(0, ENTER, &[0])]);
    (1..=40).for_each(|at| archive.events(0, &[(2 * at, ENTER, &[1]), (2 * at + 1, LEAVE, &[1])]));
    archive.events(0, &[(90, LEAVE, &[0])]);
    archive.events(1, &[(0, ENTER, &[0]), (99, LEAVE, &[0])]);
    Memory(archive.files())
}

fn changed(mut files: Memory, file: &str, change: impl FnOnce(&mut Vec<u8>)) -> Memory {
    change(files.0.get_mut(Path::new(file)).unwrap());
    files
}

fn is_cut_off(trace: &Trace, file: &str) -> bool {
    trace.warnings().iter().any(|it| it.flaw == Flaw::CutOff && it.subject.contains(file))
}

#[test]
fn events_that_are_cut_anywhere_open_as_far_as_they_go() {
    let (files, mut before) = (calls(), 0);
    let whole = lines(&open(&files).unwrap(), "State");
    // The last byte follows the mark that ends the file.
    for length in 0..files.0[Path::new("run/0.evt")].len() - 1 {
        let files = changed(files.clone(), "run/0.evt", |bytes| bytes.truncate(length));
        let trace = open(&files).unwrap();
        assert!(is_cut_off(&trace, "run/0.evt") && trace.warnings().len() == 1, "{length}");
        let states = lines(&trace, "State");
        assert!(states.len() >= before && states.last() == whole.last(), "{length}");
        // Only the states that were open differ, and none outlasts its location's last event.
        assert!(states.iter().filter(|state| !whole.contains(state)).count() <= 2);
        assert_eq!(states.iter().filter(|state| state.contains("99")).count(), 1);
        before = states.len();
        assert!(OpenOptions::new().strict(true).open_in(&files, "run.otf2").is_err());
    }
    assert_eq!(before, whole.len());
}

#[test]
fn definitions_that_are_cut_anywhere_say_so() {
    let files = calls();
    for file in ["run.otf2", "run.def", "run/0.def"] {
        for length in 7..files.0[Path::new(file)].len() - 1 {
            match open(&changed(files.clone(), file, |bytes| bytes.truncate(length))) {
                Ok(trace) => assert!(is_cut_off(&trace, file), "{file} {length}"),
                Err(error) => assert_eq!(error.to_string(), format!("{file}: the file is cut off")),
            }
        }
    }
}

#[test]
fn a_location_without_one_of_its_files_is_left_out() {
    for file in ["run/0.evt", "run/0.def"] {
        let mut files = calls();
        files.0.remove(Path::new(file));
        let trace = open(&files).unwrap();
        assert_eq!(lines(&trace, "State"), ["Rank 1/T1, Region, 0, 99, 99, 0, main"]);
        assert!(warnings(&trace)[0].contains(&format!("cannot be read ({file}")));
    }
}

#[test]
fn damage_is_named_by_file_place_and_cause() {
    let error = |file, at: usize, byte| {
        open(&changed(calls(), file, |bytes| bytes[at] = byte)).unwrap_err().to_string()
    };
    assert_eq!(error("run.otf2", 2, b'X'), "run.otf2: this is not the anchor of an OTF2 trace");
    assert!(error("run.otf2", 28, 2).starts_with("run.otf2: traces in SIONlib containers"));
    assert_eq!(
        error("run/0.evt", CHUNK_BYTES, 9),
        "run/0.evt: byte 400: no chunk of OTF2 starts here"
    );
    assert_eq!(error("run/0.evt", 40, 77), "run/0.evt: byte 38: region 77 is not defined");
    assert_eq!(
        error("run/0.evt", 39, 7),
        "run/0.evt: byte 38: a number of 4 bytes is said to have 7"
    );
    assert!(
        error("run/0.evt", 38, 0).starts_with("run/0.evt: the chunk at byte 0 ends after event 1,")
    );
}

#[test]
fn a_count_that_the_file_cannot_hold_reserves_nothing() {
    let mut archive = Archive::new(false);
    archive.define_locally(0, 5, &[Byte(3), N(1 << 60), Byte(0), N(1)]);
    let error = open(&Memory(archive.files())).unwrap_err();
    assert_eq!(error.to_string(), "run/0.def: byte 18: a record ends before its last field");
}

#[test]
fn few_events_cannot_stand_for_endless_states() {
    let (mut archive, depth) = (Archive::new(false), 4000);
    (0..depth).for_each(|id| archive.define(34, &[N(id), N(0), N(NONE), N(id.wrapping_sub(1))]));
    (0..depth).for_each(|time| archive.events(0, &[(time, 68, &[depth - 1, depth, 0])]));
    assert_eq!(open(&Memory(archive.files())).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_paje_trace_that_is_cut_in_any_line_of_events_says_so() {
    let first = SAMPLE.find("6 0 a F main\n").unwrap() + "6 0 a F main\n".len();
    for length in first..SAMPLE.len() - 1 {
        let trace = read_paje(&SAMPLE.as_bytes()[..length]).unwrap();
        assert!(warnings(&trace).iter().any(|it| it.contains("cut off")), "{length}");
        assert!(lines(&trace, "State")[0].ends_with("main"));
    }
}

#[test]
fn a_malformed_paje_line_is_named_by_its_number() {
    let number = SAMPLE.lines().position(|line| line == "7 4 a F").unwrap() + 1;
    for line in ["7 4 a", "7 four a F", "7 4 nobody F", "7 4 a M", "77 4 a F", "6 4 a F \"open"] {
        let error = read_paje(SAMPLE.replace("7 4 a F", line)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("run.paje: line {number}: ")), "{error}");
    }
}

#[test]
fn lines_that_end_in_cr_alone_are_refused_with_the_cause() {
    for start in ["", "# a comment\n"] {
        let error = read_paje(format!("{start}{SAMPLE}").replace('\n', "\r")).unwrap_err();
        assert!(error.to_string().contains("CR alone"), "{error}");
    }
}
