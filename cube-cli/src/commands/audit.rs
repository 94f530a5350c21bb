//! `cube audit`

use std::path::PathBuf;

use cube_analysis::audit::audit;

use crate::output::DocumentOptions;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
A folder's trace is used if it has one, since that tells who waits for whom. Name its profile.cubex
to do without. Gains are estimates, and those of several findings need not add up.

Examples:
  cube audit scorep-run/                  What should be fixed first?
  cube audit scorep-run/ -o audit.html    The same as a page with plots
  cube audit run.cubex --format json      For a script";

/// Tell what to fix in a run, and what each fix would gain
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A report, a trace, or an experiment folder
    run: PathBuf,
    #[command(flatten)]
    output: DocumentOptions,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    arguments.output.check()?;
    let run = input::open_run(&arguments.run)?;
    let result = audit(&run)?;
    let mut inputs = vec![arguments.run];
    inputs.extend(run.waits.iter().flat_map(|waits| waits.files.clone()));
    arguments.output.print(&result, &result.document(), &inputs, out)
}
