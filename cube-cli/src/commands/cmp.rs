use std::io::Write;
use std::path::PathBuf;

use crate::gate::Gate;
use crate::output::{Cell, Format, Table, printable};
use crate::words::percent;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Ids, host names and the way values are stored do not matter.

Examples:
  cube cmp a.cubex b.cubex                          Exit 1 unless they hold the same
  cube cmp a.cubex b.cubex --tolerance 0.1%         Let each value differ a little
  cube cmp after.cubex before.cubex --threshold 5%  Exit 1 if time grew by more, and say where";

/// Check that two reports are equal, or that a run has not regressed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to judge
    run: PathBuf,
    /// The report to hold it against
    baseline: PathBuf,
    /// By how much two values may differ and be equal
    #[arg(long, value_name = "PERCENT", value_parser = percent, default_value = "0%", conflicts_with = "threshold")]
    tolerance: f64,
    #[command(flatten)]
    gate: Gate,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let (run, baseline) =
        (input::open_shared(&arguments.run)?, input::open_shared(&arguments.baseline)?);
    if let Some(growth) = arguments.gate.measure(&run, &baseline)? {
        return arguments.gate.judge(&growth, [&run, &baseline], out);
    }
    let comparison = cube_analysis::compare(&run, &baseline, arguments.tolerance / 100.0)?;
    out.set_status((comparison.count > 0).into());
    let mut lines: Vec<_> = comparison.differences.iter().map(ToString::to_string).collect();
    let unlisted = comparison.count - lines.len() as u64;
    lines.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
    let format = arguments.gate.format.format;
    if format == Format::Text {
        writeln!(out, "The reports {}", if lines.is_empty() { "are equal." } else { "differ:" })?;
        return Ok(lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?);
    }
    let mut table = Table::new(out, format, ["difference"]);
    lines.into_iter().try_for_each(|line| table.row([Cell::from(line)]))?;
    table.finish()
}
