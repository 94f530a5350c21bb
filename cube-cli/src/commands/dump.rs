//! `cube dump`

use std::collections::HashSet;
use std::path::PathBuf;

use cuber::{
    Clusters, Flavour, LocationId, MetricChoice, MetricId, OpenOptions, Places, RegionId, Report,
};

use crate::dump::select::{self, CallPaths};
use crate::dump::{Dump, Items, Quantity, Series};
use crate::output::labels::{CallLabels, run_cell, run_heading};
use crate::output::{Cell, Format, FormatOption, Heading, Table};
use crate::view::ViewOptions;
use crate::words::{IdList, split_metrics};
use crate::{Error, Output, Result, input, lookup};

const EXAMPLES: &str = "\
Examples:
  cube dump profile.cubex -m time,visits                  The call tree, whole system
  cube dump profile.cubex -m time --inclusive -c 'level<3'
  cube dump profile.cubex -m time -r MPI_Send -l all      One line for each thread
  cube dump profile.cubex -m 'per_visit:metric::time() / metric::visits()'
  cube dump profile.cubex --flat --format json
  cube dump profile.cubex -m all -l all --format csv      Everything, for a data frame";

/// Print values with all their digits, by call path or region
///
/// Values are exclusive and cover the whole system, unless options say otherwise.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to read
    report: PathBuf,
    /// Unique names, `all`, CubePL expressions or NAME:EXPRESSION [default: the roots of the metric tree]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// all, roots, leaves, ids such as 0,3,5-10, level=N (or <, <=, >, >=), name=/REGEX/, or
    /// those where a CubePL expression is positive
    #[arg(short, long, value_name = "CHOICE", default_value = "all")]
    callpaths: CallPaths,
    /// Only the calls of this region; may be repeated
    #[arg(short, long = "region", value_name = "NAME")]
    regions: Vec<String>,
    /// One line for each of these locations: `all`, or ids such as 0-3,8
    #[arg(short, long, value_name = "IDS", value_parser = parse_locations)]
    locations: Option<Locations>,
    /// One line for each region, wherever it is called
    #[arg(long, conflicts_with_all = ["callpaths", "stored"])]
    flat: bool,
    /// Include all that a call path or region calls
    #[arg(short, long)]
    inclusive: bool,
    /// Take out of each metric what its child metrics hold
    #[arg(long)]
    without_child_metrics: bool,
    /// The values in the file, with clusters as they are stored
    #[arg(long, requires = "locations", conflicts_with_all = ["inclusive", "without_child_metrics", "detach_tasks", "fold_iterations"])]
    stored: bool,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    output: FormatOption,
}

#[derive(Clone)]
enum Locations {
    All,
    Some(IdList),
}

fn parse_locations(text: &str) -> Result<Locations, String> {
    if text == "all" { Ok(Locations::All) } else { text.parse().map(Locations::Some) }
}

pub(super) fn run(mut arguments: Arguments, out: &mut Output) -> Result<()> {
    let mut report = if arguments.stored {
        input::open_with(
            &arguments.report,
            OpenOptions::new().as_stored().clusters(Clusters::Stored),
        )?
    } else {
        arguments.view.open(&arguments.report)?
    };
    let metrics = arguments.metrics(&mut report)?;
    arguments.callpaths = arguments.callpaths.evaluated(&mut report)?;
    let dump = Dump {
        report: &report,
        items: arguments.items(&report)?,
        locations: arguments.locations(&report)?,
        system: Places::All,
        shows_progress: !out.is_terminal(),
    };
    let series: Vec<_> = metrics.into_iter().map(|metric| arguments.series(metric)).collect();
    let is_tree = matches!(arguments.callpaths, CallPaths::All | CallPaths::Level(..));
    print(dump, &series, arguments.output.format, is_tree && arguments.regions.is_empty(), out)?;
    Ok(())
}

impl Arguments {
    fn metrics(&self, report: &mut Report) -> Result<Vec<MetricId>> {
        let lists = self.metrics.iter().map(|list| split_metrics(report.definitions(), list));
        let items: Vec<_> = lists.flatten().collect();
        if !items.is_empty() {
            return select::metrics(report, &items);
        }
        let definitions = report.definitions();
        let is_shown = |&id: &MetricId| {
            let metric = definitions.metric(id);
            definitions.metric_tree().parent(id).is_none()
                && !(self.stored && metric.kind.is_derived())
        };
        Ok(lookup::visible_metrics(definitions).filter(is_shown).collect())
    }

    fn series(&self, metric: MetricId) -> Series {
        let flavour =
            if self.without_child_metrics { Flavour::Exclusive } else { Flavour::Inclusive };
        let quantity = match (self.stored, self.inclusive) {
            (true, _) => Quantity::Stored,
            (_, true) => Quantity::Inclusive,
            _ => Quantity::Exclusive,
        };
        Series { metric: MetricChoice(metric, flavour), quantity }
    }

