//! `cube callers`

use std::path::PathBuf;

use cube_analysis::inspect::Callers;
use cuber::Value;

use crate::error::warn;
use crate::output::labels::{run_cell, run_heading};
use crate::output::{Cell, Format, FormatOption, Heading, Table, indented};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube callers profile.cubex -r MPI_Allreduce       Who spends the time in it?
  cube callers profile.cubex -r solve --depth 1     Only its direct callers and callees";

/// Show who calls a region and what it calls, wherever it is called
///
/// A caller has the part of the region's inclusive value that is reached through it, and a callee
/// its own inclusive value below the region. A recursion counts at its outermost call.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// The region to look at
    #[arg(short, long, value_name = "NAME")]
    region: String,
    /// A unique name [default: time]
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    /// Follow at most N calls in each direction
    #[arg(short, long, value_name = "N")]
    depth: Option<usize>,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = cube_analysis::fold_all_iterations(&input::open_shared(&arguments.report)?);
    let metric = lookup::metric_or_time(&report, arguments.metric.as_deref())?;
    let regions = lookup::find_called_regions(&report, &arguments.region)?;
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let runs = report.run_scopes();
    let has_depths = format != Format::Text;
    let mut headings = Vec::from_iter(run_heading(&runs));
    headings.extend(["relation".into()].into_iter().chain(has_depths.then(|| "depth".into())));
    headings.extend([
        Heading::of_metric(definitions.metric(metric)),
        "percent".into(),
        "region".into(),
    ]);
    let mut table = Table::new(out, format, headings);
    let own_name = match regions[..] {
        [only] => definitions.region_name(only),
        _ => &arguments.region,
    };
    for run in &runs {
        let found = Callers::of(&report, &regions, metric, run.places)?;
        let mut row = |relation: &'static str, depth: usize, value: f64, name: &str| {
            let percent = Cell::percent(
                &report,
                metric,
                &Value::Double(value),
                &Value::Double(found.inclusive),
            );
            let mut cells = Vec::from_iter(run_cell(run));
            cells.extend([relation.into()].into_iter().chain(has_depths.then(|| depth.into())));
            cells.extend([value.into(), percent, indented(format, depth as u32, name)]);
            table.row(cells)
        };
        row("inclusive", 0, found.inclusive, own_name)?;
        row("exclusive", 0, found.exclusive, own_name)?;
        for (relation, links) in [("caller", &found.callers), ("callee", &found.callees)] {
            for link in
                links.iter().filter(|link| link.depth < arguments.depth.unwrap_or(usize::MAX))
            {
                row(relation, link.depth + 1, link.value, definitions.region_name(link.region))?;
            }
        }
        if found.is_cut_off {
            warn(report.path(), "the chains of calls are cut off after 1,000 lines or 32 calls");
        }
    }
    table.finish()
}
