//! `cube trace`

use std::io::Write;
use std::path::{Path, PathBuf};

use cube_trace::{Content, Dump, Kind, OpenOptions, Profiler, Trace, Track};

use crate::error::warn;
use crate::output::number::Style;
use crate::output::{self, Cell, Format, FormatOption, Table};
use crate::writing::Destination;
use crate::{Error, Output, Result};

const EXAMPLES: &str = "\
A TRACE is a Pajé file, an OTF2 anchor such as traces.otf2, or the folder that holds one.

Examples:
  cube trace info scorep-run/                              What is in this trace?
  cube trace dump run.paje                                 One line for each entity, as pj_dump prints
  cube trace profile scorep-run/ -o whole                  A report with visits and time
  cube trace profile run.paje --from 2 --to 3.5 -o phase   The same for a range of time
  cube trace export scorep-run/ -o run.json                For Perfetto";

/// Inspect a Pajé or OTF2 trace, or turn it into a report or into JSON for Perfetto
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
    /// Print every container, state, event, variable and link in the layout of pj_dump
    #[command(after_help = EXAMPLES)]
    Dump {
        #[command(flatten)]
        input: Input,
        /// Digits after the point
        #[arg(short = 'l', long, value_name = "N", default_value_t = 6)]
        decimals: u8,
        /// Append the values of extra fields
        #[arg(short = 'u', long)]
        fields: bool,
        /// The file to write [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Sum up the states as a report with the metrics visits and time
    #[command(after_help = EXAMPLES)]
    Profile {
        #[command(flatten)]
        input: Input,
        /// Leave out what lies before this time
        #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
        from: Option<f64>,
        /// Leave out what lies after this time
        #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
        to: Option<f64>,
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
    fn open(&self) -> Result<Trace> {
        let per_second = self.unit.per_second();
        let options = OpenOptions::new().strict(self.strict).units_per_second(per_second);
        let trace = options.open(&self.trace)?;
        trace.warnings().iter().for_each(|warning| warn(&self.trace, warning));
        Ok(trace)
    }

    fn print(
        &self,
        file: Option<&Path>,
        out: &mut Output,
        write: impl FnOnce(&Trace, &mut dyn Write) -> std::io::Result<()>,
    ) -> Result<()> {
        let trace = self.open()?;
        let print = |out: &mut Output| Ok(write(&trace, out)?);
        let Some(file) = file else { return print(out) };
        output::spare_reports(file, trace.files())?;
        Output::write_whole(file, print)
    }
}

pub(super) fn run(arguments: Arguments, out: &mut Output) -> Result<()> {
    match arguments.action {
        Action::Info { input, output } => info(&input.open()?, &input.trace, output.format, out),
        Action::Dump { input, decimals, fields, output } => {
            let dump = Dump::new().decimals(decimals).extra_fields(fields);
            input.print(output.as_deref(), out, |trace, out| dump.write(trace, out))
        }
        Action::Profile { input, from, to, destination } => profile(&input, from, to, &destination),
        Action::Export { input, output } => {
            input.print(output.as_deref(), out, cube_trace::write_chrome_json)
        }
    }
}

fn profile(
    input: &Input,
    from: Option<f64>,
    to: Option<f64>,
    destination: &Destination,
) -> Result<()> {
    if from.zip(to).is_some_and(|(from, to)| from >= to) {
        return Err(Error::usage("--from must be before --to"));
    }
    let (trace, path) = (input.open()?, &input.trace);
    let start = from.map_or(trace.start(), |seconds| trace.ticks(seconds));
    let end = to.map_or(trace.end(), |seconds| trace.ticks(seconds));
    if start > trace.end() || end < trace.start() {
        let [start, end] = [trace.start(), trace.end()].map(|time| trace.seconds(time));
        let cause = format!("the range lies outside the trace, which runs from {start} to {end} s");
        return Err(Error::in_file(path, cause));
    }
    let profiler = Profiler::new(&trace).map_err(|error| error.in_file(path))?;
    // Not "profile", which is the name of Score-P's own report.
    destination.save(&profiler.report(&trace, path, start..end), "trace")
}

fn entities(track: &Track) -> usize {
    match &track.content {
        Content::States(states) => states.count(),
        Content::Events(events) => events.times().len(),
        Content::Variable(variable) => variable.times().len(),
        Content::Links(links) => links.all().len(),
    }
}

fn info(trace: &Trace, path: &Path, format: Format, out: &mut Output) -> Result<()> {
    let mut counts = vec![0; trace.types().len()];
    trace.containers().iter().for_each(|container| counts[container.type_id.index()] += 1);
    trace.tracks().iter().for_each(|track| counts[track.type_id.index()] += entities(track));
    let types = trace.types().iter().zip(counts);

    let mut facts = vec![("file", Cell::from(path.display().to_string()))];
    facts.extend(trace.properties().iter().map(|(key, text)| (key.as_str(), text.as_str().into())));
    let times = [("start", trace.start()), ("end", trace.end())];
    facts.extend(times.map(|(key, time)| (key, Cell::Styled(trace.seconds(time), Style::F(6)))));
    let kinds = [
        ("containers", Kind::Container),
        ("states", Kind::State),
        ("events", Kind::Event),
        ("variables", Kind::Variable),
        ("links", Kind::Link),
    ];
    for (key, kind) in kinds {
        let own = types.clone().filter(|(it, _)| it.kind == kind);
        facts.push((key, own.map(|(_, count)| count).sum::<usize>().into()));
    }

    let rows = types.skip(1).filter(|&(_, count)| count > 0).map(|(it, count)| {
        let kind = format!("{:?}", it.kind).to_lowercase();
        [count.into(), kind.into(), it.name.as_str().into(), it.unit.as_str().into()]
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
