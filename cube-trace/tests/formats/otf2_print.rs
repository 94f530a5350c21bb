//! Our reading of OTF2 traces beside that of `otf2-print`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use cube_trace::{Change, ContainerId, Content, Time, Trace, Track};

use crate::{corpus_traces, output_of};

/// A line of `otf2-print`.
struct Event<'a> {
    kind: &'a str,
    location: &'a str,
    time: Time,
    rest: &'a str,
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let rest = text.split_once(before).unwrap_or_else(|| panic!("no {before} in {text}")).1;
    rest.split_once(after).map_or(rest, |parts| parts.0)
}

fn parse(line: &str, origin: Time) -> Option<Event<'_>> {
    let (kind, rest) = line.split_once(' ')?;
    let (location, rest) = rest.trim_start().split_once(' ')?;
    let (time, rest) = rest.trim_start().split_once(' ')?;
    Some(Event { kind, location, time: time.parse::<Time>().ok()? - origin, rest: rest.trim() })
}

fn location(trace: &Trace, container: ContainerId) -> &str {
    &trace[container].fields[0].1
}

/// The location by which MPI knows a thread's process.
fn rank(trace: &Trace, thread: ContainerId) -> &str {
    location(trace, trace[trace[thread].parent].children()[0])
}

fn of_kinds<'a>(events: &'a [Event<'a>], kinds: &'a [&str]) -> impl Iterator<Item = &'a Event<'a>> {
    events.iter().filter(|event| kinds.contains(&event.kind))
}

