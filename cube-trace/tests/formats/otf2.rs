//! What each kind of OTF2 record becomes, from traces that the tests write.

use cube_testkit::otf2::Field::{Fixed, N, Text};
use cube_testkit::otf2::scenes::*;
use cube_testkit::otf2::{Archive, ENTER, LEAVE, ORIGIN, RECV, SEND};
use cuber::Flavour;

use crate::{Memory, by_path, lines, open, warnings, whole_profile};

fn read(scene: Scene) -> cube_trace::Trace {
    let [little, big] = [false, true].map(|is_big_endian| {
        let mut archive = Archive::new(is_big_endian);
        scene(&mut archive);
        let trace = open(&Memory(archive.files())).unwrap();
        assert_eq!(trace.warnings(), []);
        trace
    });
    assert_eq!(lines(&little, "State"), lines(&big, "State"));
    big
}

#[test]
fn ids_are_mapped_by_list_or_by_pairs_and_others_stay() {
    let trace = read(mapped);
    let expected = [
        "Rank 1/T1, Region, 0, 3, 3, 0, c",
        "Rank 1/T1, Region, 1, 2, 1, 1, b",
        "Rank 2/T2, Region, 0, 3, 3, 0, main",
        "Rank 2/T2, Region, 1, 2, 1, 1, a",
    ];
    assert_eq!(lines(&trace, "State"), expected);
    let expected = [
        "0, node, 0, 3, 3, host",
        "host, Process, 0, 3, 3, Rank 0",
        "Rank 0, Thread, 0, 3, 3, Rank 0/T0, 0",
    ];
    assert_eq!(lines(&trace, "Container")[1..4], expected);
}

#[test]
fn clocks_are_corrected_between_and_beyond_their_offsets() {
    let trace = read(|archive| {
        for (time, offset) in [(100, -10_i64), (200, 10), (300, 0)] {
            archive.define_locally(0, 6, &[Fixed(ORIGIN + time), N(offset as u64), Fixed(0)]);
        }
        archive.events(
            0,
            &[(50, ENTER, &[0]), (175, ENTER, &[1]), (253, LEAVE, &[1]), (400, LEAVE, &[0])],
        );
    });
    let expected =
        ["Rank 0/T0, Region, 30, 390, 360, 0, main", "Rank 0/T0, Region, 180, 258, 78, 1, a"];
    assert_eq!(lines(&trace, "State"), expected);
}

#[test]
fn a_suspended_task_takes_no_time_and_is_visited_once() {
    let report = whole_profile(&read(tasks));
    let on_first = |metric| -> Vec<_> {
        let rows = by_path(&report, metric, Flavour::Exclusive);
        rows.iter().map(|(path, row)| format!("{path} {}", row[0])).collect()
    };
    assert_eq!(on_first("time"), ["main 2", "main/a 3", "main/a/b 2", "main/c 2"]);
    assert_eq!(on_first("visits"), ["main 1", "main/a 1", "main/a/b 1", "main/c 1"]);
}

#[test]
fn workers_continue_the_call_path_of_their_fork() {
    let trace = read(teams);
    assert_eq!(
        lines(&trace, "State")[4..],
        ["Rank 0/T10, Region, 1, 3, 2, 0, c", "Rank 0/T10, Region, 11, 14, 3, 0, c"]
    );
    assert_eq!(
        lines(&trace, "Event"),
        ["Rank 0/T0, Event, 0, Fork, 2", "Rank 0/T0, Event, 10, Fork, 2"]
    );
    let times = by_path(&whole_profile(&trace), "time", Flavour::Exclusive);
    let times: Vec<_> = times.iter().map(|(path, row)| (path.as_str(), row[0], row[1])).collect();
    assert_eq!(times, [("a", 4.0, 0.0), ("a/c", 1.0, 2.0), ("b", 4.0, 0.0), ("b/c", 1.0, 3.0)]);
}

