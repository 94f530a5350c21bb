//! Pajé's rules: turns records that name only a change into records that a [`Sink`] can use alone.
//!
//! They need to be in order only within each track.

mod finish;
mod links;
mod records;

use std::fmt::{self, Display};

use hashbrown::HashMap;

pub(crate) use links::LinkHalf;

use crate::recording::Recording;
use crate::sink::{Extra, Record, Sink};
use crate::window::Window;
use crate::{
    Container, ContainerId, FieldNames, Flaw, StackId, TIME_LIMIT, Time, Trace, Track, TrackId,
    Type, TypeId, Value, ValueId,
};

/// What readers feed. It mends what it can, and notes that in the trace's warnings.
///
/// Times past [`TIME_LIMIT`] are moved to it. A method panics if it is given an id from another
/// builder.
pub struct Builder<'a> {
    pub(crate) outline: Trace,
    sink: &'a mut dyn Sink,
    cursors: Vec<Cursor>,
    destroyed: Vec<bool>,
    tracks: HashMap<(ContainerId, TypeId), TrackId>,
    waiting: links::Waiting,
    /// The extra fields of the record at hand.
    extra_names: Option<FieldNames>,
    extra_values: String,
    line: Option<u64>,
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}

/// Where a track stands.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    time: Time,
    stack: StackId,
    /// That of a variable, once it has one.
    value: Option<f64>,
    /// Whether the outermost open state was set, and so is not meant to be left.
    rests_on_set: bool,
    is_closed: bool,
}

impl Trace {
    /// The trace of what `fill` gives to a builder.
    #[doc(hidden)]
    pub fn build(ticks_per_second: f64, fill: impl FnOnce(&mut Builder<'_>)) -> Self {
        let mut recording = Recording::new(Window::default());
        let mut builder = Builder::new(Self::empty(ticks_per_second), &mut recording);
        fill(&mut builder);
        builder.warn_of_open_states();
        let outline = builder.finish();
        recording.into_trace(outline)
    }
}

impl<'a> Builder<'a> {
    /// Goes on from an outline without tracks.
    pub(crate) fn new(outline: Trace, sink: &'a mut dyn Sink) -> Self {
        sink.begin(&outline);
        Self {
            destroyed: vec![false; outline.containers.len()],
            outline,
            sink,
            cursors: Vec::new(),
            tracks: HashMap::new(),
            waiting: links::Waiting::default(),
            extra_names: None,
            extra_values: String::new(),
            line: None,
        }
    }

    /// Fails if reading should stop. Readers call it now and then.
    pub(crate) fn check(&mut self) -> crate::Result<()> {
        self.outline.stacks.check_count()?;
        self.sink.check()
    }

    /// Adds a type.
    pub fn add_type(&mut self, definition: Type) -> TypeId {
        self.outline.add_type(definition)
    }

    /// Adds a value, unless there is one with the same definition.
    pub fn add_value(&mut self, value: Value) -> ValueId {
        self.outline.add_value(value)
    }

    /// Adds a container, which lasts until it is destroyed or the trace ends.
    pub fn add_container(&mut self, mut container: Container) -> ContainerId {
        container.start = self.count_record(container.start);
        self.destroyed.push(false);
        self.outline.add_container(container)
    }

    /// The track of a type in a container, which is made on first use.
    #[inline]
    pub fn track(&mut self, container: ContainerId, type_id: TypeId) -> TrackId {
        match self.tracks.get(&(container, type_id)) {
            Some(&track) => track,
            None => self.add_track(container, type_id),
        }
    }

    fn add_track(&mut self, container: ContainerId, type_id: TypeId) -> TrackId {
        let id = self.outline.add_track(container, type_id);
        self.cursors.push(Cursor {
            time: Time::MIN,
            stack: StackId::EMPTY,
            value: None,
            rests_on_set: false,
            is_closed: self.destroyed[container.index()],
        });
        self.tracks.insert((container, type_id), id);
        id
    }

    /// Gives extra fields to the step, event, value or end of a link that `add` adds.
    ///
    /// A state has the fields of the step that enters it and of the one that leaves it.
    pub(crate) fn with_fields<T>(
        &mut self,
        names: FieldNames,
        values: impl IntoIterator<Item = impl Display>,
        add: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if self.sink.wants_fields() {
            self.extra_names = Some(names);
            self.extra_values.clear();
            crate::fields::push_lines(&mut self.extra_values, values);
        }
        let result = add(self);
        self.extra_names = None;
        result
    }

    #[inline]
    fn emit(&mut self, track: TrackId, record: Record<'_>) {
        let extra = self.extra_names.map(|names| Extra { names, values: &self.extra_values });
        self.sink.take(&self.outline, track, record, extra.as_slice());
    }

    /// Says which line of a text the next records come from, for warnings.
    #[inline]
    pub(crate) fn at_line(&mut self, line: Option<u64>) {
        self.line = line;
    }

    /// Counts a flaw. The first of its kind keeps its line and its subject.
    pub(crate) fn warn(&mut self, flaw: Flaw, subject: impl Display) {
        self.outline.warnings.add(flaw, self.line, || subject.to_string());
    }

    /// Names the container of a track, and `value` or else the track's type.
    #[cold]
    fn warn_about(&mut self, flaw: Flaw, track: TrackId, value: Option<ValueId>) {
        let mut warnings = std::mem::take(&mut self.outline.warnings);
        let outline = &self.outline;
        warnings.add(flaw, self.line, || {
            let Track { container, type_id, .. } = outline[track];
            let what = value.map_or(&outline[type_id].name, |value| &outline[value].name);
            format!("{what} in {}", outline.place_name(container))
        });
        self.outline.warnings = warnings;
    }

    /// Counts a record, which stretches the trace to its time, and returns that time.
    #[inline]
    fn count_record(&mut self, time: Time) -> Time {
        let time = time.clamp(-TIME_LIMIT, TIME_LIMIT);
        self.outline.records += 1;
        self.outline.cover(time);
        time
    }

    /// Counts a record of a track, and returns its time unless the container is gone.
    #[inline]
    fn admit(&mut self, track: TrackId, time: Time) -> Option<Time> {
        let time = self.count_record(time);
        if self.cursors[track.index()].is_closed {
            self.warn_about(Flaw::AfterDestruction, track, None);
            return None;
        }
        Some(time)
    }
}
