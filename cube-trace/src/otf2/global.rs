//! The definitions that all locations share. Those that the model has a place for go right there.
//!
//! Some writers define a thing after its first use, so the file is read kind by kind.

use std::ops::Range;

use cube_format::{Paradigm, Role};
use cuber::RegionKind;
use hashbrown::{HashMap, HashSet};

use super::communicators::Communicators;
use super::fields::{Fields, UNDEFINED};
use super::lookup::{CopiedBytes, IdMap, not_defined};
use super::metrics::Metrics;
use super::records::{Ending, Records};
use super::system::System;
use super::{Location, codes, damaged, transfers};
use crate::{Code, Files, Flaw, Kind, Result, Trace, Type, TypeId, Value, ValueId};

const CLOCK: u8 = 5;
const STRING: u8 = 10;
const ATTRIBUTE: u8 = 11;
const NODE: u8 = 12;
const LOCATION_GROUP: u8 = 13;
const LOCATION: u8 = 14;
const REGION: u8 = 15;
const GROUP: u8 = 18;
const METRIC_MEMBER: u8 = 19;
const METRIC_CLASS: u8 = 20;
const METRIC_INSTANCE: u8 = 21;
const COMMUNICATOR: u8 = 22;
const PARAMETER: u8 = 23;
const CALLING_CONTEXT: u8 = 34;
const IO_HANDLE: u8 = 40;
const INTERCOMMUNICATOR: u8 = 43;

/// A region, as the last of a chain of calls.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) region: ValueId,
    pub(super) parent: u32,
    /// The length of the chain.
    pub(super) height: usize,
}

pub(super) struct Global {
    /// Whether the file is cut off, so that events may refer to definitions that are lost.
    pub(super) is_cut_off: bool,
    pub(super) is_by_scorep: bool,
    /// The reading of the clock at time 0.
    pub(super) origin: u64,
    /// The locations of each process, by their ids.
    pub(super) processes: Vec<Vec<Location>>,
    strings: IdMap<String>,
    pub(super) communicators: Communicators,
    pub(super) metrics: Metrics,
    /// The id of each one's name, as for the parameters.
    pub(super) attributes: IdMap<u32>,
    pub(super) parameters: IdMap<u32>,
    pub(super) contexts: IdMap<Context>,
    pub(super) regions: IdMap<ValueId>,
    /// The handles through which another does its I/O, such as POSIX's for MPI's.
    pub(super) inner_handles: HashSet<u32>,
    pub(super) region_type: TypeId,
    pub(super) instant_type: TypeId,
    pub(super) link_type: TypeId,
    /// The regions that stand for no code, such as the whole program, by name.
    pub(super) artificial: HashMap<String, ValueId>,
}

/// The outline while it is defined.
pub(super) struct Draft {
    pub(super) outline: Trace,
    strings: IdMap<String>,
    copied: CopiedBytes,
}

impl Draft {
    /// Reads the id of a string, and gives a copy of its text.
    pub(super) fn text(&mut self, fields: &mut Fields<'_>) -> Result<String> {
        let id = fields.u32()?;
        match self.strings.get(id) {
            Some(text) => self.copied.add(text).map(|()| text.clone()),
            None if id == UNDEFINED => Ok(String::new()),
            None => {
                self.warn_of_missing("string", id);
                Ok(format!("String {id}"))
            }
        }
    }

    pub(super) fn warn_of_missing(&mut self, what: &str, id: u32) {
        self.outline.warnings.add(Flaw::MissingDefinition, None, || format!("{what} {id}"));
    }
}

/// A record of the file.
#[derive(Clone)]
struct Stored {
    offset: u64,
    bytes: Range<usize>,
    is_big_endian: bool,
}

/// All records of the file, by their types.
struct Store {
    records: Records,
    bytes: Vec<u8>,
    by_code: HashMap<u8, Vec<Stored>>,
}

