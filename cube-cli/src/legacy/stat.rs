//! `cube_stat`

use std::collections::HashMap;
use std::io::Write;

use cube_analysis::inspect::{Spread, Statistics, by_falling_value};
use cuber::{Calls, CnodeId, Definitions, Flavour, MetricId, Places, RegionId, Report, Value};

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::error::note;
use crate::output::number::Style;
use crate::output::{value, without_formula};
use crate::stat::{basic_metric, breakdown};
use crate::words::{split_list, split_metrics};
use crate::{Error, Output, Result, lookup};

pub(super) const TOOL: Tool = Tool {
    options: "m:pr:t:%",
    usage: "\
Usage: cube_stat [-p] [-m NAMES] [-%] [-r ROUTINES] REPORT
       cube_stat [-p] [-m NAMES] -t N REPORT
Prints what routines and their callees cost. See also 'cube stat'.

  -p           Align the columns, in place of CSV
  -m NAMES     Metrics, separated by commas (default: time)
  -r ROUTINES  Names or mangled names, separated by commas (default: the roots)
  -%           Statistics over the locations
  -t N         The N regions with the most exclusive time; 'inf' for all
  -h           This help",
    run,
};

const STATISTICS: [(&str, usize); 8] = [
    ("Sum", 15),
    ("Mean", 13),
    ("Variance", 14),
    ("Minimum", 13),
    ("Quartile 25", 15),
    ("Median", 13),
    ("Quartile 75", 15),
    ("Maximum", 13),
];

/// Lines of CSV, or of aligned columns.
struct Printer<'a> {
    out: &'a mut Output,
    is_pretty: bool,
    /// CubeLib's very first number lacks the trailing zeros of all later ones.
    has_numbers: bool,
}

impl Printer<'_> {
    fn first(&mut self, text: &str, width: usize) {
        if self.is_pretty {
            self.out.push_left(text, width)
        } else {
            self.out.push_left(&without_formula(text), 0)
        }
    }

    fn next(&mut self, text: &str, width: usize) -> Result<()> {
        Ok(if self.is_pretty {
            write!(self.out, " {text:>0$}", width - 1)
        } else {
            write!(self.out, ",{text}")
        }?)
    }

    fn number(&mut self, number: &Value, width: usize) -> Result<()> {
        let style = match (self.is_pretty, std::mem::replace(&mut self.has_numbers, true)) {
            (true, _) => Style::F(6),
            (false, true) => Style::AlternateG(6),
            (false, false) => Style::G(6),
        };
        self.next(&value::show(&value::scalar(number), style).to_string(), width)
    }

    fn end(&mut self) -> Result<()> {
        Ok(writeln!(self.out)?)
    }
}

/// Warns of each name that `find` refuses, and fails only if it refuses all.
fn find_each<T>(names: &[&str], find: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    let (found, errors): (Vec<_>, Vec<_>) =
        names.iter().map(|name| find(name)).partition(Result::is_ok);
    let found = if found.is_empty() {
        errors
    } else {
        errors
            .iter()
            .filter_map(|error| error.as_ref().err())
            .for_each(|error| note(format_args!("warning: {error}")));
        found
    };
    found.into_iter().collect()
}

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let count = match arguments.value('t') {
        Some("inf" | "infinite" | "unlimited") => usize::MAX,
        _ => arguments.number('t')?.unwrap_or(0),
    };
    if count > 0 && (arguments.has('r') || arguments.has('%')) {
        return Err(Error::usage("-t goes with neither -r nor -%"));
    }
    let [path] = arguments.exactly()?;
    let report = open_report(path)?;
    let definitions = report.definitions();
    let names = arguments.values('m').flat_map(|list| split_metrics(definitions, list));
    let mut metrics = find_each(&Vec::from_iter(names), |name| Ok(report.find_metric(name)?))?;
    let mut printer = Printer { out, is_pretty: arguments.has('p'), has_numbers: false };
    if count > 0 {
        return top(&report, &metrics, count, &mut printer);
    }
    if metrics.is_empty() {
        metrics = vec![lookup::default_metric(&report)?];
    }
    let routines = Vec::from_iter(arguments.values('r').flat_map(split_list));
    let cnodes = if arguments.has('r') {
        find_each(&routines, |name| calls_named(&report, name))?.concat()
    } else {
        named_like_roots(definitions)
    };
    if arguments.has('%') {
        statistics(&report, &metrics, &cnodes, &mut printer)
    } else {
        plain(&report, &metrics, &cnodes, &mut printer)
    }
}

