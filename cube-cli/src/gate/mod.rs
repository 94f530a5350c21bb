//! The check for a regression that `cube diff` and `cube cmp` share.

mod documents;
mod text;

use std::path::PathBuf;
use std::sync::Arc;

use cube_analysis::regression::{Criterion, Outcome, Verdict, check};
use cuber::Report;

use crate::output::Format;
use crate::words::percent;
use crate::{Error, Output, Result, error};

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Layout {
    #[default]
    Text,
    Json,
    Csv,
    /// For a comment on a merge request; needs --threshold
    Markdown,
    /// JUnit XML, for a CI's page of tests; needs --threshold
    Junit,
}

// For `#[command(flatten)]`.
#[derive(clap::Args)]
pub(crate) struct Gate {
    /// Exit 1 if the runtime is more than this much above the baseline's, such as 5%
    #[arg(short, long, value_name = "PERCENT", value_parser = percent)]
    threshold: Option<f64>,

    /// Judge this metric's total, in place of the runtime
    #[arg(short, long, value_name = "NAME", requires = "threshold")]
    metric: Option<String>,

    /// Judge this region with all that it calls, not the whole program
    #[arg(short, long, value_name = "NAME", requires = "threshold")]
    region: Option<String>,

    /// How to print the result
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Layout,
}

/// A check, whether or not its runs could be compared.
struct Judgement<'a> {
    criterion: &'a Criterion,
    /// What the runs and the baseline are called.
    names: [String; 2],
    verdict: Result<Verdict>,
}

impl Gate {
    /// The format of a command that has no threshold.
    pub(crate) fn table_format(&self) -> Result<Format> {
        match self.format {
            Layout::Text => Ok(Format::Text),
            Layout::Json => Ok(Format::Json),
            Layout::Csv => Ok(Format::Csv),
            _ => Err(Error::usage("this format is for a verdict, and needs --threshold")),
        }
    }

    pub(crate) fn criterion(&self) -> Option<Criterion> {
        let mut criterion = Criterion::new(self.threshold?);
        (criterion.metric, criterion.region) = (self.metric.clone(), self.region.clone());
        Some(criterion)
    }

    /// Prints the verdict. A document for a CI is also written if there is none, with the reason.
    pub(crate) fn print(
        &self,
        criterion: &Criterion,
        sides: [&[PathBuf]; 2],
        verdict: Result<Verdict>,
        out: &mut Output,
    ) -> Result<()> {
        let name = |paths: &[PathBuf]| match paths {
            [only] => only.display().to_string(),
            _ => format!("{} and {} more", paths[0].display(), paths.len() - 1),
        };
        let has_passed = verdict.as_ref().is_ok_and(|it| it.outcome != Outcome::Regression);
        out.set_status((!has_passed).into());
        if let Ok(Verdict { note: Some(note), .. }) = &verdict {
            error::note(format_args!("note: {note}"));
        }
        let judgement = Judgement { criterion, names: sides.map(name), verdict };
        match self.format {
            Layout::Text => judgement.print_text(out)?,
            Layout::Csv => judgement.print_csv(out)?,
            Layout::Json => judgement.print_json(out)?,
            Layout::Markdown => judgement.print_markdown(out)?,
            Layout::Junit => judgement.print_junit(out)?,
        }
        std::io::Write::flush(out)?;
        judgement.verdict.map(drop)
    }
}

/// Like [`check`], but suggests names for a metric that is missing.
pub(crate) fn judge(
    [runs, baseline]: [&[Arc<Report>]; 2],
    criterion: &Criterion,
) -> Result<Verdict> {
    for (report, metric) in runs.iter().chain(baseline).zip(criterion.metric.iter().cycle()) {
        report.find_metric(metric)?;
    }
    Ok(check(runs, baseline, criterion)?)
}
