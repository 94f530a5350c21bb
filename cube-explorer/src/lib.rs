//! The explorer for Cube reports: one function that answers the page's questions, and a server.
//!
//! [`Explorer`] needs no files, threads or clocks: it sees reports through a [`Store`].
//! Each folder uses only those above it:
//!
//! | Folder | Holds |
//! |---|---|
//! | `protocol` | The types of questions and answers, from which the page's TypeScript is generated |
//! | `store` | Where reports and traces come from |
//! | `model` | An open report as trees of rows, and an open trace |
//! | `state` | A view of a model: what is selected, expanded and compared, and its numbers |
//! | `answers` | One function for each question, by topic |
//! | `server` | HTTP, and the page as one file |
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//!
//! use cube_explorer::{Explorer, Folders};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let explorer = Explorer::new(Folders::new(&[path])?);
//! let question = r#"{
//!     "ask": "rows", "tree": "call", "first": 0, "count": 1,
//!     "view": { "report": { "paths": ["sample.cubex"] } }
//! }"#;
//! let answer = explorer.answer(question, &AtomicBool::new(false));
//! assert!(answer.contains(r#""label":"main""#) && answer.contains(r#""value":1665.0"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
// Only the `cube` program and the bindings use this crate, so its Rust names are no promise.
#![doc(hidden)]

mod answers;
mod explorer;
mod model;
mod protocol;
#[cfg(feature = "server")]
mod server;
mod state;
mod store;

pub use explorer::Explorer;
#[cfg(feature = "server")]
pub use server::{Server, whole_page, widget_module};
#[cfg(feature = "server")]
pub use store::Folders;
pub use store::{AddedFiles, Store};
