//! `cube calltree`

use std::path::PathBuf;

use cube_analysis::inspect::{Abridgement, SideBySide, Where};
use cuber::{CnodeId, Flavour, Places, Report, names};

use crate::output::labels::CallLabels;
use crate::output::{Cell, Format, FormatOption, Heading, Table};
use crate::view::ViewOptions;
use crate::{Output, Result, lookup, words};

const EXAMPLES: &str = "\
Examples:
  cube calltree profile.cubex --threshold 1          Only what takes 1% of the time or more
  cube calltree profile.cubex -m time,visits --exclusive --rank 0.0
  cube calltree before.cubex after.cubex --depth 3   Two runs side by side";

/// Print the call tree with inclusive values, of one report or of several side by side
///
/// The percentage is the first column's share of the whole run. Each run of a series has columns
/// of its own. In CSV and JSON a column is named after its run's place, such as time@2.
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
            let name = run.name.map_or_else(|| path.display().to_string(), str::to_owned);
            let name =
                name.trim_end_matches("/profile.cubex").trim_end_matches(".cubex").to_owned();
            runs.push(Run { input, places: run.places, name });
        }
    }
    runs
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let reports = arguments.reports.iter().map(|path| arguments.view.open(path));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    let runs = runs(&reports, &arguments.reports);
    let trees = SideBySide::new(&reports);
    let (definitions, format) = (trees.definitions(), arguments.output.format);
    let tree = definitions.call_tree();

    let metrics = lookup::metrics_or_time(&reports[0], &arguments.metrics)?;
    let (mut headings, mut columns) = (Vec::new(), Vec::new());
    for metric in metrics.iter().map(|&id| reports[0].definitions().metric(id)) {
        for (place, run) in runs.iter().enumerate() {
            let id = lookup::find_metric(&reports[run.input], &metric.name)?;
            let rank = arguments.rank.unwrap_or_default();
            columns.push(trees.column((run.input, run.places), id, rank)?);
            let heading = Heading::of_metric(metric);
            headings.push(if runs.len() == 1 { heading } else { heading.of_run(place, &run.name) });
        }
    }
    let depths = tree.depths();
    let mut shown: Vec<_> =
        depths.iter().map(|&depth| depth <= arguments.depth.unwrap_or(u32::MAX)).collect();
    if let Some(percent) = arguments.threshold {
        let rule = Abridgement::BelowShareOfRun(percent / 100.0);
        trees.abridge(&mut shown, &columns[..runs.len()], Flavour::Inclusive, rule)?;
    }
    let shown = || tree.preorder().filter(|id| shown[id.index()]);
    let paths = arguments.paths.then(|| names::paths(definitions)).transpose();
    let paths = paths.map_err(|error| error.in_file(reports[0].path()))?;

    let labels = CallLabels::new(definitions, format);
    let has_ids = format != Format::Text;
    headings.insert(1, "percent".into());
    headings.splice(..0, ["callpath", "parent"].into_iter().filter(|_| has_ids).map(Heading::from));
    headings.extend(labels.headings(if arguments.paths { "path" } else { "region" }));
    let flavour = if arguments.exclusive { Flavour::Exclusive } else { Flavour::Inclusive };
    let whole = trees.whole(&columns[0]);
    let rows = shown().map(|id| {
        let values = columns.iter().map(|column| trees.value(column, id, flavour));
        let mut cells: Vec<Cell<'_>> = values.map(Cell::from).collect();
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
