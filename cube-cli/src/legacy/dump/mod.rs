//! `cube_dump`

mod blanks;
mod structure;
mod trees;
mod values;

use std::path::Path;

use cuber::{Clusters, Flavour, MetricChoice, MetricId, OpenOptions, Report, Tasks};

use super::reports::with_suffix;
use super::{Arguments, Tool};
use crate::dump::select::{self, CallPaths};
use crate::dump::{Dump, Items, Quantity};
use crate::output::spare_reports;
use crate::words::{IdList, split_metrics};
use crate::{Error, Output, Result, error, input};
use values::Layout;

pub(super) const TOOL: Tool = Tool {
    options: "s:o:f:z:x:m:c:t:rdgyw; attributes mirrors metrics calltree systemtree topologies files",
    usage: "\
Usage: cube_dump [options] REPORT...
Prints the values (-m) or the structure (-w) of reports. See also 'cube dump' and 'cube info'.

  -m NAMES    Metrics, separated by commas, or 'all'. They are printed in reverse order.
              Each is a name, a CubePL expression, NAME:EXPRESSION, or a file with an expression
  -c CHOICE   Call paths: all (default), roots, leafs, ids such as 0,3,5-10, level=N (or <, <=,
              >, >=), name=/REGEX/, or those where CubePL, or a file that holds it, gives over 0
  -t IDS      Locations, or 'aggr' for the whole system (default: each location)
  -x incl|excl         With (default) or without child metrics
  -z incl|excl|stored  With or without (default) callees, or as in the file
  -r          A flat profile: every region, with the sum of its subroutines
  -s FORMAT   human (default), csv, csv2, gnuplot or gnuplot2
  -o FILE     Write to FILE; '-' is the standard output
  -w [SECTION]  The structure: all of it, or attributes, mirrors, metrics, calltree, systemtree,
              topologies or files. May be repeated
  -g          With -w: list the ghost metrics too
  -d          With -w: list the coordinates in each topology
  -f NAME     With -w: print this member of the archive
  -y          Leave clusters and the tasks tree as they are stored
  -h          This help",
    run,
};

/// The flags that choose values.
struct Choice {
    callpaths: CallPaths,
    locations: Option<IdList>,
    is_aggregated: bool,
    metric_flavour: Flavour,
    quantity: Quantity,
    layout: Layout,
}

impl Choice {
    fn new(arguments: &Arguments) -> Result<Self> {
        use Layout::{Csv, Csv2, Gnuplot, Gnuplot2, Human};
        let layouts = [
            ("human", Human),
            ("csv", Csv),
            ("csv2", Csv2),
            ("gnuplot", Gnuplot),
            ("gnuplot2", Gnuplot2),
        ];
        if arguments.value('s').is_some_and(|format| format.eq_ignore_ascii_case("R")) {
            return Err(Error::usage("the format R is not supported; R's read.csv takes -s csv2"));
        }
        let layout = arguments.keyword('s', &layouts)?;
        let quantities = [
            ("excl", Quantity::Exclusive),
            ("incl", Quantity::Inclusive),
            ("stored", Quantity::Stored),
        ];
        let quantity = match arguments.keyword('z', &quantities)? {
            Quantity::Stored if arguments.has('t') || layout == Csv2 => Quantity::Exclusive,
            quantity => quantity,
        };
        let flavours = [("incl", Flavour::Inclusive), ("excl", Flavour::Exclusive)];
        // Lists of ids add up when the option is repeated.
        let joined = |letter| {
            let lists = arguments.values(letter).filter(|text| text.parse::<IdList>().is_ok());
            let last = arguments.value(letter)?;
            Some(match last.parse::<IdList>() {
                Ok(_) => lists.collect::<Vec<_>>().join(","),
                Err(_) => last.to_owned(),
            })
        };
        let is_aggregated = arguments.value('t') == Some("aggr");
        let locations = joined('t').filter(|_| !is_aggregated).map(|list| list.parse());
        Ok(Self {
            callpaths: joined('c').as_deref().unwrap_or("all").parse().map_err(Error::usage)?,
            locations: locations.transpose().map_err(Error::usage)?,
            is_aggregated,
            metric_flavour: arguments.keyword('x', &flavours)?,
            quantity,
            layout,
        })
    }
}

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let (choice, names) = (Choice::new(arguments)?, arguments.at_least(1)?);
    let paths: Vec<_> = names.iter().map(|name| with_suffix(name)).collect();
    let mut status = 0;
    let mut print = |out: &mut Output| {
        for path in &paths {
            match dump(path, arguments, &choice, out) {
                Err(error) if paths.len() > 1 && !error.is_closed_pipe() => {
                    error.print(Some("cube_dump"));
                    status = error.status();
                }
                result => result?,
            }
        }
        Ok(())
    };
    let printed = match arguments.path('o').filter(|&path| path != "-" && path != "/dev/stdout") {
        Some(file) => spare_reports(file, &paths).and_then(|()| Output::write_whole(file, print)),
        None => print(out),
    };
    out.set_status(status);
    printed
}

