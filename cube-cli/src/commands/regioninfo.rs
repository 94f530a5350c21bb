//! `cube regioninfo`

use std::path::PathBuf;

use cube_analysis::inspect::{by_falling_magnitude, by_type, region_types};
use cuber::{Calls, RegionId, Value};

use crate::output::labels::{run_cell, run_heading};
use crate::output::{Cell, FormatOption, Heading, Table};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube regioninfo profile.cubex                      How much time is MPI, OpenMP or user code?
  cube regioninfo profile.cubex -m time,visits --regions";

/// Split exclusive values by the type of region: MPI, OMP, COM, USR and so on
///
/// The types are those of `cube score`, which also estimates the size of a trace.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// Unique names [default: time]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// One line for each region that is called, largest first
    #[arg(long)]
    regions: bool,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = input::open(&arguments.report)?;
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let metrics = lookup::metrics_or_time(&report, &arguments.metrics)?;
    let (types, runs) = (region_types(definitions), report.run_scopes());
    let mut headings = Vec::from_iter(run_heading(&runs));
    headings.push("type".into());
    for metric in metrics.iter().map(|&id| definitions.metric(id)) {
        headings.extend([Heading::of_metric(metric), format!("{}_percent", metric.name).into()]);
    }
    headings.extend(arguments.regions.then(|| "region".into()));
    let mut table = Table::new(out, format, headings);
    for run in &runs {
        let wholes = metrics.iter().map(|&id| report.value(id, Calls::All, run.places));
        let wholes = wholes.collect::<cuber::Result<Vec<_>>>()?;
        let mut row = |kind: &'static str, values: Vec<Value>, region: Option<&str>| {
            let mut cells = Vec::from_iter(run_cell(run));
            cells.push(kind.into());
            for ((own, whole), &metric) in values.into_iter().zip(&wholes).zip(&metrics) {
                let percent = Cell::percent(&report, metric, &own, whole);
                cells.extend([own.into(), percent]);
            }
            table.row(cells.into_iter().chain(region.map(Cell::from)))
        };
        if arguments.regions {
            let profiles =
                metrics.iter().map(|&id| Ok(report.flat_profile(id, run.places)?.exclusive));
            let profiles = profiles.collect::<Result<Vec<_>>>()?;
            let called = definitions.called_regions();
            let ranked = by_falling_magnitude::<RegionId>(&profiles[0]).into_iter();
            for id in ranked.filter(|id| called.binary_search(id).is_ok()) {
                let values = profiles.iter().map(|values| values.get(id.index())).collect();
                row(types[id.index()].name(), values, Some(definitions.region_name(id)))?;
            }
        } else {
            let type_of = |region: RegionId| types[region.index()];
            let sums = metrics.iter().map(|&id| by_type(&report, id, run.places, type_of));
            let sums = sums.collect::<cuber::Result<Vec<_>>>()?;
            row("ALL", wholes.clone(), None)?;
            for kind in sums[0].keys() {
                row(kind.name(), sums.iter().map(|sums| sums[kind].clone()).collect(), None)?;
            }
        }
    }
    table.finish()
}
