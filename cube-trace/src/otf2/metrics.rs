//! Counters and gauges.

use cuber::ValueType;
use hashbrown::HashMap;

use super::damaged;
use super::events::Turn;
use super::fields::Fields;
use super::global::Draft;
use super::local::Table;
use super::lookup::IdMap;
use super::system::System;
use super::{Consumer, Event};
use crate::measures::Measure;
use crate::{ContainerId, MeasureId, Result};

/// The modes of counters: those that count from the start, and from their last reading.
const ACCUMULATED_FROM_START: u8 = 0;
const ACCUMULATED_FROM_LAST: u8 = SINCE_LAST_READING;
/// The part of a mode that says when a value held, and one such time.
const TIMING: u8 = 0xF0;
const SINCE_LAST_READING: u8 = 2 << 4;
const ASYNCHRONOUS: u8 = 2;
const SIGNED: u8 = 8;
const DOUBLE: u8 = 10;

pub(super) struct Member {
    pub(super) name: String,
    pub(super) unit: String,
    pub(super) scale: f64,
    mode: u8,
    /// That of a counter.
    measure: Option<MeasureId>,
}

impl Member {
    /// Whether a value held up to its reading, and not from then on.
    pub(super) fn looks_back(&self) -> bool {
        self.mode & TIMING == SINCE_LAST_READING
    }
}

struct Class {
    members: Vec<u32>,
    /// Whether it is read at each enter and leave.
    is_synchronous: bool,
}

struct Instance {
    class: u32,
    recorder: u64,
    /// What it measures, if that is a container.
    scope: Option<ContainerId>,
}

/// The readings of one metric, of which a location has one series at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Series {
    /// The position among the members.
    pub(super) member: u32,
    /// What it measures, if its location records the same metric for several containers.
    pub(super) scope: Option<ContainerId>,
    /// Whether it counts from the start, so that its growth is what matters.
    pub(super) is_rate: bool,
}

/// Integers stay whole until two are subtracted, as a counter outgrows a double's digits.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum Reading {
    Unsigned(u64),
    Signed(i64),
    Double(f64),
}

impl Reading {
    pub(super) fn minus(self, earlier: Self) -> f64 {
        match (self, earlier) {
            (Self::Unsigned(now), Self::Unsigned(before)) if now >= before => (now - before) as f64,
            (Self::Unsigned(now), Self::Unsigned(before)) => -((before - now) as f64),
            (Self::Signed(now), Self::Signed(before)) => {
                (i128::from(now) - i128::from(before)) as f64
            }
            _ => self.number() - earlier.number(),
        }
    }

    pub(super) fn number(self) -> f64 {
        match self {
            Self::Unsigned(number) => number as f64,
            Self::Signed(number) => number as f64,
            Self::Double(number) => number,
        }
    }
}

#[derive(Default)]
pub(super) struct Metrics {
    pub(super) members: Vec<Member>,
    /// The position of each among the members. Some producers define one anew for every rank.
    positions: IdMap<u32>,
    by_definition: HashMap<(String, String, u8, u64), u32>,
    classes: IdMap<Class>,
    /// They share their ids with the classes.
    instances: IdMap<Instance>,
    /// How many instances of a class a location records.
    instance_counts: HashMap<(u32, u64), u32>,
}

impl Metrics {
    pub(super) fn add_member(&mut self, draft: &mut Draft, fields: &mut Fields<'_>) -> Result<()> {
        let id = fields.u32()?;
        let [name, description] = [draft.text(fields)?, draft.text(fields)?];
        let [_source, mode, value_type] = [fields.byte()?, fields.byte()?, fields.byte()?];
        let base: f64 = if fields.byte()? == 0 { 2.0 } else { 10.0 };
        let scale = base.powf(fields.i64()? as f64);
        let unit = draft.text(fields)?;
        let key = (name.clone(), unit.clone(), mode, scale.to_bits());
        let position = *self.by_definition.entry(key).or_insert_with(|| {
            let measures = &mut draft.outline.measures;
            let is_counter = matches!(mode, ACCUMULATED_FROM_START | ACCUMULATED_FROM_LAST);
            let measure = is_counter.then(|| MeasureId::new(measures.len()));
            let value_type = match value_type {
                _ if value_type == DOUBLE || scale.fract() != 0.0 => ValueType::Double,
                SIGNED => ValueType::Int64,
                _ => ValueType::UInt64,
            };
            measures.extend(is_counter.then(|| Measure {
                name: name.clone(),
                unit: unit.clone(),
                description,
                value_type,
                occurs: false,
            }));
            self.members.push(Member { name, unit, scale, mode, measure });
            self.members.len() as u32 - 1
        });
        self.positions.insert(id, position);
        Ok(())
    }

