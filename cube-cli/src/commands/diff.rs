use std::path::PathBuf;

use crate::gate::{Gate, judge};
use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Call paths match across edits of the source. Processes match by rank and threads by number,
on whatever hosts they ran.

Examples:
  cube diff after.cubex before.cubex -o change        Write change.cubex
  cube diff after.cubex before.cubex --threshold 5%   Also fail if the runtime grew by more";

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
    let criterion = arguments.gate.criterion();
    let verdict = criterion.as_ref().map(|it| judge(both.split_at(1).into(), it));
    if !matches!(verdict, Some(Err(_))) {
        let difference = cube_analysis::diff(&both[0], &both[1], arguments.system.shape())?;
        arguments.destination.save(&difference, "diff")?;
    }
    let Some((criterion, verdict)) = criterion.zip(verdict) else { return Ok(()) };
    arguments.gate.print(&criterion, [&[arguments.run], &[arguments.baseline]], verdict, out)
}
