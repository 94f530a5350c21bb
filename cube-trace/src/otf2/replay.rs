//! Turns the events of all processes into the records of the model, round by round.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::Range;

use hashbrown::HashMap;

use super::lookup::CopiedBytes;
use super::messages::{End, InFlight, Posted};
use super::{Archive, Consumer, Detail, DetailValue, Event, Findings, Location, Moment};
use super::{Channel, Reading, Series};
use crate::sink::Sink;
use crate::{Amount, Builder, ContainerId, FieldNames, Kind, Link, Result, StackId, Step};
use crate::{Time, Trace, TrackId, Type, TypeId, Value, ValueId};

/// Hands `sink` all records, and gives the outline.
pub(crate) fn replay(
    archive: &Archive<'_>,
    threads: NonZeroUsize,
    sink: &mut dyn Sink,
) -> Result<Trace> {
    let wants_details = sink.wants_fields();
    let mut replay = Replay::new(archive, sink);
    let mut processes = archive.read_in_rounds(
        threads,
        |locations| Batch::new(locations, wants_details),
        |_, findings, batch| replay.add_batch(findings, batch),
    )?;
    for (_, batch) in &mut processes {
        batch.posted.release(true, |end| replay.add_end(end));
    }
    let Replay { mut builder, in_flight, .. } = replay;
    archive.conclude(&mut builder.outline, processes.iter().map(|(findings, _)| findings));
    in_flight.warn_of_unpaired(&mut builder.outline, |end| {
        let (thread, time) = shown_at(end);
        (time, thread)
    });
    Ok(builder.finish())
}

/// The thread and the time of an event.
type Place = (ContainerId, Time);

/// An arrow leads from where a send begins to where its receive ends.
fn shown_at(end: &End<Place>) -> Place {
    end.completed.filter(|_| !end.is_send).unwrap_or(end.posted)
}

/// What a process has read in a round.
struct Batch<'a> {
    locations: &'a [Location],
    wants_details: bool,
    /// Each with the positions of its details.
    events: Vec<(Moment, Event, Range<u32>)>,
    details: Vec<Detail<'a>>,
    posted: Posted<Place>,
    /// For each stack of the process, that of the trace.
    stacks: Vec<StackId>,
    /// By thread, the track of its states once it has one.
    state_tracks: Vec<Option<TrackId>>,
}

impl<'a> Batch<'a> {
    fn new(locations: &'a [Location], wants_details: bool) -> Self {
        Self {
            locations,
            wants_details,
            events: Vec::new(),
            details: Vec::new(),
            posted: Posted::default(),
            stacks: Vec::new(),
            state_tracks: vec![None; locations.len()],
        }
    }
}

impl<'a> Consumer<'a> for Batch<'a> {
    fn wants_details(&self) -> bool {
        self.wants_details
    }

    #[inline(always)]
    fn take(&mut self, at: Moment, event: Event, details: &[Detail<'a>]) {
        match event {
            Event::Step(_) | Event::Instant(_) | Event::Metric(..) | Event::Amount(..) => {
                let first = self.details.len() as u32;
                self.details.extend_from_slice(details);
                self.events.push((at, event, first..self.details.len() as u32));
            }
            _ => self.posted.add((self.locations[at.thread].container, at.time), event),
        }
    }
}

struct Replay<'a, 's> {
    archive: &'a Archive<'a>,
    builder: Builder<'s>,
    in_flight: InFlight<Place>,
    field_names: HashMap<Vec<&'a str>, FieldNames>,
    /// The names of the details at hand.
    names: Vec<&'a str>,
    copied: CopiedBytes,
    instants: HashMap<&'static str, ValueId>,
    communicators: HashMap<u32, ValueId>,
    key: String,
    variable_types: HashMap<Series, TypeId>,
    /// The latest reading of each track whose values are known only in hindsight.
    readings: HashMap<TrackId, (Time, Reading)>,
}

impl<'a, 's> Replay<'a, 's> {
    fn new(archive: &'a Archive<'a>, sink: &'s mut dyn Sink) -> Self {
        Self {
            archive,
            builder: Builder::new(archive.outline().clone(), sink),
            in_flight: InFlight::default(),
            field_names: HashMap::new(),
            names: Vec::new(),
            copied: CopiedBytes::default(),
            instants: HashMap::new(),
            communicators: HashMap::new(),
            key: String::new(),
            variable_types: HashMap::new(),
            readings: HashMap::new(),
        }
    }

