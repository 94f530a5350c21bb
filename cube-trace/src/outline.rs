//! The outline of a trace, as readers make it: its definitions, with tracks that are still empty.

use std::fmt::Display;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::fields::Texts;
use crate::{
    Container, ContainerId, Content, FieldNames, Kind, Stacks, Time, Trace, Track, TrackId, Type,
    TypeId, Value, ValueId,
};

/// Finds a value by its definition.
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueIndex {
    ids: HashTable<ValueId>,
    hasher: DefaultHashBuilder,
}

impl Trace {
    /// It has the root type and the root container, both named `0`, and as yet no extent in time.
    pub(crate) fn empty(ticks_per_second: f64) -> Self {
        Self {
            ticks_per_second,
            start: Time::MAX,
            end: Time::MIN,
            records: 0,
            types: vec![Type::new("0", Kind::Container, TypeId::ROOT)],
            containers: vec![Container::new("0", TypeId::ROOT, ContainerId::ROOT, 0)],
            values: Vec::new(),
            value_index: ValueIndex::default(),
            measures: Vec::new(),
            tracks: Vec::new(),
            stacks: Stacks::new(),
            texts: Texts::default(),
            field_names: Vec::new(),
            files: Vec::new(),
            properties: Vec::new(),
            warnings: Default::default(),
        }
    }

    /// Stretches the trace to a time.
    #[inline]
    pub(crate) fn cover(&mut self, time: Time) {
        self.start = self.start.min(time);
        self.end = self.end.max(time);
    }

    pub(crate) fn add_type(&mut self, definition: Type) -> TypeId {
        self.types.push(definition);
        TypeId::new(self.types.len() - 1)
    }

    /// Values with the same definition are one, since some producers define each for every rank.
    pub(crate) fn add_value(&mut self, value: Value) -> ValueId {
        fn key(value: &Value) -> impl std::hash::Hash + Eq {
            (value.type_id, &value.name, &value.code)
        }
        let ValueIndex { ids, hasher } = &mut self.value_index;
        let values = &mut self.values;
        let hash = hasher.hash_one(key(&value));
        if let Some(&id) = ids.find(hash, |id| key(&values[id.index()]) == key(&value)) {
            let color = &mut values[id.index()].color;
            *color = color.or(value.color);
            return id;
        }
        let id = ValueId::new(values.len());
        values.push(value);
        ids.insert_unique(hash, id, |id| hasher.hash_one(key(&values[id.index()])));
        id
    }

    pub(crate) fn add_container(&mut self, mut container: Container) -> ContainerId {
        let id = ContainerId::new(self.containers.len());
        self.cover(container.start);
        container.children.clear();
        container.tracks.clear();
        self.containers[container.parent.index()].children.push(id);
        self.containers.push(container);
        id
    }

    pub(crate) fn add_track(&mut self, container: ContainerId, type_id: TypeId) -> TrackId {
        let content = Content::empty(self[type_id].kind);
        let id = TrackId::new(self.tracks.len());
        self.tracks.push(Track { container, type_id, content, notes: Vec::new() });
        self.containers[container.index()].tracks.push(id);
        id
    }

    pub(crate) fn add_field_names(
        &mut self,
        names: impl IntoIterator<Item = impl Display>,
    ) -> FieldNames {
        self.field_names.push(names.into_iter().map(|name| name.to_string()).collect());
        FieldNames::new(self.field_names.len() - 1)
    }
}
