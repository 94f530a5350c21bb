//! `cube_regioninfo`

use std::io::Write;

use cube_analysis::inspect::epik::{self, Class};
use cube_analysis::inspect::{NameList, by_type};
use cuber::{Calls, MetricId, Places, RegionId, Report, Value};

use super::reports::open_report;
use super::{Arguments, Tool};
use crate::output::number::Style;
use crate::output::value;
use crate::words::split_metrics;
use crate::{Output, Result};

pub(super) const TOOL: Tool = Tool {
    options: "m:rl:",
    usage: "\
Usage: cube_regioninfo [-r] [-m NAMES] [-l FILE] REPORT
Prints values and trace sizes by EPIK's classes. For Score-P, see 'cube regioninfo' and 'cube score'.

  -r        One line for each region
  -m NAMES  Metrics, max_tbc and total_tbc, separated by commas (default: max_tbc,time)
  -l FILE   Show the effect of a blacklist, which has one pattern on each line
  -h        This help",
    run,
};

const SIZE_TITLES: [&str; 2] = ["max_tbc", "total_tbc"];

struct Printer<'a> {
    report: &'a Report,
    /// Which of [`SIZE_TITLES`] are shown.
    sizes: Vec<usize>,
    /// Each metric with its value for the whole run.
    metrics: Vec<(MetricId, f64)>,
}

impl Printer<'_> {
    fn line(
        &self,
        [mark, class, name]: [&str; 3],
        regions: impl Iterator<Item = RegionId>,
        values: impl Iterator<Item = Value>,
        out: &mut Output,
    ) -> Result<()> {
        write!(out, "{mark:^3}{class:>6}")?;
        if !self.sizes.is_empty() {
            let bytes =
                epik::trace_bytes(self.report, self.report.find_metric("visits")?, regions)?;
            self.sizes.iter().try_for_each(|&at| write!(out, "{:14}", bytes[at]))?;
        }
        for (own, (_, whole)) in values.zip(&self.metrics) {
            let percent = if *whole == 0.0 { 0.0 } else { 100.0 * own.to_f64() / whole };
            write!(
                out,
                "{:>14}{:>8}",
                value::show(&value::scalar(&own), Style::F(2)),
                Style::F(2).show(percent)
            )?;
        }
        Ok(writeln!(out, " {name}")?)
    }

    fn summary(
        &self,
        class: &str,
        name: &str,
        holds: impl Fn(RegionId) -> bool,
        out: &mut Output,
    ) -> Result<()> {
        let definitions = self.report.definitions();
        let mut values = Vec::new();
        for &(id, _) in &self.metrics {
            let nothing = cuber::Values::neutral(definitions.metric(id).value_type, 1).get(0);
            values.push(
                by_type(self.report, id, Places::All, &holds)?.remove(&true).unwrap_or(nothing),
            );
        }
        let regions = definitions.regions().filter(|&id| holds(id));
        self.line(["", class, &format!("(summary) {name}")], regions, values.into_iter(), out)
    }
}

fn run(arguments: &Arguments, out: &mut Output) -> Result<()> {
    let [path] = arguments.exactly()?;
    let (report, list) = (open_report(path)?, arguments.path('l').map(NameList::read).transpose()?);
    let definitions = report.definitions();
    let names = split_metrics(definitions, arguments.value('m').unwrap_or("max_tbc,time"));
    let sizes = (0..SIZE_TITLES.len()).filter(|&at| names.contains(&SIZE_TITLES[at])).collect();
    let mut printer = Printer { report: &report, sizes, metrics: Vec::new() };
    let mut header = format!(
        " done.\n bl  type{}",
        String::from_iter(printer.sizes.iter().map(|&at| format!("{:>14}", SIZE_TITLES[at])))
    );
    for name in names.into_iter().filter(|name| !SIZE_TITLES.contains(name)) {
        let id = report.find_metric(name)?;
        printer.metrics.push((id, report.value(id, Calls::All, Places::All)?.to_f64()));
        header += &format!("{name:>14.*}{:>8}", if name.len() > 14 { 5 } else { 14 }, "%");
    }
    writeln!(out, "{header} region")?;

    let classes = epik::region_classes(definitions);
    let is_listed = |id: RegionId| {
        let may_go = matches!(classes[id.index()], Class::User | Class::Communicating);
        may_go && list.as_ref().is_some_and(|list| list.matches(definitions.region(id).name))
    };
    let listed: Vec<_> = definitions.regions().map(is_listed).collect();
    if arguments.has('r') {
        let profiles =
            printer.metrics.iter().map(|metric| report.flat_profile(metric.0, Places::All));
        let profiles = profiles.collect::<cuber::Result<Vec<_>>>()?;
        for id in definitions.regions() {
            let texts = [
                if listed[id.index()] { "*" } else { "" },
                classes[id.index()].name(),
                definitions.region(id).name,
            ];
            printer.line(
                texts,
                [id].into_iter(),
                profiles.iter().map(|profile| profile.exclusive.get(id.index())),
                out,
            )?;
        }
        writeln!(out)?;
    }
    let summaries = |suffix: &str, stays: &dyn Fn(RegionId) -> bool, out: &mut Output| {
        printer.summary("ANY", &format!("ALL{suffix}"), stays, out)?;
        [Class::Mpi, Class::User, Class::Communicating].into_iter().try_for_each(|class| {
            let holds = |id: RegionId| stays(id) && classes[id.index()] == class;
            printer.summary(class.name(), &format!("{}{suffix}", class.name()), holds, out)
        })
    };
    summaries("", &|_| true, out)?;
    if list.is_some() {
        printer.summary("BL", "BL", |id| listed[id.index()], out)?;
        summaries("-BL", &|id| !listed[id.index()], out)?;
    }
    Ok(())
}
