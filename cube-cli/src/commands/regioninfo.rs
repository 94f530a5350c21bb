//! `cube regioninfo`

use std::path::PathBuf;

use cube_analysis::inspect::{by_falling_magnitude, by_type, region_types};
use cuber::{Calls, Places, RegionId, Value};

use crate::output::{Cell, FormatOption, Table};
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
    input::warn_of_series(&report);
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let metrics = lookup::metrics_or_time(&report, &arguments.metrics)?;
    let types = region_types(definitions);
    let (mut headings, mut wholes) = (vec!["type".to_owned()], Vec::new());
    for &id in &metrics {
        let metric = definitions.metric(id);
        headings.extend([metric.name.clone(), format!("{}_percent", metric.name)]);
        wholes.push((metric, report.value(id, Calls::All, Places::All)?));
    }
    let row = |kind: &'static str, values: Vec<Value>| {
        let pairs = values.into_iter().zip(&wholes);
        let cells = pairs.flat_map(|(own, (metric, whole))| {
            [own.clone().into(), Cell::percent(metric, &own, whole)]
        });
        [Cell::from(kind)].into_iter().chain(cells).collect::<Vec<_>>()
    };
    if arguments.regions {
        let profiles =
            metrics.iter().map(|&id| Ok(report.flat_profile(id, Places::All)?.exclusive));
        let (profiles, is_called) =
            (profiles.collect::<Result<Vec<_>>>()?, lookup::called_regions(definitions));
        let ranked = by_falling_magnitude::<RegionId>(&profiles[0]).into_iter();
        let rows = ranked.filter(|id| is_called[id.index()]).map(|id| {
            let values = profiles.iter().map(|values| values.get(id.index())).collect();
            row(types[id.index()].name(), values)
                .into_iter()
                .chain([definitions.region(id).name.into()])
        });
        headings.push("region".to_owned());
        return Table::print(out, format, headings, rows);
    }
    let sums = metrics.iter().map(|&id| by_type(&report, id, |region| types[region.index()]));
    let sums = sums.collect::<cuber::Result<Vec<_>>>()?;
    let all = row("ALL", wholes.iter().map(|whole| whole.1.clone()).collect());
    let rows = sums[0]
        .keys()
        .map(|kind| row(kind.name(), sums.iter().map(|sums| sums[kind].clone()).collect()));
    Table::print(out, format, headings, [all].into_iter().chain(rows))
}
