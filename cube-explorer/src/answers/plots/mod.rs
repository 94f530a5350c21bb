//! The numbers behind the plots. Each answer is bounded, whatever the size of the report.

mod callers;
mod flame;
mod iterations;
mod statistics;
mod sunburst;
mod topology;

pub(crate) use callers::callers;
pub(crate) use flame::flame;
pub(crate) use iterations::iterations;
pub(crate) use statistics::{locations, statistics};
pub(crate) use sunburst::sunburst;
pub(crate) use topology::topology;

/// The most pieces of a flame graph or a sunburst.
const MAX_SEGMENTS: usize = 5000;

/// The least width of such a piece, as a fraction of the whole.
fn least_width(asked: Option<f64>) -> f64 {
    asked.unwrap_or(0.001).max(1.0 / MAX_SEGMENTS as f64)
}
