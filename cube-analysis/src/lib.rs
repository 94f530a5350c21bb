//! Tools for Cube reports: reports in, reports or tables out.
//!
//! A tool that makes a report matches the definitions at once and computes rows only when they are
//! asked for. The result is an ordinary [`Report`](cuber::Report), which can be queried, passed to
//! the next tool, or streamed into a file with [`save`].
//!
//! ```
//! use std::sync::Arc;
//!
//! use cube_analysis::{SystemShape, mean, save, scale};
//! use cuber::{Calls, Places, Report};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (path, output) = (cube_testkit::sample(folder.path()), folder.path().join("mean.cubex"));
//! let run = Arc::new(Report::open(path)?);
//! let time = run.find_metric("time")?;
//! let slower = Arc::new(scale(&run, 3.0, &[time])?);
//!
//! let average = mean(&[run, slower], SystemShape::Keep)?;
//! let total = average.value(average.find_metric("time")?, Calls::All, Places::All)?;
//! assert_eq!(total.to_f64(), 2.0 * 3441.0);
//! save(&average, output, cubew::Options::new())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod aligned;
pub mod audit;
mod combine;
mod compare;
pub mod convert;
mod derive;
pub mod document;
#[doc(hidden)]
pub mod edit_metrics;
#[doc(hidden)]
pub mod export;
mod freeze;
pub mod inspect;
mod matching;
#[doc(hidden)]
pub mod metric_text;
mod numbers;
pub mod pop;
pub mod regression;
mod remap;
mod reshape;
mod rows;
mod sample;
mod save;
pub mod scaling;
pub mod score;
mod signed;
mod size;
mod survey;
mod union;
mod value_types;
mod waits;
mod wildcard;
mod wildcard_set;

pub use combine::{clean, diff, mean, mean_of_any_sizes, merge, scale, series};
pub use compare::{Comparison, Difference, compare};
#[doc(hidden)]
pub use derive::operands;
pub use derive::{derive, derive_data};
#[doc(hidden)]
pub use matching::CommonPaths;
pub use remap::{Remap, Spec, remap};
pub use reshape::{
    Canonical, Cut, NewTree, OtherRanks, PathCut, canonize, common_call_trees, cut, cut_paths,
    fold_all_iterations, fold_iterations, loops, part, store_as,
};
#[doc(hidden)]
pub use reshape::{
    CutStack, TreeChange, add_filled_topology, edit, find_topology, locations_by_rank,
};
pub use sample::{SampleProgram, sample};
pub use save::{save, save_with_progress};
pub use size::Size;
#[doc(hidden)]
pub use union::{Matches, TraceMatches, Union};
pub use union::{SystemShape, Unmatched};
pub use waits::{OpenedRun, analyze_trace};

use cuber::{Error, ErrorKind};

/// The attribute by which Score-P names the process that an accelerator belongs to.
const CREATING_GROUP: &str = "Creating location group";

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}
