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

/// glibc hands large blocks back to the kernel at once, so each block of rows would be paged in anew.
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set numbers, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
    }
}

fn main() -> ExitCode {
    keep_freed_memory();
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
