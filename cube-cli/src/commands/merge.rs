use std::path::PathBuf;

use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Each exclusive value comes from the last report that has its metric, call path and location.

Examples:
  cube merge profile.cubex scout.cubex -o trace   Add a trace analysis to its profile
  cube merge rank*.cubex -o all                   Join one report per rank";

/// Unite the metrics, call paths and ranks of several reports
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The reports to unite
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    system: SystemOption,
}

pub(super) fn run(
    Arguments { reports, destination, system }: Arguments,
    _: &mut Output,
) -> Result<()> {
    destination.save(&cube_analysis::merge(&input::open_all(&reports)?, system.shape())?, "merge")
}