/// The call paths that end in a region of this name, by id.
fn calls_named(report: &Report, name: &str) -> Result<Vec<CnodeId>> {
    let mut calls = report.definitions().calls_of(&lookup::find_exactly(report, name)?);
    calls.sort_unstable();
    Ok(calls)
}

/// For each root, every call path of its name.
fn named_like_roots(definitions: &Definitions) -> Vec<CnodeId> {
    let name = |id| definitions.region(definitions.cnode(id).callee).mangled_name;
    let roots = definitions.call_tree().roots();
    let mut calls: HashMap<_, _> = roots.clone().map(|root| (name(root), Vec::new())).collect();
    for id in definitions.cnodes() {
        calls.entry(name(id)).and_modify(|calls| calls.push(id));
    }
    roots.filter_map(|root| calls.remove(name(root))).flatten().collect()
}

/// The longest name of a call path plus `own`, or of a callee plus `callee`, and one more.
fn name_width(definitions: &Definitions, cnodes: &[CnodeId], own: usize, callee: usize) -> usize {
    let widths = cnodes.iter().flat_map(|&top| {
        let extra = move |id| if id == top { own } else { callee };
        breakdown(definitions, top).map(move |(id, _)| definitions.cnode_name(id).len() + extra(id))
    });
    widths.fold("Routine".len(), usize::max) + 1
}

fn plain(
    report: &Report,
    metrics: &[MetricId],
    cnodes: &[CnodeId],
    printer: &mut Printer<'_>,
) -> Result<()> {
    let definitions = report.definitions();
    let mut columns = Vec::new();
    for &id in metrics {
        let name = without_formula(&definitions.metric(id).name);
        columns.push((report.call_tree_values(id, Places::All)?, (name.len() + 1).max(13), name));
    }
    let (margin, indent) =
        (name_width(definitions, cnodes, 6, 2), if printer.is_pretty { "  " } else { "" });
    printer.first("Routine", margin);
    columns.iter().try_for_each(|(_, width, name)| printer.next(name, *width))?;
    printer.end()?;
    for &top in cnodes {
        for (at, (id, flavour)) in breakdown(definitions, top).enumerate() {
            let name = definitions.cnode_name(id);
            let caption = match at {
                0 => format!("INCL({name})"),
                1 => format!("{indent}EXCL({name})"),
                _ => format!("{indent}{name}"),
            };
            printer.first(&caption, margin);
            for (values, width, _) in &columns {
                printer.number(&values.of(flavour).get(id.index()), *width)?;
            }
            printer.end()?;
        }
        printer.end()?;
    }
    Ok(())
}

