//! The shape of a distribution, for box and violin plots.

use super::Statistics;

impl Statistics {
    fn box_height(&self) -> f64 {
        self.quartiles[2] - self.quartiles[0]
    }

    /// The places of up to `limit` of the numbers that lie more than 1.5 interquartile ranges
    /// outside the quartiles, the furthest first.
    pub fn outliers(&self, numbers: &[f64], limit: usize) -> Vec<usize> {
        let [lower, _, upper] = self.quartiles;
        let beyond =
            |at: usize| (lower - numbers[at]).max(numbers[at] - upper) - 1.5 * self.box_height();
        let furthest = |a: &usize, b: &usize| beyond(*b).total_cmp(&beyond(*a)).then(a.cmp(b));
        let is_outlier = |&at: &usize| numbers[at].is_finite() && beyond(at) > 0.0;
        let mut outliers: Vec<_> = (0..numbers.len()).filter(is_outlier).collect();
        if outliers.len() > limit {
            outliers.select_nth_unstable_by(limit, furthest);
            outliers.truncate(limit);
        }
        outliers.sort_by(furthest);
        outliers
    }

    /// The density of the numbers at evenly spaced points from the minimum to the maximum, with a
    /// peak of 1. It is empty if all are equal. The kernel is Gaussian, with Silverman's bandwidth.
    pub fn density(&self, numbers: &[f64], points: usize) -> Vec<f64> {
        let step = (self.maximum - self.minimum) / points.saturating_sub(1) as f64;
        if !step.is_normal() {
            return Vec::new();
        }
        let mut counts = vec![0.0; points];
        for number in numbers.iter().filter(|number| number.is_finite()) {
            counts[(((number - self.minimum) / step).round() as usize).min(points - 1)] += 1.0;
        }
        let deviation = self.deviation();
        let height = self.box_height();
        let scatter = if height > 0.0 { deviation.min(height / 1.34) } else { deviation };
        let bandwidth = (0.9 * scatter * (self.count as f64).powf(-0.2) / step).max(1.0);
        let at = |point: usize| {
            let weight =
                |other: usize| (-0.5 * (point.abs_diff(other) as f64 / bandwidth).powi(2)).exp();
            counts.iter().enumerate().map(|(other, count)| count * weight(other)).sum::<f64>()
        };
        let density: Vec<_> = (0..points).map(at).collect();
        let peak = density.iter().copied().fold(0.0, f64::max);
        density.into_iter().map(|value| value / peak).collect()
    }
}
