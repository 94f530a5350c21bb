//! The check for a regression that `cube diff` and `cube cmp` share.

use std::io::Write;

use cube_analysis::Growth;
use cuber::Report;

use crate::output::number::Style;
use crate::output::{Cell, Format, FormatOption, Table, printable};
use crate::words::percent;
use crate::{Output, Result, error, lookup};

const CAUSES: usize = 10;

// For `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct Gate {
    /// Exit 1 if the metric's total is more than this much above the baseline's, such as 5%
    #[arg(short, long, value_name = "PERCENT", value_parser = percent)]
    threshold: Option<f64>,

    /// The metric that the threshold is for
    #[arg(short, long, value_name = "NAME", default_value = "time", requires = "threshold")]
    metric: String,

    /// Apply the threshold to this region with all that it calls, not to the whole program
    #[arg(short, long, value_name = "NAME", requires = "threshold")]
    region: Option<String>,

    #[command(flatten)]
    pub(crate) format: FormatOption,
}

impl Gate {
    /// What the threshold is judged on, if one is set.
    pub(crate) fn measure(&self, run: &Report, baseline: &Report) -> Result<Option<Growth>> {
        if self.threshold.is_none() {
            return Ok(None);
        }
        for report in [run, baseline] {
            lookup::find_metric(report, &self.metric)?;
            if let Some(name) = &self.region {
                lookup::find_regions(report, name)?;
            }
        }
        Ok(Some(cube_analysis::growth(
            run,
            baseline,
            &self.metric,
            self.region.as_deref(),
            CAUSES,
        )?))
    }

    /// Prints the verdict and, for a regression, the call paths that grew most.
    pub(crate) fn judge(
        &self,
        growth: &Growth,
        [run, baseline]: [&Report; 2],
        out: &mut Output,
    ) -> Result<()> {
        let (&Growth { before, after, .. }, threshold) =
            (growth, self.threshold.unwrap_or_default());
        let (share, has_regressed) = (growth.percent(), growth.exceeds(threshold));
        out.set_status(has_regressed.into());
        let verdict = format!(
            "{}: {} went from {} in {} to {} in {} ({share:+.2}%, threshold {threshold}%)",
            if has_regressed { "Regression" } else { "No regression" },
            printable(&self.metric),
            Style::Brief.show(before),
            printable(&baseline.path().to_string_lossy()),
            Style::Brief.show(after),
            printable(&run.path().to_string_lossy()),
        );
        match self.format.format {
            Format::Text if !has_regressed => return Ok(writeln!(out, "{verdict}")?),
            Format::Text => writeln!(out, "{verdict}\n")?,
            _ => error::note(verdict),
        }
        let mut table =
            Table::new(out, self.format.format, ["increase", "baseline", "run", "path"]);
        for cause in growth.causes.iter().filter(|_| has_regressed) {
            let numbers = [cause.after - cause.before, cause.before, cause.after].map(Cell::from);
            table.row(numbers.into_iter().chain([Cell::from(cause.path.as_str())]))?;
        }
        table.finish()
    }
}
