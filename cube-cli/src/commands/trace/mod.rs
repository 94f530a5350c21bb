//! `cube trace`

mod waits;

use std::io::{IsTerminal, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use cube_trace::{Dump, Entity, Kind, OpenOptions, Summary, Trace, TraceReader, Warning};

use crate::error::warn;
use crate::output::number::Style;
use crate::output::{self, Cell, Format, FormatOption, Progress, Table};
use crate::writing::Destination;
use crate::{Error, Output, Result};

const EXAMPLES: &str = "\
A TRACE is a Pajé file, an OTF2 anchor such as traces.otf2, the folder that holds one, or a tar
archive of either. It may be gzipped.

Examples:
  cube trace info scorep-run/                              What is in this trace?
  cube trace dump run.paje                                 One line for each entity, as pj_dump prints
  cube trace dump run.tar.gz --ranks 0-3 --format csv      A table of the first four ranks
  cube trace profile scorep-run/ -o whole                  A report with visits, time, bytes and counters
  cube trace profile run.paje --from 2 --to 3.5 -o phase   The same for a range of time
  cube trace analyze scorep-run/ -o waits                  Who waits for whom, and why?
  cube trace export scorep-run/ -o run.json                For Perfetto";

/// Inspect a Pajé or OTF2 trace, find its wait states, or turn it into a report or into JSON for Perfetto
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show what a trace holds
    #[command(after_help = EXAMPLES)]
    Info {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        output: FormatOption,
    },
    /// Print every container, state, event, variable and link; text has the layout of pj_dump
    #[command(after_help = EXAMPLES)]
    Dump {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        range: TimeRange,
        #[command(flatten)]
        format: FormatOption,
        /// Digits after the point, in text
        #[arg(short = 'l', long, value_name = "N", default_value_t = 6)]
        decimals: u8,
        /// Add the extra fields
        #[arg(short = 'u', long)]
        fields: bool,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Sum up the states as a report with visits, time, bytes and counters
    #[command(after_help = EXAMPLES)]
    Profile {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        range: TimeRange,
        #[command(flatten)]
        destination: Destination,
    },
    /// Find who waits for whom, and write a report with wait states, their causes and the critical path
    #[command(after_help = EXAMPLES)]
    Analyze {
        /// The OTF2 trace to read
        trace: PathBuf,
        /// Fail on what breaks the format's rules, instead of mending it with a warning
        #[arg(long)]
        strict: bool,
        #[command(flatten)]
        destination: Destination,
    },
    /// Write Chrome trace JSON, which Perfetto reads
    #[command(after_help = EXAMPLES)]
    Export {
        #[command(flatten)]
        input: Input,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Input {
    /// The trace to read
    trace: PathBuf,
    /// The unit of a Pajé trace's times
    #[arg(long, value_enum, default_value = "s", ignore_case = true)]
    unit: Unit,
    /// Fail on what breaks the format's rules, instead of mending it with a warning
    #[arg(long)]
    strict: bool,
    /// Read only the processes of these ranks, such as 0-3,8
    #[arg(long, value_name = "RANKS", value_parser = cube_trace::parse_ranks)]
    ranks: Option<Ranks>,
}

/// One value for clap, which would take a `Vec` for a repeated option.
type Ranks = Vec<RangeInclusive<u32>>;

#[derive(Clone, Copy, Default, clap::Args)]
struct TimeRange {
    /// Leave out what lies before this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Leave out what lies after this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    to: Option<f64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Unit {
    S,
    Ms,
    Us,
    Ns,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it is no number of seconds")
}

impl Unit {
    pub(super) fn per_second(self) -> f64 {
        [1.0, 1e3, 1e6, 1e9][self as usize]
    }
}

impl Input {
    /// Lets `read` make its passes over the trace, with their progress on the terminal.
    fn read<T>(
        &self,
        range: TimeRange,
        read: impl FnOnce(&TraceReader<'_>) -> Result<T>,
    ) -> Result<T> {
        let progress = Progress::new(&format!("Reading {}", self.trace.display()));
        let show = |share| progress.set(share);
        read(&self.reader(range)?.on_progress(&show))
    }

    fn reader<'a>(&self, TimeRange { from, to }: TimeRange) -> Result<TraceReader<'a>> {
        if from.zip(to).is_some_and(|(from, to)| from >= to) {
            return Err(Error::usage("--from must be before --to"));
        }
        let options =
            OpenOptions::new().strict(self.strict).units_per_second(self.unit.per_second());
        let reader = options.reader(&self.trace)?.range(from, to)?;
        Ok(match &self.ranks {
            Some(ranks) => reader.ranks(ranks.iter().cloned()),
            None => reader,
        })
    }

    fn load(&self, range: TimeRange) -> Result<Trace> {
        let trace = self.read(range, |reader| Ok(reader.load()?))?;
        self.warn(trace.warnings());
        Ok(trace)
    }

    fn warn(&self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| warn(&self.trace, warning));
    }
}

/// Prints to `file`, which must be none of the trace's `inputs`, or else to `out`.
fn print(
    file: Option<&Path>,
    inputs: &[PathBuf],
    out: &mut Output,
    write: impl FnOnce(&mut Output) -> Result<()>,
) -> Result<()> {
    let Some(file) = file else { return write(out) };
    output::spare_reports(file, inputs)?;
    Output::write_whole(file, write)
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    match arguments.action {
        Action::Info { input, output } => {
            let summary = input.read(TimeRange::default(), |reader| Ok(reader.summary()?))?;
            input.warn(&summary.warnings);
            info(&summary, &input.trace, output.format, out)
        }
        Action::Dump { input, range, format, decimals, fields, output } => {
            let trace = input.load(range)?;
            print(output.as_deref(), trace.files(), out, |out| match format.format {
                Format::Text => {
                    Ok(Dump::new().decimals(decimals).extra_fields(fields).write(&trace, out)?)
                }
                format => table(&trace, format, fields, out),
            })
        }
        Action::Profile { input, range, destination } => {
            let profile = input.read(range, |reader| Ok(reader.profile()?))?;
            input.warn(&profile.warnings);
            // Not "profile", which is the name of Score-P's own report.
            output::spare_reports(&destination.path("trace"), &profile.files)?;
            destination.save(&profile.report, "trace")
        }
        Action::Analyze { trace, strict, destination } => {
            let input = Input { trace, unit: Unit::S, strict, ranks: None };
            let analyze = |reader: &TraceReader<'_>| Ok(cube_analysis::analyze_trace(reader)?);
            let found = input.read(TimeRange::default(), analyze)?;
            input.warn(&found.warnings);
            let report = destination.path("analysis");
            output::spare_reports(&report, &found.files)?;
            destination.save(&found.report, "analysis")?;
            // The report itself may have gone to standard output.
            let is_stream = destination.output.as_deref().is_some_and(cubew::is_stream);
            if is_stream { Ok(()) } else { waits::print(&found, &report, out) }
        }
        Action::Export { input, output } => export(&input, output.as_deref(), out),
    }
}

fn export(input: &Input, file: Option<&Path>, out: &mut Output) -> Result<()> {
    // A pipe cannot be read twice.
    if input.trace.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        let trace = input.load(TimeRange::default())?;
        return print(file, &[], out, |out| Ok(cube_trace::write_chrome_json(&trace, out)?));
    }
    let label = format!("Reading {}", input.trace.display());
    let progress = Progress::when(file.is_some() || !std::io::stdout().is_terminal(), &label);
    let show = |share| progress.set(share);
    let reader = input.reader(TimeRange::default())?.on_progress(&show);
    let json = reader.chrome_json()?;
    let printed = print(file, &json.summary().files, out, |out| Ok(json.write(out)??));
    let warnings = json.summary().warnings.clone();
    drop(reader);
    drop(progress);
    input.warn(&warnings);
    printed
}

/// One row for each entity. With `has_fields`, a column for each name of an extra field.
fn table(trace: &Trace, format: Format, has_fields: bool, out: &mut Output) -> Result<()> {
    let field_names = if has_fields { trace.field_names() } else { Vec::new() };
    let mut table = Table::new(out, format, Entity::COLUMNS.iter().chain(&field_names).copied());
    trace.try_for_each_entity(|entity| {
        let cells = entity.cells(trace).map(|cell| match cell {
            cube_trace::Cell::Empty => Cell::Empty,
            cube_trace::Cell::Text(text) => Cell::Text(text),
            cube_trace::Cell::Count(count) => count.into(),
            cube_trace::Cell::Number(number) => number.into(),
        });
        let fields =
            field_names.iter().map(|name| entity.field(name).map_or(Cell::Empty, Cell::Text));
        table.row(cells.into_iter().chain(fields))
    })?;
    table.finish()
}

fn info(summary: &Summary, path: &Path, format: Format, out: &mut Output) -> Result<()> {
    let mut facts = vec![("file", Cell::from(path.display().to_string()))];
    facts.extend(summary.properties.iter().map(|(key, text)| (key.as_str(), text.as_str().into())));
    let times = [("start", summary.start), ("end", summary.end)];
    facts.extend(times.map(|(key, seconds)| (key, Cell::Styled(seconds, Style::F(6)))));
    facts.push(("ranks", summary.ranks.len().into()));
    facts.extend(Kind::ALL.map(|kind| (kind.plural(), summary.count(kind).into())));

    let rows = summary.types.iter().skip(1).map(|(it, count)| {
        [(*count).into(), it.kind.name().into(), it.name.as_str().into(), it.unit.as_str().into()]
    });
    let (keys, cells): (Vec<_>, Vec<_>) = facts.into_iter().unzip();
    if format != Format::Text {
        return Table::print(out, format, keys, [cells]);
    }
    for (key, cell) in keys.into_iter().zip(cells) {
        out.push_left(key, 12);
        cell.push_text(&mut out.buffer, Style::Brief);
        out.buffer.push(b'\n');
    }
    writeln!(out)?;
    Table::print(out, format, ["count", "kind", "type", "unit"], rows)
}
