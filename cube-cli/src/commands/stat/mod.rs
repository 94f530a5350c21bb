//! `cube stat`

mod pair;

use std::path::PathBuf;

use cube_analysis::inspect::{Peers, Spread, Statistics, all_changes, by_falling_magnitude};
use cuber::{Calls, CnodeId, Flavour, MetricId, RegionId, Report, RunScope, Value, Values};

use crate::changes::Sort;
use crate::output::labels::{CallLabels, holder_cells, holder_headings, run_cell, run_heading};
use crate::output::{Cell, Format, FormatOption, Heading, Progress, Table};
use crate::stat::{basic_metric, breakdown};
use crate::view::ViewOptions;
use crate::{Output, Result, lookup};

const EXAMPLES: &str = "\
Examples:
  cube stat profile.cubex --top 10              Where does the time go?
  cube stat profile.cubex -r solve -m time,visits
  cube stat profile.cubex -r solve --spread     Is the work balanced?
  cube stat before.cubex after.cubex --top 10   Which regions have changed most?";

/// Show what a routine and its callees cost, how that spreads, or the costliest regions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// A second run: list the regions of both, with the second less the first and their ratio
    #[arg(conflicts_with = "spread")]
    other: Option<PathBuf>,
    /// Unique names [default: time]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// Show every call of this region; may be repeated [default: the roots]
    #[arg(short, long = "region", value_name = "NAME")]
    regions: Vec<String>,
    /// Statistics over threads or processes: mean, variance, quartiles, and who has the extremes
    #[arg(short, long)]
    spread: bool,
    /// The N regions with the largest exclusive value of the first metric, whatever its sign
    #[arg(short, long, value_name = "N", conflicts_with = "regions")]
    top: Option<usize>,
    /// For two runs: what the lines are sorted by. Regions are by default sorted by difference
    #[arg(long, value_enum, value_name = "KEY", ignore_case = true, requires = "other")]
    sort: Option<Sort>,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    output: FormatOption,
}

/// What one line is about.
#[derive(Clone)]
struct Line<'a> {
    id: usize,
    calls: Calls<'static>,
    flavour: Flavour,
    labels: Vec<Cell<'a>>,
}

fn scope<'a>(flavour: Flavour) -> Cell<'a> {
    if flavour == Flavour::Inclusive { "inclusive" } else { "exclusive" }.into()
}

struct Request<'a> {
    report: &'a Report,
    runs: Vec<RunScope<'a>>,
    metrics: Vec<MetricId>,
    format: Format,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    if let Some(other) = &arguments.other {
        return pair::run(&arguments, [&arguments.report, other], out);
    }
    let report = arguments.view.open(&arguments.report)?;
    let request = Request {
        report: &report,
        runs: report.run_scopes(),
        metrics: lookup::metrics_or_time(&report, &arguments.metrics)?,
        format: arguments.output.format,
    };
    match arguments.top {
        Some(count) if arguments.spread => request.spreads_of_top(count, out),
        Some(count) => request.top(count, out),
        None => request.routines(&arguments, out),
    }
}

impl<'a> Request<'a> {
    fn heading(&self, metric: MetricId) -> Heading {
        Heading::of_metric(self.report.definitions().metric(metric))
    }

    fn routines(&self, arguments: &Arguments, out: &mut Output) -> Result<()> {
        let definitions = self.report.definitions();
        let mut tops: Vec<CnodeId> = Vec::new();
        for name in &arguments.regions {
            tops.extend(definitions.calls_of(&lookup::find_called_regions(self.report, name)?));
        }
        if arguments.regions.is_empty() {
            tops.extend(definitions.call_tree().roots());
        }
        let labels = CallLabels::new(definitions, self.format);
        let parts = || tops.iter().flat_map(|&top| breakdown(definitions, top).enumerate());
        let line = |(at, (id, flavour)): (usize, (CnodeId, Flavour))| Line {
            id: id.index(),
            calls: Calls::Path(id, flavour),
            flavour,
            labels: labels.cells(id, u32::from(at > 0)).collect(),
        };
        let lines: Vec<_> = parts().map(line).collect();
        if arguments.spread {
            let headings = ("callpath", labels.headings("region").collect());
            self.spreads(headings, &vec![lines; self.runs.len()], out)?;
        } else {
            self.values(labels.headings("region"), &lines, out)?;
        }
        labels.explain(parts().map(|(_, (id, _))| id), out)
    }

