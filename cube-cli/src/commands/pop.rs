//! `cube pop`

use std::io::Write;
use std::path::{Path, PathBuf};

use cube_analysis::pop::{Figure, Model, Run, Scaling};

use crate::output::number::Style;
use crate::output::{Cell, Format, FormatOption, Progress, Table};
use crate::{Output, Result, input, lookup};

const EXAMPLES: &str = "\
An efficiency of 1 is ideal, and one below 0.8 deserves attention. MPI_Init and MPI_Finalize are
start-up, and no part of the runtime or of an efficiency.

Examples:
  cube pop profile.cubex                      Where does this run lose time?
  cube pop profile.cubex --region timestep    The same for the main loop alone
  cube pop scorep-run/ --model additive       With serialisation and transfer, if it has a trace
  cube pop run-2 run-4 run-8                  Strong scaling against the first run";

/// Show the POP efficiencies of a run, or of several side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Reports, traces, experiment folders, or a series. The first run is the reference for the others
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    /// Count only the calls of this region, with all below them. Repeatable
    #[arg(short, long, value_name = "NAME")]
    region: Vec<String>,
    /// How to break the efficiency down [default: multiplicative if there are threads, else mpi]
    #[arg(long, value_enum, ignore_case = true)]
    model: Option<ModelName>,
    /// The problem grows with the number of threads
    #[arg(long)]
    weak: bool,
    #[command(flatten)]
    format: FormatOption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ModelName {
    /// Processes only
    Mpi,
    /// Processes and threads; a parent is the product of its children
    Multiplicative,
    /// Processes and threads; a parent loses what its children lose together
    Additive,
    /// BSC's hybrid model, with MPI and OpenMP side by side
    Bsc,
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    let progress = Progress::new("Reading");
    let mut named_runs = Vec::new();
    for (done, path) in arguments.reports.iter().enumerate() {
        progress.set(done as f64 / arguments.reports.len() as f64);
        named_runs.extend(read(path, &arguments.region)?);
    }
    drop(progress);
    let (names, runs): (Vec<_>, Vec<_>) = named_runs.into_iter().unzip();
    let model = match arguments.model {
        Some(ModelName::Additive) => Model::Additive,
        Some(ModelName::Bsc) => Model::Bsc,
        Some(ModelName::Multiplicative) => Model::Multiplicative,
        Some(ModelName::Mpi) => Model::Mpi,
        None => Model::for_runs(&runs),
    };
    let scaling = if arguments.weak { Scaling::Weak } else { Scaling::Strong };
    let figures = |run: &Run| match &runs[..] {
        [reference, _, ..] => {
            [run.compared_with(reference, model, scaling), run.quantities()].concat()
        }
        _ => [run.efficiencies(model), run.quantities()].concat(),
    };
    let columns: Vec<_> = names.into_iter().zip(runs.iter().map(figures)).collect();
    match arguments.format.format {
        Format::Text => print_text(&columns, model, out),
        format => print_records(&columns, format, out),
    }
}

/// The run of a report, or each of a series, with its name.
fn read(path: &Path, regions: &[String]) -> Result<Vec<(String, Run)>> {
    let report = input::open_run(path)?.report;
    let definitions = report.definitions();
    let tops = match regions {
        [] => definitions.call_tree().roots().collect(),
        names => definitions.calls_of(&lookup::find_all_called(&report, names)?),
    };
    let measure = |run: cuber::RunScope<'_>| {
        let name = run.name.map_or_else(|| path.display().to_string(), str::to_owned);
        Ok((name, Run::within(&report, &tops, run.places)?))
    };
    report.run_scopes().into_iter().map(measure).collect()
}

type Column = (String, Vec<Figure>);

fn print_text(columns: &[Column], model: Model, out: &mut Output) -> Result<()> {
    let (rows, is_single) = (&columns[0].1, columns.len() == 1);
    let headings = columns.iter().map(|(name, _)| name.as_str());
    let headings = ["metric"].into_iter().chain(headings).chain(is_single.then_some("rating"));
    let mut table = Table::new(out, Format::Text, headings);
    for (at, row) in rows.iter().enumerate() {
        if columns.iter().all(|(_, figures)| figures[at].is_absent_factor()) {
            continue;
        }
        let cell = |(_, figures): &Column| match figures[at].value {
            Ok(count) if !row.is_efficiency && count.fract() == 0.0 => {
                Cell::Styled(count, Style::F(0))
            }
            Ok(value) if !row.is_efficiency => value.into(),
            Ok(value) => Cell::Styled(value, Style::F(3)),
            Err(need) => need.to_string().into(),
        };
        let name = Cell::from("  ".repeat(row.depth) + row.name);
        let rating = is_single.then(|| row.rating().into());
        table.row([name].into_iter().chain(columns.iter().map(cell)).chain(rating))?;
    }
    table.finish()?;
    let method = "A process's time in parallel regions includes the waiting of its threads,\n\
        as in the Advisor's guide; Advisor 4.6 itself leaves that out.";
    Ok(match model {
        Model::Multiplicative => writeln!(out, "\nMultiplicative model. {method}"),
        Model::Additive => writeln!(out, "\nAdditive model. {method}"),
        _ => Ok(()),
    }?)
}

fn print_records(columns: &[Column], format: Format, out: &mut Output) -> Result<()> {
    let headings = ["report", "metric", "name", "depth", "value", "rating", "missing"];
    let mut table = Table::new(out, format, headings);
    for (report, figures) in columns {
        for figure in figures {
            table.row([
                report.as_str().into(),
                figure.key.into(),
                figure.name.into(),
                figure.depth.into(),
                figure.value.ok().into(),
                figure.rating().into(),
                figure.value.err().map(|need| need.to_string()).into(),
            ])?;
        }
    }
    table.finish()
}
