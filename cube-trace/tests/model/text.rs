//! Pajé text in, and a line for each entity out.

use std::io::Read;
use std::path::Path;

use cube_trace::{Content, Files, OpenOptions, Result, Trace, TrackId};

const EVENTS: [&str; 20] = [
    "PajeDefineContainerType DC Alias Type Name",
    "PajeDefineStateType DS Alias Type Name",
    "PajeDefineEventType DE Alias Type Name",
    "PajeDefineVariableType DV Alias Type Name Color",
    "PajeDefineLinkType DL Alias Type StartContainerType EndContainerType Name",
    "PajeDefineEntityValue value Alias Type Name Color",
    "PajeCreateContainer create Time Alias Type Container Name",
    "PajeDestroyContainer destroy Time Name Type",
    "PajeSetState set Time Container Type Value",
    "PajePushState push Time Container Type Value",
    "PajePushState push+ Value Bytes Type Container Time",
    "PajePopState pop Time Container Type",
    "PajeResetState reset Time Container Type",
    "PajeNewEvent event Time Container Type Value",
    "PajeSetVariable = Time Container Type Value",
    "PajeAddVariable += Time Container Type Value",
    "PajeSubVariable -= Time Container Type Value",
    "PajeStartLink send Time Container Type StartContainer Value Key Size",
    "PajeEndLink receive Time Container Type EndContainer Value Key",
    "PajeTraceFile file Container Type Filename",
];

const DEFINITIONS: &str = r#"DC P 0 Process
DS S P State
DE E P Mark
DV V P Load "1 0 0"
DL L 0 P P Message
value w S "hard work" "0, 0.5, 1, 1"
create 0 a P 0 "Rank A"
create 0 b P 0 "Rank B"
"#;

/// A header, two processes `a` and `b`, and then `records`.
pub(crate) fn with_header(records: &str) -> String {
    let mut text = String::new();
    for event in EVENTS {
        let words: Vec<_> = event.split(' ').collect();
        text += &format!("%EventDef {} {}\n", words[0], words[1]);
        text.extend(words[2..].iter().map(|field| format!("% {field} string\n")));
        text += "%EndEventDef\n";
    }
    text + DEFINITIONS + records
}

/// The number in the file of a line of the records.
pub(crate) fn line(of_records: usize) -> usize {
    with_header("").lines().count() + of_records
}

pub(crate) struct Memory<'a>(pub(crate) &'a [(&'a str, &'a str)]);

impl Files for Memory<'_> {
    fn open(&self, path: &Path) -> Result<Box<dyn Read + '_>> {
        let file = self.0.iter().find(|(name, _)| Path::new(name) == path);
        Ok(Box::new(file.ok_or(std::io::Error::other("no such file"))?.1.as_bytes()))
    }
}

pub(crate) fn read_with(options: OpenOptions, text: &str) -> Result<Trace> {
    options.open_in(&Memory(&[("t.paje", text)]), "t.paje")
}

pub(crate) fn read(text: &str) -> Result<Trace> {
    read_with(OpenOptions::new(), text)
}

pub(crate) fn warnings(trace: &Trace) -> Vec<String> {
    trace.warnings().iter().map(ToString::to_string).collect()
}

pub(crate) fn entities(trace: &Trace) -> Vec<String> {
    let span = |start, end| format!("{}-{}", trace.seconds(start), trace.seconds(end));
    let mut lines = Vec::new();
    for (index, track) in trace.tracks().iter().enumerate() {
        let (id, place) = (TrackId::new(index), &trace[track.container].name);
        match &track.content {
            Content::States(_) => lines.extend(trace.states(id).iter().map(|state| {
                let fields = trace.state_fields(id, state);
                let fields: String = fields.map(|(name, text)| format!(" {name}={text}")).collect();
                let (span, name) = (span(state.start, state.end), &trace[state.value].name);
                format!("{place} {span} depth {} {name}{fields}", state.depth)
            })),
            Content::Events(events) => {
                lines.extend(events.times().iter().zip(events.values()).map(|(&time, &value)| {
                    format!("{place} at {} {}", trace.seconds(time), trace[value].name)
                }));
            }
            Content::Variable(variable) => {
                lines.extend(variable.values().iter().enumerate().map(|(at, value)| {
                    format!("{place} {} = {value}", span(variable.times()[at], variable.end_of(at)))
                }));
            }
            Content::Links(links) => lines.extend(links.all().iter().map(|link| {
                let (from, to, key) =
                    (&trace[link.from].name, &trace[link.to].name, trace.key(link));
                format!("{from} > {to} {} {key} {}", span(link.start, link.end), link.bytes)
            })),
        }
    }
    lines
}
