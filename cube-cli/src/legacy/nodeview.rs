//! `cube_nodeview`

use std::io::Write;

use cube_analysis::inspect::{Spread, hosts};
use cuber::Places;

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::output::number::Style;
use crate::{Output, Result};

pub(super) const TOOL: Tool = Tool {
    options: "m:",
    usage: "\
Usage: cube_nodeview [-m NAME] REPORT...
Prints how a metric spreads over the compute nodes. See also 'cube nodeview'.

  -m NAME  The metric (default: time)
  -h       This help",
    run,
};

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let name = arguments.value('m').unwrap_or("time");
    let widths = [8, 8, name.len() + 6, 8, 8, name.len() + 6, 16, 16, 16, 16];
    let aligned = |cells: &[&str]| {
        String::from_iter(cells.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")))
    };
    for (at, path) in arguments.at_least(1)?.iter().enumerate() {
        let report = open_report(path)?;
        let (definitions, hosts) = (report.definitions(), hosts(report.definitions(), Places::All));
        let spread =
            Spread::over_hosts(&report, report.find_metric(name)?, Places::All)?.statistics;
        if at == 0 {
            let titles = [
                "Nodes", "Total", "Per node", "Regions", "Cnodes", "Metric", "Max", "Min", "Avg",
                "Std_dev",
            ];
            writeln!(
                out,
                "{} Cubefile\n{}",
                aligned(&titles),
                aligned(&["", "Threads", "Threads"])
            )?;
        }
        let (threads, nodes) = (definitions.locations().len(), hosts.len());
        // CubeLib's column is the root of the sum of squares, whatever its title says.
        let deviation = if spread.count > 1 {
            (spread.variance * (spread.count - 1) as f64).sqrt()
        } else {
            0.0
        };
        let [per_node, max, min, mean, deviation] =
            [threads as f64 / nodes as f64, spread.maximum, spread.minimum, spread.mean, deviation]
                .map(|number| Style::F(2).show(number).to_string());
        let [nodes, threads, regions, cnodes] =
            [nodes, threads, definitions.regions().len(), definitions.cnodes().len()]
                .map(|count| count.to_string());
        let cells = aligned(&[
            &nodes, &threads, &per_node, &regions, &cnodes, name, &max, &min, &mean, &deviation,
        ]);
        writeln!(out, "{cells} {}", path.display())?;
    }
    Ok(())
}