    fn items(&self, report: &Report) -> Result<Items> {
        let definitions = report.definitions();
        let mut named = HashSet::new();
        for name in &self.regions {
            named.extend(lookup::find_regions(report, name)?);
        }
        let is_wanted = |region: &RegionId| named.is_empty() || named.contains(region);
        if self.flat {
            let called = definitions.called_regions();
            let is_listed = |id: &RegionId| called.binary_search(id).is_ok() || named.contains(id);
            let regions = definitions.regions().filter(is_listed);
            return Ok(Items::Regions(regions.filter(is_wanted).collect()));
        }
        if let CallPaths::Ids(list) = &self.callpaths {
            check_ids(report, list, definitions.cnodes().len(), "call path")?;
            check_not_moved(report, list)?;
        }
        let mut cnodes = self.callpaths.among(report, definitions.call_tree().preorder())?;
        let moved = moved_cnodes(report);
        cnodes.retain(|&id| !moved.contains(&id) && is_wanted(&definitions.cnode(id).callee));
        Ok(Items::Paths(cnodes))
    }

    fn locations(&self, report: &Report) -> Result<Option<Vec<LocationId>>> {
        let all = report.definitions().locations();
        Ok(match &self.locations {
            None => None,
            Some(Locations::All) => Some(all.collect()),
            Some(Locations::Some(list)) => {
                check_ids(report, list, all.len(), "location")?;
                Some(list.below(all.len()))
            }
        })
    }
}

/// The ids of `TASKS` and all below it hold nothing once the tasks are at their places.
fn moved_cnodes(report: &Report) -> HashSet<cuber::CnodeId> {
    let tree = report.definitions().call_tree();
    tree.hidden().iter().flat_map(|&top| tree.subtree(top)).collect()
}

/// A range may pass over such ids, but a list of nothing else is a mistake.
fn check_not_moved(report: &Report, list: &IdList) -> Result<()> {
    let moved = moved_cnodes(report);
    let wanted = list.below::<cuber::CnodeId>(report.definitions().cnodes().len());
    match wanted.first().filter(|_| wanted.iter().all(|id| moved.contains(id))) {
        None => Ok(()),
        Some(id) => {
            let cause =
                format_args!("call path {id} lies in TASKS; add --detach-tasks to see that");
            Err(Error::in_file(report.path(), cause))
        }
    }
}

fn check_ids(report: &Report, list: &IdList, count: usize, what: &str) -> Result<()> {
    list.first_beyond(count).map_or(Ok(()), |id| {
        let cause = format_args!("there is no {what} {id}; it has {count}, counted from 0");
        Err(Error::in_file(report.path(), cause))
    })
}

fn print(
    mut dump: Dump<'_>,
    series: &[Series],
    format: Format,
    is_tree: bool,
    out: &mut Output,
) -> Result<()> {
    let definitions = dump.report.definitions();
    let tree = definitions.call_tree();
    let depths = tree.depths();
    let labels = CallLabels::new(definitions, format);
    let has_paths = matches!(dump.items, Items::Paths(_));
    let has_parents = format != Format::Text && has_paths;
    let mut runs = dump.report.run_scopes();
    // Single locations need no adding up, and come in the order that was asked for.
    let is_by_run = dump.locations.is_none();
    runs.truncate(if is_by_run { runs.len() } else { 1 });

    let mut headings = Vec::from_iter(run_heading(&runs));
    headings.push(if has_paths { "callpath" } else { "region_id" }.into());
    headings.extend(has_parents.then(|| "parent".into()));
    headings.extend(
        dump.locations.iter().flat_map(|_| ["location", "rank", "thread"].map(Heading::from)),
    );
    headings.extend(series.iter().map(|it| Heading::of_metric(definitions.metric(it.metric.0))));
    if has_paths {
        headings.extend(labels.headings("region"));
    } else {
        headings.push("region".into());
    }
    let mut table = Table::new(out, format, headings).with_all_digits();

    let (mut cells, mut names): (Vec<Cell<'_>>, Vec<Cell<'_>>) = Default::default();
    for run in &runs {
        dump.system = run.places;
        let run_name = run_cell(run).filter(|_| is_by_run);
        dump.stream(series, |at, rows| {
            let mut parent = None;
            names.clear();
            match &dump.items {
                Items::Regions(regions) => names.push(definitions.region_name(regions[at]).into()),
                Items::Paths(cnodes) => {
                    let depth = if is_tree { depths[cnodes[at].index()] } else { 0 };
                    names.extend(labels.cells(cnodes[at], depth));
                    parent = tree.parent(cnodes[at]);
                }
            }
            dump.places().try_for_each(|(location, column)| {
                cells.extend(run_name.clone());
                cells.push(dump.items.number(at).into());
                cells.extend(has_parents.then(|| parent.map(|id| id.index()).into()));
                if let Some(id) = location {
                    let rank = definitions.group(definitions.group_of(id)).rank;
                    cells.extend([
                        id.index().into(),
                        rank.into(),
                        definitions.location(id).rank.into(),
                    ]);
                }
                cells.extend(rows.iter().map(|row| row.get(column).into()));
                table.row(cells.drain(..).chain(names.iter().cloned()))
            })
        })?;
    }
    table.finish()?;
    match &dump.items {
        Items::Paths(cnodes) => labels.explain(cnodes.iter().copied(), out),
        Items::Regions(_) => Ok(()),
    }
}
