//! What each kind of OTF2 record becomes, from traces that the tests write.

use cuber::Flavour;

use crate::archive::Field::{Byte, Fixed, N, Text};
use crate::archive::{Archive, NONE, ORIGIN, open};
use crate::{by_path, lines, warnings, whole_profile};

pub(crate) const ENTER: u8 = 12;
pub(crate) const LEAVE: u8 = 13;
const SEND: u8 = 14;
const ISEND: u8 = 15;
const POST: u8 = 17;
const RECV: u8 = 18;
const IRECV: u8 = 19;
const CANCEL: u8 = 21;
const TEAM_BEGIN: u8 = 55;
const TEAM_END: u8 = 56;
const SWITCH: u8 = 60;

/// A change to a fresh archive, so that the tests of damage can make all of them at once.
type Scene = fn(&mut Archive);
pub(crate) const SCENES: [Scene; 7] = [mapped, tasks, teams, messages, metrics, details, samples];

fn read(scene: Scene) -> cube_trace::Trace {
    let [little, big] = [false, true].map(|is_big_endian| {
        let mut archive = Archive::new(is_big_endian);
        scene(&mut archive);
        archive.read()
    });
    assert_eq!(lines(&little, "State"), lines(&big, "State"));
    big
}

fn mapped(archive: &mut Archive) {
    archive.define_locally(1, 5, &[Byte(3), N(2), Byte(0), N(3), N(2)]);
    archive.define_locally(2, 5, &[Byte(3), N(1), Byte(1), N(700), N(1)]);
    archive.events(1, &[(0, ENTER, &[0]), (1, ENTER, &[1]), (2, LEAVE, &[1]), (3, LEAVE, &[0])]);
    archive
        .events(2, &[(0, ENTER, &[0]), (1, ENTER, &[700]), (2, LEAVE, &[700]), (3, LEAVE, &[0])]);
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

/// Task 1 is suspended inside `b` while task 2 runs.
fn tasks(archive: &mut Archive) {
    archive.events(
        0,
        &[(0, ENTER, &[0]), (1, SWITCH, &[0, 0, 1]), (1, ENTER, &[1]), (2, ENTER, &[2])],
    );
    archive.events(0, &[(3, SWITCH, &[0, 0, 2]), (3, ENTER, &[3]), (5, LEAVE, &[3])]);
    archive.events(0, &[(5, SWITCH, &[0, 0, 1]), (6, LEAVE, &[2]), (8, LEAVE, &[1])]);
    archive.events(0, &[(8, SWITCH, &[0, 0, 0]), (9, LEAVE, &[0])]);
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

/// The same team runs `c`, once from `a` and once from `b`.
fn teams(archive: &mut Archive) {
    for (start, caller) in [(0, 1), (10, 2)] {
        archive.events(0, &[(start, ENTER, &[caller])]);
        archive.event(0, start, 53, &[Byte(3), N(2)]);
        for (location, end) in [(0, start + 2), (10, start + 2 + caller)] {
            archive.events(location, &[(start, TEAM_BEGIN, &[7]), (start + 1, ENTER, &[3])]);
            archive.events(location, &[(end, LEAVE, &[3]), (end, TEAM_END, &[7])]);
        }
        archive.events(0, &[(start + 5, LEAVE, &[caller])]);
    }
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

fn messages(archive: &mut Archive) {
    archive.communicator(1, "reversed", 5, &[2, 0]);
    archive.communicator(2, "self", 6, &[]);
    archive.group(3, 5, &[1], 0);
    let name = archive.string("inter");
    archive.define(43, &[N(3), name, N(1), N(3), N(0), N(0)]);
    archive.group(4, 5, &[2, 1], 1);
    archive.define(22, &[N(4), N(NONE), N(4), N(NONE)]);
    // The receive that is posted first gets the first message, though it completes last.
    archive.events(0, &[(1, ISEND, &[1, 0, 5, 99, 8]), (1, CANCEL, &[8])]);
    archive.events(0, &[(2, SEND, &[1, 0, 5, 100]), (3, ISEND, &[1, 0, 5, 200, 9])]);
    archive.events(1, &[(0, POST, &[1]), (0, POST, &[2]), (4, IRECV, &[0, 0, 5, 200, 2])]);
    archive.events(1, &[(5, IRECV, &[0, 0, 5, 100, 1])]);
    // From a worker thread, with ranks that are not those of the world.
    archive.events(10, &[(6, SEND, &[0, 1, 5, 300])]);
    archive.events(
        2,
        &[(7, RECV, &[1, 1, 5, 300]), (8, SEND, &[0, 2, 0, 400]), (9, RECV, &[0, 2, 0, 400])],
    );
    archive.events(2, &[(10, SEND, &[0, 3, 1, 500]), (13, RECV, &[1, 4, 2, 600])]);
    archive.events(1, &[(11, RECV, &[0, 3, 1, 500]), (12, SEND, &[2, 4, 2, 600])]);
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

fn metrics(archive: &mut Archive) {
    let unit = archive.string("B");
    for (id, (name, mode, exponent)) in
        (0..).zip([("read", 0, 0), ("heap", 0x31, 10), ("load", 0x21, 0)])
    {
        let name = archive.string(name);
        archive.define(
            19,
            &[N(id), name, name, Byte(0), Byte(mode), Byte(4), Byte(0), N(exponent), unit],
        );
    }
    archive.define(20, &[N(0), Byte(3), N(0), N(1), N(2), Byte(0)]);
    archive.define(21, &[N(1), N(0), N(0), Byte(0), N(0)]);
    for (time, read, heap, load) in [(0, 0, 1, 9.0), (2, 10, -2, 5.0), (6, 14, 3, 7.0_f64)] {
        let values = [N((1 << 60) + read), N(i64::cast_unsigned(heap)), N(load.to_bits())];
        archive.event(
            0,
            time,
            31,
            &[&[N(1), Byte(3), Byte(4), Byte(8), Byte(10)], &values[..]].concat(),
        );
    }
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

fn details(archive: &mut Archive) {
    let [program, size, level] = ["/opt/solver", "size", "level"].map(|text| archive.string(text));
    archive.define(11, &[N(0), size, Byte(4)]);
    archive.define(23, &[N(0), level, Byte(1)]);
    archive.event(0, 0, 83, &[program, N(0)]);
    archive.event(
        0,
        1,
        6,
        &[N(3), N(0), Byte(4), N(64), N(0), Byte(14), N(1), N(0), Byte(11), size],
    );
    archive.events(0, &[(1, ENTER, &[1]), (1, 33, &[0, -3_i64 as u64])]);
    archive.event(0, 2, 10, &[Fixed(ORIGIN + 4)]);
    archive.events(0, &[(2, ENTER, &[2])]);
    archive.event(0, 5, 23, &[Byte(1), N(0), N(2), N(0), N(8)]);
    archive.events(0, &[(5, LEAVE, &[2]), (6, LEAVE, &[1])]);
    archive.event(0, 7, 11, &[Byte(2)]);
    archive.event(0, 8, 11, &[Byte(1)]);
    archive.events(0, &[(9, 84, &[0])]);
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

/// The calling contexts are main, main/a, main/a/b and main/c.
fn samples(archive: &mut Archive) {
    for (id, parent) in [(0, NONE), (1, 0), (2, 1), (3, 0)] {
        archive.define(34, &[N(id), N(id), N(NONE), N(parent)]);
    }
    archive.events(12, &[(0, 68, &[2, 4, 0]), (1, 68, &[2, 0, 0]), (2, 68, &[1, 1, 0])]);
    archive.events(12, &[(3, 66, &[3, 2]), (5, 67, &[3]), (6, 68, &[NONE, 1, 0])]);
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
    let trace = open(&archive.files()).unwrap();
    assert_eq!(lines(&trace, "State"), ["Rank 0/T0, Region, 0, 2, 2, 0, main"]);
    assert_eq!(lines(&trace, "Link").len(), 1);
    assert_eq!(warnings(&trace), ["a record is of an unknown kind (event 200); it is skipped"]);
}

#[test]
fn events_that_do_not_add_up_are_reported() {
    let mut archive = Archive::new(false);
    archive.events(
        0,
        &[(0, LEAVE, &[1]), (1, ENTER, &[0]), (2, LEAVE, &[2]), (3, SEND, &[1, 0, 4, 8])],
    );
    let causes = [
        "none is open (a in T0)",
        "not the innermost (b in T0)",
        "one end (tag 4 from Rank 0 to Rank 1)",
    ];
    let told = warnings(&open(&archive.files()).unwrap());
    assert!(
        told.len() == 3 && told.iter().zip(causes).all(|(it, cause)| it.contains(cause)),
        "{told:?}"
    );
}
