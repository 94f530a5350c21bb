//! `cube pop`

use std::io::Write;
use std::path::{Path, PathBuf};

use cube_analysis::inspect::calls_of;
use cube_analysis::pop::{Figure, Model, Run, Scaling};

use crate::output::number::Style;
use crate::output::{Cell, Format, FormatOption, Progress, Table};
use crate::{Error, Output, Result, input, lookup};

const EXAMPLES: &str = "\
An efficiency of 1 is ideal, and one below 0.8 deserves attention. The ratings go in steps of 0.2,
and \"very good\" starts at 0.8, so even \"good\" is worth a look.

Examples:
  cube pop profile.cubex                      Where does this run lose time?
  cube pop profile.cubex --region timestep    The same without start-up and output
  cube pop trace.cubex --model additive       With Scalasca's waiting times
  cube pop run-2 run-4 run-8                  Strong scaling against the first run";

/// Show the POP efficiencies of a run, or of several side by side
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Raw or remapped reports. The first is the reference for the others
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
    let (progress, mut runs) = (Progress::new("Reading"), Vec::new());
    for path in &arguments.reports {
        progress.set(runs.len() as f64 / arguments.reports.len() as f64);
        runs.push(read(path, &arguments.region)?);
    }
    drop(progress);
    let has_threads = runs.iter().any(|run| run.thread_count() > run.process_count());
    let model = match arguments.model {
        Some(ModelName::Additive) => Model::Additive,
        Some(ModelName::Bsc) => Model::Bsc,
        Some(ModelName::Multiplicative) => Model::Multiplicative,
        None if has_threads => Model::Multiplicative,
        Some(ModelName::Mpi) | None => Model::Mpi,
    };
    let scaling = if arguments.weak { Scaling::Weak } else { Scaling::Strong };
    let figures = |run: &Run| match &runs[..] {
        [reference, _, ..] => {
            [run.compared_with(reference, model, scaling), run.quantities()].concat()
        }
        _ => [run.efficiencies(model), run.quantities()].concat(),
    };
    let names = arguments.reports.iter().map(|path| path.display().to_string());
    let columns: Vec<_> = names.zip(runs.iter().map(figures)).collect();
    match arguments.format.format {
        Format::Text => print_text(&columns, model, out),
        format => print_records(&columns, format, out),
    }
}

fn read(path: &Path, regions: &[String]) -> Result<Run> {
    let report = input::open(path)?;
    let definitions = report.definitions();
    let mut tops = Vec::new();
    for name in regions {
        let calls = calls_of(definitions, &lookup::find_regions(&report, name)?);
        if calls.is_empty() {
            return Err(Error::in_file(report.path(), format_args!("'{name}' is never called")));
        }
        tops.extend(calls);
    }
    if regions.is_empty() {
        input::warn_of_timers(&report);
        tops.extend(definitions.call_tree().roots());
    }
    Ok(Run::new(&report, &tops)?)
}

type Column = (String, Vec<Figure>);

fn print_text(columns: &[Column], model: Model, out: &mut Output) -> Result<()> {
    let (rows, is_single) = (&columns[0].1, columns.len() == 1);
    let headings = columns.iter().map(|(name, _)| name.as_str());
    let headings = ["metric"].into_iter().chain(headings).chain(is_single.then_some("rating"));
    let mut table = Table::new(out, Format::Text, headings);
    for (at, row) in rows.iter().enumerate() {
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
