//! The JSON of Chrome's trace viewer, which Perfetto reads too.

use std::fmt::{self, Arguments, Display};
use std::io::{self, Write};

use crate::{ContainerId, Content, Links, Time, Trace, TrackId, Variable};

/// Writes a trace as Chrome trace JSON. `out` should have a buffer.
///
/// States become slices, events instants, variables counters, and links flows between slices.
pub fn write_chrome_json(trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
    let values: &Vec<_> = &trace.values().iter().map(|value| quoted(&value.name)).collect();
    let is_named = vec![false; trace.containers().len() + trace.tracks().len()];
    let has_process = vec![false; trace.containers().len()];
    let main_tracks =
        (0..has_process.len()).map(|at| main_track(trace, ContainerId::new(at))).collect();
    let mut writer =
        Writer { trace, out, values, main_tracks, is_named, has_process, separator: "", flows: 0 };
    write!(writer.out, r#"{{"displayTimeUnit":"ns","traceEvents":["#)?;
    for (container, _) in trace.preorder() {
        trace[container].tracks().iter().try_for_each(|&track| writer.track(track))?;
    }
    writeln!(writer.out, "\n]}}")
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The states that share a thread with the container's events and the ends of its links.
fn main_track(trace: &Trace, container: ContainerId) -> Option<TrackId> {
    let mut tracks = trace[container].tracks().iter().copied();
    tracks.find(|&track| matches!(trace[track].content, Content::States(_)))
}

/// Nanoseconds, which print as microseconds.
#[derive(Clone, Copy)]
struct Micros(u64);

impl Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

struct Writer<'a> {
    trace: &'a Trace,
    out: &'a mut dyn Write,
    /// The name of each value, quoted.
    values: &'a [String],
    main_tracks: Vec<Option<TrackId>>,
    /// For each thread, and below for each process, whether its name has been written.
    is_named: Vec<bool>,
    has_process: Vec<bool>,
    separator: &'static str,
    flows: u64,
}

impl Writer<'_> {
    /// Viewers drop what lies before 0, so a trace that starts earlier is shifted.
    fn micros(&self, time: Time) -> Micros {
        let ticks = time - self.trace.start().min(0);
        Micros((ticks as f64 * (1e9 / self.trace.ticks_per_second())).round() as u64)
    }

    fn event<'t>(
        &mut self,
        members: Arguments<'_>,
        fields: impl IntoIterator<Item = (&'t str, &'t str)>,
    ) -> io::Result<()> {
        write!(self.out, "{}\n{{{members}", std::mem::replace(&mut self.separator, ","))?;
        let (mut opening, mut closing) = (r#","args":{"#, "}");
        for (name, value) in fields {
            write!(self.out, "{opening}{}:{}", quoted(name), quoted(value))?;
            (opening, closing) = (",", "}}");
        }
        self.out.write_all(closing.as_bytes())
    }

    /// The number of a container's process. Numbers start at 1, since 0 is the kernel's idle task.
    fn process(&mut self, container: ContainerId) -> io::Result<usize> {
        let (trace, process) = (self.trace, self.trace.process_of(container));
        let pid = process.index() + 1;
        if !std::mem::replace(&mut self.has_process[process.index()], true) {
            let members = format_args!(r#""ph":"M","name":"process_name","pid":{pid}"#);
            self.event(members, [("name", trace[process].name.as_str())])?;
        }
        Ok(pid)
    }

    /// The members that place an event. Each further type of states has a thread of its own.
    fn thread(&mut self, container: ContainerId, states: Option<TrackId>) -> io::Result<String> {
        let trace = self.trace;
        let further = states.filter(|_| states != self.main_tracks[container.index()]);
        let at =
            further.map_or(container.index(), |track| trace.containers().len() + track.index());
        let place = format!(r#""pid":{},"tid":{}"#, self.process(container)?, at + 1);
        if !std::mem::replace(&mut self.is_named[at], true) {
            let kind = further.map(|track| format!(": {}", trace[trace[track].type_id].name));
            let name = trace[container].name.clone() + &kind.unwrap_or_default();
            let members = format_args!(r#""ph":"M","name":"thread_name",{place}"#);
            self.event(members, [("name", name.as_str())])?;
        }
        Ok(place)
    }

    fn track(&mut self, id: TrackId) -> io::Result<()> {
        let (trace, track) = (self.trace, &self.trace[id]);
        let category = format!(r#""cat":{}"#, quoted(&trace[track.type_id].name));
        match &track.content {
            Content::States(_) => {
                let place = self.thread(track.container, Some(id))?;
                trace.states(id).iter().try_for_each(|state| {
                    let (name, start) =
                        (&self.values[state.value.index()], self.micros(state.start));
                    // Rounding the length by itself could make a slice outlast its parent.
                    let length = Micros(self.micros(state.end).0 - start.0);
                    let members = format_args!(
                        r#""ph":"X","name":{name},{category},{place},"ts":{start},"dur":{length}"#
                    );
                    self.event(members, trace.state_fields(id, state))
                })
            }
            Content::Events(events) => {
                let place = self.thread(track.container, None)?;
                (0..events.times().len()).try_for_each(|at| {
                    let name = &self.values[events.values()[at].index()];
                    let time = self.micros(events.times()[at]);
                    let members = format_args!(
                        r#""ph":"i","s":"t","name":{name},{category},{place},"ts":{time}"#
                    );
                    self.event(members, trace.fields(id, at))
                })
            }
            Content::Variable(variable) => self.counter(id, variable),
            Content::Links(links) => self.flows(id, links, &category),
        }
    }

    fn counter(&mut self, id: TrackId, variable: &Variable) -> io::Result<()> {
        let (trace, container) = (self.trace, self.trace[id].container);
        let (pid, kind) = (self.process(container)?, &trace[trace[id].type_id]);
        // Counters belong to processes, so those of threads need names of their own.
        let name = match trace.process_of(container) == container {
            true => quoted(&kind.name),
            false => quoted(&format!("{}: {}", trace[container].name, kind.name)),
        };
        let unit = quoted(if kind.unit.is_empty() { "value" } else { &kind.unit });
        let steps = variable.times().iter().zip(variable.values());
        // JSON has no word for the others.
        steps.filter(|(_, value)| value.is_finite()).try_for_each(|(&time, value)| {
            let time = self.micros(time);
            let members = format_args!(
                r#""ph":"C","name":{name},"pid":{pid},"ts":{time},"args":{{{unit}:{value:?}}}"#
            );
            self.event(members, [])
        })
    }

    fn flows(&mut self, id: TrackId, links: &Links, category: &str) -> io::Result<()> {
        let trace = self.trace;
        for link in links.all() {
            self.flows += 1;
            let (number, name) = (self.flows, &self.values[link.value.index()]);
            let bytes = link.bytes.to_string();
            let fields = [("key", trace.key(link)), ("bytes", &bytes)];
            let fields = fields.into_iter().take(1 + usize::from(link.bytes > 0));
            let mut fields = fields.chain(trace.fields(id, link.record()));
            for (phase, end, time) in
                [(r#""s""#, link.from, link.start), (r#""f","bp":"e""#, link.to, link.end)]
            {
                let (place, time) = (self.thread(end, None)?, self.micros(time));
                let members = format_args!(
                    r#""ph":{phase},"id":{number},"name":{name},{category},{place},"ts":{time}"#
                );
                self.event(members, &mut fields)?;
            }
        }
        Ok(())
    }
}
