use std::path::PathBuf;

use cube_analysis::OtherRanks;

use crate::words::Ranks;
use crate::writing::Destination;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube part profile.cubex --ranks 0-3,7,13- -o ocean   One model of a coupled code
  cube part profile.cubex --ranks 0 --invert           All but the master";

/// Keep some of the ranks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to take them from
    report: PathBuf,
    /// Ranks and ranges, such as 0-3,7,13-
    #[arg(long)]
    ranks: Ranks,
    /// Keep all other ranks instead
    #[arg(long)]
    invert: bool,
    /// Leave the remaining ranks in the system tree, marked <VOID> and with visits only
    #[arg(long)]
    void: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    let keep = |rank| arguments.ranks.contains(rank) != arguments.invert;
    let others = if arguments.void { OtherRanks::Void } else { OtherRanks::Remove };
    let part = cube_analysis::part(&input::open_shared(&arguments.report)?, keep, others)?;
    arguments.destination.save(&part, "part")
}