    fn values(
        &self,
        label_headings: impl Iterator<Item = Heading>,
        lines: &[Line<'_>],
        out: &mut Output,
    ) -> Result<()> {
        let first = run_heading(&self.runs).into_iter().chain(["callpath".into(), "scope".into()]);
        let headings = first.chain(self.metrics.iter().map(|&id| self.heading(id)));
        let mut table = Table::new(out, self.format, headings.chain(label_headings));
        for run in &self.runs {
            let trees = self.metrics.iter().map(|&id| self.report.call_tree_values(id, run.places));
            let trees = trees.collect::<cuber::Result<Vec<_>>>()?;
            for line in lines {
                let values = trees.iter().map(|tree| tree.of(line.flavour).get(line.id).into());
                let first = run_cell(run).into_iter().chain([line.id.into(), scope(line.flavour)]);
                table.row(first.chain(values).chain(line.labels.clone()))?;
            }
        }
        table.finish()
    }

    /// Each run has lines of its own.
    fn spreads(
        &self,
        (id_heading, label_headings): (&str, Vec<Heading>),
        lines: &[Vec<Line<'_>>],
        out: &mut Output,
    ) -> Result<()> {
        let format = self.format;
        let progress =
            Progress::when(!out.is_terminal() || format == Format::Text, "Reading values");
        let mut headings = Vec::from_iter(run_heading(&self.runs));
        headings.extend(["metric", id_heading, "scope"].map(Heading::from));
        headings.extend(
            "over count total mean variance min q25 median q75 max".split(' ').map(Heading::from),
        );
        headings.extend(["min", "max"].iter().flat_map(|extreme| holder_headings(format, extreme)));
        headings.extend(label_headings);
        let mut table = Table::new(out, format, headings);
        let steps = self.metrics.len() * lines.iter().map(Vec::len).sum::<usize>();
        let mut done = 0;
        for (run, lines) in self.runs.iter().zip(lines) {
            let peers = Peers::new(self.report, run.places)?;
            for (&metric, line) in
                self.metrics.iter().flat_map(|id| lines.iter().map(move |line| (id, line)))
            {
                for spread in peers.spreads(metric, line.calls)? {
                    let mut cells = Vec::from_iter(run_cell(run));
                    cells.extend([
                        self.heading(metric).into_name(format).into(),
                        line.id.into(),
                        scope(line.flavour),
                    ]);
                    cells.extend(spread_cells(spread, format));
                    table.row(cells.into_iter().chain(line.labels.clone()))?;
                }
                done += 1;
                progress.set(f64::from(done) / steps as f64);
            }
        }
        drop(progress);
        table.finish()
    }

    /// The called regions with the largest of these values.
    fn ranked(&self, values: &Values, count: usize) -> Vec<RegionId> {
        let placed =
            self.report.with_tasks_placed().filter(|_| !self.report.options().is_as_stored());
        let called = placed.as_ref().unwrap_or(self.report).definitions().called_regions();
        let ranked = by_falling_magnitude::<RegionId>(values).into_iter();
        ranked.filter(|id| called.binary_search(id).is_ok()).take(count).collect()
    }

    fn spreads_of_top(&self, count: usize, out: &mut Output) -> Result<()> {
        let line = |id: RegionId| Line {
            id: id.index(),
            calls: Calls::Region(id, Flavour::Exclusive),
            flavour: Flavour::Exclusive,
            labels: vec![self.report.definitions().region_name(id).into()],
        };
        let mut lines = Vec::new();
        for run in &self.runs {
            let profile = self.report.flat_profile(self.metrics[0], run.places)?;
            lines.push(self.ranked(&profile.exclusive, count).into_iter().map(line).collect());
        }
        self.spreads(("region_id", vec!["region".into()]), &lines, out)
    }

    fn top(&self, count: usize, out: &mut Output) -> Result<()> {
        let (report, first) = (self.report, self.metrics[0]);
        let visits = basic_metric(report, "visits").ok().filter(|id| !self.metrics.contains(id));
        let others: Vec<_> = self.metrics[1..].iter().copied().chain(visits).collect();
        let described = report.definitions().metric(first);
        let inclusive =
            Heading::from(format!("{}_inclusive", described.name)).with_unit(&described.unit);
        let mut headings = Vec::from_iter(run_heading(&self.runs));
        headings.extend([self.heading(first), Heading::of_percent(report), inclusive]);
        headings.extend(others.iter().map(|&id| self.heading(id)).chain(["region".into()]));
        let mut table = Table::new(out, self.format, headings);
        for run in &self.runs {
            let profile = report.flat_profile(first, run.places)?;
            let more = others.iter().map(|&id| report.flat_profile(id, run.places));
            let more = more.collect::<cuber::Result<Vec<_>>>()?;
            let whole = match all_changes(report, first, run.places)? {
                Some(changes) => Value::Double(changes),
                None => report.value(first, Calls::All, run.places)?,
            };
            for id in self.ranked(&profile.exclusive, count) {
                let own = profile.exclusive.get(id.index());
                let percent = Cell::percent(report, first, &own, &whole);
                let mut cells = Vec::from_iter(run_cell(run));
                cells.extend([own.into(), percent, profile.inclusive.get(id.index()).into()]);
                cells.extend(more.iter().map(|other| other.exclusive.get(id.index()).into()));
                table
                    .row(cells.into_iter().chain([report.definitions().region_name(id).into()]))?;
            }
        }
        table.finish()
    }
}

fn spread_cells(spread: Spread, format: Format) -> Vec<Cell<'static>> {
    let Statistics { count, mean, variance, minimum, quartiles, maximum, .. } = spread.statistics;
    let mut cells = vec![spread.population.name().into(), count.into(), spread.total.into()];
    let numbers = [mean, variance, minimum].into_iter().chain(quartiles).chain([maximum]);
    cells.extend(numbers.map(Cell::from));
    cells.extend(
        [spread.lowest, spread.highest].into_iter().flat_map(|it| holder_cells(format, it)),
    );
    cells
}
