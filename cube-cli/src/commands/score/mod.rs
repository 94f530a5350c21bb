//! `cube score`

mod criteria;
mod filter_file;
mod layout;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cube_analysis::score::{Criteria, Estimate, Filter, Line, Order, RegionType, Score};
use cuber::{Definitions, Report};

use crate::error::warn;
use crate::output::{Cell, Format, FormatOption, Table};
use crate::{Error, Output, Result, input};

const EXAMPLES: &str = "\
CRITERIA are KEY=VALUE pairs with commas between them. A region must meet all:
  bufferpercent=1    takes at least this share of the largest trace buffer
  bufferabsolute=0   takes at least this many MiB of it
  timepervisit=1     lasts at most this many microseconds per visit
  visits=0           has at least this many visits
  type=usr           is of type usr, com or both
The word `all` takes every region that a filter can remove, and writes max_scorep.filter.

Examples:
  cube score profile.cubex                    How large would a trace be?
  cube score -r profile.cubex                 Which regions fill it?
  cube score -g profile.cubex                 Propose a filter
  cube score -g timepervisit=5 profile.cubex  Propose a stricter one
  cube score -f scorep.filter profile.cubex   What would this filter save?";

/// Estimate the size of a trace from a profile, and try or propose a filter
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "cube score [OPTIONS] <REPORT>")]
pub(super) struct Arguments {
    /// A Score-P profile
    report: Option<PathBuf>,
    /// Add a row for each region
    #[arg(short, long)]
    regions: bool,
    /// Show the effect of this filter file
    #[arg(short, long, value_name = "FILE")]
    filter: Option<PathBuf>,
    /// Assume that the trace records this many hardware counters
    #[arg(short, long, value_name = "N", default_value_t = 0)]
    counters: u8,
    /// Show mangled names, ready for a filter file
    #[arg(short, long)]
    mangled: bool,
    /// What to sort the rows by
    #[arg(short, long, value_enum, value_name = "KEY", default_value_t, ignore_case = true)]
    sort: SortKey,
    /// Write a filter file that excludes short and frequent regions
    #[arg(short, long, value_name = "CRITERIA")]
    generate: Option<Option<String>>,
    /// Where to write that filter [default: initial_scorep.filter]
    #[arg(short, long, value_name = "FILE", requires = "generate")]
    output: Option<PathBuf>,
    /// Give scorep-score's own times, in which OpenMP tasks count twice
    #[arg(long)]
    as_stored: bool,
    #[command(flatten)]
    format: FormatOption,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
#[value(rename_all = "lower")]
pub(crate) enum SortKey {
    #[default]
    MaxBuffer,
    TotalTime,
    TimePerVisit,
    Visits,
    Name,
}

/// What both faces of the command ask for.
pub(crate) struct Request<'a> {
    pub(crate) regions: bool,
    pub(crate) filter: Option<&'a Path>,
    pub(crate) counters: u8,
    pub(crate) mangled: bool,
    pub(crate) sort: SortKey,
    /// The criteria of a filter to write.
    pub(crate) generate: Option<&'a str>,
    pub(crate) output: Option<&'a Path>,
    pub(crate) format: Format,
}

/// All that the layouts draw on.
struct Scored<'a> {
    request: &'a Request<'a>,
    path: &'a Path,
    definitions: &'a Definitions,
    score: Score,
    estimate: Estimate,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let generate = arguments.generate.as_ref().map(Option::as_deref);
    let (path, generate) = match (arguments.report.as_deref(), generate) {
        (Some(path), _) => (path, generate.map(Option::unwrap_or_default)),
        // In `-g profile.cubex` the last word is the report.
        (None, Some(Some(path))) => (Path::new(path), Some("")),
        (None, _) => return Err(Error::usage("name a report, as in: cube score profile.cubex")),
    };
    let request = Request {
        regions: arguments.regions,
        filter: arguments.filter.as_deref(),
        counters: arguments.counters,
        mangled: arguments.mangled,
        sort: arguments.sort,
        generate,
        output: arguments.output.as_deref(),
        format: arguments.format.format,
    };
    // A filter must match the names that Score-P has.
    let options = cuber::OpenOptions::new().in_cubelib_layout();
    let options = if arguments.as_stored { options.as_stored() } else { options };
    request.run(input::open_with(path, options)?, out)
}

impl Request<'_> {
    pub(crate) fn run(&self, report: Report, out: &mut Output) -> Result<()> {
        let criteria: Option<Criteria> = self.generate.map(criteria::parse).transpose()?;
        let filter = self.filter.map(read_filter).transpose()?;
        let report = Arc::new(report);
        if criteria.is_some() {
            report.find_metric("time")?;
        }
        let score = Score::new(report.clone(), self.counters)?;
        score.warnings().iter().for_each(|warning| warn(report.path(), warning));
        let (definitions, mut estimate) = (report.definitions(), score.estimate(filter.as_ref()));
        let order = match self.sort {
            SortKey::MaxBuffer => Order::MaxBytes,
            SortKey::TotalTime => Order::Time,
            SortKey::TimePerVisit => Order::TimePerVisit,
            SortKey::Visits => Order::Visits,
            SortKey::Name => Order::Name,
        };
        estimate.sort(order, definitions);
        let scored = Scored { request: self, path: report.path(), definitions, score, estimate };
        // The file comes first, so that a closed pipe cannot prevent it.
        let advice = criteria.map(|criteria| filter_file::write(&scored, criteria)).transpose()?;
        match self.format {
            Format::Text => layout::print(&scored, advice.as_deref(), out),
            format => {
                advice.iter().flat_map(|advice| advice.lines()).for_each(crate::error::note);
                scored.print_table(format, out)
            }
        }
    }
}

fn read_filter(path: &Path) -> Result<Filter> {
    let filter = Filter::read(path)?;
    filter.warnings().iter().for_each(|warning| warn(path, warning));
    Ok(filter)
}

impl Scored<'_> {
    fn percent_of_time(&self, line: &Line) -> f64 {
        100.0 / self.estimate.unfiltered.time * line.cost.time
    }

    fn print_table(&self, format: Format, out: &mut Output) -> Result<()> {
        let headings = "table type region mangled_name file filtered max_buffer_bytes total_bytes \
            total_memory_bytes visits hits time time_percent microseconds_per_visit";
        let mut table = Table::new(out, format, headings.split(' '));
        let Estimate { types, filtered_types, regions, total_memory, .. } = &self.estimate;
        let regions = if self.request.regions { &regions[..] } else { &[] };
        let final_table = if self.request.filter.is_some() { "filtered" } else { "types" };
        for (name, lines) in
            [("types", &types[..]), ("filtered", filtered_types), ("regions", regions)]
        {
            for line in lines {
                let (region, cost) = (line.region.map(|id| self.definitions.region(id)), line.cost);
                let is_total = name == final_table && line.kind == RegionType::All;
                let timed =
                    |x: f64| Cell::from((self.score.has_time() && x.is_finite()).then_some(x));
                table.row([
                    name.into(),
                    line.kind.name().into(),
                    region.map(|region| region.name).into(),
                    region.map(|region| region.mangled_name).into(),
                    region.map(|region| region.module).into(),
                    line.is_filtered.into(),
                    cost.max_bytes.into(),
                    cost.total_bytes.into(),
                    is_total.then_some(*total_memory).into(),
                    cost.visits.into(),
                    self.score.has_hits().then_some(cost.hits).into(),
                    timed(cost.time),
                    timed(self.percent_of_time(line)),
                    timed(cost.microseconds_per_visit()),
                ])?;
            }
        }
        table.finish()
    }
}
