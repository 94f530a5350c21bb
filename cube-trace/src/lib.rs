//! Traces in the model of Pajé: a tree of containers that hold states, events, variables and links.
//!
//! [`Trace::open`] reads a file. What one container holds of one type is a [`Track`]. Times are
//! whole ticks, so sums are exact. A [`TraceReader`] sums up or converts a trace of any size
//! without holding it in memory.
//!
//! ```
//! # let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/sample.paje");
//! let trace = cube_trace::Trace::open(path)?;
//! let profile = cube_trace::Profiler::new(&trace)?.report(&trace, path, trace.start()..trace.end());
//! assert!(profile.definitions().find_region("main").is_some());
//! # Ok::<(), cube_trace::Error>(())
//! ```

#![forbid(unsafe_code)]

mod builder;
mod definitions;
mod entities;
mod export;
mod fields;
mod files;
mod ids;
mod measures;
mod open;
#[doc(hidden)]
pub mod otf2;
mod outline;
mod paje;
mod profile;
mod ranks;
mod reader;
mod recording;
mod sink;
mod stacks;
mod summary;
mod totals;
mod trace;
mod tracks;
pub mod waits;
mod warnings;
mod window;

#[doc(hidden)]
pub use builder::Builder;
pub use cube_format::{Error, ErrorKind, Result};
pub use definitions::{Code, Container, Kind, Role, Type, Value};
pub use entities::{Cell, Entity};
pub use export::{Dump, write_chrome_json};
pub use files::{Disk, Files, is_archive_name, is_trace_name};
pub use ids::{ContainerId, StackId, TrackId, TypeId, ValueId};
#[doc(hidden)]
pub use ids::{FieldNames, MeasureId};
#[doc(hidden)]
pub use measures::Amount;
pub use open::OpenOptions;
pub use profile::Profiler;
pub use ranks::parse_ranks;
pub use reader::{ChromeJson, Profile, TraceReader};
#[doc(hidden)]
pub use stacks::Stacks;
pub use summary::Summary;
#[doc(hidden)]
pub use totals::{StateTotal, VariableTotal};
pub use trace::Trace;
#[doc(hidden)]
pub use tracks::{Change, Extent, Share, Step};
pub use tracks::{Content, Events, Link, Links, State, States, Track, Variable};
pub use warnings::{Flaw, Warning};

/// A moment or a duration, in ticks of the trace's clock.
pub type Time = i64;

/// No time is further from 0, so that the difference of two is a [`Time`] as well.
pub const TIME_LIMIT: Time = (1 << 62) - 2;

#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/traces.md")]
struct ManualExample;
