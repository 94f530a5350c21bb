//! Values made of several numbers, and how two of them combine.

/// Count, extremes and sums of a series of samples: the type `TAU_ATOMIC`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    /// The number of samples.
    pub count: u64,
    /// The smallest sample.
    pub min: f64,
    /// The largest sample.
    pub max: f64,
    /// The sum of the samples.
    pub sum: f64,
    /// The sum of their squares.
    pub sum_of_squares: f64,
}

impl Statistics {
    /// The mean, or 0 without samples.
    pub fn mean(&self) -> f64 {
        if self.count == 0 { 0.0 } else { self.sum / self.count as f64 }
    }

    /// The standard deviation of the population, or 0 without samples.
    pub fn deviation(&self) -> f64 {
        let spread = (self.sum_of_squares - self.sum * self.mean()).max(0.0);
        if self.count == 0 { 0.0 } else { (spread / self.count as f64).sqrt() }
    }

    pub(super) fn from_fields(fields: &[f64]) -> Self {
        let min = fields[1];
        let max = fields[2];
        let sum = fields[3];
        let sum_of_squares = fields[4];
        Self { count: fields[0] as u64, min, max, sum, sum_of_squares }
    }

    pub(super) fn to_fields(self) -> [f64; 5] {
        [self.count as f64, self.min, self.max, self.sum, self.sum_of_squares]
    }
}

/// Counts in equal bins between a minimum and a maximum.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    /// Where the first bin starts; [`f64::MAX`] if the histogram is empty.
    pub min: f64,
    /// Where the last bin ends; [`f64::MIN`] if the histogram is empty.
    pub max: f64,
    /// The count of each bin.
    pub counts: Vec<f64>,
}

/// Merges histogram `other` into `total`. Both are laid out as minimum, maximum, counts.
pub(super) fn add_histogram(total: &mut [f64], other: &[f64]) {
    let is_empty = |fields: &[f64]| fields[0] == f64::MAX || fields[1] == f64::MIN;
    if is_empty(other) {
        return;
    }
    if is_empty(total) {
        return total.copy_from_slice(other);
    }
    let (min, max) = (total[0].min(other[0]), total[1].max(other[1]));
    if (min, max) != (total[0], total[1]) {
        let narrower = total.to_vec();
        total.fill(0.0);
        (total[0], total[1]) = (min, max);
        spread_bins(total, &narrower);
    }
    spread_bins(total, other);
}

/// Shares each count of `part` among the bins of `whole` that its bin overlaps.
fn spread_bins(whole: &mut [f64], part: &[f64]) {
    let (min, max) = (whole[0], whole[1]);
    let bins = &mut whole[2..];
    if (min, max) == (part[0], part[1]) {
        return bins.iter_mut().zip(&part[2..]).for_each(|(bin, count)| *bin += count);
    }
    // Positions are in units of the bins of `whole`.
    let start = (part[0] - min) / (max - min) * bins.len() as f64;
    let width = (part[1] - part[0]) / (max - min);
    for (index, &count) in part[2..].iter().enumerate() {
        let from = start + index as f64 * width;
        let first = (from as usize).min(bins.len() - 1);
        let beyond = from + width - (first + 1) as f64;
        let spill =
            if beyond > 0.0 && first + 1 < bins.len() { count * beyond / width } else { 0.0 };
        bins[first] += count - spill;
        if spill != 0.0 {
            bins[first + 1] += spill;
        }
    }
}

/// Adds `sign` times the fraction `other` to the fraction `total`.
pub(super) fn add_rate(total: &mut [f64], other: &[f64], sign: f64) {
    total[0] = total[0] * other[1] + sign * other[0] * total[1];
    total[1] *= other[1];
    // The product of many denominators would leave the range of a double.
    if total[1] != 0.0 && !(1e-100..1e100).contains(&total[1].abs()) {
        (total[0], total[1]) = (total[0] / total[1], 1.0);
    }
}

/// One term of a [`ScaleFunction`]: `coefficient · x^(numerator / denominator) · log2(x)^log_power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    /// The constant factor.
    pub coefficient: f64,
    /// The numerator of the power of x.
    pub numerator: i32,
    /// The denominator of the power of x.
    pub denominator: u32,
    /// The power of the logarithm.
    pub log_power: i32,
}

