//! `cube stat A B`

use std::path::Path;

use cube_analysis::inspect::{Change, Column, Order, SideBySide, Where};
use cuber::{CnodeId, Flavour, Metric, Places, RegionId, Report};

use super::Arguments;
use crate::changes::{change_cells, change_headings, run_name, warn_of_unmatched};
use crate::output::labels::CallLabels;
use crate::output::{Cell, Heading, Table};
use crate::stat::breakdown;
use crate::{Output, Result, lookup};

struct Pair<'a> {
    arguments: &'a Arguments,
    reports: &'a [Report; 2],
    trees: SideBySide<'a>,
    metrics: Vec<&'a Metric>,
    headings: Vec<Heading>,
}

fn cells<'a>(change: Change) -> impl Iterator<Item = Cell<'a>> {
    [change.first.into(), change.second.into()].into_iter().chain(change_cells(change))
}

pub(super) fn run(arguments: &Arguments, paths: [&Path; 2], out: &mut Output) -> Result<()> {
    let reports = [arguments.view.open(paths[0])?, arguments.view.open(paths[1])?];
    for report in &reports {
        report.check_single_run("give the runs' own reports")?;
    }
    let metrics = lookup::metrics_or_time(&reports[0], &arguments.metrics)?;
    let metrics: Vec<_> = metrics.iter().map(|&id| reports[0].definitions().metric(id)).collect();
    let mut headings = Vec::new();
    for metric in &metrics {
        reports[1].find_metric(&metric.name)?;
        headings
            .extend([0, 1].map(|at| Heading::of_metric(metric).of_run(at, &run_name(paths[at]))));
        headings.extend(change_headings(metric));
    }
    let pair =
        Pair { arguments, reports: &reports, trees: SideBySide::new(&reports), metrics, headings };
    warn_of_unmatched(&pair.trees)?;
    if arguments.regions.is_empty() { pair.regions(out) } else { pair.routines(out) }
}

impl Pair<'_> {
    fn regions(self, out: &mut Output) -> Result<()> {
        let definitions = self.trees.definitions();
        let changes =
            self.metrics.iter().map(|it| self.trees.flat_changes(&it.name, Flavour::Exclusive));
        let changes = changes.collect::<cuber::Result<Vec<_>>>()?;
        let order = self.arguments.sort.map(Order::from).unwrap_or_default();
        let mut regions = definitions.called_regions();
        regions.sort_by(|a, b| order.compare(&changes[0][a.index()], &changes[0][b.index()]));
        let rows = regions.iter().take(self.arguments.top.unwrap_or(usize::MAX)).map(|&id| {
            let numbers = changes.iter().flat_map(move |of_metric| cells(of_metric[id.index()]));
            numbers.chain([definitions.region_name(id).into()])
        });
        let headings = self.headings.into_iter().chain(["region".into()]);
        Table::print(out, self.arguments.output.format, headings, rows)
    }

    /// A region that only one of the runs calls is found, too.
    fn calls(&self, name: &str) -> Result<Vec<CnodeId>> {
        let input = usize::from(self.reports[0].find_called_regions(name).is_err());
        let own = lookup::find_called_regions(&self.reports[input], name)?;
        let united: Vec<RegionId> =
            own.into_iter().filter_map(|id| self.trees.united_region(input, id)).collect();
        Ok(self.trees.definitions().calls_of(&united))
    }

    fn columns(&self, metric: &Metric) -> Result<[Column; 2]> {
        let column = |input: usize| {
            let id = self.reports[input].find_metric(&metric.name)?;
            self.trees.column((input, Places::All), id, Where::Everywhere)
        };
        Ok([column(0)?, column(1)?])
    }

    fn routines(self, out: &mut Output) -> Result<()> {
        let (definitions, format) = (self.trees.definitions(), self.arguments.output.format);
        let columns = self.metrics.iter().map(|metric| self.columns(metric));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let change =
            |pair: &[Column; 2], (id, flavour)| self.trees.change(pair.each_ref(), id, flavour);
        let mut lines = Vec::new();
        for name in &self.arguments.regions {
            for top in self.calls(name)? {
                let mut parts: Vec<_> = breakdown(definitions, top).collect();
                if let Some(order) = self.arguments.sort.map(Order::from) {
                    let of = |part| change(&columns[0], part);
                    parts[1..].sort_by(|&a, &b| order.compare(&of(a), &of(b)));
                }
                lines.extend(parts.into_iter().enumerate());
            }
        }
        let labels = CallLabels::new(definitions, format);
        let rows = lines.iter().map(|&(at, (id, flavour))| {
            let numbers = columns.iter().flat_map(move |pair| cells(change(pair, (id, flavour))));
            [super::scope(flavour)]
                .into_iter()
                .chain(numbers)
                .chain(labels.cells(id, u32::from(at > 0)))
        });
        let headings = ["scope".into()].into_iter().chain(self.headings.clone());
        Table::print(out, format, headings.chain(labels.headings("region")), rows)?;
        labels.explain(lines.iter().map(|&(_, (id, _))| id), out)
    }
}
