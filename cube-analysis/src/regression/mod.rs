//! Whether a program has become slower than its baseline, and why.
//!
//! ```
//! use std::sync::Arc;
//!
//! use cube_analysis::regression::{Criterion, Outcome, check};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = cube_testkit::sample(folder.path());
//! let baseline = Arc::new(cuber::Report::open(path)?);
//! let run = Arc::new(cube_analysis::scale(&baseline, 1.5, &[])?);
//!
//! let verdict = check(&[run], &[baseline], &Criterion::new(5.0))?;
//! assert_eq!((verdict.outcome, verdict.percent()), (Outcome::Regression, 50.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod causes;
mod sample;
mod sides;

use std::sync::Arc;

use cuber::{Report, Result};

pub use causes::Cause;
pub use sample::Sample;
pub(crate) use sample::median;
use sides::Sides;

use crate::Unmatched;

/// Equal values that are added in another order can give totals this far apart.
const ROUNDING_PERCENT: f64 = 1e-10;
const CAUSES: usize = 10;

/// What [`check`] judges.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Criterion {
    /// By how many percent the run may exceed the baseline.
    pub threshold: f64,
    /// The metric whose total is judged, in place of the runtime.
    pub metric: Option<String>,
    /// Only the calls of this region count, with all below them.
    pub region: Option<String>,
}

impl Criterion {
    /// Judges the runtime of the whole program, without start-up.
    pub fn new(threshold: f64) -> Self {
        Self { threshold, metric: None, region: None }
    }
}

/// How a check has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The growth is within the threshold.
    Passed,
    /// It is beyond, but the runs differ as much among themselves.
    Noise,
    /// It is beyond the threshold.
    Regression,
}

impl Outcome {
    /// The word for programs: `passed`, `noise` or `regression`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Noise => "noise",
            Self::Regression => "regression",
        }
    }
}

/// The answer of [`check`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// How the check has ended.
    pub outcome: Outcome,
    /// What the runs measured.
    pub run: Sample,
    /// What the baseline's runs measured.
    pub baseline: Sample,
    /// The unit of both.
    pub unit: String,
    /// For a regression, up to ten call paths, by what each added. Iterations are folded.
    pub causes: Vec<Cause>,
    /// What the first run has that no baseline has, and the reverse.
    pub unmatched: [Unmatched; 2],
    /// Which regions a name stood for, if it was not exactly theirs.
    pub note: Option<String>,
}

impl Verdict {
    /// By how many percent of the baseline's median that of the runs is larger.
    pub fn percent(&self) -> f64 {
        let (before, after) = (self.baseline.median, self.run.median);
        if after == before { 0.0 } else { 100.0 * (after - before) / before.abs() }
    }
}

/// Holds the median of some runs against that of a baseline's runs.
///
/// Fails if they cannot be compared: if their sizes differ, if one is partial, a series or a
/// difference, or if their call trees mostly do not match.
pub fn check(
    runs: &[Arc<Report>],
    baseline: &[Arc<Report>],
    criterion: &Criterion,
) -> Result<Verdict> {
    let sides = Sides::new(runs, baseline, criterion)?;
    let totals = sides.totals(criterion.metric.as_deref())?;
    let [run, baseline] = sides.split(&totals).map(Sample::of);
    let mut verdict = Verdict {
        outcome: Outcome::Passed,
        run,
        baseline,
        unit: sides.unit(criterion.metric.as_deref())?,
        causes: Vec::new(),
        unmatched: sides.unmatched,
        note: sides.note.clone(),
    };
    if verdict.percent() <= criterion.threshold + ROUNDING_PERCENT {
        return Ok(verdict);
    }
    // A change that makes a program slower and erratic must not excuse itself by its own spread.
    let slowest_allowed =
        verdict.baseline.maximum + verdict.baseline.maximum.abs() * criterion.threshold / 100.0;
    if verdict.run.minimum <= slowest_allowed && !verdict.run.stands_out_from(&verdict.baseline) {
        return Ok(Verdict { outcome: Outcome::Noise, ..verdict });
    }
    verdict.causes = match &criterion.metric {
        Some(metric) => causes::of_total(&sides, metric)?,
        None => causes::of_runtime(&sides, verdict.run.median - verdict.baseline.median)?,
    };
    Ok(Verdict { outcome: Outcome::Regression, ..verdict })
}
