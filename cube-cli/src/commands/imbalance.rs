//! `cube imbalance`

use std::path::PathBuf;

use cube_analysis::inspect::{Imbalance, imbalance};

use crate::output::labels::{holder_cells, holder_headings, run_cell, run_heading};
use crate::output::number::Style;
use crate::output::{Cell, FormatOption, Heading, Table};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube imbalance profile.cubex                 Where would better balance save most time?
  cube imbalance profile.cubex -m visits -t 5";

/// Rank the regions by how unevenly they are spread over threads or processes
///
/// Values are exclusive. `lost` is the maximum less the mean: of a time, what perfect balance would
/// save. Waiting in MPI and at barriers mirrors the imbalance of the work before it.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// A unique name [default: time]
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    /// Show this many regions
    #[arg(short, long, value_name = "N", default_value_t = 20)]
    top: usize,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = input::open(&arguments.report)?;
    let metric = lookup::metric_or_time(&report, arguments.metric.as_deref())?;
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let runs = report.run_scopes();
    let in_unit = |name| Heading::from(name).with_unit(&definitions.metric(metric).unit);
    let mut headings = Vec::from_iter(run_heading(&runs));
    headings.extend([in_unit("lost"), "imbalance".into(), in_unit("mean"), in_unit("max")]);
    headings.extend(holder_headings(format, "max"));
    headings.extend(["over", "count", "region"].map(Heading::from));
    let mut table = Table::new(out, format, headings);
    for run in &runs {
        let ranked = imbalance(&report, metric, run.places)?;
        for Imbalance { region, spread, .. } in ranked.into_iter().take(arguments.top) {
            let statistics = spread.statistics;
            let ratio = Some(statistics.imbalance()).filter(|ratio| ratio.is_finite());
            let mut cells = Vec::from_iter(run_cell(run));
            cells.push(statistics.lost().into());
            cells.push(ratio.map(|ratio| Cell::Styled(ratio, Style::F(2))).into());
            cells.extend([statistics.mean.into(), statistics.maximum.into()]);
            cells.extend(holder_cells(format, spread.highest));
            cells.extend([spread.population.name().into(), statistics.count.into()]);
            table.row(cells.into_iter().chain([definitions.region_name(region).into()]))?;
        }
    }
    table.finish()
}