fn statistics(
    report: &Report,
    metrics: &[MetricId],
    cnodes: &[CnodeId],
    printer: &mut Printer<'_>,
) -> Result<()> {
    let definitions = report.definitions();
    let is_leaf = |id| definitions.call_tree().children(id).len() == 0;
    let margin =
        metrics.iter().map(|&id| definitions.metric(id).name.len()).fold(14, usize::max) + 1;
    let width = name_width(definitions, cnodes, 4, 6) + 4;
    let start = |printer: &mut Printer<'_>, metric: &str, routine: &str, count: &str| {
        printer.first(metric, margin);
        if printer.is_pretty {
            printer.first(routine, width)
        } else {
            printer.next(routine, width)?
        }
        printer.next(count, 11)
    };
    start(printer, "cube::Metric", "Routine", "Count")?;
    STATISTICS.iter().try_for_each(|&(title, width)| printer.next(title, width))?;
    printer.end()?;
    for (&metric, &top) in
        metrics.iter().flat_map(|metric| cnodes.iter().map(move |top| (metric, top)))
    {
        for (at, (id, flavour)) in
            breakdown(definitions, top).take(if is_leaf(top) { 1 } else { usize::MAX }).enumerate()
        {
            let spread = Spread::over_locations(report, metric, Calls::Path(id, flavour))?;
            let indent = if printer.is_pretty && at > 0 { "  " } else { "" };
            let kind = match flavour {
                _ if is_leaf(id) => "LEAF",
                Flavour::Inclusive => "INCL",
                Flavour::Exclusive => "EXCL",
            };
            let routine = format!("{indent}{kind}({})", definitions.cnode_name(id));
            start(
                printer,
                &definitions.metric(metric).name,
                &routine,
                &spread.statistics.count.to_string(),
            )?;
            for (number, (_, width)) in statistics_of(spread).into_iter().zip(STATISTICS) {
                match number {
                    Some(number) => printer.number(&number, width)?,
                    None => printer.next("", width)?,
                }
            }
            printer.end()?;
        }
        if !is_leaf(top) {
            printer.end()?;
        }
    }
    Ok(())
}

fn statistics_of(spread: Spread) -> [Option<Value>; 8] {
    let total = spread.total;
    let Statistics { count, mean, variance, minimum, quartiles, maximum, .. } = spread.statistics;
    let [lower, median, upper] = quartiles;
    let from = |least, number| (count >= least).then_some(Value::Double(number));
    let extreme = |number| match total {
        Value::Int(_) => Some(Value::Int(number as i64)),
        Value::UInt(_) => Some(Value::UInt(number as u64)),
        _ => from(1, number),
    };
    let (minimum, maximum) = (extreme(minimum), extreme(maximum));
    [
        Some(total),
        from(1, mean),
        from(2, variance),
        minimum,
        from(5, lower),
        from(1, median),
        from(5, upper),
        maximum,
    ]
}

fn top(report: &Report, extra: &[MetricId], count: usize, printer: &mut Printer<'_>) -> Result<()> {
    let definitions = report.definitions();
    let profile = |metric| report.flat_profile(metric, Places::All);
    let time_metric = basic_metric(report, "time")?;
    let (time, visits) =
        (profile(time_metric)?, profile(basic_metric(report, "visits")?)?.exclusive);
    let ranked = by_falling_value::<RegionId>(&time.exclusive).into_iter().take(count);
    let ranked: Vec<_> = ranked.take_while(|id| visits.get(id.index()).to_f64() != 0.0).collect();

    let titles = ["Number of Calls", "Exclusive Time", "Inclusive Time"];
    let titles = if printer.is_pretty {
        ["NumberOfCalls", "ExclusiveTime", "InclusiveTime"]
    } else {
        titles
    };
    let mut columns: Vec<_> =
        titles.into_iter().zip([visits, time.exclusive.clone(), time.inclusive]).collect();
    for &id in extra {
        let values =
            if id == time_metric { time.exclusive.clone() } else { profile(id)?.exclusive };
        columns.push((&definitions.metric(id).name, values));
    }
    let width = |title: &str| (title.len() + 1).max(14);
    let names = ranked.iter().map(|&id| definitions.region(id).name);
    let margin = names.clone().map(str::len).fold("cube::Region".len(), usize::max) + 1;
    printer.first("cube::Region", margin);
    columns
        .iter()
        .try_for_each(|(title, _)| printer.next(&without_formula(title), width(title)))?;
    printer.end()?;
    for (id, name) in ranked.iter().zip(names) {
        if printer.is_pretty {
            printer.first(name, margin)
        } else {
            write!(printer.out, "\"{}\"", without_formula(name).replace('"', "\"\""))?
        }
        for (title, values) in &columns {
            printer.number(&values.get(id.index()), width(title))?;
        }
        printer.end()?;
    }
    Ok(())
}
