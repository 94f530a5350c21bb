//! `cube dump`

use std::collections::HashSet;
use std::path::PathBuf;

use cuber::{Clusters, Flavour, LocationId, MetricChoice, MetricId, RegionId, Report};

use crate::dump::select::{self, CallPaths, TasksOption};
use crate::dump::{Dump, Items, Quantity, Series};
use crate::output::number::Style;
use crate::output::{Cell, Format, FormatOption, Table, indented};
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
    #[arg(long, requires = "locations", conflicts_with_all = ["inclusive", "without_child_metrics", "detach_tasks"])]
    stored: bool,
    #[command(flatten)]
    tasks: TasksOption,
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
    let clusters = if arguments.stored { Clusters::Stored } else { Clusters::Expanded };
    let options = arguments.tasks.open_options().clusters(clusters);
    let mut report = input::open_with(&arguments.report, options)?;
    if arguments.locations.is_none() {
        input::warn_of_series(&report);
    }
    let metrics = arguments.metrics(&mut report)?;
    arguments.callpaths = arguments.callpaths.evaluated(&mut report)?;
    let dump = Dump {
        report: &report,
        items: arguments.items(&report)?,
        locations: arguments.locations(&report)?,
        shows_progress: !out.is_terminal(),
    };
    let series: Vec<_> = metrics.into_iter().map(|metric| arguments.series(metric)).collect();
    let is_tree = matches!(arguments.callpaths, CallPaths::All | CallPaths::Level(..));
    print(&dump, &series, arguments.output.format, is_tree && arguments.regions.is_empty(), out)?;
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
            let is_called = lookup::called_regions(definitions);
            let regions =
                definitions.regions().filter(|id| is_called[id.index()] || named.contains(id));
            return Ok(Items::Regions(regions.filter(is_wanted).collect()));
        }
        if let CallPaths::Ids(list) = &self.callpaths {
            check_ids(report, list, definitions.cnodes().len(), "call path")?;
        }
        let mut cnodes = self.callpaths.among(report, definitions.call_tree().preorder())?;
        cnodes.retain(|&id| is_wanted(&definitions.cnode(id).callee));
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

fn check_ids(report: &Report, list: &IdList, count: usize, what: &str) -> Result<()> {
    list.first_beyond(count).map_or(Ok(()), |id| {
        let cause = format_args!("there is no {what} {id}; it has {count}, counted from 0");
        Err(Error::in_file(report.path(), cause))
    })
}

fn print(
    dump: &Dump<'_>,
    series: &[Series],
    format: Format,
    is_tree: bool,
    out: &mut Output,
) -> Result<()> {
    let definitions = dump.report.definitions();
    let tree = definitions.call_tree();
    let depths = tree.depths();
    let has_parents = format != Format::Text && matches!(dump.items, Items::Paths(_));

    let mut headings =
        vec![if let Items::Paths(_) = dump.items { "callpath" } else { "region_id" }];
    headings.extend(has_parents.then_some("parent"));
    headings.extend(dump.locations.iter().flat_map(|_| ["location", "rank", "thread"]));
    headings.extend(series.iter().map(|series| definitions.metric(series.metric.0).name.as_str()));
    headings.push("region");
    let mut table = Table::new(out, format, headings).with_style(Style::Exact);

    let mut cells: Vec<Cell<'_>> = Vec::new();
    dump.stream(series, |at, rows| {
        let (parent, depth) = match &dump.items {
            Items::Paths(cnodes) => (tree.parent(cnodes[at]), depths[cnodes[at].index()]),
            Items::Regions(_) => (None, 0),
        };
        let name =
            indented(format, if is_tree { depth } else { 0 }, dump.items.name(dump.report, at));
        dump.places().try_for_each(|(location, column)| {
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
            table.row(cells.drain(..).chain([name.clone()]))
        })
    })?;
    table.finish()
}
