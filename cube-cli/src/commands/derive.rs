use std::path::PathBuf;

use cuber::{Metric, MetricKind};

use crate::writing::Destination;
use crate::{Output, Result, input};

const EXAMPLES: &str = "\
Examples:
  cube derive profile.cubex per_visit 'metric::time() / metric::visits()' --unit sec
  cube derive profile.cubex squares 'metric::time() ^ 2' --kind exclusive --store";

/// Add a metric that a CubePL expression computes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The report to extend
    report: PathBuf,
    /// The unique name of the new metric
    name: String,
    /// The CubePL expression
    #[arg(allow_hyphen_values = true)]
    expression: String,
    /// When the expression is evaluated
    #[arg(short, long, value_enum, default_value_t, ignore_case = true)]
    kind: Kind,
    /// Compute the values now and store them; needs the kind exclusive or inclusive
    #[arg(long, requires = "kind")]
    store: bool,
    /// An expression that runs once before the first value, to fill global variables
    #[arg(long, value_name = "EXPRESSION")]
    init: Option<String>,
    /// The unique name of the parent metric, whose value type the new one takes
    #[arg(short, long, value_name = "NAME")]
    parent: Option<String>,
    /// The unit, such as sec or bytes
    #[arg(short, long)]
    unit: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// After the metrics that it uses are added up: right for ratios
    #[default]
    Postderived,
    /// On exclusive values, for each call path and location; the results are added up
    Exclusive,
    /// The same on inclusive values
    Inclusive,
}

pub(super) fn run(arguments: Arguments, _: &mut Output) -> Result<()> {
    let report = input::open_shared(&arguments.report)?;
    let kind = match arguments.kind {
        Kind::Postderived => MetricKind::Postderived,
        Kind::Exclusive => MetricKind::PrederivedExclusive,
        Kind::Inclusive => MetricKind::PrederivedInclusive,
    };
    let mut metric = Metric::derived(&arguments.name, kind, &arguments.expression);
    metric.unit = arguments.unit.unwrap_or_default();
    metric.formulas.init = arguments.init.unwrap_or_default();
    for name in cube_analysis::operands(&metric) {
        report.find_metric(&name)?;
    }
    let parent = arguments.parent.map(|name| report.find_metric(&name)).transpose()?;
    let derive = if arguments.store { cube_analysis::derive_data } else { cube_analysis::derive };
    arguments.destination.save(&derive(&report, metric, parent)?, "derived")
}
