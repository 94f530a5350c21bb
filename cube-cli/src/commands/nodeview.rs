//! `cube nodeview`

use std::path::PathBuf;

use cube_analysis::inspect::{Spread, hosts};
use cuber::Calls;

use crate::output::{Cell, FormatOption, Table};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube nodeview profile.cubex -m mpi      Is one node slower than the others?
  cube nodeview run-*/ --summary          One line for each run";

/// Show a metric for each compute node
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The reports to read
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// A unique name [default: time]
    #[arg(short, long, value_name = "NAME")]
    metric: Option<String>,
    /// One line for each report, with statistics over its nodes
    #[arg(short, long)]
    summary: bool,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let mut rows: Vec<Vec<Cell<'_>>> = Vec::new();
    for path in &arguments.reports {
        let report = input::open(path)?;
        let definitions = report.definitions();
        let metric = match &arguments.metric {
            Some(name) => lookup::find_metric(&report, name)?,
            None => lookup::default_metric(&report)?,
        };
        let hosts = hosts(definitions);
        let last =
            [definitions.metric(metric).name.clone(), path.display().to_string()].map(Cell::from);
        if arguments.summary {
            input::warn_of_series(&report);
            let spread = Spread::over_hosts(&report, metric)?;
            let counts = [
                hosts.len(),
                hosts.iter().map(|host| host.processes).sum(),
                definitions.locations().len(),
            ];
            let numbers = [spread.minimum, spread.mean, spread.maximum, spread.variance.sqrt()];
            let numbers = numbers.map(|number| (!number.is_nan()).then_some(number).into());
            rows.push([&counts.map(Cell::from)[..], &numbers, &last].concat());
            continue;
        }
        let values = report.system_tree_values(metric, Calls::All)?.nodes;
        for host in hosts {
            let (name, value) =
                (definitions.node(host.node).name.to_owned(), values.get(host.node.index()));
            let cells = [name.into(), host.processes.into(), host.locations.into(), value.into()];
            rows.push([&cells[..], &last].concat());
        }
    }
    let headings = match arguments.summary {
        true => "nodes processes locations min mean max deviation metric report",
        false => "node processes locations value metric report",
    };
    Table::print(out, arguments.output.format, headings.split(' '), rows)
}
