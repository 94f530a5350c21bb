//! One line for each entity, in the layout of PajeNG's `pj_dump`.

use std::fmt::{self, Display};
use std::io::{self, Write};

use crate::{Container, ContainerId, Content, Role, Time, Trace, TrackId};

/// Writes a trace in the layout of `pj_dump`: containers depth first, each before its entities.
#[derive(Clone, Copy, Debug)]
pub struct Dump {
    decimals: usize,
    has_extra_fields: bool,
}

impl Default for Dump {
    fn default() -> Self {
        Self::new()
    }
}

impl Dump {
    /// Six decimals, and no extra fields.
    pub fn new() -> Self {
        Self { decimals: 6, has_extra_fields: false }
    }

    /// The number of digits after the point.
    #[must_use]
    pub fn decimals(self, decimals: u8) -> Self {
        Self { decimals: decimals.into(), ..self }
    }

    /// Appends the values of each entity's extra fields.
    #[must_use]
    pub fn extra_fields(self, has_extra_fields: bool) -> Self {
        Self { has_extra_fields, ..self }
    }

    /// Writes all of `trace`, with times in seconds. `out` should have a buffer.
    pub fn write(self, trace: &Trace, out: &mut dyn Write) -> io::Result<()> {
        for (id, _) in trace.preorder() {
            self.container(trace, id, out)?;
            for &track in trace[id].tracks() {
                self.track(trace, track, out)?;
            }
        }
        Ok(())
    }

    fn container(self, trace: &Trace, id: ContainerId, out: &mut dyn Write) -> io::Result<()> {
        let container @ &Container { start, end, parent, type_id, .. } = &trace[id];
        write!(out, "Container, {}, {}", full_name(trace, parent), Text(&trace[type_id].name))?;
        for ticks in [start, end, end - start] {
            let digits = format!("{:.*}", self.decimals, trace.seconds(ticks));
            let short = digits.trim_end_matches('0').trim_end_matches('.');
            write!(out, ", {}", if self.decimals > 0 { short } else { &digits })?;
        }
        write!(out, ", {}", full_name(trace, id))?;
        self.end_line(container.fields.iter().map(|(name, value)| (&**name, &**value)), out)
    }

    fn track(self, trace: &Trace, id: TrackId, out: &mut dyn Write) -> io::Result<()> {
        let (track, decimals) = (&trace[id], self.decimals);
        let name = |id: ContainerId| full_name(trace, id);
        let place = format!("{}, {}", name(track.container), Text(&trace[track.type_id].name));
        let span = |start: Time, end: Time| {
            let [start, end, length] = [start, end, end - start].map(|ticks| trace.seconds(ticks));
            fmt::from_fn(move |f| {
                write!(f, "{start:.decimals$}, {end:.decimals$}, {length:.decimals$}")
            })
        };
        match &track.content {
            Content::States(_) => trace.states(id).iter().try_for_each(|state| {
                let (span, depth) = (span(state.start, state.end), f64::from(state.depth));
                let value = Text(&trace[state.value].name);
                write!(out, "State, {place}, {span}, {depth:.decimals$}, {value}")?;
                self.end_line(trace.state_fields(id, state), out)
            }),
            Content::Events(events) => (0..events.times().len()).try_for_each(|at| {
                let (time, value) = (trace.seconds(events.times()[at]), events.values()[at]);
                write!(out, "Event, {place}, {time:.decimals$}, {}", Text(&trace[value].name))?;
                self.end_line(trace.fields(id, at), out)
            }),
            Content::Variable(variable) => (0..variable.times().len()).try_for_each(|at| {
                let span = span(variable.times()[at], variable.end_of(at));
                write!(out, "Variable, {place}, {span}, {:.decimals$}", variable.values()[at])?;
                self.end_line(trace.fields(id, at), out)
            }),
            Content::Links(links) => links.all().iter().try_for_each(|link| {
                let (span, value) = (span(link.start, link.end), Text(&trace[link.value].name));
                let (from, to, key) = (name(link.from), name(link.to), Text(trace.key(link)));
                write!(out, "Link, {place}, {span}, {value}, {from}, {to}, {key}")?;
                // In Pajé the size is one of the fields.
                let mut fields = trace.fields(id, link.record()).peekable();
                if self.has_extra_fields && link.bytes > 0 && fields.peek().is_none() {
                    write!(out, ", {}", link.bytes)?;
                }
                self.end_line(fields, out)
            }),
        }
    }

    fn end_line<'a>(
        self,
        mut fields: impl Iterator<Item = (&'a str, &'a str)>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        if self.has_extra_fields {
            fields.try_for_each(|(_, value)| write!(out, ", {}", Text(value)))?;
        }
        writeln!(out)
    }
}

/// The threads of OTF2 have the same names in every process, so they get that of theirs in front.
fn full_name(trace: &Trace, id: ContainerId) -> impl Display {
    let Container { name, role, parent, .. } = &trace[id];
    fmt::from_fn(move |f| match role {
        Role::Thread | Role::Stream | Role::Metric => {
            write!(f, "{}/{}", Text(&trace[*parent].name), Text(name))
        }
        _ => Text(name).fmt(f),
    })
}

/// A name that stays on its line.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.contains(['\n', '\r']) {
            true => f.write_str(&self.0.replace(['\n', '\r'], " ")),
            false => f.write_str(self.0),
        }
    }
}
