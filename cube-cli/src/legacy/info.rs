//! `cube_info`

use std::io::Write;

use cube_analysis::inspect::{Column, SideBySide, hosts, wall_clock};
use cuber::{CnodeId, Places, Report, Value};

use super::columns::{Group, abridge, announce_merge};
use super::reports::open_report;
use super::{Arguments, Tool};
use crate::output::number::Style;
use crate::output::value;
use crate::{Error, Output, Result, lookup};

pub(super) const TOOL: Tool = Tool {
    options: "m:a:r:x:bltvw",
    usage: "\
Usage: cube_info [options] REPORT...
Prints the call tree with a column for each metric and report. See also 'cube calltree'.

  -m SPEC        A column: NAME[:incl|excl[:RANK[.THREAD]]]
  -t             The column 'time'
  -v             The column 'visits:excl'
  -w             A column that counts the locations with visits
  -a SPEC,LIMIT  Fold call paths whose value is at most LIMIT
  -r SPEC,SHARE  Fold those with at most this share of their root's value
  -x SPEC,SHARE  Fold the smallest siblings, up to this share of their sum
  -l             Only list the metrics
  -b             Only print the size and length of the run
  -h             This help",
    run,
};

const WIDTH: usize = 15;

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let reports = arguments.at_least(1)?.iter().map(|path| open_report(path));
    let reports = reports.collect::<Result<Vec<_>>>()?;
    let trees = SideBySide::new(&reports);
    let definitions = trees.definitions();
    announce_merge(&reports, out)?;
    let (mut groups, mut shown) = (Vec::new(), vec![true; definitions.cnodes().len()]);
    for (letter, text) in arguments.options() {
        match letter {
            'b' => return reports.iter().try_for_each(|report| basics(report, out)),
            'l' => {
                let mut names =
                    lookup::visible_metrics(definitions).map(|id| &definitions.metric(id).name);
                return Ok(names.try_for_each(|name| writeln!(out, "{name}"))?);
            }
            'm' => groups.push(Group::of_metric(text, &reports, &trees)?),
            't' => groups.push(Group::of_metric("time", &reports, &trees)?),
            'v' => groups.push(Group::of_metric("visits:excl", &reports, &trees)?),
            'w' => groups.push(Group::of_visitors(&reports, &trees)?),
            _ => {
                let parts = text
                    .rsplit_once(',')
                    .and_then(|(spec, limit)| Some((spec, limit.trim().parse().ok()?)));
                let (spec, limit) = parts.ok_or_else(|| {
                    Error::usage(format_args!("-{letter} takes SPEC,NUMBER, not '{text}'"))
                })?;
                let group = Group::of_metric(spec, &reports, &trees)?;
                abridge((letter, limit), group, &trees, &mut shown)?;
            }
        }
    }
    print(&trees, &groups, &shown, out)
}

fn basics(report: &Report, out: &mut Output) -> Result<()> {
    let (definitions, hosts) = (report.definitions(), hosts(report.definitions(), Places::All));
    let time = definitions.find_metric("time").map(|time| wall_clock(report, time)).transpose()?;
    writeln!(out, "Number of nodes    : {}", hosts.len())?;
    writeln!(
        out,
        "Processes per node : {}",
        hosts.iter().map(|host| host.processes).max().unwrap_or(0)
    )?;
    writeln!(
        out,
        "Number of processes: {}",
        hosts.iter().map(|host| host.processes).sum::<usize>()
    )?;
    Ok(writeln!(out, "Wallclock time     : {}", Style::G(6).show(time.unwrap_or(-1.0)))?)
}

fn cell(value: Option<Value>) -> String {
    let Some(value) = value.filter(|value| !value.to_f64().is_nan()) else {
        return "N/A".to_owned();
    };
    let lost_decimals = (value.to_f64() / 1000.0).max(1.0).log10() as usize;
    value::show(&value::scalar(&value), Style::F(4_usize.saturating_sub(lost_decimals))).to_string()
}

/// The start of a line, with one text for each column.
fn cells(
    groups: &[Group],
    out: &mut Output,
    text: impl Fn(&Group, Option<&Column>) -> Result<String>,
) -> Result<()> {
    write!(out, "{}", if groups.is_empty() { "" } else { "| " })?;
    for group in groups {
        for column in &group.columns {
            write!(out, "{:>WIDTH$} | ", text(group, column.as_ref())?)?;
        }
    }
    Ok(())
}

fn print(trees: &SideBySide<'_>, groups: &[Group], shown: &[bool], out: &mut Output) -> Result<()> {
    let (definitions, tree) = (trees.definitions(), trees.definitions().call_tree());
    let (depths, is_shown) = (tree.depths(), |id: &CnodeId| shown[id.index()]);
    cells(groups, out, |group, _| Ok(group.title.clone()))?;
    writeln!(out, "Diff-Calltree")?;
    for id in tree.preorder().filter(is_shown) {
        let (name, indent) =
            (definitions.cnode_name(id), " | ".repeat(depths[id.index()] as usize));
        cells(groups, out, |group, column| {
            Ok(cell(column.and_then(|column| trees.value(column, id, group.flavour))))
        })?;
        writeln!(out, "{indent} * {name}")?;
        let hidden = tree.children(id).filter(|child| !is_shown(child));
        if let siblings @ 1.. = hidden.clone().count() {
            cells(groups, out, |group, column| {
                let total = column
                    .filter(|_| group.adds_up)
                    .map(|column| trees.total(column, hidden.clone()));
                Ok(cell(total.transpose()?))
            })?;
            let below = hidden.flat_map(|child| tree.subtree(child)).count() - siblings;
            writeln!(
                out,
                "{indent} |  * ***** Aggregated {siblings} siblings (+{below} children) within {name}"
            )?;
        }
    }
    Ok(())
}
