//! Answers that are neither trees nor plots: texts about a report, the files around it, and advice.

mod advice;
mod files;
mod imbalance;
mod info;
mod patterns;
mod selection;
mod summary;

pub(crate) use advice::{advisor, filter_patterns, score};
pub(crate) use files::{configuration, files, load_state, runs, save_state, source};
pub(crate) use imbalance::imbalance;
pub(crate) use info::info;
pub(crate) use patterns::patterns;
pub(crate) use selection::{Entity, rows_of, selection};
pub(crate) use summary::summary;

/// The files beside a report that some answer reads.
#[cfg(feature = "server")]
pub(crate) const COMPANIONS: [&str; 3] = [files::CONFIGURATION, files::STATE, patterns::FILE];
