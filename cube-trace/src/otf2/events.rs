//! Turns the events of one location into records of the model.

use hashbrown::HashMap;

use super::calls::{Calls, Forks};
use super::details::{self, Detail, Names};
use super::fields::Fields;
use super::global::Global;
use super::local::{Local, Table};
use super::lookup::defined;
use super::messages::{Channel, End, Messages};
use super::system::Location;
use super::{codes, damaged};
use crate::{Builder, Flaw, Result, TIME_LIMIT, Time, Value, ValueId};

/// What the locations share while they are read.
pub(super) struct Shared {
    pub(super) builder: Builder,
    pub(super) global: Global,
    /// Whether the definitions are cut off, so that events may refer to those that are lost.
    pub(super) lacks_definitions: bool,
    pub(super) messages: Messages,
    pub(super) events: u64,
    forks: Forks,
    names: Names,
    instants: HashMap<&'static str, ValueId>,
}

impl Shared {
    pub(super) fn new(builder: Builder, global: Global, lacks_definitions: bool) -> Self {
        Self {
            builder,
            global,
            lacks_definitions,
            messages: Messages::default(),
            events: 0,
            forks: Forks::new(),
            names: Names::default(),
            instants: HashMap::new(),
        }
    }

    /// One event can stand for a whole stack, so a small file could otherwise fill the memory.
    fn check_size(&self) -> Result<()> {
        let trace = self.builder.so_far();
        let allowed = (1 << 22) + 256 * self.events + trace.containers().len() as u64;
        cube_format::limits::check(trace.record_count(), allowed, "states for this many events")?;
        self.builder.check_size()
    }
}

pub(super) struct Events<'a> {
    shared: &'a mut Shared,
    location: Location,
    local: Local,
    origin: u64,
    time: Option<Time>,
    calls: Calls,
    /// Those of the event that comes next.
    attributes: Vec<Detail>,
    /// A flush of the buffer. The event that caused it comes after it, with its start as the time.
    flush: Option<(Time, Time)>,
}

impl<'a> Events<'a> {
    pub(super) fn new(
        shared: &'a mut Shared,
        location: Location,
        local: Local,
        origin: u64,
    ) -> Self {
        let calls = Calls::new(location.container, shared.global.region_type);
        Self {
            shared,
            location,
            local,
            origin,
            time: None,
            calls,
            attributes: Vec::new(),
            flush: None,
        }
    }

    fn read_time(&self, fields: &mut Fields<'_>) -> Result<Time> {
        let ticks = self.local.corrected(fields.fixed(8)?).wrapping_sub(self.origin) as Time;
        match (-TIME_LIMIT..=TIME_LIMIT).contains(&ticks) {
            true => Ok(ticks),
            false => Err(damaged("a time lies far outside the trace")),
        }
    }

    #[inline]
    pub(super) fn add(&mut self, code: u8, mut fields: Fields<'_>) -> Result<()> {
        if code == codes::TIMESTAMP {
            let time = self.read_time(&mut fields)?;
            if let Some((start, end)) = self.flush.take_if(|&mut (start, _)| start < time) {
                self.show_flush(start, end.min(time));
            }
            self.time = Some(time);
            return Ok(());
        }
        let time = self.time.ok_or_else(|| damaged("an event has no time"))?;
        match self.add_timed(code, time, &mut fields) {
            // What the definitions have lost is missing from the trace, which says that it is cut off.
            Err(_) if self.shared.lacks_definitions => {}
            result => result?,
        }
        if code != codes::ATTRIBUTES {
            self.attributes.clear();
            self.shared.events += 1;
        }
        self.shared.check_size()
    }

