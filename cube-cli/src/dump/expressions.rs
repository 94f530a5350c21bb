//! CubePL expressions on the command line, in place of a metric or a choice of call paths.

use std::path::Path;

use cuber::{Metric, MetricId, MetricKind, Places, Report};

use crate::Result;

/// Whether a text has something that no name of a metric or choice has.
pub(super) fn is_expression(text: &str) -> bool {
    ["metric::", "${", "("].iter().any(|mark| text.contains(mark))
}

/// The expression that a word is, or that the file of this name holds.
fn expression(word: &str) -> Result<Option<String>> {
    let path = Path::new(word);
    if !path.is_file() {
        return Ok(is_expression(word).then(|| word.to_owned()));
    }
    Ok(Some(cuber::files::read_text(path)?))
}

/// The name in `name:expression`, and the rest.
fn split_name(item: &str) -> Option<(&str, &str)> {
    let is_word = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c));
    item.split_once(':')
        .filter(|(name, rest)| is_word(name) && !name.is_empty() && !rest.starts_with(':'))
}

fn add(report: &mut Report, name: Option<&str>, expression: &str) -> Result<MetricId> {
    let mut names = (1..).map(|number| format!("New Metric{number}"));
    let free = || names.find(|name| report.definitions().find_metric(name).is_none());
    let name = name.map(str::to_owned).or_else(free).unwrap_or_default();
    Ok(report.add_metric(Metric::derived(&name, MetricKind::Postderived, expression), None)?)
}

/// A metric's unique name, an expression, `name:expression`, or a file that holds an expression.
pub(super) fn metric(report: &mut Report, item: &str) -> Result<MetricId> {
    if let Some(id) = report.definitions().find_metric(item) {
        return Ok(id);
    }
    let (name, rest) = split_name(item).map_or((None, item), |(name, rest)| (Some(name), rest));
    match expression(rest)? {
        Some(expression) => add(report, name, &expression),
        None if item.is_empty() || rest.contains(char::is_alphabetic) => {
            Ok(report.find_metric(item)?)
        }
        None => add(report, name, rest),
    }
}

/// By call path, whether an expression's inclusive values add up to more than 0 over all locations.
pub(super) fn is_positive(report: &mut Report, word: &str) -> Result<Vec<bool>> {
    let expression = expression(word)?.unwrap_or_default();
    let mut test =
        Metric::derived("choice of call paths", MetricKind::PrederivedInclusive, &expression);
    test.ghost = true;
    let test = report.add_metric(test, None)?;
    let values = report.call_tree_values(test, Places::All)?.inclusive.to_f64();
    Ok(values.into_iter().map(|value| value > 0.0).collect())
}
