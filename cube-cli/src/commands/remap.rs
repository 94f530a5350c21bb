use std::path::{Path, PathBuf};

use cube_analysis::{Remap, Spec};
use cuber::Report;

use crate::writing::Destination;
use crate::{Error, Output, Result, error, input};

const EXAMPLES: &str = "\
Examples:
  cube remap profile.cubex -o summary              Split time into MPI, OpenMP and so on
  cube remap profile.cubex --store --scalasca      As Scalasca's post-processing does
  cube remap profile.cubex --spec mine.spec        With a metric tree of your own";

/// Arrange the metrics in the tree of a remapping spec
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to remap
    report: PathBuf,
    /// The remapping spec [default: the one inside the report; for a trace's profile or timers, a built-in one]
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// Compute the derived metrics now and store their values
    #[arg(long)]
    store: bool,
    /// Add the time of idle threads to `time`, as Scalasca does
    #[arg(long)]
    scalasca: bool,
    #[command(flatten)]
    destination: Destination,
}

/// The spec in the file of `option`, or else the report's own.
pub(crate) fn find_spec(report: &Report, file: Option<&Path>, option: &str) -> Result<Spec> {
    let missing = || {
        Error::in_file(
            report.path(),
            format_args!("it holds no remapping spec; name one with {option}"),
        )
    };
    let spec = match file {
        Some(file) => Spec::open(file)?,
        None => Spec::of(report)?.ok_or_else(missing)?,
    };
    spec.warnings().iter().for_each(|warning| error::warn(spec.name(), warning));
    Ok(spec)
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    let report = input::open_shared(&arguments.report)?;
    let spec = find_spec(&report, arguments.spec.as_deref(), "--spec")?;
    let mut options = Remap::default();
    (options.store, options.scalasca_metrics) = (arguments.store, arguments.scalasca);
    arguments.destination.save(&cube_analysis::remap(&report, &spec, options)?, "remap")
}
