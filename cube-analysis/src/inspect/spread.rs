//! Exact statistics of a set of values.

use cuber::{Calls, Definitions, MetricId, Places, Report, Resource, Result, Value};

use super::Population;

/// Who has the least or the greatest value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holder {
    /// The thread, process, stream or host.
    pub resource: Resource,
    /// The rank of the process. A host has none.
    pub rank: Option<i64>,
    /// The number of a thread or stream within its process.
    pub thread: Option<i64>,
}

impl Holder {
    fn new(definitions: &Definitions, resource: Resource) -> Self {
        let (group, thread) = match resource {
            Resource::Node(_) => (None, None),
            Resource::Group(id) => (Some(id), None),
            Resource::Location(id) => {
                (Some(definitions.group_of(id)), Some(definitions.location(id).rank))
            }
        };
        Self { resource, rank: group.map(|id| definitions.group(id).rank), thread }
    }
}

/// The distribution of some numbers. What needs more numbers than there are is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many numbers there are.
    pub count: usize,
    /// The arithmetic mean.
    pub mean: f64,
    /// The variance of a sample, which divides by one less than the count.
    pub variance: f64,
    /// The smallest number.
    pub minimum: f64,
    /// The lower quartile, the median and the upper quartile, interpolated between neighbours.
    pub quartiles: [f64; 3],
    /// The largest number.
    pub maximum: f64,
}

impl Statistics {
    /// The statistics of those numbers that are finite.
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Self {
        let mut numbers: Vec<_> = numbers.into_iter().filter(|it| it.is_finite()).collect();
        let moments = Self::without_quartiles(numbers.iter().copied());
        Self { quartiles: [0.25, 0.5, 0.75].map(|share| quantile(&mut numbers, share)), ..moments }
    }

    /// The same with NaN for the quartiles, which take most of the time.
    pub fn without_quartiles(numbers: impl Iterator<Item = f64> + Clone) -> Self {
        let numbers = numbers.filter(|it| it.is_finite());
        let (mut count, mut sum) = (0, 0.0);
        let (mut minimum, mut maximum) = (f64::NAN, f64::NAN);
        for number in numbers.clone() {
            count += 1;
            sum += number;
            minimum = minimum.min(number);
            maximum = maximum.max(number);
        }
        let mean = sum / count as f64;
        let squares: f64 = numbers.map(|number| (number - mean).powi(2)).sum();
        let variance = if count > 1 { squares / (count - 1) as f64 } else { f64::NAN };
        Self { count, mean, variance, minimum, quartiles: [f64::NAN; 3], maximum }
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f64 {
        self.variance.sqrt()
    }

    /// The places of the first minimum and the first maximum among the numbers.
    pub fn extremes_in(&self, numbers: &[f64]) -> [Option<usize>; 2] {
        [self.minimum, self.maximum].map(|extreme| numbers.iter().position(|&it| it == extreme))
    }

    /// The maximum divided by the mean: 1 where all have the same. NaN unless the mean is positive.
    pub fn imbalance(&self) -> f64 {
        if self.mean > 0.0 { self.maximum / self.mean } else { f64::NAN }
    }

    /// The maximum less the mean. Of a time, it is what perfect balance would save.
    pub fn lost(&self) -> f64 {
        // The mean of equal numbers may be above them by rounding.
        if self.minimum == self.maximum { 0.0 } else { self.maximum - self.mean }
    }
}

/// How a metric is distributed over threads, processes or others of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// What the statistics run over.
    pub population: Population,
    /// The metric's value for all of them together: a sum of times, the least of minima.
    pub total: Value,
    /// The distribution.
    pub statistics: Statistics,
    /// The first that has the minimum.
    pub lowest: Option<Holder>,
    /// The first that has the maximum. Of a time, that is the slowest.
    pub highest: Option<Holder>,
}

/// A value as a number, which is NaN for the minimum or maximum of nothing.
pub(super) fn number(value: Value) -> f64 {
    if value.is_absent() { f64::NAN } else { value.to_f64() }
}

impl Spread {
    /// `member` gives the one that each number belongs to.
    pub(super) fn new(
        definitions: &Definitions,
        (population, total): (Population, Value),
        numbers: &[f64],
        member: impl Fn(usize) -> Resource,
    ) -> Self {
        let statistics = Statistics::of(numbers.iter().copied());
        let holder = |at: Option<usize>| Some(Holder::new(definitions, member(at?)));
        let [lowest, highest] = statistics.extremes_in(numbers).map(holder);
        Self { population, total, statistics, lowest, highest }
    }

    /// The [`total`](Self::total) as a number, which is NaN for the minimum or maximum of nothing.
    pub fn total_as_number(&self) -> f64 {
        number(self.total.clone())
    }

    /// A metric over all locations, whatever they are. That is how CubeLib counts.
    #[doc(hidden)]
    pub fn over_locations(report: &Report, metric: MetricId, calls: Calls<'_>) -> Result<Self> {
        let total = report.value(metric, calls, Places::All)?;
        let numbers: Vec<_> = report.row(metric, calls)?.view().iter().map(number).collect();
        let member = |at| Resource::Location(cuber::Id::from_index(at));
        Ok(Self::new(report.definitions(), (Population::Locations, total), &numbers, member))
    }

    /// A metric's value for the whole program on each host in a part of the system.
    pub fn over_hosts(report: &Report, metric: MetricId, places: Places<'_>) -> Result<Self> {
        let total = report.value(metric, Calls::All, places)?;
        let values = report.system_tree_values(metric, Calls::All)?.nodes;
        let hosts = super::hosts(report.definitions(), places);
        let numbers: Vec<_> = hosts.iter().map(|it| number(values.get(it.node.index()))).collect();
        let member = |at: usize| Resource::Node(hosts[at].node);
        Ok(Self::new(report.definitions(), (Population::Hosts, total), &numbers, member))
    }
}

fn quantile(numbers: &mut [f64], share: f64) -> f64 {
    let Some(last) = numbers.len().checked_sub(1) else { return f64::NAN };
    let place = share * last as f64;
    let (_, &mut below, above) = numbers.select_nth_unstable_by(place as usize, f64::total_cmp);
    match above.iter().copied().min_by(f64::total_cmp) {
        Some(next) if place.fract() > 0.0 && next != below => {
            below + place.fract() * (next - below)
        }
        _ => below,
    }
}

#[test]
fn quartiles_are_interpolated_and_the_variance_is_that_of_a_sample() {
    let all = Statistics::of([64.0, 1.0, 32.0, 2.0, 16.0, f64::NAN, 4.0, 8.0, 129.0]);
    assert_eq!((all.minimum, all.quartiles, all.maximum), (1.0, [3.5, 12.0, 40.0], 129.0));
    assert_eq!(Statistics::of([1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0]).variance, 1.0);
    assert!(Statistics::of([7.0]).variance.is_nan() && Statistics::of([]).maximum.is_nan());
}
