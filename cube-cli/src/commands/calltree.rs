//! `cube calltree`

use std::path::PathBuf;

use cube_analysis::inspect::{Abridgement, Column, Order, SideBySide, Where};
use cuber::{CnodeId, Flavour, Places, Report, names};

use crate::changes::{Sort, change_cells, change_headings, run_name, warn_of_unmatched};
use crate::output::labels::CallLabels;
use crate::output::{Cell, Format, FormatOption, Heading, Table};
use crate::view::ViewOptions;
use crate::{Error, Output, Result, lookup, words};

const EXAMPLES: &str = "\
Examples:
  cube calltree profile.cubex --threshold 1          Only what takes 1% of the time or more
  cube calltree profile.cubex -m time,visits --exclusive --rank 0.0
  cube calltree before.cubex after.cubex --depth 3   Two runs, their difference and their ratio
  cube calltree before.cubex after.cubex --exclusive --paths --sort difference";

/// Print the call tree with inclusive values, of one report or of several side by side
///
/// The percentage is the first column's share of the whole run. Each run of a series has columns
/// of its own. In CSV and JSON a column is named after its run's place, such as time@2. Two
/// runs also get the second less the first, and the second over the first.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The reports to read
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Unique names [default: time]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// Leave out of each value what the callees cost
    #[arg(short, long)]
    exclusive: bool,
    /// Hide call paths with a smaller inclusive share of the first metric
    #[arg(short, long, value_name = "PERCENT", value_parser = words::share_in_percent)]
    threshold: Option<f64>,
    /// Hide call paths more than N calls below a root
    #[arg(short, long, value_name = "N")]
    depth: Option<u32>,
    /// Only this process, or this thread of it; in a series, that of each run
    #[arg(long, value_name = "RANK[.THREAD]")]
    rank: Option<Where>,
    /// Name each call path from its root down
    #[arg(short, long)]
    paths: bool,
    /// For two runs: sort the callees of each call path or, with --paths, all lines
    #[arg(short, long, value_enum, value_name = "KEY", ignore_case = true)]
    sort: Option<Sort>,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    output: FormatOption,
}

/// A report, or one run of a series.
struct Run {
    input: usize,
    places: Places<'static>,
    name: String,
}

fn runs(reports: &[Report], paths: &[PathBuf]) -> Vec<Run> {
    let mut runs = Vec::new();
    for (input, (report, path)) in reports.iter().zip(paths).enumerate() {
        for run in report.run_scopes() {
            let name = run.name.map_or_else(|| run_name(path), str::to_owned);
            runs.push(Run { input, places: run.places, name });
        }
    }
    runs
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let reports = arguments.reports.iter().map(|path| arguments.view.open(path));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    let runs = runs(&reports, &arguments.reports);
    let is_pair = runs.len() == 2;
    if arguments.sort.is_some() && !is_pair {
        return Err(Error::usage("--sort needs exactly two runs"));
    }
    let trees = SideBySide::new(&reports);
    warn_of_unmatched(&trees)?;
    let (definitions, format) = (trees.definitions(), arguments.output.format);
    let tree = definitions.call_tree();

    let metrics = lookup::metrics_or_time(&reports[0], &arguments.metrics)?;
    let (mut headings, mut columns) = (Vec::new(), Vec::new());
    for metric in metrics.iter().map(|&id| reports[0].definitions().metric(id)) {
        for (place, run) in runs.iter().enumerate() {
            let id = reports[run.input].find_metric(&metric.name)?;
            let rank = arguments.rank.unwrap_or_default();
            columns.push(trees.column((run.input, run.places), id, rank)?);
            let heading = Heading::of_metric(metric);
            headings.push(if runs.len() == 1 { heading } else { heading.of_run(place, &run.name) });
        }
        headings.extend(change_headings(metric).into_iter().filter(|_| is_pair));
    }
    let depths = tree.depths();
    let mut shown: Vec<_> =
        depths.iter().map(|&depth| depth <= arguments.depth.unwrap_or(u32::MAX)).collect();
    if let Some(percent) = arguments.threshold {
        let rule = Abridgement::BelowShareOfRun(percent / 100.0);
        trees.abridge(&mut shown, &columns[..runs.len()], Flavour::Inclusive, rule)?;
    }
    let flavour = if arguments.exclusive { Flavour::Exclusive } else { Flavour::Inclusive };
    let change = |pair: &[Column], id| trees.change([&pair[0], &pair[1]], id, flavour);
    let mut lines: Vec<_> = tree.preorder().collect();
    if let Some(order) = arguments.sort.map(Order::from) {
        let compare = |a, b| order.compare(&change(&columns, a), &change(&columns, b));
        if arguments.paths {
            lines.sort_by(|&a, &b| compare(a, b))
        } else {
            lines = trees.sorted(compare)
        }
    }
    let shown = || lines.iter().copied().filter(|id| shown[id.index()]);
    let paths = arguments.paths.then(|| names::paths(definitions)).transpose();
    let paths = paths.map_err(|error| error.in_file(reports[0].path()))?;

    let labels = CallLabels::new(definitions, format);
    let has_ids = format != Format::Text;
    headings.insert(1, Heading::of_percent(&reports[0]));
    headings.splice(..0, ["callpath", "parent"].into_iter().filter(|_| has_ids).map(Heading::from));
    headings.extend(labels.headings(if arguments.paths { "path" } else { "region" }));
    let whole = trees.whole(&columns[0]);
    let rows = shown().map(|id| {
        let mut cells: Vec<Cell<'_>> = Vec::new();
        for of_metric in columns.chunks(runs.len()) {
            cells.extend(of_metric.iter().map(|column| trees.value(column, id, flavour).into()));
            cells
                .extend(is_pair.then(|| change_cells(change(of_metric, id))).into_iter().flatten());
        }
        let own = trees.value(&columns[0], id, flavour);
        cells.insert(1, own.map(|own| Cell::percent(&reports[0], metrics[0], &own, &whole)).into());
        if has_ids {
            cells.splice(..0, [id.index().into(), tree.parent(id).map(CnodeId::index).into()]);
        }
        match &paths {
            Some(paths) => {
                cells.extend(labels.cells_named(id, 0, paths[id.index()].as_str().into()))
            }
            None => cells.extend(labels.cells(id, depths[id.index()])),
        }
        cells
    });
    Table::print(out, format, headings, rows)?;
    labels.explain(shown(), out)
}
