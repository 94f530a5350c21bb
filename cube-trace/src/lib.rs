//! Traces in the model of Pajé: a tree of containers that hold states, events, variables and links.
//!
//! [`Trace::open`] reads a file, and a [`Builder`] makes a trace from any other source. What one
//! container holds of one type is a [`Track`]. Times are whole ticks, so sums are exact.
//!
//! ```
//! use cube_trace::{Builder, Container, ContainerId, Kind, Type, TypeId, Value};
//!
//! let mut builder = Builder::new(1000.0);
//! let process = builder.add_type(Type::new("Process", Kind::Container, TypeId::ROOT));
//! let function = builder.add_type(Type::new("Function", Kind::State, process));
//! let main = builder.add_value(Value::new("main", function));
//! let rank = builder.add_container(Container::new("Rank 0", process, ContainerId::ROOT, 0));
//! let track = builder.track(rank, function);
//! builder.push(track, 500, main);
//! builder.pop(track, 2000);
//!
//! let trace = builder.finish();
//! let state = trace.states(track)[0];
//! assert_eq!(trace.seconds(state.end - state.start), 1.5);
//! ```

#![forbid(unsafe_code)]

mod builder;
mod definitions;
mod export;
mod fields;
mod ids;
mod open;
mod otf2;
mod paje;
mod profile;
mod stacks;
mod trace;
mod tracks;
mod warnings;

pub use builder::{Builder, LinkHalf};
pub use cube_format::{Error, ErrorKind, Result};
pub use definitions::{Code, Container, Kind, Role, Type, Value};
pub use export::{Dump, write_chrome_json};
pub use ids::{ContainerId, FieldNames, StackId, TrackId, TypeId, ValueId};
pub use open::{Files, OpenOptions};
pub use profile::Profiler;
pub use stacks::Stacks;
pub use trace::Trace;
pub use tracks::{
    Change, Content, Events, Extent, Link, Links, Share, State, States, Step, Track, Variable,
};
pub use warnings::{Flaw, Warning};

/// A moment or a duration, in ticks of the trace's clock.
pub type Time = i64;

/// No time is further from 0, so that the difference of two is a [`Time`] as well.
pub const TIME_LIMIT: Time = (1 << 62) - 2;

#[cfg(doctest)]
#[doc = include_str!("../../docs/traces.md")]
struct ManualExample;
