use std::path::PathBuf;

use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube clean profile.cubex --system collapse -o anonymous   Also drop the host names";

/// Drop the regions that nothing calls, and number the call paths in pre-order
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to clean
    report: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    system: SystemOption,
}

pub(super) fn run(
    Arguments { report, destination, system }: Arguments,
    _: &mut Output,
) -> Result<()> {
    destination.save(&cube_analysis::clean(&input::open_shared(&report)?, system.shape())?, "clean")
}
