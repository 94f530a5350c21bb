//! The `cube` program: arguments and printing only.
//!
//! Under its own name it runs one of the [`commands`]. Under the name of a CubeLib tool it runs
//! that tool's face in [`legacy`].

mod commands;
mod dump;
mod error;
mod gate;
mod input;
mod legacy;
mod output;
mod ranks;
mod stat;
mod writing;

use std::process::ExitCode;

use error::{Error, Result};
use output::Output;

fn main() -> ExitCode {
    let mut words = std::env::args_os();
    let tool = words.next().and_then(|program| legacy::find(program.as_ref()));
    let mut out = Output::stdout();
    let result = match tool {
        Some((_, tool)) => tool.start(words, &mut out),
        None => commands::start(&mut out),
    };
    let flushed = out.finish();
    ExitCode::from(match result.and(flushed) {
        Err(error) if !error.is_closed_pipe() => {
            error.print(tool.map(|(name, _)| name));
            error.status()
        }
        _ => out.status(),
    })
}