/// The report again, with its `TASKS` below their roots, if it has any.
fn with_tasks_attached(report: &Report) -> Option<Report> {
    let definitions = report.definitions();
    definitions.call_tree().roots().find(|&root| definitions.cnode_name(root) == "TASKS")?;
    Some(report.view(OpenOptions::new().as_stored()))
}

/// Scripts name metrics that only some of their reports have, and the original prints the rest.
fn available_metrics(report: &mut Report, items: &[&str]) -> Result<Vec<MetricId>> {
    let mut metrics = Vec::new();
    let mut faults = Vec::new();
    for &item in items.iter().filter(|&&item| item != "all") {
        match select::metrics(report, &[item]) {
            Ok(found) => metrics.extend(found),
            Err(fault) => faults.push(fault),
        }
    }
    if items.contains(&"all") {
        metrics = select::metrics(report, &["all"])?;
    }
    if metrics.is_empty() && !faults.is_empty() {
        return Err(faults.swap_remove(0));
    }
    faults.iter().for_each(|fault| error::note(format_args!("warning: {fault}")));
    Ok(metrics)
}

fn dump(path: &Path, arguments: &Arguments, choice: &Choice, out: &mut Output) -> Result<()> {
    let options = if arguments.has('y') {
        OpenOptions::new().as_stored().clusters(Clusters::Stored)
    } else {
        OpenOptions::new().as_stored().tasks(Tasks::Detached)
    };
    let mut report = input::open_with(path, options)?;
    let items = arguments.value('m').map(|list| split_metrics(report.definitions(), list));
    let mut items = items.unwrap_or_default();
    items.reverse();
    let metrics = available_metrics(&mut report, &items)?;
    let callpaths = choice.callpaths.evaluated(&mut report)?;
    let attached = if arguments.has('y') { None } else { with_tasks_attached(&report) };
    let attached = attached.as_ref().unwrap_or(&report);
    structure::print(&report, attached.definitions(), arguments, out)?;
    if metrics.is_empty() {
        return Ok(());
    }

    let definitions = report.definitions();
    let all = definitions.locations();
    let (items, quantities) = if arguments.has('r') {
        (
            Items::Regions(definitions.regions().collect()),
            vec![Quantity::Exclusive, Quantity::Subroutines],
        )
    } else {
        (Items::Paths(callpaths.among(attached, definitions.cnodes())?), vec![choice.quantity])
    };
    let locations = match &choice.locations {
        Some(list) => Some(list.below(all.len())),
        None => (!choice.is_aggregated).then(|| all.collect()),
    };
    let dump = Dump {
        report: &report,
        items,
        locations,
        system: cuber::Places::All,
        shows_progress: !out.is_terminal(),
    };
    let metrics: Vec<_> =
        metrics.iter().map(|&id| MetricChoice(id, choice.metric_flavour)).collect();
    values::print(&dump, &metrics, &quantities, choice.layout, arguments.has('t'), out)?;
    Ok(())
}
