//! Exact statistics of a set of values.

use cuber::{Calls, LocationId, MetricId, Places, Report, Result, Value};

/// How values are distributed. What needs more values than there are is NaN.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// The number of values.
    pub count: usize,
    /// Their aggregate: for a minimum the least, and for a ratio that of the whole system.
    pub total: Value,
    /// The arithmetic mean.
    pub mean: f64,
    /// The variance of a sample, which divides by one less than the count.
    pub variance: f64,
    /// The smallest value.
    pub minimum: f64,
    /// The lower quartile, the median and the upper quartile, interpolated between neighbours.
    pub quartiles: [f64; 3],
    /// The largest value.
    pub maximum: f64,
}

impl Spread {
    /// The statistics of plain numbers, whose total is their sum.
    fn of(mut numbers: Vec<f64>) -> Self {
        let (count, sum) = (numbers.len(), numbers.iter().sum::<f64>() + 0.0);
        let mean = sum / count as f64;
        let squares: f64 = numbers.iter().map(|number| (number - mean).powi(2)).sum();
        let variance = if count > 1 { squares / (count - 1) as f64 } else { f64::NAN };
        let [minimum, lower, median, upper, maximum] =
            [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| quantile(&mut numbers, share));
        let (total, quartiles) = (Value::Double(sum), [lower, median, upper]);
        Self { count, total, mean, variance, minimum, quartiles, maximum }
    }

    /// A metric over the locations, apart from those of `VOID` ranks and those on which a minimum
    /// or maximum has no value.
    pub fn over_locations(report: &Report, metric: MetricId, calls: Calls<'_>) -> Result<Self> {
        let definitions = report.definitions();
        let active = definitions.locations().filter(|&id| !definitions.is_void_location(id));
        Self::over(report, metric, calls, &active.collect::<Vec<_>>())
    }

    /// The same over exactly these locations, each of which is named once.
    #[doc(hidden)]
    pub fn over(
        report: &Report,
        metric: MetricId,
        calls: Calls<'_>,
        locations: &[LocationId],
    ) -> Result<Self> {
        let is_all = locations.len() == report.definitions().locations().len();
        let places = if is_all { Places::All } else { Places::Locations(locations) };
        let total = report.value(metric, calls, places)?;
        let row = report.row(metric, calls)?;
        Ok(Self { total, ..Self::of_measured(locations.iter().map(|id| row.get(id.index()))) })
    }

    /// A metric's value for the whole run on each host that has one. The total is their sum.
    #[doc(hidden)]
    pub fn over_hosts(report: &Report, metric: MetricId) -> Result<Self> {
        let values = report.system_tree_values(metric, Calls::All)?.nodes;
        let hosts = super::hosts(report.definitions()).into_iter();
        Ok(Self::of_measured(hosts.map(|host| values.get(host.node.index()))))
    }

    fn of_measured(values: impl Iterator<Item = Value>) -> Self {
        let is_measured =
            |value: &Value| !matches!(value, Value::Min(f64::MAX) | Value::Max(f64::MIN));
        Self::of(values.filter(is_measured).map(|value| value.to_f64()).collect())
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
fn quartiles_are_exact() {
    let spread = Spread::of(vec![64.0, 1.0, 32.0, 2.0, 16.0, 4.0, 8.0, 129.0]);
    assert_eq!((spread.minimum, spread.quartiles, spread.maximum), (1.0, [3.5, 12.0, 40.0], 129.0));
    assert_eq!(Spread::of(vec![1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0]).variance, 1.0);
    assert!(Spread::of(vec![7.0]).variance.is_nan() && Spread::of(Vec::new()).maximum.is_nan());
}