    pub(super) fn add_class(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let id = fields.u32()?;
        let count = fields.byte()?;
        let members = fields.list(count.into(), Fields::u32)?;
        self.classes.insert(id, Class { members, is_synchronous: fields.byte()? != ASYNCHRONOUS });
        Ok(())
    }

    pub(super) fn add_instance(&mut self, system: &System, fields: &mut Fields<'_>) -> Result<()> {
        let [id, class] = [fields.u32()?, fields.u32()?];
        let recorder = fields.u64()?;
        let scope = match (fields.byte()?, fields.u64()?) {
            (0, location) => system.locations.get(&location).map(|it| it.container),
            (1, group) => system.groups.get(&(group as u32)).copied(),
            (2, node) => system.nodes.get(&(node as u32)).copied(),
            _ => None,
        };
        *self.instance_counts.entry((class, recorder)).or_default() += 1;
        self.instances.insert(id, Instance { class, recorder, scope });
        Ok(())
    }

    /// The class that an event's id stands for, and the scope of its series.
    fn class(&self, id: u32) -> Result<(&Class, Option<ContainerId>)> {
        let Some(instance) = self.instances.get(id) else {
            return Ok((self.classes.defined("metric", id)?, None));
        };
        let has_siblings = self.instance_counts[&(instance.class, instance.recorder)] > 1;
        Ok((
            self.classes.defined("metric", instance.class)?,
            instance.scope.filter(|_| has_siblings),
        ))
    }
}

impl<'a, C: Consumer<'a>> Turn<'_, 'a, C> {
    pub(super) fn metric(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        let metrics = &self.global().metrics;
        let id = self.id(Table::Metric, fields)?;
        let (class, scope) = metrics.class(id)?;
        let count = usize::from(fields.byte()?);
        if count != class.members.len() {
            let defined = class.members.len();
            return Err(damaged(format!("metric {id} has {defined} values, not {count}")));
        }
        for &id in &class.members {
            let reading = match (fields.byte()?, fields.u64()?) {
                (DOUBLE, bits) => Reading::Double(f64::from_bits(bits)),
                (SIGNED, bits) => Reading::Signed(bits as i64),
                (_, bits) => Reading::Unsigned(bits),
            };
            let position = *metrics.positions.defined("metric member", id)?;
            let member = &metrics.members[position as usize];
            // Plug-ins that sample on their own also declare gauges, such as power, as accumulating.
            let is_rate = class.is_synchronous && member.mode == ACCUMULATED_FROM_START;
            let series = Series { member: position, scope, is_rate };
            self.emit(Event::Metric(series, reading));
            if let Some(measure) = member.measure.filter(|_| class.is_synchronous) {
                self.count(series, reading, measure, member.scale);
            }
        }
        Ok(())
    }

    /// A counter is read just before each enter and leave, so it grew in the open region.
    fn count(&mut self, series: Series, reading: Reading, measure: MeasureId, scale: f64) {
        let before = self.own.readings.insert(series, (self.own.time, reading));
        let Some((since, earlier)) = before else { return };
        let growth = if series.is_rate { reading.minus(earlier) } else { reading.number() };
        // An unsigned counter that falls was reset, and a profile has no place for what is no number.
        let is_reset = growth < 0.0 && matches!(reading, Reading::Unsigned(_));
        if !is_reset && (growth * scale).is_finite() {
            self.amount(measure, since, growth * scale);
        }
    }
}
