//! The JSON of Chrome's trace viewer, which Perfetto reads too.

use std::fmt::{self, Arguments, Display, Write as _};
use std::io::{self, Write};

use hashbrown::{HashMap, HashSet};

use crate::sink::{Extra, Record, Sink};
use crate::{Change, ContainerId, Content, Error, ErrorKind, Link, Step, Time, Trace, TrackId};
use crate::{Result, ValueId};

/// The threads that stand for further types of states are numbered from here on.
const FURTHER_THREADS: usize = 1 << 30;

/// Writes a trace as Chrome trace JSON. `out` should have a buffer.
///
/// States become slices, events instants, variables counters, and links flows between slices.
pub fn write_chrome_json(trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = ChromeWriter::new(out, trace.start());
    writer.begin(trace);
    for &track in trace.preorder().flat_map(|(container, _)| trace[container].tracks()) {
        let mut take = |position, record| {
            writer.take(trace, track, record, &trace.extras(track, position).collect::<Vec<_>>());
        };
        match &trace[track].content {
            Content::States(states) => {
                states.steps().enumerate().for_each(|(at, step)| take(at, Record::Step(step)));
            }
            Content::Events(events) => {
                for (at, (&time, &value)) in events.times().iter().zip(events.values()).enumerate()
                {
                    take(at, Record::Event { time, value });
                }
            }
            Content::Variable(variable) => {
                let values = variable.times().iter().zip(variable.values());
                for (at, (&time, &value)) in values.enumerate() {
                    take(at, Record::Value { time, value, replaces: false });
                }
                take(variable.times().len(), Record::End(variable.end()));
            }
            Content::Links(links) => {
                for &link in links.all() {
                    take(link.record(), Record::Link { link, key: trace.key(&link) });
                }
            }
        }
    }
    writer.finish()
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Appends fields to the members of an event's `args`.
fn push_args<'a>(args: &mut String, fields: impl IntoIterator<Item = (&'a str, &'a str)>) {
    for (name, value) in fields {
        let separator = if args.is_empty() { "" } else { "," };
        write!(args, "{separator}{}:{}", quoted(name), quoted(value))
            .expect("a string takes any text");
    }
}

fn push_extras(args: &mut String, outline: &Trace, extras: &[Extra<'_>]) {
    push_args(args, extras.iter().flat_map(|&extra| outline.names_and_values(extra)));
}

/// Nanoseconds, which print as microseconds.
#[derive(Clone, Copy, PartialEq)]
struct Micros(u64);

impl Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

struct Slice {
    value: ValueId,
    start: Micros,
    end: Micros,
    args: String,
}

/// What of a track has not been written yet.
#[derive(Default)]
struct Pending {
    /// The members that all its events have.
    common: Option<String>,
    /// In the order of their starts: the open states, and ended ones that began with an open one.
    /// Of slices that begin together, viewers need the outer one first.
    slices: Vec<Slice>,
    /// The positions of the open states among the slices.
    open: Vec<usize>,
    /// The latest value of a variable, which another may replace.
    value: Option<(Time, f64)>,
}

/// Writes each entity once it has ended.
pub(crate) struct ChromeWriter<'a> {
    out: &'a mut dyn Write,
    /// The first failure of `out`.
    outcome: io::Result<()>,
    separator: &'static str,
    /// Viewers drop what lies before 0, so a trace that starts earlier is shifted by this.
    origin: Time,
    nanoseconds_per_tick: f64,
    /// By track.
    pending: Vec<Pending>,
    /// The name of each value, quoted.
    names: Vec<String>,
    named_processes: HashSet<ContainerId>,
    /// The members that place an event, for each thread whose name has been written.
    threads: HashMap<usize, String>,
    flows: u64,
}

