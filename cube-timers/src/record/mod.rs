//! The measuring itself. Each thread writes only its own values, and any thread may read them.

mod local;
mod node;
mod probe;
mod recorder;
mod thread;

pub(crate) use local::{refresh, with_recorder};
pub(crate) use node::Place;
pub(crate) use probe::Registered;
pub(crate) use thread::{Thread, View};
