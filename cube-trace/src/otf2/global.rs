//! The definitions that all locations share. Those that the model has a place for go right there.

use hashbrown::HashMap;

use super::communicators::Communicators;
use super::fields::{Fields, UNDEFINED};
use super::lookup::{Strings, defined};
use super::metrics::Metrics;
use super::system::System;
use super::{codes, damaged};
use crate::{Builder, Code, Kind, Result, Type, TypeId, Value, ValueId};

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
    /// The reading of the clock at time 0, once it is known.
    pub(super) origin: Option<u64>,
    pub(super) strings: Strings,
    pub(super) system: System,
    pub(super) communicators: Communicators,
    pub(super) metrics: Metrics,
    /// The id of each one's name, as for the parameters.
    pub(super) attributes: HashMap<u32, u32>,
    pub(super) parameters: HashMap<u32, u32>,
    pub(super) contexts: HashMap<u32, Context>,
    pub(super) regions: HashMap<u32, ValueId>,
    pub(super) region_type: TypeId,
    pub(super) instant_type: TypeId,
    /// The regions that stand for no code, such as the whole program, by name.
    artificial: HashMap<String, ValueId>,
}

impl Global {
    pub(super) fn new(builder: &mut Builder) -> Self {
        let system = System::new(builder);
        Self {
            origin: None,
            strings: Strings::default(),
            communicators: Communicators::new(builder),
            metrics: Metrics::default(),
            attributes: HashMap::new(),
            parameters: HashMap::new(),
            contexts: HashMap::new(),
            regions: HashMap::new(),
            region_type: builder.add_type(Type::new("Region", Kind::State, system.thread_type)),
            instant_type: builder.add_type(Type::new("Event", Kind::Event, system.thread_type)),
            artificial: HashMap::new(),
            system,
        }
    }

    /// A definition may refer only to earlier ones, which rules out cycles.
    pub(super) fn add(
        &mut self,
        builder: &mut Builder,
        code: u8,
        mut record: Fields<'_>,
    ) -> Result<()> {
        let (fields, strings) = (&mut record, &mut self.strings);
        match code {
            CLOCK => match fields.u64()? {
                0 => return Err(damaged("the clock has 0 ticks per second")),
                rate => {
                    builder.set_ticks_per_second(rate as f64);
                    self.origin = Some(fields.u64()?);
                }
            },
            STRING => {
                let (id, text) = (fields.u32()?, fields.text()?);
                strings.define(id, text.into());
            }
            ATTRIBUTE => drop(self.attributes.insert(fields.u32()?, fields.u32()?)),
            PARAMETER => drop(self.parameters.insert(fields.u32()?, fields.u32()?)),
            NODE => self.system.add_node(builder, strings, fields)?,
            LOCATION_GROUP => self.system.add_group(builder, strings, fields)?,
            LOCATION => self.system.add_location(builder, strings, fields)?,
            REGION => self.add_region(builder, fields)?,
            GROUP => self.communicators.add_group(fields)?,
            COMMUNICATOR | INTERCOMMUNICATOR => {
                self.communicators.add(strings, fields, code == INTERCOMMUNICATOR)?;
            }
            METRIC_MEMBER => self.metrics.add_member(strings, fields)?,
            METRIC_CLASS => self.metrics.add_class(fields)?,
            METRIC_INSTANCE => self.metrics.add_instance(fields)?,
            CALLING_CONTEXT => self.add_context(fields)?,
            _ => {}
        }
        Ok(())
    }

    fn add_region(&mut self, builder: &mut Builder, fields: &mut Fields<'_>) -> Result<()> {
        let (id, name) = (fields.u32()?, self.strings.read(fields)?);
        let (description, _old_type) = (self.strings.read(fields)?, fields.byte()?);
        let module = self.strings.read(fields)?;
        let lines = [fields.u32()?, fields.u32()?];
        let [begin_line, end_line] =
            lines.map(|line| (1..UNDEFINED).contains(&line).then_some(line));
        let mangled_name = fields.newer(|fields| self.strings.read(fields))?;
        let code = Code {
            mangled_name: mangled_name.unwrap_or_else(|| name.clone()),
            role: codes::ROLES.get(fields.newer(Fields::byte)?.unwrap_or(0)).into(),
            paradigm: codes::PARADIGMS.get(fields.newer(Fields::byte)?.unwrap_or(0)).into(),
            module,
            begin_line,
            end_line,
            description,
        };
        let key = (code.role == "artificial").then(|| name.clone());
        let value = Value { code: Some(Box::new(code)), ..Value::new(name, self.region_type) };
        let value = builder.add_value(value);
        self.artificial.extend(key.map(|name| (name, value)));
        self.regions.insert(id, value);
        Ok(())
    }

    fn add_context(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (id, region) = (fields.u32()?, *defined(&self.regions, "region", fields.u32()?)?);
        let (_source_line, parent) = (fields.u32()?, fields.u32()?);
        let below = match parent {
            UNDEFINED => 0,
            _ => defined(&self.contexts, "calling context", parent)?.height,
        };
        match self.contexts.insert(id, Context { region, parent, height: below + 1 }) {
            Some(_) => Err(damaged(format!("calling context {id} is defined twice"))),
            None => Ok(()),
        }
    }

    /// The region of this name that stands for no code. It is made if the trace has none.
    pub(super) fn artificial_region(&mut self, builder: &mut Builder, name: &str) -> ValueId {
        *self.artificial.entry_ref(name).or_insert_with(|| {
            let (paradigm, role) = ("measurement".into(), "artificial".into());
            let code = Code { mangled_name: name.into(), paradigm, role, ..Code::default() };
            builder
                .add_value(Value { code: Some(code.into()), ..Value::new(name, self.region_type) })
        })
    }
}
