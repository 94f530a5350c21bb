use std::path::PathBuf;

use crate::writing::{self, Destination};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
The system tree gets one root for each run, smallest first, with all its processes below.

Examples:
  cube series run-64 run-128 run-256 -o scaling   One report of three sizes";

/// Put runs of several sizes side by side in one report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The runs; each is named as it is given here
    #[arg(required = true, value_name = "REPORT")]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(Arguments { runs, destination }: Arguments, _: &mut Output) -> Result<()> {
    let names = runs.iter().map(|path| writing::stem(path).display().to_string());
    let mut runs: Vec<_> = names.zip(input::open_all(&runs)?).collect();
    runs.sort_by_key(|(_, run)| run.definitions().locations().len());
    destination.save(&cube_analysis::series(&runs)?, "series")
}
