//! A trace that has been read.

use std::path::PathBuf;

use crate::fields::Texts;
use crate::measures::Measure;
use crate::outline::ValueIndex;
use crate::sink::Extra;
use crate::warnings::Warnings;
use crate::{
    Container, ContainerId, Content, Link, Role, Stacks, State, Time, Track, TrackId, Type, TypeId,
    Value, ValueId, Warning,
};

/// A trace, or a part of one, in memory.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) ticks_per_second: f64,
    pub(crate) start: Time,
    pub(crate) end: Time,
    pub(crate) records: u64,
    pub(crate) types: Vec<Type>,
    pub(crate) containers: Vec<Container>,
    pub(crate) values: Vec<Value>,
    pub(crate) value_index: ValueIndex,
    pub(crate) measures: Vec<Measure>,
    pub(crate) tracks: Vec<Track>,
    pub(crate) stacks: Stacks,
    pub(crate) texts: Texts,
    pub(crate) field_names: Vec<Vec<String>>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) properties: Vec<(String, String)>,
    pub(crate) warnings: Warnings,
}

impl Trace {
    /// The rate of the clock.
    pub fn ticks_per_second(&self) -> f64 {
        self.ticks_per_second
    }

    /// A time or a duration in seconds.
    pub fn seconds(&self, ticks: Time) -> f64 {
        ticks as f64 / self.ticks_per_second
    }

    /// The tick nearest to a time in seconds, within [`TIME_LIMIT`](crate::TIME_LIMIT).
    pub fn ticks(&self, seconds: f64) -> Time {
        let limit = crate::TIME_LIMIT;
        ((seconds * self.ticks_per_second).round() as Time).clamp(-limit, limit)
    }

    /// The time of the earliest record.
    pub fn start(&self) -> Time {
        self.start
    }

    /// The time of the latest record.
    pub fn end(&self) -> Time {
        self.end
    }

    /// The number of records with a time that went into it.
    pub fn record_count(&self) -> u64 {
        self.records
    }

    /// The types, by id.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The containers, by id. Those of ranks that were left out are here, but not in the tree.
    pub fn containers(&self) -> &[Container] {
        &self.containers
    }

    /// The values of all types, by id.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The tracks, by id.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The stacks of states that occur.
    #[doc(hidden)]
    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    /// The files that were read, the main one first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Facts about the file, such as its format, as names and values.
    pub fn properties(&self) -> &[(String, String)] {
        &self.properties
    }

    /// What was odd about the file; show these to your users.
    pub fn warnings(&self) -> &[Warning] {
        self.warnings.all()
    }

    /// The containers depth first, each with its depth. The root comes first, at depth 0.
    pub fn preorder(&self) -> impl Iterator<Item = (ContainerId, usize)> {
        let mut waiting = vec![(ContainerId::ROOT, 0)];
        std::iter::from_fn(move || {
            let (id, depth) = waiting.pop()?;
            waiting.extend(self[id].children.iter().rev().map(|&child| (child, depth + 1)));
            Some((id, depth))
        })
    }

    /// The process that a container belongs to: the parent of a thread, and otherwise itself.
    ///
    /// Pajé gives containers no roles, so there a thread is one whose type is named so.
    pub fn process_of(&self, id: ContainerId) -> ContainerId {
        let container = &self[id];
        let is_thread = match container.role {
            Role::Unknown => match self.starpu_program_of(id) {
                Some(program) => return program,
                None => self[container.type_id].name.to_lowercase().contains("thread"),
            },
            role => matches!(role, Role::Thread | Role::Stream | Role::Metric),
        };
        if is_thread && container.parent != ContainerId::ROOT { container.parent } else { id }
    }

    /// StarPU nests a process's workers in threads, and those in memory nodes.
    fn starpu_program_of(&self, id: ContainerId) -> Option<ContainerId> {
        const LEVELS: usize = 4;
        let type_name = |id: ContainerId| self[self[id].type_id].name.as_str();
        let mut outwards =
            std::iter::successors(Some(id), |&id| Some(self[id].parent)).take(LEVELS);
        outwards
            .find(|&id| type_name(id) == "Program" && type_name(self[id].parent) == "MPI Program")
    }

    /// The name of a container for a message: that of a thread has its process's in front.
    pub(crate) fn place_name(&self, id: ContainerId) -> String {
        match self.process_of(id) {
            process if process == id => self[id].name.clone(),
            process => format!("{}/{}", self[process].name, self[id].name),
        }
    }

    /// The states of a track in the order of their starts. Other tracks have none.
    pub fn states(&self, track: TrackId) -> Vec<State> {
        match &self[track].content {
            Content::States(states) => states.intervals(&self.stacks),
            _ => Vec::new(),
        }
    }

    /// The key that paired the ends of a link. It is empty if none did.
    pub fn key(&self, link: &Link) -> &str {
        self.texts.get(link.record)
    }

    /// The extra fields of a record of a track, as names and values.
    ///
    /// The record is the position of a step, an event or a variable's value, or [`Link::record`].
    pub fn fields(&self, track: TrackId, record: usize) -> impl Iterator<Item = (&str, &str)> {
        self.extras(track, record).flat_map(|extra| self.names_and_values(extra))
    }

    pub(crate) fn extras(&self, track: TrackId, record: usize) -> impl Iterator<Item = Extra<'_>> {
        let notes = &self[track].notes;
        let from = notes.partition_point(|note| (note.record as usize) < record);
        let own = notes[from..].iter().take_while(move |note| note.record as usize == record);
        own.map(|note| Extra { names: note.names, values: self.texts.get(note.values) })
    }

    pub(crate) fn names_and_values<'a>(
        &'a self,
        extra: Extra<'a>,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        let names = self.field_names[extra.names.index()].iter().map(String::as_str);
        names.zip(extra.values.split_terminator('\n'))
    }

    /// The extra fields of a state: those of its start, then those of its end.
    pub fn state_fields(
        &self,
        track: TrackId,
        state: &State,
    ) -> impl Iterator<Item = (&str, &str)> {
        let steps = std::iter::once(state.first_step).chain(state.last_step);
        steps.flat_map(move |step| self.fields(track, step as usize))
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $item:ty),*) => {$(
        impl std::ops::Index<$id> for Trace {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }
    )*};
}

index_by! {
    TypeId => types: Type,
    ContainerId => containers: Container,
    ValueId => values: Value,
    TrackId => tracks: Track
}
