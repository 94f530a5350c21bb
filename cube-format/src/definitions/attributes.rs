//! Key-value pairs on the report or on any of its entities.

use std::mem::{Discriminant, discriminant};

use hashbrown::HashMap;

use super::strings::Symbol;
use super::{CnodeId, Definitions, GroupId, LocationId, MetricId, NodeId, RegionId};

/// Something that can carry attributes. Every id converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Entity {
    /// The report as a whole.
    Report,
    /// A metric.
    Metric(MetricId),
    /// A region.
    Region(RegionId),
    /// A call path.
    Cnode(CnodeId),
    /// A system node.
    Node(NodeId),
    /// A location group.
    Group(GroupId),
    /// A location.
    Location(LocationId),
}

macro_rules! entity_from {
    ($($variant:ident($id:ty))*) => {$(
        impl From<$id> for Entity {
            fn from(id: $id) -> Self {
                Self::$variant(id)
            }
        }
    )*};
}

entity_from!(Metric(MetricId) Region(RegionId) Cnode(CnodeId));
entity_from!(Node(NodeId) Group(GroupId) Location(LocationId));

#[derive(Clone, Debug, Default)]
pub(super) struct Attributes {
    /// Each entity's keys in the order in which they were first set.
    keys: HashMap<Entity, Vec<Symbol>>,
    values: HashMap<(Entity, Symbol), Symbol>,
    /// The kinds of entities that have any. That spares millions of locations a search.
    kinds: Vec<Discriminant<Entity>>,
}

impl Attributes {
    #[inline]
    fn keys_of(&self, entity: Entity) -> &[Symbol] {
        if !self.kinds.contains(&discriminant(&entity)) {
            return &[];
        }
        self.keys.get(&entity).map_or(&[], Vec::as_slice)
    }

    pub(super) fn renumber(&mut self, new_id: impl Fn(Entity) -> Entity) {
        self.keys = self.keys.drain().map(|(entity, keys)| (new_id(entity), keys)).collect();
        let values = self.values.drain();
        self.values = values.map(|((entity, key), value)| ((new_id(entity), key), value)).collect();
    }
}

impl Definitions {
    /// Sets an attribute, replacing an earlier value of the same key.
    pub fn set_attribute(&mut self, entity: impl Into<Entity>, key: &str, value: &str) {
        let entity = entity.into();
        let (key, value) = (self.strings.intern(key), self.strings.intern(value));
        if self.attributes.values.insert((entity, key), value).is_none() {
            self.attributes.keys.entry(entity).or_default().push(key);
        }
        if !self.attributes.kinds.contains(&discriminant(&entity)) {
            self.attributes.kinds.push(discriminant(&entity));
        }
    }

    /// The value of one attribute.
    pub fn attribute(&self, entity: impl Into<Entity>, key: &str) -> Option<&str> {
        let entity = entity.into();
        // Most entities have none, which is quicker to learn than the key's symbol.
        self.attributes.keys_of(entity).first()?;
        let value = self.attributes.values.get(&(entity, self.strings.find(key)?))?;
        Some(self.strings.get(*value))
    }

    /// All keys and values of an entity, in the order in which they were first set.
    pub fn attributes(&self, entity: impl Into<Entity>) -> impl Iterator<Item = (&str, &str)> {
        let entity = entity.into();
        let keys = self.attributes.keys_of(entity);
        keys.iter().map(move |&key| {
            (self.strings.get(key), self.strings.get(self.attributes.values[&(entity, key)]))
        })
    }

    /// Keeps only those attributes of an entity whose key `keep` accepts.
    pub fn retain_attributes(&mut self, entity: impl Into<Entity>, keep: impl Fn(&str) -> bool) {
        let entity = entity.into();
        let Attributes { keys, values, .. } = &mut self.attributes;
        let Some(keys) = keys.get_mut(&entity) else { return };
        for key in keys.extract_if(.., |key| !keep(self.strings.get(*key))) {
            values.remove(&(entity, key));
        }
    }

    /// Gives `entity` the attributes that `original` has in other definitions.
    pub fn copy_attributes<E: Into<Entity>>(&mut self, entity: E, from: &Self, original: E) {
        let entity = entity.into();
        for (key, value) in from.attributes(original) {
            self.set_attribute(entity, key, value);
        }
    }
}
