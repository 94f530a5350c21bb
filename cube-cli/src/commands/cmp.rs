use std::io::Write;
use std::path::PathBuf;

use crate::gate::{Gate, judge};
use crate::output::{Cell, Format, Table, printable};
use crate::words::percent;
use crate::{Error, Output, Result, input};

const EXAMPLES: &str = "\
Without a threshold the reports must be equal. Ids, host names and the way values are stored do
not matter. With one, a folder stands for all runs in it, and their median counts.

Examples:
  cube cmp a.cubex b.cubex                      Exit 1 unless they hold the same
  cube cmp a.cubex b.cubex --tolerance 0.1%     Let each value differ a little
  cube cmp after before --threshold 5%          Exit 1 if the runtime grew by more, and say why
  cube cmp new-* --baseline old-* -t 5% -r step --format markdown";

/// Check that two reports are equal, or that a run has not regressed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "\
cube cmp [OPTIONS] <RUN> <BASELINE>
       cube cmp [OPTIONS] <RUN>... --baseline <REPORT>... --threshold <PERCENT>")]
pub(super) struct Arguments {
    /// The report to judge, and the one to hold it against. With --baseline, all are judged
    #[arg(required = true, value_name = "RUN")]
    reports: Vec<PathBuf>,
    /// The runs of the baseline
    #[arg(short, long, value_name = "REPORT", num_args = 1.., requires = "threshold")]
    baseline: Vec<PathBuf>,
    /// By how much two values may differ and be equal
    #[arg(long, value_name = "PERCENT", value_parser = percent, default_value = "0%", conflicts_with = "threshold")]
    tolerance: f64,
    #[command(flatten)]
    gate: Gate,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let sides = match (&arguments.reports[..], &arguments.baseline[..]) {
        ([_, _], []) => arguments.reports.split_at(1).into(),
        (_, []) => return Err(Error::usage("give a run and its baseline, or use --baseline")),
        (runs, baseline) => [runs, baseline],
    };
    if let Some(criterion) = arguments.gate.criterion() {
        let judge_sides = || {
            let (runs, baseline) = (input::open_runs(sides[0])?, input::open_runs(sides[1])?);
            judge([&runs, &baseline], &criterion)
        };
        return arguments.gate.print(&criterion, sides, judge_sides(), out);
    }
    let format = arguments.gate.table_format()?;
    let (run, baseline) = (input::open_shared(&sides[0][0])?, input::open_shared(&sides[1][0])?);
    let comparison = cube_analysis::compare(&run, &baseline, arguments.tolerance / 100.0)?;
    out.set_status((comparison.count > 0).into());
    let mut lines: Vec<_> = comparison.differences.iter().map(ToString::to_string).collect();
    let unlisted = comparison.count - lines.len() as u64;
    lines.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
    if format == Format::Text {
        writeln!(out, "The reports {}", if lines.is_empty() { "are equal." } else { "differ:" })?;
        return Ok(lines.iter().try_for_each(|line| writeln!(out, "  {}", printable(line)))?);
    }
    let mut table = Table::new(out, format, ["difference"]);
    lines.into_iter().try_for_each(|line| table.row([Cell::from(line)]))?;
    table.finish()
}
