//! `cube nodeview`

use std::path::PathBuf;

use cube_analysis::inspect::{Spread, Statistics, hosts};
use cuber::Calls;

use crate::output::{Cell, FormatOption, Heading, Table};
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
        let metric = lookup::metric_or_time(&report, arguments.metric.as_deref())?;
        let values = report.system_tree_values(metric, Calls::All)?.nodes;
        for run in report.run_scopes() {
            let hosts = hosts(definitions, run.places);
            let name = run.name.map_or_else(|| path.display().to_string(), str::to_owned);
            let metric_name =
                Heading::of_metric(definitions.metric(metric)).into_name(arguments.output.format);
            let last = [metric_name, name].map(Cell::from);
            if arguments.summary {
                let Statistics { minimum, mean, maximum, variance, .. } =
                    Spread::over_hosts(&report, metric, run.places)?.statistics;
                let processes = hosts.iter().map(|host| host.processes).sum();
                let counts =
                    [hosts.len(), processes, hosts.iter().map(|host| host.locations).sum()];
                let numbers = [minimum, mean, maximum, variance.sqrt()].map(Cell::from);
                rows.push([&counts.map(Cell::from)[..], &numbers, &last].concat());
                continue;
            }
            for host in hosts {
                let name = definitions.node(host.node).name.to_owned();
                let value = values.get(host.node.index());
                let cells =
                    [name.into(), host.processes.into(), host.locations.into(), value.into()];
                rows.push([&cells[..], &last].concat());
            }
        }
    }
    let headings = if arguments.summary {
        "nodes processes locations min mean max deviation metric report"
    } else {
        "node processes locations value metric report"
    };
    Table::print(out, arguments.output.format, headings.split(' '), rows)
}
