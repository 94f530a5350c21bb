//! `cube_rank`

use std::io::Write;

use cuber::{CnodeId, Places};

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::output::printable;
use crate::{Error, Output, Result};

pub(super) const TOOL: Tool = Tool {
    options: "m:p",
    usage: "\
Usage: cube_rank [-m METRIC] REPORT
Lists the call paths by their share of a metric, the largest first: id, share and name.
See also 'cube stat'.

  -m METRIC  The metric whose exclusive values count (default: visits)
  -p         Ignored
  -h         This help",
    run,
};

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let [path] = arguments.exactly()?;
    let report = open_report(path)?;
    let name = arguments.value('m').unwrap_or("visits");
    let metric = report.find_metric(name)?;
    if !report.adds_up(metric) {
        return Err(Error::failure(format_args!("'{name}' does not add up, so it has no shares")));
    }
    let values = report.call_tree_values(metric, Places::All)?;
    let amount = |id: CnodeId| values.exclusive(id).amount();
    let total = report.value(metric, cuber::Calls::All, Places::All)?.amount();
    let mut ranked: Vec<_> = report.definitions().call_tree().preorder().collect();
    ranked.sort_by(|&a, &b| amount(b).total_cmp(&amount(a)));
    for id in ranked {
        let share = if total == 0.0 { 0.0 } else { amount(id) / total };
        let name = printable(report.definitions().cnode_name(id));
        writeln!(out, "{:>6}{share:>12.4} {name}", id.get())?;
    }
    Ok(())
}
