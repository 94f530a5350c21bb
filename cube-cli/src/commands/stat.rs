//! `cube stat`

use std::path::PathBuf;

use cube_analysis::inspect::{Spread, by_falling_magnitude};
use cuber::{Calls, CnodeId, Flavour, MetricId, Places, RegionId, Report};

use crate::output::{Cell, Format, FormatOption, Progress, Table, indented};
use crate::stat::{basic_metric, breakdown, calls_named};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube stat profile.cubex --top 10              Where does the time go?
  cube stat profile.cubex -r solve -m time,visits
  cube stat profile.cubex -r solve --spread     Is the work balanced?";

/// Show what a routine and its callees cost, how that spreads, or the costliest regions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// Unique names [default: time]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// Show every call of this region; may be repeated [default: the roots]
    #[arg(short, long = "region", value_name = "NAME")]
    regions: Vec<String>,
    /// Statistics over the locations: mean, variance, extremes and exact quartiles
    #[arg(short, long)]
    spread: bool,
    /// The N regions with the largest exclusive value of the first metric, whatever its sign
    #[arg(short, long, value_name = "N", conflicts_with = "regions")]
    top: Option<usize>,
    #[command(flatten)]
    output: FormatOption,
}

/// What one line is about.
struct Line<'a> {
    id: usize,
    calls: Calls<'static>,
    name: Cell<'a>,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let report = input::open(&arguments.report)?;
    input::warn_of_series(&report);
    let (metrics, format) =
        (lookup::metrics_or_time(&report, &arguments.metrics)?, arguments.output.format);
    if let Some(count) = arguments.top {
        return top(&report, &metrics, count, &arguments, out);
    }
    let definitions = report.definitions();
    let cnodes: Vec<CnodeId> = match arguments.regions.as_slice() {
        [] => definitions.call_tree().roots().collect(),
        names => names
            .iter()
            .map(|name| calls_named(&report, name))
            .collect::<Result<Vec<_>>>()?
            .concat(),
    };
    let lines = cnodes.iter().flat_map(|&top| {
        breakdown(definitions, top).enumerate().map(move |(at, (id, flavour))| Line {
            id: id.index(),
            calls: Calls::Path(id, flavour),
            name: indented(format, u32::from(at > 0), definitions.cnode_name(id)),
        })
    });
    if arguments.spread {
        return spreads(&report, &metrics, "callpath", &lines.collect::<Vec<_>>(), format, out);
    }
    let values = metrics.iter().map(|&metric| report.call_tree_values(metric, Places::All));
    let values = values.collect::<cuber::Result<Vec<_>>>()?;
    let names = metrics.iter().map(|&id| definitions.metric(id).name.as_str());
    let rows = lines.map(|line| {
        let cells =
            values.iter().map(move |values| values.of(flavour_of(line.calls)).get(line.id).into());
        [line.id.into(), scope(line.calls)].into_iter().chain(cells).chain([line.name])
    });
    Table::print(
        out,
        format,
        ["callpath", "scope"].into_iter().chain(names).chain(["region"]),
        rows,
    )
}

fn flavour_of(calls: Calls<'_>) -> Flavour {
    if let Calls::Path(_, Flavour::Inclusive) = calls {
        Flavour::Inclusive
    } else {
        Flavour::Exclusive
    }
}

fn scope(calls: Calls<'_>) -> Cell<'static> {
    if flavour_of(calls) == Flavour::Inclusive { "inclusive" } else { "exclusive" }.into()
}

fn spreads(
    report: &Report,
    metrics: &[MetricId],
    id: &str,
    lines: &[Line<'_>],
    format: Format,
    out: &mut Output,
) -> Result<()> {
    let statistics = "count total mean variance min q25 median q75 max".split(' ');
    let progress = Progress::when(!out.is_terminal() || format == Format::Text, "Reading values");
    let mut table = Table::new(
        out,
        format,
        ["metric", id, "scope"].into_iter().chain(statistics).chain(["region"]),
    );
    let pairs = metrics.iter().flat_map(|&metric| lines.iter().map(move |line| (metric, line)));
    for (done, (metric, line)) in pairs.enumerate() {
        let Spread { count, total, mean, variance, minimum, quartiles, maximum, .. } =
            Spread::over_locations(report, metric, line.calls)?;
        let name = report.definitions().metric(metric).name.as_str();
        let numbers = [mean, variance, minimum].into_iter().chain(quartiles).chain([maximum]);
        let numbers = numbers.map(|number| (!number.is_nan()).then_some(number).into());
        let first = [name.into(), line.id.into(), scope(line.calls), count.into(), total.into()];
        table.row(first.into_iter().chain(numbers).chain([line.name.clone()]))?;
        progress.set(done as f64 / (metrics.len() * lines.len()) as f64);
    }
    drop(progress);
    table.finish()
}

fn top(
    report: &Report,
    metrics: &[MetricId],
    count: usize,
    arguments: &Arguments,
    out: &mut Output,
) -> Result<()> {
    let (definitions, format) = (report.definitions(), arguments.output.format);
    let visits = basic_metric(report, "visits").ok().filter(|id| !metrics.contains(id));
    let columns: Vec<_> = metrics.iter().copied().chain(visits).collect();
    let profiles = columns.iter().map(|&metric| report.flat_profile(metric, Places::All));
    let profiles = profiles.collect::<cuber::Result<Vec<_>>>()?;
    let is_called = lookup::called_regions(definitions);
    let ranked = by_falling_magnitude::<RegionId>(&profiles[0].exclusive).into_iter();
    let ranked = ranked.filter(|id| is_called[id.index()]).take(count);
    let name = |id| Cell::from(definitions.region(id).name);
    if arguments.spread {
        let line = |id: RegionId| Line {
            id: id.index(),
            calls: Calls::Region(id, Flavour::Exclusive),
            name: name(id),
        };
        return spreads(
            report,
            metrics,
            "region_id",
            &ranked.map(line).collect::<Vec<_>>(),
            format,
            out,
        );
    }
    let whole = report.value(metrics[0], Calls::All, Places::All)?;
    let first = definitions.metric(metrics[0]);
    let mut headings =
        vec![first.name.clone(), "percent".to_owned(), format!("{}_inclusive", first.name)];
    headings.extend(columns[1..].iter().map(|&id| definitions.metric(id).name.clone()));
    headings.push("region".to_owned());
    let rows = ranked.map(|id| {
        let own = profiles[0].exclusive.get(id.index());
        let cells = [
            own.clone().into(),
            Cell::percent(first, &own, &whole),
            profiles[0].inclusive.get(id.index()).into(),
        ];
        let others =
            profiles[1..].iter().map(move |profile| profile.exclusive.get(id.index()).into());
        cells.into_iter().chain(others).chain([name(id)])
    });
    Table::print(out, format, headings, rows)
}
