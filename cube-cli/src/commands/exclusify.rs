use std::path::PathBuf;

use cuber::Flavour;

use crate::writing::Destination;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
No value changes. Prederived metrics become data.

Examples:
  cube exclusify profile.cubex -o exclusive";

/// Store every metric as exclusive values
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to store anew
    report: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(Arguments { report, destination }: Arguments, _: &mut Output) -> Result<()> {
    destination.save(
        &cube_analysis::store_as(&input::open_shared(&report)?, Flavour::Exclusive)?,
        "exclusify",
    )
}
