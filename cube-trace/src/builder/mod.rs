//! Makes a trace from records. They need to be in order only within each track.

mod finish;
mod links;
mod records;

use std::fmt::Display;

use hashbrown::HashMap;

pub use links::LinkHalf;

use crate::fields::{Note, Texts};
use crate::{
    Container, ContainerId, Content, FieldNames, Flaw, Kind, StackId, Stacks, TIME_LIMIT, Time,
    Trace, Track, TrackId, Type, TypeId, Value, ValueId, Warning,
};

/// The most records in a trace. Stacks are numbered with 30 bits.
const RECORD_LIMIT: u64 = (1 << 30) - 1;

/// What readers feed. It mends what it can, and notes that in the trace's warnings.
///
/// Times past [`TIME_LIMIT`] are moved to it. A method panics if it is given an id from another
/// builder, or a track of the wrong kind.
#[derive(Debug)]
pub struct Builder {
    trace: Trace,
    cursors: Vec<Cursor>,
    destroyed: Vec<bool>,
    tracks: HashMap<(ContainerId, TypeId), TrackId>,
    stacks: HashMap<(StackId, ValueId), StackId>,
    /// The stacks of one state, by their callers.
    outermost: HashMap<(StackId, ValueId), StackId>,
    waiting: links::Waiting,
    /// The track and the record that extra fields would belong to.
    latest: Option<(TrackId, u32)>,
    line: Option<u64>,
}

/// Where a track stands.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    time: Time,
    stack: StackId,
    /// What the outermost states continue.
    caller: StackId,
    /// Whether the outermost open state was set, and so is not meant to be left.
    rests_on_set: bool,
    is_closed: bool,
}

impl Builder {
    /// A builder that has the root type and the root container, both named `0`.
    pub fn new(ticks_per_second: f64) -> Self {
        let trace = Trace {
            ticks_per_second,
            start: Time::MAX,
            end: Time::MIN,
            records: 0,
            types: vec![Type::new("0", Kind::Container, TypeId::ROOT)],
            containers: vec![Container::new("0", TypeId::ROOT, ContainerId::ROOT, 0)],
            values: Vec::new(),
            tracks: Vec::new(),
            stacks: Stacks::new(),
            texts: Texts::default(),
            field_names: Vec::new(),
            files: Vec::new(),
            properties: Vec::new(),
            warnings: Vec::new(),
        };
        Self {
            trace,
            cursors: Vec::new(),
            destroyed: vec![false],
            tracks: HashMap::new(),
            stacks: HashMap::new(),
            outermost: HashMap::new(),
            waiting: links::Waiting::default(),
            latest: None,
            line: None,
        }
    }

    /// The trace so far, of which only the definitions and the stacks are complete.
    pub(crate) fn so_far(&self) -> &Trace {
        &self.trace
    }

    /// Fails once the trace has more records than it can hold. Readers call it now and then.
    pub fn check_size(&self) -> crate::Result<()> {
        cube_format::limits::check(self.trace.records, RECORD_LIMIT - (1 << 26), "records")
    }

    /// For a file that tells the rate of its clock after its first definitions.
    pub(crate) fn set_ticks_per_second(&mut self, ticks_per_second: f64) {
        self.trace.ticks_per_second = ticks_per_second;
    }

    /// Adds a fact about the file.
    pub fn add_property(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.trace.properties.push((name.into(), value.into()));
    }

    /// Adds a type.
    pub fn add_type(&mut self, definition: Type) -> TypeId {
        self.trace.types.push(definition);
        TypeId::new(self.trace.types.len() - 1)
    }

    /// Adds a value.
    pub fn add_value(&mut self, value: Value) -> ValueId {
        self.trace.values.push(value);
        ValueId::new(self.trace.values.len() - 1)
    }

    /// Adds a container, which lasts until it is destroyed or the trace ends.
    pub fn add_container(&mut self, mut container: Container) -> ContainerId {
        let id = ContainerId::new(self.trace.containers.len());
        container.start = self.count_record(container.start);
        container.children.clear();
        container.tracks.clear();
        self.trace.containers[container.parent.index()].children.push(id);
        self.trace.containers.push(container);
        self.destroyed.push(false);
        id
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
        let content = match self.trace[type_id].kind {
            Kind::State => Content::States(Default::default()),
            Kind::Event => Content::Events(Default::default()),
            Kind::Variable => Content::Variable(Default::default()),
            Kind::Link => Content::Links(Default::default()),
            Kind::Container => panic!("a type of containers has no tracks"),
        };
        let id = TrackId::new(self.trace.tracks.len());
        self.trace.tracks.push(Track { container, type_id, content, notes: Vec::new() });
        self.trace.containers[container.index()].tracks.push(id);
        let (stack, is_closed) = (StackId::EMPTY, self.destroyed[container.index()]);
        self.cursors.push(Cursor {
            time: Time::MIN,
            stack,
            caller: stack,
            rests_on_set: false,
            is_closed,
        });
        self.tracks.insert((container, type_id), id);
        id
    }

    /// Registers the names of extra fields, for [`annotate`](Self::annotate).
    pub fn field_names(&mut self, names: impl IntoIterator<Item = impl Display>) -> FieldNames {
        self.trace.field_names.push(names.into_iter().map(|name| name.to_string()).collect());
        FieldNames::new(self.trace.field_names.len() - 1)
    }

    /// Gives extra fields to the latest step, event, value or link, unless that was skipped.
    ///
    /// A state has the fields of the step that enters it and of the one that leaves it.
    pub fn annotate(&mut self, names: FieldNames, values: impl IntoIterator<Item = impl Display>) {
        if let Some((track, record)) = self.latest {
            let values = self.trace.texts.add_lines(values);
            self.trace.tracks[track.index()].notes.push(Note { record, names, values });
        }
    }

    /// Says which line of a text the next records come from, for warnings.
    #[inline]
    pub fn at_line(&mut self, line: Option<u64>) {
        self.line = line;
    }

    /// Counts a flaw. The first of its kind keeps its line and its subject.
    pub fn warn(&mut self, flaw: Flaw, subject: impl Display) {
        self.warn_with(flaw, |_| subject.to_string());
    }

    #[cold]
    fn warn_with(&mut self, flaw: Flaw, subject: impl FnOnce(&Trace) -> String) {
        match self.trace.warnings.iter_mut().find(|warning| warning.flaw == flaw) {
            Some(warning) => warning.count += 1,
            None => {
                let subject = subject(&self.trace);
                self.trace.warnings.push(Warning { flaw, count: 1, line: self.line, subject });
            }
        }
    }

    fn warn_about(&mut self, flaw: Flaw, track: TrackId) {
        self.warn_with(flaw, |trace| {
            let Track { container, type_id, .. } = trace[track];
            format!("{} in {}", trace[type_id].name, trace[container].name)
        });
    }

    /// Counts a record, which stretches the trace to its time, and returns that time.
    #[inline]
    pub fn count_record(&mut self, time: Time) -> Time {
        let time = time.clamp(-TIME_LIMIT, TIME_LIMIT);
        self.trace.records += 1;
        self.trace.start = self.trace.start.min(time);
        self.trace.end = self.trace.end.max(time);
        self.latest = None;
        time
    }

    /// Counts a record of a track, and returns its time unless the container is gone.
    #[inline]
    fn admit(&mut self, track: TrackId, time: Time) -> Option<Time> {
        let time = self.count_record(time);
        if self.cursors[track.index()].is_closed {
            self.warn_about(Flaw::AfterDestruction, track);
            return None;
        }
        Some(time)
    }
}
