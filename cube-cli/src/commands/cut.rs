use std::path::PathBuf;

use cube_analysis::Cut;

use crate::writing::{Destination, SystemOption};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube cut profile.cubex --root solve -o solver      Only the solver and what it calls
  cube cut profile.cubex --prune MPI_Init -o short   Count MPI_Init as part of its caller";

/// Re-root or prune the call tree, or fold its iterations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(clap::ArgGroup::new("cuts").required(true).multiple(true)))]
pub(super) struct Arguments {
    /// The report to cut
    report: PathBuf,
    /// Make the outermost calls of this region the roots, and drop all else; repeatable
    #[arg(long, value_name = "REGION", group = "cuts")]
    root: Vec<String>,
    /// Remove the calls of this region, adding their inclusive values to the caller; repeatable
    #[arg(long, value_name = "REGION", group = "cuts")]
    prune: Vec<String>,
    /// Remove all that this region calls, keeping its inclusive values; repeatable
    #[arg(long, value_name = "REGION", group = "cuts")]
    leaf: Vec<String>,
    /// Add up the iterations of each dynamic region
    #[arg(long, group = "cuts")]
    fold_iterations: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    system: SystemOption,
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    let mut report = input::open_shared(&arguments.report)?;
    if arguments.fold_iterations {
        report = cube_analysis::fold_all_iterations(&report).into();
    }
    let regions = |names: &[String]| lookup::find_all_called(&report, names);
    let mut cut = Cut::default();
    (cut.roots, cut.prune) = (regions(&arguments.root)?, regions(&arguments.prune)?);
    (cut.leaves, cut.shape) = (regions(&arguments.leaf)?, arguments.system.shape());
    arguments.destination.save(&cube_analysis::cut(&report, &cut)?, "cut")
}
