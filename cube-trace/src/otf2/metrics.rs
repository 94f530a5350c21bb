//! Counters and gauges, as variables of the location that records them.

use hashbrown::HashMap;

use super::damaged;
use super::fields::Fields;
use super::lookup::{Strings, defined};
use crate::{Builder, ContainerId, Kind, Result, Time, TrackId, Type, TypeId};

/// The modes of a counter that counts from the start, and of a value that held up to its reading.
const ACCUMULATED_FROM_START: u8 = 0;
const SINCE_LAST_READING: u8 = 2 << 4;
const ASYNCHRONOUS: u8 = 2;
const SIGNED: u8 = 8;
const DOUBLE: u8 = 10;

struct Member {
    name: String,
    unit: String,
    mode: u8,
    scale: f64,
}

struct Class {
    members: Vec<u32>,
    /// Whether it is read at each enter and leave.
    is_synchronous: bool,
}

#[derive(Default)]
pub(super) struct Metrics {
    members: HashMap<u32, Member>,
    classes: HashMap<u32, Class>,
    /// The class of each instance. The two share their ids.
    instances: HashMap<u32, u32>,
    /// By member, and by whether it is shown as a rate.
    types: HashMap<(u32, bool), TypeId>,
    /// The latest reading of each track whose values are known only in hindsight.
    readings: HashMap<TrackId, (Time, Reading)>,
}

/// Integers stay whole until two are subtracted, as a counter outgrows a double's digits.
#[derive(Clone, Copy)]
enum Reading {
    Whole(i128),
    Real(f64),
}

impl Reading {
    fn minus(self, earlier: Self) -> f64 {
        match (self, earlier) {
            (Self::Whole(now), Self::Whole(before)) => (now - before) as f64,
            _ => self.number() - earlier.number(),
        }
    }

    fn number(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }
}

impl Metrics {
    pub(super) fn add_member(&mut self, strings: &Strings, fields: &mut Fields<'_>) -> Result<()> {
        let (id, name, _description) = (fields.u32()?, strings.read(fields)?, fields.u32()?);
        let (_source, mode, _value_type) = (fields.byte()?, fields.byte()?, fields.byte()?);
        let base: f64 = if fields.byte()? == 0 { 2.0 } else { 10.0 };
        let scale = base.powf(fields.i64()? as f64);
        self.members.insert(id, Member { name, unit: strings.read(fields)?, mode, scale });
        Ok(())
    }

    pub(super) fn add_class(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let (id, count) = (fields.u32()?, fields.byte()?);
        let members = fields.list(count.into(), Fields::u32)?;
        self.classes.insert(id, Class { members, is_synchronous: fields.byte()? != ASYNCHRONOUS });
        Ok(())
    }

    pub(super) fn add_instance(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        self.instances.insert(fields.u32()?, fields.u32()?);
        Ok(())
    }

    /// Takes the values of an event of the class or instance `id`.
    pub(super) fn record(
        &mut self,
        builder: &mut Builder,
        (recorder, time): (ContainerId, Time),
        id: u32,
        fields: &mut Fields<'_>,
    ) -> Result<()> {
        let class = defined(&self.classes, "metric", *self.instances.get(&id).unwrap_or(&id))?;
        let count = usize::from(fields.byte()?);
        if count != class.members.len() {
            return Err(damaged(format!(
                "metric {id} has {} values, not {count}",
                class.members.len()
            )));
        }
        for (&value_type, &id) in fields.bytes(count)?.iter().zip(&class.members) {
            let (member, bits) = (defined(&self.members, "metric member", id)?, fields.u64()?);
            let reading = match value_type {
                DOUBLE => Reading::Real(f64::from_bits(bits)),
                SIGNED => Reading::Whole((bits as i64).into()),
                _ => Reading::Whole(bits.into()),
            };
            // Plug-ins that sample on their own also declare gauges, such as power, as accumulating.
            let is_rate = class.is_synchronous && member.mode == ACCUMULATED_FROM_START;
            let type_id = *self.types.entry((id, is_rate)).or_insert_with(|| {
                let holder = builder.so_far()[recorder].type_id;
                let unit = format!("{}{}", member.unit, if is_rate { "/s" } else { "" });
                let name = format!("{}{}", member.name, if is_rate { " per second" } else { "" });
                builder.add_type(Type { unit, ..Type::new(name, Kind::Variable, holder) })
            });
            let track = builder.track(recorder, type_id);
            if !is_rate && member.mode & 0xF0 != SINCE_LAST_READING {
                builder.set_variable(track, time, reading.number() * member.scale);
                continue;
            }
            let (since, before) = *self.readings.entry(track).or_insert((time, reading));
            if time > since {
                let seconds = builder.so_far().seconds(time - since);
                let value =
                    if is_rate { reading.minus(before) / seconds } else { reading.number() };
                builder.set_variable(track, since, value * member.scale);
                self.readings.insert(track, (time, reading));
            }
        }
        Ok(())
    }
}
