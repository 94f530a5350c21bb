//! Traces as reports.

use cube_trace::{Container, ContainerId, Kind, Profiler, Trace, TrackId, Type, TypeId, Value};
use cuber::{Calls, Flavour, Places, Report};
use proptest::prelude::*;

use crate::{SAMPLE, by_path, corpus_traces, read_paje, whole_profile};

fn rows(report: &Report, metric: &str) -> Vec<Vec<f64>> {
    by_path(report, metric, Flavour::Exclusive).into_values().collect()
}

#[test]
fn stacks_become_call_paths_and_containers_the_system_tree() {
    let trace = read_paje(SAMPLE).unwrap();
    let report = whole_profile(&trace);
    let paths = by_path(&report, "time", Flavour::Exclusive);
    assert!(paths.keys().eq(["main", "main/solve", "main/write \\ größe", "solve"]));
    assert_eq!(rows(&report, "time"), [[5.0, 0.0], [5.0, 0.0], [0.0, 0.0], [0.0, 5.0]]);
    assert_eq!(rows(&report, "visits"), [[1.0, 0.0], [2.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);

    let (definitions, profiler) = (report.definitions(), Profiler::new(&trace).unwrap());
    let places = definitions.locations().map(|id| {
        let group = definitions.group_of(id);
        let node = definitions.node(definitions.node_of(group)).name;
        format!("{node}/{}/{}", definitions.group(group).name, definitions.location(id).name)
    });
    assert!(places.eq(["node01/Rank 0/Main", "node01/Rank 0/Worker"]));
    for track in (0..trace.tracks().len()).map(TrackId::new) {
        for state in trace.states(track) {
            let cnode = profiler.cnode(state.stack).unwrap();
            assert_eq!(definitions.cnode_name(cnode), trace[state.value].name);
            let location = profiler.location(trace[track].container).unwrap();
            assert_eq!(definitions.location(location).name, trace[trace[track].container].name);
        }
    }
}

#[test]
fn a_range_clips_time_and_counts_the_visits_that_begin_in_it() {
    let trace = read_paje(SAMPLE).unwrap();
    let report =
        Profiler::new(&trace).unwrap().report(&trace, "", trace.ticks(2.0)..trace.ticks(6.0));
    assert_eq!(rows(&report, "time"), [[2.0, 0.0], [2.0, 0.0], [0.0, 0.0], [0.0, 4.0]]);
    assert_eq!(rows(&report, "visits"), [[0.0, 0.0], [0.0, 0.0], [0.0, 0.0], [0.0, 1.0]]);
}

#[test]
fn types_of_states_that_overlap_are_roots_of_their_own() {
    let text = format!("{SAMPLE}1 S P Phase\n6 3 p S setup\n7 9 p S\n");
    let times = by_path(&whole_profile(&read_paje(text).unwrap()), "time", Flavour::Inclusive);
    assert_eq!(times["Function"], [0.0, 10.0, 5.0]);
    assert_eq!(times["Phase/setup"], [6.0, 0.0, 0.0]);
}

#[test]
fn deep_stacks_and_deep_containers_need_no_recursion() {
    let trace = Trace::build(1.0, |builder| {
        let level = builder.add_type(Type::new("Level", Kind::Container, TypeId::ROOT));
        let function = builder.add_type(Type::new("Function", Kind::State, level));
        let value = builder.add_value(Value::new("again", function));
        let nest = |parent, _| builder.add_container(Container::new("inner", level, parent, 0));
        let innermost = (0..100_000).fold(ContainerId::ROOT, nest);
        let track = builder.track(innermost, function);
        (0..=100_000).for_each(|time| builder.push(track, time, value));
    });
    let report = whole_profile(&trace);
    let time = report.value(report.find_metric("time").unwrap(), Calls::All, Places::All);
    assert_eq!(time.unwrap().to_f64(), 100_000.0);
}

#[test]
fn the_profile_of_each_real_trace_holds_all_its_states() {
    for path in [corpus_traces("paje"), corpus_traces("otf2")].concat() {
        let trace = cube_trace::Trace::open(&path).unwrap();
        let states = (0..trace.tracks().len()).flat_map(|track| trace.states(TrackId::new(track)));
        let outermost: Vec<_> = states.filter(|state| state.depth == 0).collect();
        if outermost.is_empty() {
            assert!(Profiler::new(&trace).unwrap_err().to_string().contains("no states"));
            continue;
        }
        let expected = trace.seconds(outermost.iter().map(|state| state.end - state.start).sum());
        let time: f64 = rows(&whole_profile(&trace), "time").concat().iter().sum();
        assert!((time - expected).abs() <= 1e-9 * expected, "{}", path.display());
    }
}

proptest! {
    #![proptest_config(cube_testkit::seeded(64))]

    #[test]
    fn the_profiles_of_adjacent_ranges_add_up(mut bounds in [-2..13_i32, -2..13, -2..13]) {
        bounds.sort();
        let trace = read_paje(SAMPLE).unwrap();
        let [first, second, third] = bounds.map(|seconds| trace.ticks(seconds.into()));
        let profiler = Profiler::new(&trace).unwrap();
        for metric in ["visits", "time"] {
            let [early, late, both] = [first..second, second..third, first..third]
                .map(|range| rows(&profiler.report(&trace, "", range), metric).concat());
            let sums: Vec<_> = early.iter().zip(late).map(|(early, late)| early + late).collect();
            prop_assert_eq!(sums, both);
        }
    }
}
