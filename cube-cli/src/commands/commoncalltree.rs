use std::path::PathBuf;

use crate::{Output, Result, input, writing};

const EXAMPLES: &str = "\
A call path that goes is counted as part of its caller.

Examples:
  cube commoncalltree a.cubex b.cubex   Write a_commoncalltree.cubex and b_commoncalltree.cubex";

/// Keep in each report only the call paths that all of them have
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The reports; each result is written beside its input
    #[arg(required = true, num_args = 2.., value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Compress the new reports
    #[arg(long)]
    compress: bool,
}

pub(super) fn run(Arguments { reports, compress }: Arguments, _: &mut Output) -> Result<()> {
    let results = cube_analysis::common_call_trees(&input::open_all(&reports)?)?;
    results.iter().try_for_each(|result| {
        let name = writing::with_ending(&writing::stem(result.path()), "_commoncalltree");
        writing::save(result, &name, compress)
    })
}
