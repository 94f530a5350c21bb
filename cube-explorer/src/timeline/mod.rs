//! The answers about traces, as `web/src/protocol/traces.ts` documents them.

mod arrows;
mod entity;
mod extent;
mod frame;
mod groups;
mod highlight;
mod instances;
mod lanes;
mod loaded;
mod states;
mod statistics;
mod tally;

pub(crate) use entity::EntityQuestion;
pub(crate) use extent::ExtentQuestion;
pub(crate) use frame::FrameQuestion;
pub(crate) use instances::InstanceQuestion;
pub(crate) use loaded::{CACHED_TRACES, TraceQuestion, profile};
pub(crate) use statistics::StatisticsQuestion;

/// A range of time in ticks since the start of the trace, which a browser can hold exactly.
pub(crate) type Span = [f64; 2];
