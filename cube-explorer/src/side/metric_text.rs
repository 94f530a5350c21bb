//! A derived metric written as `key: value` lines.

use crate::Result;
use crate::fault::refused;
use crate::view::{DerivedKind, MetricDefinition, MetricDetails};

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

/// A line without a key goes on with the value before it.
pub(crate) fn parse_metric(text: &str) -> Result<MetricDefinition> {
    let (mut values, mut current) = (KEYS.map(|_| String::new()), None);
    for (number, line) in (1..).zip(super::lines(text)) {
        let keyed = line.split_once(':').and_then(|(key, value)| {
            Some((KEYS.iter().position(|known| known.eq_ignore_ascii_case(key.trim()))?, value))
        });
        match (keyed, current) {
            _ if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
            (Some((at, value)), _) => (values[at], current) = (value.to_owned(), Some(at)),
            (None, Some(at)) => values[at].extend(["\n", line]),
            (None, None) => {
                return Err(refused(format!(
                    "Line {number}: expected a key such as 'unique name:'."
                )));
            }
        }
    }
    let [kind, display_name, name, unit, url, description, main, init, plus, minus, aggregate] =
        values.map(|value| value.trim().to_owned());
    let kind = match kind.to_ascii_lowercase().as_str() {
        "" | "postderived" => DerivedKind::Postderived,
        "prederived_inclusive" => DerivedKind::PrederivedInclusive,
        "prederived_exclusive" => DerivedKind::PrederivedExclusive,
        _ => {
            let known = "postderived, prederived_inclusive or prederived_exclusive";
            return Err(refused(format!("The metric type is '{kind}', but must be {known}.")));
        }
    };
    let parent = String::new();
    let more = MetricDetails {
        display_name,
        parent,
        unit,
        url,
        description,
        init,
        plus,
        minus,
        aggregate,
    };
    Ok(MetricDefinition { kind, name, main, more })
}
