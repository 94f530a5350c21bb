use std::path::PathBuf;

use crate::writing::Destination;
use crate::{Error, Output, Result, input, lookup};

const EXAMPLES: &str = "\
Derived metrics follow from the scaled ones, so a ratio of two of them stays as it is.

Examples:
  cube scale profile.cubex --factor 0.01 -o per-step   All values per step of 100
  cube scale profile.cubex --factor 2 --metric time    Only time and the metrics below it";

/// Multiply values by a factor
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to scale
    report: PathBuf,
    /// A number of 0 or more
    #[arg(short, long, allow_negative_numbers = true)]
    factor: f64,
    /// Scale only these root metrics and those below them [default: all]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    if !(arguments.factor.is_finite() && arguments.factor >= 0.0) {
        return Err(Error::usage("--factor must be a number of 0 or more"));
    }
    let report = input::open_shared(&arguments.report)?;
    let metrics = lookup::find_metrics(&report, &arguments.metrics)?;
    arguments.destination.save(&cube_analysis::scale(&report, arguments.factor, &metrics)?, "scale")
}
