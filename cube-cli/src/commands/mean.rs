use std::path::PathBuf;

use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
The runs must be of one size. A count becomes a metric of doubles unless all its means are whole.

Examples:
  cube mean run1 run2 run3 -o typical   Average three experiment folders";

/// Average several runs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The runs to average
    #[arg(required = true, value_name = "REPORT")]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    system: SystemOption,
}

pub(super) fn run(
    Arguments { runs, destination, system }: Arguments,
    _: &mut Output,
) -> Result<()> {
    destination.save(&cube_analysis::mean(&input::open_all(&runs)?, system.shape())?, "mean")
}
