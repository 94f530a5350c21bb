//! Small traces that between them hold every kind of record that the reader knows.

use super::Field::{Byte, Fixed, N};
use super::*;

/// A change to a fresh archive.
pub type Scene = fn(&mut Archive);
pub const SCENES: [Scene; 7] = [mapped, tasks, teams, messages, metrics, details, samples];

pub fn mapped(archive: &mut Archive) {
    archive.define_locally(1, 5, &[Byte(3), N(2), Byte(0), N(3), N(2)]);
    archive.define_locally(2, 5, &[Byte(3), N(1), Byte(1), N(700), N(1)]);
    archive.events(1, &[(0, ENTER, &[0]), (1, ENTER, &[1]), (2, LEAVE, &[1]), (3, LEAVE, &[0])]);
    archive
        .events(2, &[(0, ENTER, &[0]), (1, ENTER, &[700]), (2, LEAVE, &[700]), (3, LEAVE, &[0])]);
}

/// Task 1 is suspended inside `b` while task 2 runs.
pub fn tasks(archive: &mut Archive) {
    archive.events(
        0,
        &[(0, ENTER, &[0]), (1, SWITCH, &[0, 0, 1]), (1, ENTER, &[1]), (2, ENTER, &[2])],
    );
    archive.events(0, &[(3, SWITCH, &[0, 0, 2]), (3, ENTER, &[3]), (5, LEAVE, &[3])]);
    archive.events(0, &[(5, SWITCH, &[0, 0, 1]), (6, LEAVE, &[2]), (8, LEAVE, &[1])]);
    archive.events(0, &[(8, SWITCH, &[0, 0, 0]), (9, LEAVE, &[0])]);
}

/// The same team runs `c`, once from `a` and once from `b`.
pub fn teams(archive: &mut Archive) {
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

pub fn messages(archive: &mut Archive) {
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

pub fn metrics(archive: &mut Archive) {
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
        let values = [(4, (1 << 60) + read), (8, i64::cast_unsigned(heap)), (10, load.to_bits())];
        let mut fields = vec![N(1), Byte(3)];
        fields.extend(values.into_iter().flat_map(|(kind, bits)| [Byte(kind), N(bits)]));
        archive.event(0, time, 31, &fields);
    }
}

pub fn details(archive: &mut Archive) {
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

/// The calling contexts are main, main/a, main/a/b and main/c.
pub fn samples(archive: &mut Archive) {
    for (id, parent) in [(0, NONE), (1, 0), (2, 1), (3, 0)] {
        archive.define(34, &[N(id), N(id), N(NONE), N(parent)]);
    }
    archive.events(12, &[(0, 68, &[2, 4, 0]), (1, 68, &[2, 0, 0]), (2, 68, &[1, 1, 0])]);
    archive.events(12, &[(3, 66, &[3, 2]), (5, 67, &[3]), (6, 68, &[NONE, 1, 0])]);
}
