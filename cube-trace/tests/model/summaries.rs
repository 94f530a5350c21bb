//! Whatever comes from a summary equals what a pass over all records gives.

use std::collections::BTreeMap;
use std::ops::Range;

use cube_trace::{Builder, Change, ContainerId, Content, Kind, Link, Share, StackId, States};
use cube_trace::{Time, Trace, TrackId, Type, TypeId, Value, ValueId};
use proptest::collection::vec;
use proptest::prelude::*;

const TRACK: TrackId = TrackId::new(0);

/// A trace of one track, with a record for each pause and choice.
fn build(kind: Kind, moves: &[(Time, u8)], add: impl Fn(&mut Builder, Time, u8)) -> Trace {
    Trace::build(1.0, |builder| {
        let type_id = builder.add_type(Type::new("type", kind, TypeId::ROOT));
        for name in ["a", "b"] {
            builder.add_value(Value::new(name, type_id));
        }
        builder.track(ContainerId::ROOT, type_id);
        let mut time = 0;
        for &(pause, choice) in moves {
            time += pause;
            add(builder, time, choice);
        }
    })
}

fn step(builder: &mut Builder, time: Time, choice: u8) {
    let value = ValueId::new(usize::from(choice % 2));
    match choice {
        0 => builder.set(TRACK, time, value),
        1 => builder.unwind(TRACK, time, 1),
        2..50 if builder.height(TRACK) < 3 => builder.push(TRACK, time, value),
        _ => builder.pop(TRACK, time),
    }
}

type Sums = BTreeMap<StackId, (Time, u32)>;

fn add(sums: &mut Sums, stack: StackId, ticks: Time, visits: u32) {
    if stack != StackId::EMPTY && (ticks, visits) != (0, 0) {
        let sum = sums.entry(stack).or_default();
        *sum = (sum.0 + ticks, sum.1 + visits);
    }
}

fn overlap(range: &Range<Time>, start: Time, end: Time) -> Time {
    (end.min(range.end) - start.max(range.start)).max(0)
}

fn plain_sums(states: &States, range: Range<Time>) -> Sums {
    let mut sums = Sums::new();
    for (step, &next) in states.steps().zip(states.times().iter().skip(1)) {
        let is_visit = step.change == Change::Enter && range.contains(&step.time);
        add(&mut sums, step.stack, overlap(&range, step.time, next), is_visit.into());
    }
    sums
}

fn moves() -> impl Strategy<Value = Vec<(Time, u8)>> {
    vec((prop_oneof![50 => 0..4_i64, 1 => 0..200_i64], 0..100_u8), 0..3000)
}

proptest! {
    #![proptest_config(cube_testkit::seeded(40))]

    #[test]
    fn shares_are_exact(moves in moves(), from in -50..4000_i64, width in 1..400_i64) {
        let trace = build(Kind::State, &moves, step);
        let Content::States(states) = &trace[TRACK].content else { unreachable!() };
        let edges: Vec<Time> = (0..=20).map(|column| from + column * width).collect();
        let mut whole = Sums::new();
        states.for_each_share(from..edges[20], |it: Share| add(&mut whole, it.stack, it.ticks, it.visits));
        prop_assert_eq!(whole, plain_sums(states, from..edges[20]));

        let mut swept = vec![Sums::new(); 20];
        states.sweep(&edges, |columns, share| {
            let ticks = share.ticks / columns.len() as Time;
            swept[columns].iter_mut().for_each(|sums| add(sums, share.stack, ticks, share.visits));
        });
        let plain: Vec<_> = edges.windows(2).map(|it| plain_sums(states, it[0]..it[1])).collect();
        prop_assert_eq!(&swept, &plain);

        let mut cursor = 0;
        for (ends, plain) in edges.windows(2).zip(plain) {
            let mut next = Sums::new();
            let sink = |it: Share| add(&mut next, it.stack, it.ticks, it.visits);
            states.for_each_next_share(&mut cursor, ends[0]..ends[1], sink);
            prop_assert_eq!(next, plain);
        }
    }

    #[test]
    fn searches_find_the_listed_states(moves in moves(), time in 0..4000_i64) {
        let trace = build(Kind::State, &moves, step);
        let Content::States(states) = &trace[TRACK].content else { unreachable!() };
        let (mut open, mut nested, stacks) = (trace.states(TRACK), trace.states(TRACK), trace.stacks());
        open.retain(|state| (state.start..state.end).contains(&time));
        let step = states.times().partition_point(|&step| step <= time).checked_sub(1);
        prop_assert_eq!(step.map_or(vec![], |step| states.open_after(stacks, step)), open);
        nested.retain(|state| state.depth == 1);
        let mut found = Vec::new();
        states.for_each_state(stacks, |stack| stacks.height(stack) == 2, |state| found.push(state));
        prop_assert_eq!(found, nested);
    }

    #[test]
    fn extents_are_exact(moves in moves(), from in -50..4000_i64, length in 1..8000_i64) {
        let set = |builder: &mut Builder, time, value: u8| builder.set_variable(TRACK, time, value.into());
        let (trace, range) = (build(Kind::Variable, &moves, set), from..from + length);
        let Content::Variable(variable) = &trace[TRACK].content else { unreachable!() };
        let (mut values, mut integral) = (Vec::new(), 0.0);
        for (at, (&time, &value)) in variable.times().iter().zip(variable.values()).enumerate() {
            let ticks = overlap(&range, time, variable.end_of(at));
            values.extend((ticks > 0 || range.contains(&time)).then_some(value));
            integral += value * ticks as f64;
        }
        values.sort_by(f64::total_cmp);
        let plain = values.first().zip(values.last()).map(|(&min, &max)| (min, max, integral));
        prop_assert_eq!(variable.extent(range).map(|it| (it.min, it.max, it.integral)), plain);
    }

    #[test]
    fn links_under_way_are_all_found(moves in moves(), time in 0..4000_i64) {
        let trace = build(Kind::Link, &moves, |builder, start, length| {
            let [from, to] = [start, start + Time::from(length) - 20].map(|it| (ContainerId::ROOT, it));
            builder.link(TRACK, Link::new(from, to, ValueId::new(0)), "");
        });
        let Content::Links(links) = &trace[TRACK].content else { unreachable!() };
        let spans = |link: &&Link| link.start.min(link.end) < time && time <= link.start.max(link.end);
        prop_assert!(links.under_way(time).eq(links.all().iter().filter(spans)));
    }
}
