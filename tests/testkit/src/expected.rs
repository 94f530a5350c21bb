//! The corpus's tables of CubeLib's values.

use std::collections::HashMap;

/// One line of a table.
#[derive(Clone, Debug)]
pub struct Expected<'a> {
    /// The first six columns, which name the line.
    pub key: &'a str,
    /// The metric's unique name.
    pub metric: &'a str,
    /// Whether child metrics count.
    pub is_metric_inclusive: bool,
    /// Whether `id` is a region's and not a call path's.
    pub is_region: bool,
    /// The call path or region.
    pub id: u32,
    /// Whether callees count.
    pub is_inclusive: bool,
    /// The location, or `None` for the whole system.
    pub location: Option<u32>,
    /// CubeLib's value.
    pub value: f64,
    largest_of_metric: f64,
}

impl Expected<'_> {
    /// Whether `actual` agrees, within the rounding error of sums and differences.
    pub fn matches(&self, actual: f64) -> bool {
        let allowance = 1e-9 * self.value.abs() + 1e-12 * self.largest_of_metric;
        (actual - self.value).abs() <= allowance
            || actual == self.value
            || (actual.is_nan() && self.value.is_nan())
    }
}

/// The counts of metrics, call paths, regions and locations, and all lines of a table.
pub fn expected_values(table: &str) -> (Vec<usize>, Vec<Expected<'_>>) {
    let mut lines = table.lines();
    let counts = lines.next().unwrap_or_default().split(' ').filter_map(|word| word.parse().ok());
    let mut expected: Vec<_> = lines.skip(1).map(parse_line).collect();
    let mut largest = HashMap::<&str, f64>::new();
    for line in expected.iter().filter(|line| line.value.is_finite()) {
        let entry = largest.entry(line.metric).or_default();
        *entry = entry.max(line.value.abs());
    }
    for line in &mut expected {
        line.largest_of_metric = largest.get(line.metric).copied().unwrap_or_default();
    }
    (counts.collect(), expected)
}

fn parse_line(line: &str) -> Expected<'_> {
    let (key, value) = line.rsplit_once('\t').expect("a line has columns");
    let columns: Vec<_> = key.split('\t').collect();
    Expected {
        key,
        metric: columns[0],
        is_metric_inclusive: columns[1] == "incl",
        is_region: columns[2] == "region",
        id: columns[3].parse().expect("an id is a number"),
        is_inclusive: columns[4] == "incl",
        location: columns[5].parse().ok(),
        value: value.parse().expect("a value is a number"),
        largest_of_metric: 0.0,
    }
}
