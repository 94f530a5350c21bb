//! `cube scaling`

use std::path::PathBuf;

use cube_analysis::pop::Scaling;
use cube_analysis::scaling::study;

use crate::output::DocumentOptions;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
The sizes come from the reports, and the smallest is the reference. Runs of one size are
repetitions: the table has their median, and as spread their range over that median.

Examples:
  cube scaling runs/                       What keeps this program from scaling?
  cube scaling run-8 run-64 --weak         If the problem grows with the size
  cube scaling runs/ -o scaling.html       A page with plots";

/// Show how runs of several sizes scale, and which call paths hold them back
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Reports, a series, or folders with reports at any depth
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The problem grows with the number of threads
    #[arg(long)]
    weak: bool,
    #[command(flatten)]
    output: DocumentOptions,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    arguments.output.check()?;
    let runs = input::find_runs(&arguments.runs, cuber::OpenOptions::new())?;
    let scaling = if arguments.weak { Scaling::Weak } else { Scaling::Strong };
    let result = study(&runs.open_all()?, scaling)?;
    arguments.output.print(&result, &result.document(), runs.paths(), out)
}
