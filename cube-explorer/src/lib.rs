//! The explorer for Cube reports: one function that answers the page's questions, and a server.
//!
//! `web/src/protocol.ts` documents the questions. [`Explorer`] needs no files, threads or clocks:
//! it sees reports through a [`Store`].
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

mod cache;
mod explorer;
mod fault;
mod model;
mod names;
mod numbers;
mod other;
mod panel;
mod plots;
mod question;
mod scene;
#[cfg(feature = "server")]
mod server;
mod shape;
mod shelf;
mod side;
mod spread;
mod store;
#[cfg(feature = "server")]
mod timeline;
mod view;

pub use explorer::Explorer;
use explorer::Request;
use fault::{Fault, Result};
#[cfg(feature = "server")]
pub use server::{Folders, Server, whole_page, widget_module};
pub use shelf::Shelf;
pub use store::{Entry, Store};