    #[inline]
    fn add_timed(&mut self, code: u8, time: Time, fields: &mut Fields<'_>) -> Result<()> {
        match code {
            codes::ENTER => {
                let region = self.read_region(fields)?;
                self.calls.enter(&mut self.shared.builder, time, region);
                self.annotate();
            }
            codes::LEAVE => {
                let region = self.read_region(fields)?;
                self.leave(time, region);
            }
            codes::SEND..=codes::REQUEST_CANCELLED => self.message(code, time, fields)?,
            codes::CONTEXT_ENTER..=codes::CONTEXT_SAMPLE => self.context(code, time, fields)?,
            codes::METRIC => {
                let Shared { builder, global, .. } = &mut *self.shared;
                let id = self.local.id(Table::Metric, fields)?;
                global.metrics.record(builder, (self.location.container, time), id, fields)?;
            }
            codes::ATTRIBUTES => {
                self.attributes = details::attributes(&self.shared.global, &self.local, fields)?;
            }
            codes::BUFFER_FLUSH => self.flush = Some((time, self.read_time(fields)?.max(time))),
            codes::MEASUREMENT_ON_OFF | codes::PROGRAM_BEGIN | codes::PROGRAM_END => {
                self.measurement(code, time, fields)?;
            }
            _ => match codes::instant(code) {
                Some((name, names)) => {
                    self.attributes.extend(details::of_instant(names, fields)?);
                    self.instant(code, time, name);
                }
                None => self.bookkeeping(code, time, fields)?,
            },
        }
        Ok(())
    }

    #[inline]
    fn read_region(&mut self, fields: &mut Fields<'_>) -> Result<ValueId> {
        let Shared { builder, global, lacks_definitions, .. } = &mut *self.shared;
        let id = self.local.id(Table::Region, fields)?;
        if *lacks_definitions {
            let stand_in =
                || builder.add_value(Value::new(format!("Region {id}"), global.region_type));
            global.regions.entry(id).or_insert_with(stand_in);
        }
        defined(&global.regions, "region", id).copied()
    }

    #[inline]
    fn annotate(&mut self) {
        if !self.attributes.is_empty() {
            self.shared.names.annotate(&mut self.shared.builder, self.attributes.drain(..));
        }
    }

    #[inline]
    fn leave(&mut self, time: Time, region: ValueId) {
        self.calls.take_details(&self.shared.builder, &mut self.attributes);
        self.calls.leave(&mut self.shared.builder, time, region);
        self.annotate();
    }

    fn instant(&mut self, code: u8, time: Time, name: &'static str) {
        let Shared { builder, global, instants, .. } = &mut *self.shared;
        let define = || builder.add_value(Value::new(name, global.instant_type));
        let value = *instants.entry(name).or_insert_with(define);
        let track = builder.track(self.location.container, global.instant_type);
        builder.event(track, time, value);
        self.annotate();
        if code == codes::FORK {
            self.calls.fork();
        }
    }

    fn message(&mut self, code: u8, time: Time, fields: &mut Fields<'_>) -> Result<()> {
        let Shared { builder, global, messages, .. } = &mut *self.shared;
        let own = self.location.process;
        match code {
            codes::IRECV_REQUEST => messages.post_receive(own, fields.u64()?, time),
            codes::ISEND_COMPLETE => messages.complete_send(own, fields.u64()?),
            codes::REQUEST_CANCELLED => messages.cancel(own, fields.u64()?),
            codes::REQUEST_TEST => {}
            _ => {
                let (rank, communicator) =
                    (fields.u32()?, self.local.id(Table::Communicator, fields)?);
                let (tag, bytes) = (fields.u32()?, fields.u64()?);
                let has_request = matches!(code, codes::ISEND | codes::IRECV);
                let request = has_request.then(|| fields.u64()).transpose()?;
                let Some(peer) =
                    global.communicators.peer(&global.system, communicator, own, rank)?
                else {
                    let name = global.communicators.name(communicator)?;
                    builder.warn(Flaw::UnpairedLink, format_args!("{name} has no rank {rank}"));
                    return Ok(());
                };
                let end = |sender, receiver| {
                    let channel = Channel { sender, receiver, communicator, tag };
                    End { channel, thread: self.location.container, time, bytes }
                };
                match code {
                    codes::RECV | codes::IRECV => messages.receive(end(peer, own), request),
                    _ => messages.send(end(own, peer), request),
                }
            }
        }
        Ok(())
    }

