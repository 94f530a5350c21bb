use std::path::PathBuf;

use crate::gate::Gate;
use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Processes match by rank and threads by number, on whatever hosts they ran.

Examples:
  cube diff after.cubex before.cubex -o change        Write change.cubex
  cube diff after.cubex before.cubex --threshold 5%   Also fail if time grew by more than 5%";

/// Subtract one report from another
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to subtract from
    run: PathBuf,
    /// The report to subtract
    baseline: PathBuf,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    system: SystemOption,
    #[command(flatten)]
    gate: Gate,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let both = input::open_all(&[&arguments.run, &arguments.baseline])?;
    let (run, baseline) = (&both[0], &both[1]);
    let growth = arguments.gate.measure(run, baseline)?;
    let difference = cube_analysis::diff(run, baseline, arguments.system.shape())?;
    arguments.destination.save(&difference, "diff")?;
    growth.map_or(Ok(()), |growth| arguments.gate.judge(&growth, [run, baseline], out))
}
