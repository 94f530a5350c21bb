//! The answers about traces. Rust lays out the rows, and cuts those in sight into pixel columns.

mod arrows;
mod entity;
mod frame;
mod groups;
mod highlight;
mod instances;
mod lanes;
mod states;
mod statistics;
mod summary;
mod tally;
mod waits;

pub(super) use statistics::statistics;
pub(super) use summary::{extent, summary};
