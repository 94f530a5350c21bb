//! `cube is-empty`

use std::io::Write;
use std::path::PathBuf;

use cube_analysis::inspect::first_value;
use cuber::names::brief_path;

use crate::output::{Format, FormatOption, Table};
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube diff a.cubex b.cubex -o change && cube is-empty change.cubex";

/// Exit 0 if every stored value is zero; else show the first that is not, and exit 1
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = input::open(&arguments.report)?;
    let (definitions, found) = (report.definitions(), first_value(&report)?);
    out.set_status(u8::from(found.is_some()));
    if found.is_none() && arguments.output.format == Format::Text {
        return Ok(writeln!(out, "The report is empty.")?);
    }
    let row = found.map(|found| {
        let (metric, path) =
            (definitions.metric(found.metric).name.as_str(), brief_path(definitions, found.cnode));
        [
            metric.into(),
            found.cnode.index().into(),
            found.location.index().into(),
            found.value.into(),
            path.into(),
        ]
    });
    Table::print(
        out,
        arguments.output.format,
        ["metric", "callpath", "location", "value", "path"],
        row,
    )
}
