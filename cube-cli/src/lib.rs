//! The `cube` program: arguments and printing only.
//!
//! Under its own name it runs one of the `commands`. Under the name of a CubeLib tool it runs
//! that tool's face in `legacy`. It is a library so that the Python package can bring it too.

mod changes;
mod commands;
mod dump;
mod error;
mod gate;
mod heap;
mod input;
mod legacy;
mod lookup;
mod manual;
mod output;
mod stat;
mod view;
mod words;
mod writing;

use std::ffi::OsString;

use error::{Error, Result};
use output::Output;

/// Runs a command line, whose first word is the program's name, and gives the exit status.
///
/// This must be all that the process does: it tunes the allocator, handles signals, and may exit.
#[doc(hidden)]
pub fn run(words: Vec<OsString>) -> u8 {
    heap::tune();
    cubew::remove_temporary_files_on_signals();
    let tool = words.first().and_then(|program| legacy::find(program.as_ref()));
    let mut out = Output::stdout();
    let result = match tool {
        Some((_, tool)) => tool.start(words.into_iter().skip(1), &mut out),
        None => commands::start(words, &mut out),
    };
    let flushed = out.finish();
    match result.and(flushed) {
        Err(error) if !error.is_closed_pipe() => {
            error.print(tool.map(|(name, _)| name));
            error.status()
        }
        _ => out.status(),
    }
}
