//! `cube export`

use std::path::PathBuf;

use clap::ValueEnum;
use cube_analysis::export::{self, Column, Labels, Runs, Shape};
use cuber::{Flavour, MetricChoice, Value};

use crate::error::warn;
use crate::output::{self, Cell, Progress, Table};
use crate::view::ViewOptions;
use crate::words::split_metrics;
use crate::{Error, Output, Result, input, lookup};

const EXAMPLES: &str = "\
A table has the run, a row for each call path and a column for each metric of any run, and then the
run's numbers of processes and threads. Values are exclusive and cover the whole system, unless
options say otherwise.

Examples:
  cube export runs/ -o runs.parquet                 For DuckDB, Dask or Spark
  cube export runs/ --flat -m time -o regions.csv   For a spreadsheet
  cube export profile.cubex --format folded         For a flame graph of time";

/// Write runs as Parquet, CSV or folded stacks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Reports, or folders with reports at any depth
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: the suffix of the file, or csv without one]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Unique names [default: all; time for folded stacks]
    #[arg(short, long = "metric", value_name = "NAMES")]
    metrics: Vec<String>,
    /// One row for each region, wherever it is called
    #[arg(long)]
    flat: bool,
    /// Include all that a call path or region calls
    #[arg(short, long)]
    inclusive: bool,
    /// One row for each location
    #[arg(long)]
    per_location: bool,
    /// Add a column such as main/solve/MPI_Send, by which call paths match across runs
    #[arg(short, long, conflicts_with = "flat")]
    paths: bool,
    /// Take out of each metric what its child metrics hold
    #[arg(long)]
    without_child_metrics: bool,
    #[command(flatten)]
    view: ViewOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Parquet,
    Csv,
    Folded,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let format = arguments.format()?;
    let mut shape = arguments.shape();
    if format == Format::Folded
        && (shape.flat || shape.inclusive || shape.per_location || shape.paths)
    {
        let cause = "folded stacks take none of --flat, --inclusive, --per-location and --paths";
        return Err(Error::usage(cause));
    }
    let runs = input::find_runs(&arguments.runs, arguments.view.open_options())?;
    shape.estimates = runs.has_estimates();
    let columns = arguments.columns(&runs, format)?;
    let print = |out: &mut Output| match (format, &columns[..]) {
        (Format::Folded, [column]) => print_folded(&runs, column, shape, out),
        (Format::Folded, _) => Err(Error::usage("folded stacks hold one metric")),
        _ => print_csv(&runs, &columns, shape, out),
    };
    let Some(path) = &arguments.output else { return print(out) };
    output::spare_reports(path, runs.paths())?;
    if format == Format::Parquet {
        let progress = Progress::new(&format!("Writing {}", path.display()));
        return Ok(export::save_as_parquet(&runs, &columns, shape, path, |it| progress.set(it))?);
    }
    Output::write_whole(path, print)
}

impl Arguments {
    fn format(&self) -> Result<Format> {
        match (self.format, &self.output) {
            (Some(Format::Parquet), None) => Err(Error::usage("Parquet needs a file; add -o")),
            (Some(format), _) => Ok(format),
            (None, None) => Ok(Format::Csv),
            (None, Some(path)) if path.extension().is_none() && cubew::is_stream(path) => {
                Ok(Format::Csv)
            }
            (None, Some(path)) => {
                let suffix = path.extension().unwrap_or_default().to_string_lossy();
                Format::from_str(&suffix, true).map_err(|_| {
                    let path = path.display();
                    Error::usage(format_args!(
                        "'{path}' ends in none of .parquet, .csv and .folded; add --format"
                    ))
                })
            }
        }
    }

    fn shape(&self) -> Shape {
        let mut shape = Shape::default();
        (shape.flat, shape.inclusive, shape.paths) = (self.flat, self.inclusive, self.paths);
        shape.per_location = self.per_location;
        shape.folds_iterations = self.view.fold_iterations;
        shape.without_child_metrics = self.without_child_metrics;
        shape
    }

    fn columns(&self, runs: &Runs, format: Format) -> Result<Vec<Column>> {
        let first = runs.open(0)?;
        let definitions = first.definitions();
        let lists = self.metrics.iter().map(|list| split_metrics(definitions, list));
        let mut names: Vec<_> = lists.flatten().collect();
        if names.contains(&"all") {
            names.clear();
        } else if names.is_empty() && format == Format::Folded {
            names.push(&definitions.metric(lookup::default_metric(&first)?).name);
        }
        for name in names.iter().filter(|name| runs.columns(&[name]).is_err()) {
            // Its error suggests similar names.
            first.find_metric(name)?;
        }
        Ok(runs.columns(&names)?)
    }
}

fn print_folded(runs: &Runs, column: &Column, shape: Shape, out: &mut Output) -> Result<()> {
    let flavour = if shape.without_child_metrics { Flavour::Exclusive } else { Flavour::Inclusive };
    for (run, name) in runs.names().iter().enumerate() {
        let mut report = runs.open(run)?;
        if shape.folds_iterations {
            let placed = report.with_tasks_placed().map_or(report, Into::into);
            report = cube_analysis::fold_all_iterations(&placed).into();
        }
        let metric = MetricChoice(report.find_metric(&column.name)?, flavour);
        let root = (runs.names().len() > 1).then_some(name.as_str());
        let count = export::write_folded::<Error>(&report, metric, root, out)?;
        if count > 0 {
            let what = "call paths left out for a negative or infinite exclusive value";
            warn(report.path(), format_args!("{what}: {count}"));
        }
    }
    Ok(())
}

fn print_csv(runs: &Runs, columns: &[Column], shape: Shape, out: &mut Output) -> Result<()> {
    let progress = Progress::when(!out.is_terminal(), "Writing values");
    let mut csv = Table::new(out, output::Format::Csv, Runs::headings(shape, columns));
    for table in runs.tables(shape) {
        let (run, name, table) = table?;
        let (item_labels, place_labels) = (table.item_labels(), table.place_labels());
        let places = table.place_count();
        let size = table.size()?;
        for items in table.blocks() {
            let done = run as f64 + items.start as f64 / table.item_count() as f64;
            progress.set(done / runs.names().len() as f64);
            let values = columns.iter().map(|column| table.values(column, items.clone()));
            let values = values.collect::<cuber::Result<Vec<_>>>()?;
            for row in 0..items.len() * places {
                let item = item_labels.iter().map(|it| label(it, items.start + row / places));
                let place = place_labels.iter().map(|it| label(it, row % places));
                let numbers = values.iter().map(|it| number(it.as_ref().map(|it| it.get(row))));
                let labels = [name.as_str().into()].into_iter().chain(item).chain(place);
                csv.row(labels.chain(numbers).chain([size.processes.into(), size.threads.into()]))?;
            }
        }
    }
    csv.finish()
}

fn label<'a>(labels: &Labels<'a>, at: usize) -> Cell<'a> {
    match labels {
        Labels::Numbers(numbers) => numbers[at].into(),
        Labels::Texts(texts) => texts[at].into(),
        Labels::Flags(flags) => flags[at].into(),
    }
}

fn number<'a>(value: Option<Value>) -> Cell<'a> {
    value.filter(|value| !value.to_f64().is_nan()).into()
}