impl<'a> ChromeWriter<'a> {
    /// For a trace that begins at `start`.
    pub(crate) fn new(out: &'a mut dyn Write, start: Time) -> Self {
        Self {
            outcome: write!(out, r#"{{"displayTimeUnit":"ns","traceEvents":["#),
            out,
            separator: "",
            origin: start.min(0),
            nanoseconds_per_tick: 1.0,
            pending: Vec::new(),
            names: Vec::new(),
            named_processes: HashSet::new(),
            threads: HashMap::new(),
            flows: 0,
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.outcome.is_err()
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.outcome?;
        writeln!(self.out, "\n]}}")
    }

    fn micros(&self, time: Time) -> Micros {
        Micros(((time - self.origin) as f64 * self.nanoseconds_per_tick).round() as u64)
    }

    fn event(
        &mut self,
        name: Option<ValueId>,
        members: Arguments<'_>,
        args: &str,
    ) -> io::Result<()> {
        let separator = std::mem::replace(&mut self.separator, ",");
        write!(self.out, "{separator}\n{{{members}")?;
        if let Some(value) = name {
            write!(self.out, r#","name":{}"#, self.names[value.index()])?;
        }
        if !args.is_empty() {
            write!(self.out, r#","args":{{{args}}}"#)?;
        }
        self.out.write_all(b"}")
    }

    fn name_place(&mut self, what: &str, place: &str, name: &str) -> io::Result<()> {
        let members = format_args!(r#""ph":"M","name":"{what}_name",{place}"#);
        self.event(None, members, &format!(r#""name":{}"#, quoted(name)))
    }

    /// The member that names a container's process. Numbers start at 1, as 0 is the idle task's.
    fn process(&mut self, outline: &Trace, container: ContainerId) -> io::Result<String> {
        let process = outline.process_of(container);
        let place = format!(r#""pid":{}"#, process.index() + 1);
        if self.named_processes.insert(process) {
            self.name_place("process", &place, &outline[process].name)?;
        }
        Ok(place)
    }

    /// The members that place an event. Each `further` type of states has a thread of its own.
    fn thread(
        &mut self,
        outline: &Trace,
        container: ContainerId,
        further: Option<TrackId>,
    ) -> io::Result<String> {
        let number = 1 + further.map_or(container.index(), |track| FURTHER_THREADS + track.index());
        if let Some(place) = self.threads.get(&number) {
            return Ok(place.clone());
        }
        let place = format!(r#"{},"tid":{number}"#, self.process(outline, container)?);
        let kind = further.map(|track| format!(": {}", outline[outline[track].type_id].name));
        let name = outline[container].name.clone() + &kind.unwrap_or_default();
        self.name_place("thread", &place, &name)?;
        self.threads.insert(number, place.clone());
        Ok(place)
    }

    fn common_members(&mut self, outline: &Trace, track: TrackId) -> io::Result<String> {
        let container = outline[track].container;
        let kind = &outline[outline[track].type_id];
        let category = format!(r#""cat":{}"#, quoted(&kind.name));
        Ok(match outline[track].content {
            Content::States(_) => {
                // The first states share a thread with the container's events and its links.
                let is_earlier_states = |&other: &TrackId| {
                    other < track && matches!(outline[other].content, Content::States(_))
                };
                let further =
                    outline[container].tracks().iter().any(is_earlier_states).then_some(track);
                format!("{category},{}", self.thread(outline, container, further)?)
            }
            Content::Events(_) => format!("{category},{}", self.thread(outline, container, None)?),
            Content::Variable(_) => {
                // Counters belong to processes, so those of threads need names of their own.
                let name = if outline.process_of(container) == container {
                    quoted(&kind.name)
                } else {
                    quoted(&format!("{}: {}", outline[container].name, kind.name))
                };
                format!(r#""name":{name},{}"#, self.process(outline, container)?)
            }
            Content::Links(_) => category,
        })
    }

    fn write(
        &mut self,
        outline: &Trace,
        track: TrackId,
        record: Record<'_>,
        extras: &[Extra<'_>],
    ) -> io::Result<()> {
        self.names.extend(outline.values()[self.names.len()..].iter().map(|it| quoted(&it.name)));
        self.pending.resize_with(outline.tracks().len(), Pending::default);
        let mut pending = std::mem::take(&mut self.pending[track.index()]);
        let common =
            pending.common.take().map_or_else(|| self.common_members(outline, track), Ok)?;
        match record {
            Record::Step(step) => self.step(outline, &mut pending, &common, step, extras)?,
            Record::Event { time, value } => {
                let mut args = String::new();
                push_extras(&mut args, outline, extras);
                let time = self.micros(time);
                self.event(
                    Some(value),
                    format_args!(r#""ph":"i","s":"t",{common},"ts":{time}"#),
                    &args,
                )?;
            }
            Record::Value { time, value, replaces } => {
                let before = pending.value.replace((time, value)).filter(|_| !replaces);
                self.counter(outline, track, &common, before)?;
            }
            Record::End(_) => self.counter(outline, track, &common, pending.value.take())?,
            Record::Link { link, key } => self.flow(outline, &common, link, key, extras)?,
            Record::Amount(..) => {}
        }
        self.pending[track.index()] = Pending { common: Some(common), ..pending };
        Ok(())
    }

    fn step(
        &mut self,
        outline: &Trace,
        pending: &mut Pending,
        common: &str,
        step: Step,
        extras: &[Extra<'_>],
    ) -> io::Result<()> {
        let Pending { slices, open, .. } = pending;
        let time = self.micros(step.time);
        let kept = step.kept(outline.stacks());
        while open.len() > kept
            && let Some(position) = open.pop()
        {
            slices[position].end = time;
            if open.len() == kept && step.change == Change::Leave {
                push_extras(&mut slices[position].args, outline, extras);
            }
            if open.last().is_some_and(|&outer| slices[outer].start == slices[position].start) {
                continue;
            }
            for Slice { value, start, end, args } in slices.drain(position..) {
                // Rounding the length by itself could make a slice outlast its parent.
                let length = Micros(end.0 - start.0);
                let members = format_args!(r#""ph":"X",{common},"ts":{start},"dur":{length}"#);
                self.event(Some(value), members, &args)?;
            }
        }
        let innermost = outline.stacks().value(step.stack);
        if let Some(value) = innermost.filter(|_| step.change != Change::Leave) {
            let mut args = String::new();
            push_extras(&mut args, outline, extras);
            open.push(slices.len());
            slices.push(Slice { value, start: time, end: time, args });
        }
        Ok(())
    }

    fn counter(
        &mut self,
        outline: &Trace,
        track: TrackId,
        common: &str,
        value: Option<(Time, f64)>,
    ) -> io::Result<()> {
        // JSON has no word for the numbers that are not finite.
        let Some((time, value)) = value.filter(|(_, value)| value.is_finite()) else {
            return Ok(());
        };
        let unit = &outline[outline[track].type_id].unit;
        let args = format!("{}:{value:?}", quoted(if unit.is_empty() { "value" } else { unit }));
        let time = self.micros(time);
        self.event(None, format_args!(r#""ph":"C",{common},"ts":{time}"#), &args)
    }

    fn flow(
        &mut self,
        outline: &Trace,
        common: &str,
        link: Link,
        key: &str,
        extras: &[Extra<'_>],
    ) -> io::Result<()> {
        let mut args = String::new();
        push_args(&mut args, [("key", key)]);
        if link.bytes > 0 {
            push_args(&mut args, [("bytes", link.bytes.to_string().as_str())]);
        }
        push_extras(&mut args, outline, extras);
        self.flows += 1;
        let id = self.flows;
        let start = (r#""s""#, link.from, link.start, args.as_str());
        let end = (r#""f","bp":"e""#, link.to, link.end, "");
        for (phase, container, time, args) in [start, end] {
            let place = self.thread(outline, container, None)?;
            let time = self.micros(time);
            let members = format_args!(r#""ph":{phase},"id":{id},{common},{place},"ts":{time}"#);
            self.event(Some(link.value), members, args)?;
        }
        Ok(())
    }
}

impl Sink for ChromeWriter<'_> {
    fn begin(&mut self, outline: &Trace) {
        self.nanoseconds_per_tick = 1e9 / outline.ticks_per_second();
    }

    fn take(&mut self, outline: &Trace, track: TrackId, record: Record<'_>, extras: &[Extra<'_>]) {
        if self.outcome.is_ok() {
            self.outcome = self.write(outline, track, record, extras);
        }
    }

    fn check(&mut self) -> Result<()> {
        match &self.outcome {
            Ok(()) => Ok(()),
            Err(error) => Err(Error::new(ErrorKind::Io(error.kind()), error.to_string())),
        }
    }
}