impl Store {
    fn read(files: &dyn Files, mut records: Records) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut by_code = HashMap::<u8, Vec<Stored>>::new();
        records.for_each(files, |code, offset, mut fields| {
            let start = bytes.len();
            let is_big_endian = fields.is_big_endian();
            bytes.extend(fields.bytes(fields.len())?);
            let stored = Stored { offset, bytes: start..bytes.len(), is_big_endian };
            by_code.entry(code).or_default().push(stored);
            Ok(())
        })?;
        Ok(Self { records, bytes, by_code })
    }

    fn for_each(&self, code: u8, mut add: impl FnMut(&mut Fields<'_>) -> Result<()>) -> Result<()> {
        self.by_code.get(&code).into_iter().flatten().try_for_each(|stored| {
            let mut fields = Fields::new(&self.bytes[stored.bytes.clone()], stored.is_big_endian);
            add(&mut fields).map_err(|error| self.records.locate(error, stored.offset))
        })
    }

    /// Moves parents before their children, for records whose first and fourth fields are those.
    ///
    /// In a cycle, one record stays before its parent.
    fn put_parents_first(&mut self, code: u8) -> Result<()> {
        let mut positions = HashMap::new();
        let mut parents = Vec::new();
        self.for_each(code, |fields| {
            let [id, _, _, parent] = [fields.u32()?, fields.u32()?, fields.u32()?, fields.u32()?];
            positions.entry(id).or_insert(parents.len());
            parents.push(parent);
            Ok(())
        })?;
        let mut is_placed = vec![false; parents.len()];
        let mut order = Vec::new();
        for first in 0..parents.len() {
            let start = order.len();
            let mut next = Some(first);
            while let Some(position) = next.filter(|&position| !is_placed[position]) {
                is_placed[position] = true;
                order.push(position);
                next = positions.get(&parents[position]).copied();
            }
            order[start..].reverse();
        }
        let stored = self.by_code.entry(code).or_default();
        *stored = order.into_iter().map(|position| stored[position].clone()).collect();
        Ok(())
    }

    /// The ticks per second, and the reading at time 0.
    fn clock(&self) -> Result<Option<(u64, u64)>> {
        let mut clock = None;
        self.for_each(CLOCK, |fields| {
            match fields.u64()? {
                0 => return Err(damaged("the clock has 0 ticks per second")),
                rate => clock = Some((rate, fields.defined_u64()?.unwrap_or(0))),
            }
            Ok(())
        })?;
        Ok(clock)
    }

    /// The second field of each record by the first.
    fn names(&self, code: u8) -> Result<IdMap<u32>> {
        let mut names = IdMap::default();
        self.for_each(code, |fields| {
            names.insert(fields.u32()?, fields.u32()?);
            Ok(())
        })?;
        Ok(names)
    }
}

impl Global {
    /// The definitions, and the outline of the trace.
    pub(super) fn read(
        files: &dyn Files,
        records: Records,
        creator: &str,
    ) -> Result<(Self, Trace)> {
        let mut store = Store::read(files, records)?;
        let is_cut_off = store.records.ending == Some(Ending::CutOff);
        let Some((rate, origin)) = store.clock()? else {
            return Err(damaged(if is_cut_off {
                "the file is cut off"
            } else {
                "no clock is defined"
            }));
        };
        store.put_parents_first(NODE)?;
        store.put_parents_first(CALLING_CONTEXT)?;

        let mut strings = IdMap::default();
        store.for_each(STRING, |fields| {
            strings.insert(fields.u32()?, fields.text()?.into_owned());
            Ok(())
        })?;
        let mut outline = Trace::empty(rate as f64);
        outline.measures.extend(transfers::measures());
        let mut system = System::new(&mut outline);
        let link_type = outline.add_type(Type::new("Message", Kind::Link, TypeId::ROOT));
        let region_type = outline.add_type(Type::new("Region", Kind::State, system.thread_type));
        let instant_type = outline.add_type(Type::new("Event", Kind::Event, system.thread_type));
        let mut draft = Draft { outline, strings, copied: CopiedBytes::default() };
        store.for_each(NODE, |fields| system.add_node(&mut draft, fields))?;
        store.for_each(LOCATION_GROUP, |fields| system.add_group(&mut draft, fields))?;
        store.for_each(LOCATION, |fields| system.add_location(&mut draft, fields))?;

        let mut communicators = Communicators::default();
        store.for_each(GROUP, |fields| communicators.add_group(&system, fields))?;
        store.for_each(COMMUNICATOR, |fields| communicators.add(&mut draft, fields, false))?;
        store.for_each(INTERCOMMUNICATOR, |fields| communicators.add(&mut draft, fields, true))?;
        system.assign_ranks(&mut draft.outline, communicators.mpi_world());

        let mut metrics = Metrics::default();
        store.for_each(METRIC_MEMBER, |fields| metrics.add_member(&mut draft, fields))?;
        store.for_each(METRIC_CLASS, |fields| metrics.add_class(fields))?;
        store.for_each(METRIC_INSTANCE, |fields| metrics.add_instance(&system, fields))?;

        let mut global = Self {
            is_cut_off,
            is_by_scorep: creator.starts_with("Score-P"),
            origin,
            processes: system.into_processes(),
            strings: IdMap::default(),
            communicators,
            metrics,
            attributes: store.names(ATTRIBUTE)?,
            parameters: store.names(PARAMETER)?,
            contexts: IdMap::default(),
            regions: IdMap::default(),
            inner_handles: HashSet::new(),
            region_type,
            instant_type,
            link_type,
            artificial: HashMap::new(),
        };
        store.for_each(REGION, |fields| global.add_region(&mut draft, fields))?;
        store.for_each(CALLING_CONTEXT, |fields| global.add_context(fields))?;
        store.for_each(IO_HANDLE, |fields| global.add_handle(fields))?;
        global.strings = draft.strings;
        Ok((global, draft.outline))
    }

