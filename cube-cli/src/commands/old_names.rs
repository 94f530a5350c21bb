//! `cube old-names`

use std::io::Write;

use crate::{Output, Result, legacy};

const EXAMPLES: &str = "\
Examples:
  for name in $(cube old-names); do ln -s \"$(command -v cube)\" ~/bin/$name; done";

/// List the old tools that this program stands in for when it is called by their name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {}

pub(super) fn run(_: Arguments, out: &mut Output) -> Result<()> {
    Ok(legacy::TOOLS.iter().try_for_each(|(name, _)| writeln!(out, "{name}"))?)
}
