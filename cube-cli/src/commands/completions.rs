//! `cube completions`

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Output, Result};

const EXAMPLES: &str = "\
Examples:
  source <(cube completions bash)
  cube completions fish > ~/.config/fish/completions/cube.fish";

/// Print a script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Program::command(), "cube", &mut script);
    Ok(out.write_all(&script)?)
}