    /// The text of a string that an event refers to.
    pub(super) fn string(&self, id: u32) -> Result<&str> {
        if id == UNDEFINED { Ok("") } else { Ok(self.strings.defined("string", id)?) }
    }

    fn add_region(&mut self, draft: &mut Draft, fields: &mut Fields<'_>) -> Result<()> {
        let id = fields.u32()?;
        let name = draft.text(fields)?;
        let description = draft.text(fields)?;
        let _old_type = fields.byte()?;
        let module = draft.text(fields)?;
        let lines = [fields.u32()?, fields.u32()?];
        let [begin_line, end_line] =
            lines.map(|line| (1..UNDEFINED).contains(&line).then_some(line));
        let mangled_name = fields.newer(|fields| draft.text(fields))?.filter(|it| !it.is_empty());
        let role = codes::role(fields.newer(Fields::byte)?.unwrap_or(0));
        let mut paradigm = codes::paradigm(fields.newer(Fields::byte)?.unwrap_or(0));
        // EZTrace calls every region the user's.
        let is_mpi_call = RegionKind::paradigm_by_name(&name) == Paradigm::Mpi;
        if paradigm == Paradigm::User && is_mpi_call && !self.is_by_scorep {
            paradigm = Paradigm::Mpi;
        }
        let code = Code {
            mangled_name: mangled_name.unwrap_or_else(|| name.clone()),
            role: role.name().into(),
            paradigm: paradigm.name().into(),
            module,
            begin_line,
            end_line,
            description,
        };
        let key = (role == Role::Artificial).then(|| name.clone());
        let value = Value { code: Some(Box::new(code)), ..Value::new(name, self.region_type) };
        let value = draft.outline.add_value(value);
        self.artificial.extend(key.map(|name| (name, value)));
        self.regions.insert(id, value);
        Ok(())
    }

    fn add_context(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [id, region, _source_line, parent] =
            [fields.u32()?, fields.u32()?, fields.u32()?, fields.u32()?];
        if self.contexts.get(id).is_some() {
            return Err(damaged(format!("calling context {id} is defined twice")));
        }
        let region = *self.regions.defined("region", region)?;
        let below = match self.contexts.get(parent) {
            _ if parent == UNDEFINED => 0,
            Some(parent) => parent.height,
            None => return Err(not_defined("calling context", parent)),
        };
        self.contexts.insert(id, Context { region, parent, height: below + 1 });
        Ok(())
    }

    fn add_handle(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let [id, _name, _file] = [fields.u32()?, fields.u32()?, fields.u32()?];
        let _paradigm = fields.byte()?;
        let [_flags, _communicator, parent] = [fields.u32()?, fields.u32()?, fields.u32()?];
        self.inner_handles.extend((parent != UNDEFINED).then_some(id));
        Ok(())
    }
}