impl Term {
    fn power(&self) -> f64 {
        if self.numerator == 0 {
            0.0
        } else {
            f64::from(self.numerator) / f64::from(self.denominator)
        }
    }

    fn shape(&self) -> (i32, u32, i32) {
        (self.numerator, self.denominator, self.log_power)
    }

    fn compare_growth(&self, other: &Self) -> std::cmp::Ordering {
        self.power().total_cmp(&other.power()).then(self.log_power.cmp(&other.log_power))
    }
}

/// One of the measurements to which a [`ScaleFunction`] was fitted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measurement {
    /// The size of the run.
    pub processes: u32,
    /// The mean of the measured values.
    pub mean: f64,
    /// The width of their confidence interval.
    pub width: f64,
}

/// A model of how a value grows with the number of processes: the type `SCALE_FUNC`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScaleFunction {
    /// The terms that add up to the function; a row keeps at most 30.
    pub terms: Vec<Term>,
    /// The measurements; a row keeps at most 10.
    pub measurements: Vec<Measurement>,
}

pub(super) const MAX_TERMS: usize = 30;
pub(super) const MAX_MEASUREMENTS: usize = 10;
/// Two counts, then four fields for each term, then at once three for each measurement.
pub(super) const SCALE_FUNCTION_WORDS: usize = 2 + 4 * MAX_TERMS + 3 * MAX_MEASUREMENTS;

impl ScaleFunction {
    /// A number that is larger for a function that grows faster.
    pub(super) fn growth_rank(&self) -> f64 {
        let present = self.terms.iter().filter(|term| term.coefficient != 0.0);
        present.max_by(|a, b| a.compare_growth(b)).map_or(0.0, |term| {
            1000.0 * term.power() + f64::from(term.log_power) + term.coefficient / 1000.0
        })
    }

    /// Adds `sign` times `other`. Of more than 30 terms, those that grow slowest go.
    pub(super) fn add(&mut self, other: &Self, sign: f64) {
        for term in &other.terms {
            let coefficient = sign * term.coefficient;
            match self.terms.iter_mut().find(|own| own.shape() == term.shape()) {
                Some(own) => own.coefficient += coefficient,
                None => self.terms.push(Term { coefficient, ..*term }),
            }
        }
        self.terms.sort_by(Term::compare_growth);
        self.terms.drain(..self.terms.len().saturating_sub(MAX_TERMS));
        if self.measurements.is_empty() {
            self.measurements.clone_from(&other.measurements);
        }
    }

    pub(super) fn from_fields(fields: &[f64]) -> Self {
        let term_count = (fields[0] as usize).min(MAX_TERMS);
        let (terms, measurements) = fields[2..].split_at(4 * term_count);
        let terms = terms.chunks_exact(4).map(|term| Term {
            coefficient: term[0],
            numerator: term[1] as i32,
            denominator: term[2] as u32,
            log_power: term[3] as i32,
        });
        let measurements = measurements.chunks_exact(3).take(fields[1] as usize).map(|fields| {
            Measurement { processes: fields[0] as u32, mean: fields[1], width: fields[2] }
        });
        Self { terms: terms.collect(), measurements: measurements.take(MAX_MEASUREMENTS).collect() }
    }

    pub(super) fn write_fields(&self, fields: &mut [f64]) {
        let terms = self.terms.iter().take(MAX_TERMS);
        let measurements = self.measurements.iter().take(MAX_MEASUREMENTS);
        let counts = [terms.len() as f64, measurements.len() as f64];
        let terms = terms.flat_map(|term| {
            [
                term.coefficient,
                term.numerator.into(),
                term.denominator.into(),
                term.log_power.into(),
            ]
        });
        let measurements = measurements.flat_map(|run| [run.processes.into(), run.mean, run.width]);
        let mut numbers = counts.into_iter().chain(terms).chain(measurements);
        fields.fill_with(|| numbers.next().unwrap_or(0.0));
    }
}