#[test]
fn messages_pair_as_mpi_pairs_them() {
    let trace = read(messages);
    let expected = [
        "0, Message, 2, 5, 3, world, Rank 0/T0, Rank 1/T1, tag 5, 100",
        "0, Message, 3, 4, 1, world, Rank 0/T0, Rank 1/T1, tag 5, 200",
        "0, Message, 6, 7, 1, reversed, Rank 0/T10, Rank 2/T2, tag 5, 300",
        "0, Message, 8, 9, 1, self, Rank 2/T2, Rank 2/T2, tag 0, 400",
        "0, Message, 10, 11, 1, inter, Rank 2/T2, Rank 1/T1, tag 1, 500",
        "0, Message, 12, 13, 1, Communicator 4, Rank 1/T1, Rank 2/T2, tag 2, 600",
    ];
    assert_eq!(lines(&trace, "Link"), expected);
}

#[test]
fn counters_become_rates_and_gauges_are_scaled() {
    let expected = [
        "Rank 0/T0, read per second, 0, 2, 2, 5",
        "Rank 0/T0, read per second, 2, 6, 4, 1",
        "Rank 0/T0, heap, 0, 2, 2, 1024",
        "Rank 0/T0, heap, 2, 6, 4, -2048",
        "Rank 0/T0, heap, 6, 6, 0, 3072",
        "Rank 0/T0, load, 0, 2, 2, 5",
        "Rank 0/T0, load, 2, 6, 4, 7",
    ];
    assert_eq!(lines(&read(metrics), "Variable"), expected);
}

#[test]
fn states_carry_their_details_and_show_the_measurement_itself() {
    let expected = [
        "Rank 0/T0, Region, 0, 9, 9, 0, solver",
        "Rank 0/T0, Region, 1, 6, 5, 1, a, 64, size, -3",
        "Rank 0/T0, Region, 2, 5, 3, 2, b, bcast, world, 2, 0, 8",
        "Rank 0/T0, Region, 2, 4, 2, 3, TRACE BUFFER FLUSH",
        "Rank 0/T0, Region, 7, 8, 1, 1, MEASUREMENT OFF",
    ];
    assert_eq!(lines(&read(details), "State"), expected);
}

#[test]
fn calling_contexts_become_states() {
    let expected = [
        "Rank 2/T12, Region, 0, 6, 6, 0, main",
        "Rank 2/T12, Region, 0, 3, 3, 1, a",
        "Rank 2/T12, Region, 0, 2, 2, 2, b",
        "Rank 2/T12, Region, 3, 5, 2, 1, c",
    ];
    assert_eq!(lines(&read(samples), "State"), expected);
}

#[test]
fn unknown_records_and_fields_are_skipped_by_their_length() {
    let (mut archive, long) = (Archive::new(false), "x".repeat(300));
    archive.define(200, &[Text(&long)]);
    archive.events(0, &[(0, ENTER, &[0]), (1, SEND, &[1, 0, 0, 8, 77, 77])]);
    archive.event(0, 1, 200, &[Text(&long)]);
    archive.events(0, &[(2, LEAVE, &[0])]);
    archive.events(1, &[(2, RECV, &[0, 0, 0, 8])]);
    let trace = open(&Memory(archive.files())).unwrap();
    assert_eq!(lines(&trace, "State"), ["Rank 0/T0, Region, 0, 2, 2, 0, main"]);
    assert_eq!(lines(&trace, "Link").len(), 1);
    assert_eq!(
        warnings(&trace),
        ["a record is of an unknown kind (event 200 in main in Rank 0/T0); it is skipped"]
    );
}

#[test]
fn events_that_do_not_add_up_are_reported() {
    let mut archive = Archive::new(false);
    archive.events(
        0,
        &[(0, LEAVE, &[1]), (1, ENTER, &[0]), (2, LEAVE, &[2]), (3, SEND, &[1, 0, 4, 8])],
    );
    let causes = [
        "left that is not open (a in Rank 0/T0)",
        "never left, so the trace may be cut off (main in Rank 0/T0)",
        "one end (the send of tag 4 from Rank 0 to Rank 1)",
    ];
    let told = warnings(&open(&Memory(archive.files())).unwrap());
    assert!(
        told.len() == 3 && told.iter().zip(causes).all(|(it, cause)| it.contains(cause)),
        "{told:?}"
    );
}
