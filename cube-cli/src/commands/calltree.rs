//! `cube calltree`

use std::path::PathBuf;

use cube_analysis::inspect::{Abridgement, SideBySide, Where};
use cube_analysis::path_name;
use cuber::{CnodeId, Flavour};

use crate::output::{Cell, Format, FormatOption, Table, indented};
use crate::{Output, Result, input, lookup, words};

const EXAMPLES: &str = "\
Examples:
  cube calltree profile.cubex --threshold 1          Only what takes 1% of the time or more
  cube calltree profile.cubex -m time,visits --exclusive --rank 0.0
  cube calltree before.cubex after.cubex --depth 3   Two runs side by side";

/// Print the call tree with inclusive values, of one report or of several side by side
///
/// The percentage is the first column's share of the whole run. With several reports, a column
/// is named after its metric and the report's place, such as time@2.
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
    /// Only this process, or this thread of it; in a series, that of every run
    #[arg(long, value_name = "RANK[.THREAD]")]
    rank: Option<Where>,
    /// Name each call path from its root down
    #[arg(short, long)]
    paths: bool,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let reports =
        arguments.reports.iter().map(|path| input::open(path)).collect::<Result<Vec<_>>>()?;
    reports.iter().for_each(input::warn_of_series);
    let trees = SideBySide::new(&reports);
    let (definitions, format) = (trees.definitions(), arguments.output.format);
    let tree = definitions.call_tree();

    let metrics = lookup::metrics_or_time(&reports[0], &arguments.metrics)?;
    let (mut headings, mut columns) = (Vec::new(), Vec::new());
    for name in metrics.iter().map(|&id| &reports[0].definitions().metric(id).name) {
        for (at, report) in reports.iter().enumerate() {
            columns.push(trees.column(
                at,
                lookup::find_metric(report, name)?,
                arguments.rank.unwrap_or_default(),
            )?);
            headings.push(if reports.len() == 1 {
                name.clone()
            } else {
                format!("{name}@{}", at + 1)
            });
        }
    }
    let depths = tree.depths();
    let mut shown: Vec<_> =
        depths.iter().map(|&depth| depth <= arguments.depth.unwrap_or(u32::MAX)).collect();
    if let Some(percent) = arguments.threshold {
        let rule = Abridgement::BelowShareOfRun(percent / 100.0);
        trees.abridge(&mut shown, &columns[..reports.len()], Flavour::Inclusive, rule)?;
    }

    let has_ids = format != Format::Text;
    headings.insert(1, "percent".to_owned());
    headings.splice(..0, ["callpath", "parent"].into_iter().filter(|_| has_ids).map(String::from));
    headings.push(if arguments.paths { "path" } else { "region" }.to_owned());
    let flavour = if arguments.exclusive { Flavour::Exclusive } else { Flavour::Inclusive };
    let (first, whole) =
        (reports[0].definitions().metric(metrics[0]), trees.total(&columns[0], tree.roots())?);
    let rows = tree.preorder().filter(|id| shown[id.index()]).map(|id| {
        let values = columns.iter().map(|column| trees.value(column, id, flavour));
        let mut cells: Vec<Cell<'_>> = values.map(Cell::from).collect();
        let own = trees.value(&columns[0], id, flavour);
        cells.insert(1, own.map(|own| Cell::percent(first, &own, &whole)).into());
        if has_ids {
            cells.splice(..0, [id.index().into(), tree.parent(id).map(CnodeId::index).into()]);
        }
        cells.push(match arguments.paths {
            true => path_name(definitions, id).into(),
            false => indented(format, depths[id.index()], definitions.cnode_name(id)),
        });
        cells
    });
    Table::print(out, format, headings, rows)
}