fn check_states(trace: &Trace, events: &[Event<'_>]) {
    let mut ours = BTreeMap::<_, Vec<_>>::new();
    let mut resumed = 0;
    for Track { container, content, .. } in trace.tracks() {
        let Content::States(states) = content else { continue };
        for (position, step) in states.steps().enumerate() {
            let (kind, stack) = match step.change {
                Change::Enter => ("ENTER", step.stack),
                Change::Leave => ("LEAVE", states.stack_before(position)),
                Change::Resume => {
                    resumed += 1;
                    continue;
                }
            };
            let value = &trace[trace.stacks().value(stack).unwrap()];
            if value.code.as_ref().unwrap().role != "artificial" {
                ours.entry(location(trace, *container)).or_default().push((
                    kind,
                    step.time,
                    &*value.name,
                ));
            }
        }
    }
    let mut ours: BTreeMap<_, _> = ours.into_iter().map(|(id, it)| (id, it.into_iter())).collect();
    for event in of_kinds(events, &["ENTER", "LEAVE"]) {
        let name = event.rest.strip_prefix("Region: \"").unwrap().rsplit_once("\" <").unwrap().0;
        for step in ours.get_mut(event.location).unwrap().map(Some).chain([None]) {
            if step == Some((event.kind, event.time, name)) {
                break;
            }
            // Only the suspension of a task ends states that the file does not leave.
            assert!(
                step.is_some_and(|it| it.0 == "LEAVE") && resumed > 0,
                "{step:?} for {}",
                event.rest
            );
            resumed -= 1;
        }
    }
    assert!(ours.values().all(|rest| rest.len() == 0));
}

fn check_messages(trace: &Trace, events: &[Event<'_>]) {
    let mut ours = Vec::new();
    for track in trace.tracks() {
        let Content::Links(links) = &track.content else { continue };
        for link in links.all() {
            let (tag, ends) = (&trace.key(link)[4..], [link.from, link.to]);
            for (is_send, time, [own, peer]) in
                [(true, link.start, ends), (false, link.end, [ends[1], ends[0]])]
            {
                ours.push((
                    is_send,
                    time,
                    location(trace, own),
                    rank(trace, peer),
                    tag,
                    link.bytes,
                ));
            }
        }
    }
    let ends = of_kinds(events, &["MPI_SEND", "MPI_ISEND", "MPI_RECV", "MPI_IRECV"]).map(|event| {
        let (peer, tag) = (between(event.rest, "<", ">"), between(event.rest, "Tag: ", ","));
        let bytes = between(event.rest, "Length: ", ",").parse().unwrap();
        (event.kind.ends_with("SEND"), event.time, event.location, peer, tag, bytes)
    });
    let mut theirs: Vec<_> = ends.collect();
    ours.sort();
    theirs.sort();
    assert!(ours == theirs, "{:?}", ours.iter().zip(&theirs).find(|(a, b)| a != b));
}

fn check_metrics(trace: &Trace, events: &[Event<'_>]) {
    let mut theirs = BTreeMap::<_, BTreeMap<Time, f64>>::new();
    for event in of_kinds(events, &["METRIC"]) {
        for member in event.rest.split("(\"").skip(1) {
            let name = member.split_once("\" <").unwrap().0;
            let value = between(between(member, ">; ", ")"), "; ", ")").parse().unwrap();
            let metric = between(event.rest, "Metric: ", ",");
            theirs.entry((event.location, name, metric)).or_default().insert(event.time, value);
        }
    }
    for track in trace.tracks() {
        let Content::Variable(variable) = &track.content else { continue };
        let name = &trace[track.type_id].name;
        let counter = name.strip_suffix(" per second");
        // A location may record one metric for several others, whose names then follow its own.
        let plain = counter.unwrap_or(name).split(" of ").next().unwrap();
        let is_same = |&(&(place, name, _), values): &(&(_, _, _), &BTreeMap<Time, f64>)| {
            (place, name) == (location(trace, track.container), plain)
                && values.keys().next() == variable.times().first()
        };
        let key = *theirs.iter().find(is_same).unwrap().0;
        let mut expected: Vec<_> = theirs.remove(&key).unwrap().into_iter().collect();
        if counter.is_some() {
            let rate = |it: &[(Time, f64)]| (it[1].1 - it[0].1) / trace.seconds(it[1].0 - it[0].0);
            expected = expected.windows(2).map(|pair| (pair[0].0, rate(pair))).collect();
        }
        assert!(variable.times().iter().eq(expected.iter().map(|(time, _)| time)), "{key:?}");
        for (ours, (_, theirs)) in variable.values().iter().zip(expected) {
            // `otf2-print` shows six digits of a double.
            assert!((ours - theirs).abs() <= 5e-6 * theirs.abs(), "{key:?}: {ours} for {theirs}");
        }
    }
    assert!(theirs.is_empty(), "{:?}", theirs.keys());
}

fn check_forks(trace: &Trace, events: &[Event<'_>]) {
    let mut ours = Vec::new();
    for track in trace.tracks() {
        let Content::Events(instants) = &track.content else { continue };
        let named = instants.times().iter().zip(instants.values());
        let forks = named.filter(|&(_, &value)| ["Fork", "Join"].contains(&&*trace[value].name));
        ours.extend(forks.map(|(&time, _)| (time, location(trace, track.container))));
    }
    let forks = of_kinds(events, &["THREAD_FORK", "THREAD_JOIN"]);
    let mut theirs: Vec<_> = forks.map(|event| (event.time, event.location)).collect();
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
}

pub(crate) fn assert_like_otf2_print(folder: &Path) {
    let print = |flags: &[&str]| {
        output_of(Command::new("otf2-print").args(flags).arg(folder.join("traces.otf2")))
    };
    let (Some(definitions), Some(text)) = (print(&["-G"]), print(&[])) else { return };
    let origin = between(&definitions, "Global Offset: ", ",").parse().unwrap();
    let events: Vec<_> = text.lines().filter_map(|line| parse(line, origin)).collect();
    let trace = Trace::open(folder).unwrap();
    assert_eq!(trace.warnings(), []);
    assert_eq!(trace.ticks_per_second().to_string(), between(&definitions, "per Seconds: ", ","));
    assert!(trace.properties().contains(&("records".into(), events.len().to_string())));
    assert_eq!(trace.end(), events.last().unwrap().time);
    for check in [check_states, check_messages, check_metrics, check_forks] {
        check(&trace, &events);
    }
}

#[test]
fn events_agree_with_otf2_print() {
    corpus_traces("otf2").iter().for_each(|folder| assert_like_otf2_print(folder));
}
