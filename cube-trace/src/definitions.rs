//! What a trace defines before it uses it: types, containers and values.

use crate::{ContainerId, Time, TrackId, TypeId};

/// What the entities of a [`Type`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Things that hold others, such as hosts and threads.
    Container,
    /// Intervals, which may nest.
    State,
    /// Instants.
    Event,
    /// A step function.
    Variable,
    /// Arrows between two containers.
    Link,
}

impl Kind {
    /// All kinds.
    pub const ALL: [Self; 5] =
        [Self::Container, Self::State, Self::Event, Self::Variable, Self::Link];

    /// The name for several of its entities.
    pub fn plural(self) -> &'static str {
        ["containers", "states", "events", "variables", "links"][self as usize]
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        self.plural().trim_end_matches('s')
    }
}

/// A node of the tree of types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Type {
    /// The name to show.
    pub name: String,
    /// What its entities are.
    pub kind: Kind,
    /// The type of the containers that hold them. The root is its own parent.
    pub parent: TypeId,
    /// Red, green and blue, if the trace chooses them.
    pub color: Option<[u8; 3]>,
    /// The unit of a variable, or nothing.
    pub unit: String,
}

impl Type {
    /// A type without colour or unit.
    pub fn new(name: impl Into<String>, kind: Kind, parent: TypeId) -> Self {
        Self { name: name.into(), kind, parent, color: None, unit: String::new() }
    }
}

/// The part that a container plays in a parallel program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The trace does not say.
    Unknown,
    /// A machine, a rack or a host.
    Node,
    /// A process.
    Process,
    /// A context on an accelerator.
    Accelerator,
    /// A thread of a process.
    Thread,
    /// A stream of an accelerator.
    Stream,
    /// A recorder of metrics.
    Metric,
}

/// A node of the tree of containers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Container {
    /// The name to show, which others may share.
    pub name: String,
    /// Its type, of kind [`Kind::Container`].
    pub type_id: TypeId,
    /// The container that holds it. The root is its own parent.
    pub parent: ContainerId,
    /// When it was created.
    pub start: Time,
    /// When it was destroyed, or the end of the trace.
    pub end: Time,
    /// The part it plays.
    pub role: Role,
    /// Its rank among the processes, or among the threads of its process.
    pub rank: Option<u32>,
    /// Extra fields, as names and values.
    pub fields: Vec<(String, String)>,
    pub(crate) children: Vec<ContainerId>,
    pub(crate) tracks: Vec<TrackId>,
}

impl Container {
    /// A container of unknown role that is created at `start`.
    pub fn new(name: impl Into<String>, type_id: TypeId, parent: ContainerId, start: Time) -> Self {
        Self {
            name: name.into(),
            type_id,
            parent,
            start,
            end: start,
            role: Role::Unknown,
            rank: None,
            fields: Vec::new(),
            children: Vec::new(),
            tracks: Vec::new(),
        }
    }

    /// The containers in it, in the order of their creation.
    pub fn children(&self) -> &[ContainerId] {
        &self.children
    }

    /// Its tracks, in the order of their types.
    pub fn tracks(&self) -> &[TrackId] {
        &self.tracks
    }
}

/// What a state, an event or a link can be, such as a function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Value {
    /// The name to show.
    pub name: String,
    /// The type that it belongs to.
    pub type_id: TypeId,
    /// Red, green and blue, if the trace chooses them.
    pub color: Option<[u8; 3]>,
    /// The piece of code that it stands for.
    pub code: Option<Box<Code>>,
}

impl Value {
    /// A value of which only the name is known.
    pub fn new(name: impl Into<String>, type_id: TypeId) -> Self {
        Self { name: name.into(), type_id, color: None, code: None }
    }
}

/// The attributes of a region of code, in the words of a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Code {
    /// The name as the linker knows it.
    pub mangled_name: String,
    /// The programming model, such as `mpi` or `openmp`.
    pub paradigm: String,
    /// The part it plays, such as `function` or `barrier`.
    pub role: String,
    /// The source file or library.
    pub module: String,
    /// The first line.
    pub begin_line: Option<u32>,
    /// The last line.
    pub end_line: Option<u32>,
    /// Free text.
    pub description: String,
}
