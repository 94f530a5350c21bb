//! What several runs measured, and whether that is more than noise above others.

use crate::inspect::Statistics;

/// The standard deviation of a normal distribution, in median absolute deviations.
const DEVIATIONS_PER_MAD: f64 = 1.4826;
/// The error of a median, in errors of a mean.
const MEDIAN_ERROR: f64 = 1.2533;
const ERRORS_OF_NOISE: f64 = 2.0;
/// In at least this share of all pairs of a run and a baseline, the run must be the larger.
const LEAST_WINS: f64 = 2.0 / 3.0;

/// One number from each run of a side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// In the order of the runs.
    pub values: Vec<f64>,
    /// Their median.
    pub median: f64,
    /// The smallest.
    pub minimum: f64,
    /// The largest.
    pub maximum: f64,
}

pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    Statistics::of(values).quartiles[1]
}

impl Sample {
    pub(crate) fn of(values: &[f64]) -> Self {
        let Statistics { minimum, quartiles, maximum, .. } = Statistics::of(values.iter().copied());
        Self { values: values.to_vec(), median: quartiles[1], minimum, maximum }
    }

    /// An estimate that one disturbed run does not move. A single run has none.
    fn deviation(&self) -> Option<f64> {
        let distances = self.values.iter().map(|value| (value - self.median).abs());
        (self.values.len() > 1).then(|| DEVIATIONS_PER_MAD * median(distances))
    }

    /// A single run is taken to vary as the other side's do.
    pub(super) fn stands_out_from(&self, baseline: &Self) -> bool {
        let variance = |of: &Self, other: &Self| {
            let deviation = of.deviation().or(other.deviation()).unwrap_or_default();
            (MEDIAN_ERROR * deviation).powi(2) / of.values.len() as f64
        };
        let error = (variance(self, baseline) + variance(baseline, self)).sqrt();
        let mut sorted = baseline.values.clone();
        sorted.sort_by(f64::total_cmp);
        let wins = |&value: &f64| sorted.partition_point(|&other| other < value);
        let pairs = self.values.len() * sorted.len();
        self.median - baseline.median > ERRORS_OF_NOISE * error
            && self.values.iter().map(wins).sum::<usize>() as f64 >= LEAST_WINS * pairs as f64
    }
}

#[test]
fn only_what_exceeds_the_spread_stands_out() {
    let stands_out =
        |runs: &[f64], baseline: &[f64]| Sample::of(runs).stands_out_from(&Sample::of(baseline));
    assert!(stands_out(&[1.01], &[1.0]));
    assert!(stands_out(&[1.2, 1.21, 1.19], &[1.0, 1.01, 0.99, 1.02, 3.0]));
    assert!(!stands_out(&[1.2, 0.9, 1.4], &[1.0, 1.3, 0.8]));
    assert!(!stands_out(&[1.2], &[1.0, 1.15, 0.85, 1.1, 0.9]));
    assert!(stands_out(&[2.0], &[1.0, 1.15, 0.85, 1.1, 0.9]));
}
