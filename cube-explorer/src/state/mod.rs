//! A view of a report: what is selected, expanded and compared, and the numbers that follow.
//!
//! Each file uses only those before it: `cache`, `session`, `numbers`, `spread`, `open_view`,
//! `comparison`, `panel`, `names`.

mod cache;
mod comparison;
pub(crate) mod names;
mod numbers;
mod open_view;
mod panel;
mod session;
mod spread;

#[cfg(feature = "server")]
pub(crate) use cache::lock;
pub(crate) use numbers::{PaneSelections, Program, Range, Reader, SelectedRows};
pub(crate) use open_view::OpenView;
pub(crate) use panel::{Panel, act};
pub(crate) use session::{Request, Session};
pub(crate) use spread::{Sample, Spread};
