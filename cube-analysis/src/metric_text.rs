//! A derived metric written as `key: value` lines.

use cuber::{Metric, MetricKind, Result};

use crate::invalid;

const KEYS: [&str; 11] = [
    "metric type",
    "display name",
    "unique name",
    "uom",
    "url",
    "description",
    "cubepl expression",
    "cubepl init expression",
    "cubepl plus expression",
    "cubepl minus expression",
    "cubepl aggr expression",
];

/// Reads the text. A line without a key goes on with the value before it.
pub fn parse(text: &str) -> Result<Metric> {
    let (mut values, mut current) = (KEYS.map(|_| String::new()), None);
    for (number, line) in (1..).zip(cuber::text::lines(text)) {
        let keyed = line.split_once(':').and_then(|(key, value)| {
            Some((KEYS.iter().position(|known| known.eq_ignore_ascii_case(key.trim()))?, value))
        });
        match (keyed, current) {
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
            (Some((at, value)), _) => (values[at], current) = (value.to_owned(), Some(at)),
            (None, Some(at)) => values[at].extend(["\n", line]),
            (None, None) => {
                return Err(invalid(format!(
                    "Line {number}: expected a key such as 'unique name:'."
                )));
            }
        }
    }
    let [kind, display_name, name, unit, url, description, main, init, plus, minus, aggregate] =
        values.map(|value| value.trim().to_owned());
    let kind = match kind.to_ascii_lowercase().as_str() {
        "" | "postderived" => MetricKind::Postderived,
        "prederived_inclusive" => MetricKind::PrederivedInclusive,
        "prederived_exclusive" => MetricKind::PrederivedExclusive,
        _ => {
            let known = "postderived, prederived_inclusive or prederived_exclusive";
            return Err(invalid(format!("The metric type is '{kind}', but must be {known}.")));
        }
    };
    let mut metric = Metric::derived(&name, kind, &main);
    metric.display_name = display_name;
    metric.unit = unit;
    metric.url = url;
    metric.description = description;
    metric.formulas.init = init;
    metric.formulas.plus = plus;
    metric.formulas.minus = minus;
    metric.formulas.aggregate = aggregate;
    Ok(metric)
}
