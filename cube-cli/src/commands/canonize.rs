use std::num::NonZeroUsize;
use std::path::PathBuf;

use cube_analysis::Canonical;

use crate::writing::Destination;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Whatever is not a letter or digit always leaves the ends of a name. Nothing is merged.

Examples:
  cube canonize gcc.cubex --bare --lowercase --drop-files --drop-lines -o gcc-plain";

/// Simplify regions, so that reports from other compilers or source versions match
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to simplify
    report: PathBuf,
    /// Drop return types and arguments
    #[arg(long)]
    bare: bool,
    /// Cut names to this many characters
    #[arg(long, value_name = "N")]
    max_length: Option<NonZeroUsize>,
    /// Turn names to lower case
    #[arg(long)]
    lowercase: bool,
    /// Forget source files
    #[arg(long)]
    drop_files: bool,
    /// Forget line numbers
    #[arg(long)]
    drop_lines: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    let mut rules = Canonical::default();
    (rules.bare_name, rules.lowercase) = (arguments.bare, arguments.lowercase);
    (rules.drop_files, rules.drop_lines) = (arguments.drop_files, arguments.drop_lines);
    rules.max_length = arguments.max_length.map(NonZeroUsize::get);
    let report = cube_analysis::canonize(&input::open_shared(&arguments.report)?, &rules);
    arguments.destination.save(&report, "canonize")
}
