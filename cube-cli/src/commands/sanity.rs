//! `cube sanity`

use std::io::Write;
use std::path::{Path, PathBuf};

use cube_analysis::inspect::{Check, Checks, NameList, Rule, sanity};
use cuber::{Clusters, OpenOptions, Tasks};

use crate::output::{Format, FormatOption, Progress, Table, printable};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube sanity profile.cubex && rm -r traces/
  cube sanity diff.cubex --allow-negative";

const SHOWN_EXAMPLES: usize = 5;

/// Read all data of a report and check it; exit 1 if a check fails
///
/// Missing file names and line numbers are noted, but are no failure.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to check
    report: PathBuf,
    /// Accept negative values, as in the difference of two runs
    #[arg(long)]
    allow_negative: bool,
    /// Fail if a region matches one of this file's shell patterns, one on each line
    #[arg(long, value_name = "FILE")]
    forbid: Option<PathBuf>,
    #[command(flatten)]
    output: FormatOption,
}

/// Makes the checks and sets the exit status.
pub(crate) fn check(
    path: &Path,
    mut checks: Checks,
    forbid: Option<&Path>,
    out: &mut Output,
) -> Result<Vec<Check>> {
    checks.filtered = forbid.map(NameList::read).transpose()?;
    let report = input::open_with(
        path,
        OpenOptions::new().clusters(Clusters::Stored).tasks(Tasks::Detached),
    )?;
    let progress = Progress::new("Checking");
    let results = sanity(&report, &checks, |share| progress.set(share))?;
    out.set_status(u8::from(results.iter().any(Check::has_failed)));
    Ok(results)
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let signs =
        [Rule::InclusiveSign, Rule::ExclusiveSign].into_iter().filter(|_| arguments.allow_negative);
    let mut checks = Checks::default();
    checks.skipped = signs.collect();
    let results = check(&arguments.report, checks, arguments.forbid.as_deref(), out)?;
    let has_examples = arguments.output.format != Format::Text;
    let rows = results.iter().map(|check| {
        let verdict = match check.broken {
            _ if check.has_failed() => "FAILED",
            0 if check.tested == 0 => "unused",
            0 => "ok",
            _ => "note",
        };
        let cells =
            [verdict.into(), check.broken.into(), check.tested.into(), check.rule.title().into()];
        cells
            .into_iter()
            .chain(has_examples.then(|| check.examples.first().map(String::as_str).into()))
    });
    let headings = ["result", "broken", "tested", "check"]
        .into_iter()
        .chain(has_examples.then_some("example"));
    Table::print(out, arguments.output.format, headings, rows)?;
    for check in results.iter().filter(|check| check.has_failed() && !has_examples) {
        writeln!(out, "\n{}:", check.rule.title())?;
        for example in check.examples.iter().take(SHOWN_EXAMPLES) {
            writeln!(out, "  {}", printable(example))?;
        }
        if let more @ 1.. = check.broken.saturating_sub(SHOWN_EXAMPLES as u64) {
            writeln!(out, "  and {more} more")?;
        }
    }
    Ok(())
}
