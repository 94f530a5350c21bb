//! Turns the records of one location into events.

use cube_format::{Paradigm, Role};

use super::fields::Fields;
use super::global::Global;
use super::local::Table;
use super::lookup::not_defined;
use super::process::{NO_TIME, Shared, Thread};
use super::transfers::Transfer;
use super::{Consumer, Event, Moment, codes, damaged};
use crate::{Amount, Code, Flaw, MeasureId, Result, StackId, TIME_LIMIT, Time, Value, ValueId};

/// The regions that Score-P's profiles have for what disturbs the measurement.
const PAUSE: &str = "MEASUREMENT OFF";
const FLUSH: &str = "TRACE BUFFER FLUSH";

/// A thread that is being read, with what its process shares.
pub(super) struct Turn<'t, 'a, C> {
    pub(super) shared: &'t mut Shared<'a, C>,
    pub(super) own: &'t mut Thread<'a>,
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    #[inline(always)]
    pub(super) fn global(&self) -> &'a Global {
        &self.shared.archive.global
    }

    /// Reads an id of this location, and gives the trace's id for the same thing.
    #[inline(always)]
    pub(super) fn id(&self, table: Table, fields: &mut Fields<'_>) -> Result<u32> {
        Ok(self.own.local.global_id(table, fields.u32()?))
    }

    #[inline(always)]
    fn moment(&self) -> Moment {
        Moment { thread: self.own.position, time: self.own.time, stack: self.own.calls.stack() }
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, event: Event) {
        self.shared.consumer.take(self.moment(), event, &[]);
    }

    /// Like [`emit`](Self::emit), and uses up the attributes as its details.
    #[inline(always)]
    pub(super) fn emit_with_attributes(&mut self, event: Event) {
        self.shared.consumer.take(self.moment(), event, &self.own.attributes);
        self.own.attributes.clear();
    }

    /// What grows outside all regions belongs to no call path.
    #[inline]
    pub(super) fn amount(&mut self, measure: MeasureId, since: Time, value: f64) {
        let Moment { time, stack, .. } = self.moment();
        if stack != StackId::EMPTY {
            self.emit(Event::Amount(measure, Amount { since, time, stack, value }));
        }
    }

    /// Names `region` or else the innermost one, and the rank and the thread.
    #[cold]
    pub(super) fn warn(&mut self, flaw: Flaw, what: &str, region: Option<ValueId>) {
        let outline = self.shared.archive.outline();
        let findings = &mut self.shared.findings;
        let region = region.or(findings.paths.stacks.value(self.own.calls.stack()));
        findings.warnings.add(flaw, None, || {
            let region = region.map_or("", |id| &findings.paths.region(outline, id).name);
            let place = outline.place_name(self.own.location.container);
            let parts = [what, region, &place].into_iter().filter(|part| !part.is_empty());
            parts.collect::<Vec<_>>().join(" in ")
        });
    }

    #[inline(always)]
    fn read_time(&self, fields: &mut Fields<'_>) -> Result<Time> {
        let corrected = self.own.local.corrected(fields.fixed(8)?);
        let ticks = corrected.wrapping_sub(self.global().origin) as Time;
        if !(-TIME_LIMIT..=TIME_LIMIT).contains(&ticks) {
            return Err(damaged("a time lies far outside the trace"));
        }
        Ok(ticks)
    }

    #[inline(always)]
    pub(super) fn timestamp(&mut self, mut fields: Fields<'_>) -> Result<()> {
        let time = self.read_time(&mut fields)?;
        if time < self.own.time {
            self.warn(Flaw::TimeRunsBackwards, "", None);
            return Ok(());
        }
        if self.own.time == NO_TIME {
            self.shared.findings.start = self.shared.findings.start.min(time);
        }
        if let Some((_, end)) = self.own.flush.take_if(|&mut (start, _)| start < time) {
            self.show_flush(end.min(time));
        }
        self.own.time = time;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn event(&mut self, code: u8, mut fields: Fields<'_>) -> Result<()> {
        if self.own.time == NO_TIME {
            return Err(damaged("an event has no time"));
        }
        let outcome = match code {
            codes::ENTER => self.region(&mut fields).map(|region| self.enter(region)),
            codes::LEAVE => self.region(&mut fields).map(|region| self.leave(region)),
            _ => self.other_event(code, fields),
        };
        self.shared.work += 1;
        if code != codes::ATTRIBUTES {
            self.own.attributes.clear();
            self.shared.findings.events += 1;
        }
        // What the definitions have lost is missing from the trace, which says that it is cut off.
        outcome.or_else(|error| if self.global().is_cut_off { Ok(()) } else { Err(error) })
    }

    #[inline(never)]
    fn other_event(&mut self, code: u8, mut fields: Fields<'_>) -> Result<()> {
        match code {
            codes::SEND..=codes::REQUEST_CANCELLED | codes::PROBE..=codes::IMRECV => {
                return self.message(code, &mut fields);
            }
            codes::COLLECTIVE_BEGIN => self.emit(Event::CollectiveBegin(None)),
            codes::COLLECTIVE_REQUEST => self.emit(Event::CollectiveBegin(Some(fields.u64()?))),
            codes::COLLECTIVE_END | codes::COLLECTIVE_COMPLETE => {
                return self.end_collective(code, &mut fields);
            }
            codes::METRIC => self.metric(&mut fields)?,
            codes::ATTRIBUTES => self.attributes(&mut fields)?,
            codes::PARAMETER_STRING..=codes::PARAMETER_UNSIGNED => {
                self.parameter(code, &mut fields)?
            }
            codes::CONTEXT_ENTER..=codes::CONTEXT_SAMPLE => self.context(code, &mut fields)?,
            codes::TEAM_BEGIN => self.begin_team(self.id(Table::Communicator, &mut fields)?),
            codes::TEAM_END => self.end_team(self.id(Table::Communicator, &mut fields)?),
            codes::TASK_SWITCH | codes::OMP_TASK_SWITCH => self.task_switch(code, &mut fields)?,
            codes::BUFFER_FLUSH => {
                let end = self.read_time(&mut fields)?;
                self.own.flush = Some((self.own.time, end.max(self.own.time)));
            }
            codes::MEASUREMENT_ON_OFF => self.switch_measurement(fields.byte()?),
            codes::PROGRAM_BEGIN => {
                let path = self.global().string(self.id(Table::String, &mut fields)?)?;
                let name = path.rsplit('/').next().filter(|name| !name.is_empty());
                let program = self.artificial_region(name.unwrap_or("Program"));
                self.begin_program(program);
            }
            codes::PROGRAM_END => self.leave_all(),
            codes::FORK => self.own.calls.is_forking = true,
            codes::JOIN => self.own.calls.is_forking = false,
            codes::PUT => self.access(Transfer::Put, fields)?,
            codes::GET => self.access(Transfer::Get, fields)?,
            codes::ATOMIC => self.atomic_access(fields)?,
            codes::RMA_COLLECTIVE_END => self.collective_access(fields)?,
            codes::IO_BEGIN => self.begin_io(fields)?,
            codes::IO_COMPLETE | codes::IO_CANCELLED => {
                self.end_io(fields, code == codes::IO_COMPLETE)?;
            }
            _ if (codes::BUFFER_FLUSH..=codes::LAST_KNOWN).contains(&code) => {}
            _ => self.warn(Flaw::UnknownRecord, &format!("event {code}"), None),
        }
        if let Some((name, field_names)) = codes::instant(code) {
            self.instant(name, field_names, &mut fields)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn region(&mut self, fields: &mut Fields<'_>) -> Result<ValueId> {
        let id = self.id(Table::Region, fields)?;
        self.global().regions.get(id).map_or_else(|| self.lost_region(id), |&region| Ok(region))
    }

    #[cold]
    fn lost_region(&mut self, id: u32) -> Result<ValueId> {
        let global = self.global();
        if !global.is_cut_off {
            return Err(not_defined("region", id));
        }
        let name = format!("Region {id}");
        Ok(self.shared.findings.paths.own_region(&name, || Value::new(&name, global.region_type)))
    }

    /// The region of this name that stands for no code. It is made if the trace has none.
    fn artificial_region(&mut self, name: &str) -> ValueId {
        let global = self.global();
        let define = || {
            let code = Code {
                mangled_name: name.into(),
                paradigm: Paradigm::Measurement.name().into(),
                role: Role::Artificial.name().into(),
                ..Code::default()
            };
            Value { code: Some(code.into()), ..Value::new(name, global.region_type) }
        };
        let defined = global.artificial.get(name).copied();
        defined.unwrap_or_else(|| self.shared.findings.paths.own_region(name, define))
    }

    /// Some writers begin by switching the measurement on, and some end by switching it off.
    fn switch_measurement(&mut self, mode: u8) {
        const ON: u8 = 1;
        let is_paused = mode != ON;
        if std::mem::replace(&mut self.own.calls.is_paused, is_paused) == is_paused {
            return;
        }
        let pause = self.artificial_region(PAUSE);
        if is_paused {
            self.enter(pause);
        } else {
            self.leave(pause);
        }
    }

    #[cold]
    fn show_flush(&mut self, end: Time) {
        let flush = self.artificial_region(FLUSH);
        self.enter(flush);
        self.own.time = end;
        self.leave(flush);
    }

    /// Nothing is known of the time after a cut, so the open regions end with the last event.
    pub(super) fn finish(&mut self, is_cut_off: bool) {
        if let Some((_, end)) = self.own.flush.take() {
            self.show_flush(end);
        }
        if is_cut_off {
            self.leave_all();
        } else if !self.own.calls.is_paused {
            (0..self.own.calls.unfinished()).for_each(|_| self.warn(Flaw::StillOpen, "", None));
        }
        self.shared.findings.end = self.shared.findings.end.max(self.own.time);
    }
}