    fn add_batch(&mut self, findings: &Findings<'_>, batch: &mut Batch<'a>) -> Result<()> {
        findings.paths.merge_into(&mut self.builder.outline, &mut batch.stacks)?;
        let global = &self.archive.global;
        for (at, event, details) in batch.events.drain(..) {
            let thread = batch.locations[at.thread].container;
            let details = &batch.details[details.start as usize..details.end as usize];
            let stack = batch.stacks[at.stack.index()];
            let mut state_track = || {
                let track = &mut batch.state_tracks[at.thread];
                *track.get_or_insert_with(|| self.builder.track(thread, global.region_type))
            };
            match event {
                Event::Step(change) => {
                    let track = state_track();
                    let step = Step { time: at.time, stack, change };
                    self.add_with(details, |builder| builder.add_step(track, step))?;
                }
                Event::Amount(measure, amount) => {
                    let track = state_track();
                    self.builder.add_amount(track, measure, Amount { stack, ..amount });
                }
                Event::Instant(name) => {
                    let define = || self.builder.add_value(Value::new(name, global.instant_type));
                    let value = *self.instants.entry(name).or_insert_with(define);
                    let track = self.builder.track(thread, global.instant_type);
                    self.add_with(details, |builder| builder.event(track, at.time, value))?;
                }
                Event::Metric(series, reading) => {
                    self.add_reading(thread, at.time, series, reading)
                }
                _ => {}
            }
        }
        batch.details.clear();
        batch.posted.release(false, |end| self.add_end(end));
        self.builder.check()
    }

    /// Has `add` give a record to the builder, along with its details.
    #[inline]
    fn add_with(
        &mut self,
        details: &[Detail<'a>],
        add: impl FnOnce(&mut Builder<'_>),
    ) -> Result<()> {
        if details.is_empty() {
            add(&mut self.builder);
            return Ok(());
        }
        self.names.clear();
        for detail in details {
            self.names.push(detail.name);
            self.copied.add(detail.name)?;
            if let DetailValue::Text(text) = detail.value {
                self.copied.add(text)?;
            }
        }
        let define = || self.builder.outline.add_field_names(&self.names);
        let names = *self.field_names.entry_ref(self.names.as_slice()).or_insert_with(define);
        self.builder.with_fields(names, details.iter().map(|detail| detail.value), add);
        Ok(())
    }

    /// A link's value is the communicator, and its key the tag.
    fn add_end(&mut self, end: End<Place>) {
        let Channel { sender, receiver, communicator, tag } = end.channel;
        if !(self.archive.is_kept(sender) && self.archive.is_kept(receiver)) {
            return;
        }
        let Some([send, receive]) = self.in_flight.pair(end) else { return };
        let global = &self.archive.global;
        let value = *self.communicators.entry(communicator).or_insert_with(|| {
            let name = global.communicators.name(communicator).unwrap_or_default();
            self.builder.add_value(Value::new(name, global.link_type))
        });
        let link = Link::new(shown_at(&send), shown_at(&receive), value);
        let track = self.builder.track(ContainerId::ROOT, global.link_type);
        self.key.clear();
        write!(self.key, "tag {tag}").expect("a string takes any text");
        self.builder.link(track, Link { bytes: send.bytes, ..link }, &self.key);
    }

    /// A metric is a variable of the location that records it. A counter is shown as a rate.
    fn add_reading(&mut self, recorder: ContainerId, time: Time, series: Series, reading: Reading) {
        let member = &self.archive.global.metrics.members[series.member as usize];
        let outline = &mut self.builder.outline;
        let type_id = *self.variable_types.entry(series).or_insert_with(|| {
            let scope = series.scope.map(|scope| format!(" of {:.80}", outline.full_name(scope)));
            let (per_second, slash) = if series.is_rate { (" per second", "/s") } else { ("", "") };
            let name = format!("{:.200}{per_second}{}", member.name, scope.unwrap_or_default());
            let kind = Type::new(name, Kind::Variable, outline[recorder].type_id);
            outline.add_type(Type { unit: format!("{:.80}{slash}", member.unit), ..kind })
        });
        let track = self.builder.track(recorder, type_id);
        if !series.is_rate && !member.looks_back() {
            return self.builder.set_variable(track, time, reading.number() * member.scale);
        }
        let (since, before) = *self.readings.entry(track).or_insert((time, reading));
        if time > since {
            let seconds = self.builder.outline.seconds(time - since);
            let value =
                if series.is_rate { reading.minus(before) / seconds } else { reading.number() };
            self.builder.set_variable(track, since, value * member.scale);
            self.readings.insert(track, (time, reading));
        }
    }
}
