//! Timers with which a program measures itself, reads the values while it runs, and writes a
//! Cube report.
//!
//! ```
//! use cube_timers::{Timers, region};
//!
//! let timers = Timers::global();
//! let _main = timers.scope(region!("main"));
//! for _ in 0..3 {
//!     let _step = timers.scope(region!("step"));
//! }
//! assert_eq!(timers.read(region!("step")).visits(), 3);
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("profile.cubex");
//! timers.snapshot().write(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Region`]s nest and form a call tree; [`Timer`]s overlap freely. Both belong to the thread that
//! starts them, hold a value for every [`Clock`], and can be read from any thread. After a call
//! path's first visit, measuring it takes no lock and allocates nothing, unless a trace is on.

mod checkpoint;
mod claims;
mod clock;
mod files;
mod launcher;
#[cfg(feature = "tracing")]
mod layer;
mod lock;
mod misuse;
mod output;
mod process;
mod record;
mod region;
mod settings;
mod shared;
mod snapshot;
mod timers;
mod trace;

pub use checkpoint::{Checkpointer, Decision, Policy, Progress};
pub use clock::{Clock, Counter, Quantity, Value};
pub use cubew::{Error, ErrorKind, Parameter, Result};
#[cfg(feature = "tracing")]
pub use layer::TimersLayer;
pub use misuse::Misuse;
pub use region::{Region, Timer};
pub use snapshot::{Reading, Snapshot};
pub use timers::{Scope, Timers};

#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/timers.md")]
struct Manual;

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// Runs every step, and joins the messages of those that fail.
fn all_of(steps: impl Iterator<Item = Result<()>>) -> Result<()> {
    let errors = steps.filter_map(Result::err);
    errors.reduce(|all, next| Error::new(all.kind(), format!("{all}; {next}"))).map_or(Ok(()), Err)
}

/// Tells the user of a failure that no caller can be told of.
fn warn(error: &Error) {
    use std::io::Write;
    // One write keeps the lines of ranks apart. A closed stderr is no reason to end the program.
    let _ = std::io::stderr().write_all(format!("cube_timers: {error}\n").as_bytes());
}