    fn context(&mut self, code: u8, time: Time, fields: &mut Fields<'_>) -> Result<()> {
        let Shared { builder, global, .. } = &mut *self.shared;
        let id = self.local.id(Table::CallingContext, fields)?;
        let is_leave = code == codes::CONTEXT_LEAVE;
        let fresh = if is_leave { 0 } else { fields.u32()?.saturating_sub(1) as usize };
        let is_visit = code == codes::CONTEXT_ENTER;
        self.calls.move_to(builder, time, &global.contexts, (id, fresh), is_visit)?;
        if is_leave {
            let region = defined(&global.contexts, "calling context", id)?.region;
            self.leave(time, region);
        }
        self.annotate();
        Ok(())
    }

    /// The regions that Score-P's profiles have for the program, and for pauses in its measurement.
    fn measurement(&mut self, code: u8, time: Time, fields: &mut Fields<'_>) -> Result<()> {
        const ON: u8 = 1;
        let Shared { builder, global, .. } = &mut *self.shared;
        match code {
            codes::PROGRAM_BEGIN => {
                let path = global.strings.copy(self.local.id(Table::String, fields)?)?;
                let name = path.rsplit('/').next().filter(|name| !name.is_empty());
                let program = global.artificial_region(builder, name.unwrap_or("Program"));
                self.calls.begin_program(builder, time, program);
            }
            codes::PROGRAM_END => self.calls.leave_all(builder, time),
            _ => {
                let pause = global.artificial_region(builder, "MEASUREMENT OFF");
                match fields.byte()? {
                    ON => self.calls.leave(builder, time, pause),
                    _ => self.calls.enter(builder, time, pause),
                }
            }
        }
        self.annotate();
        Ok(())
    }

    fn show_flush(&mut self, start: Time, end: Time) {
        let Shared { builder, global, .. } = &mut *self.shared;
        let region = global.artificial_region(builder, "TRACE BUFFER FLUSH");
        self.calls.enter(builder, start, region);
        self.calls.leave(builder, end, region);
    }

    /// The events that are no entity of their own.
    fn bookkeeping(&mut self, code: u8, time: Time, fields: &mut Fields<'_>) -> Result<()> {
        let Shared { builder, global, forks, .. } = &mut *self.shared;
        let local = &self.local;
        builder.count_record(time);
        match code {
            codes::TEAM_BEGIN => {
                self.calls.begin_team(builder, forks, local.id(Table::Communicator, fields)?);
            }
            codes::TEAM_END => self.calls.end_team(),
            codes::TASK_SWITCH | codes::OMP_TASK_SWITCH => {
                let task = match code {
                    codes::TASK_SWITCH => (fields.u32()?, fields.u32()?, fields.u32()?.into()),
                    _ => (0, 0, fields.u64()?),
                };
                let next = (task.2 != 0).then_some(task);
                self.calls.switch_task(builder, time, next);
            }
            codes::PARAMETER_STRING..=codes::PARAMETER_UNSIGNED => {
                self.calls.add_details(builder, [details::parameter(global, local, code, fields)?]);
            }
            codes::COLLECTIVE_END | codes::COLLECTIVE_COMPLETE => {
                self.calls.add_details(builder, details::collective(global, local, fields)?);
            }
            codes::BUFFER_FLUSH..=codes::LAST_KNOWN => {}
            _ => builder.warn(Flaw::UnknownRecord, format_args!("event {code}")),
        }
        Ok(())
    }

    /// Nothing is known of the time after a cut, so the open regions end with the last event.
    pub(super) fn finish(mut self, is_cut_off: bool) {
        if let Some((start, end)) = self.flush {
            self.show_flush(start, end);
            self.time = Some(end);
        }
        if let Some(time) = self.time.filter(|_| is_cut_off) {
            self.calls.leave_all(&mut self.shared.builder, time);
        }
    }
}
