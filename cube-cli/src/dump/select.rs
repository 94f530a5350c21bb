//! The words that choose metrics and call paths.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use cuber::{CnodeId, MetricId, Report};
use regex::Regex;

use super::expressions::{self, metric};
use crate::Result;
use crate::lookup::visible_metrics;
use crate::words::IdList;

/// The metrics that the items of a list name, in order. With `all`, every visible one.
pub(crate) fn metrics(report: &mut Report, items: &[&str]) -> Result<Vec<MetricId>> {
    let named = items.iter().filter(|&&item| item != "all").map(|item| metric(report, item));
    let named = named.collect::<Result<Vec<_>>>()?;
    Ok(if items.contains(&"all") { visible_metrics(report.definitions()).collect() } else { named })
}

#[derive(Clone, Debug)]
pub(crate) enum CallPaths {
    All,
    Ids(IdList),
    Leaves,
    /// Those whose depth is in this range.
    Level(Range<u64>),
    Name(Regex),
    /// CubePL, or the name of a file that holds it.
    Expression(String),
    /// By call path, the outcome of an expression.
    Marked(Vec<bool>),
}

/// The depths that a text such as `level<=2` allows.
fn levels(text: &str) -> Option<Range<u64>> {
    let comparison = text.strip_prefix("level")?;
    let (operator, number) = comparison.split_at(comparison.find(|c: char| c.is_ascii_digit())?);
    let level = u64::from(number.trim().parse::<u32>().ok()?);
    match operator.trim() {
        "<" => Some(0..level),
        "<=" => Some(0..level + 1),
        "=" | "==" => Some(level..level + 1),
        ">=" => Some(level..u64::MAX),
        ">" => Some(level + 1..u64::MAX),
        _ => None,
    }
}

impl FromStr for CallPaths {
    type Err = String;

    /// The one place where the text of `-c` becomes a choice.
    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(pattern) = text.strip_prefix("name=/").and_then(|rest| rest.strip_suffix('/')) {
            return Regex::new(pattern).map(Self::Name).map_err(|error| error.to_string());
        }
        match text {
            "all" => Ok(Self::All),
            "roots" => Ok(Self::Level(0..1)),
            "leafs" | "leaves" => Ok(Self::Leaves),
            _ => (levels(text).map(Self::Level))
                .or_else(|| text.parse().ok().map(Self::Ids))
                .or_else(|| {
                    let is_cubepl = expressions::is_expression(text) || Path::new(text).is_file();
                    is_cubepl.then(|| Self::Expression(text.to_owned()))
                })
                .ok_or_else(|| {
                    format!(
                        "syntax error in '{text}'; expected all, roots, leaves, ids such as 0,3,5-10, \
                         level=N (or <, <=, >, >=), name=/REGEX/ or CubePL"
                    )
                }),
        }
    }
}

impl CallPaths {
    /// Evaluates an expression, which adds a hidden metric to the report.
    pub(crate) fn evaluated(&self, report: &mut Report) -> Result<Self> {
        let Self::Expression(word) = self else { return Ok(self.clone()) };
        expressions::is_positive(report, word).map(Self::Marked)
    }

    /// A list of ids keeps its own order, and every other choice that of `candidates`.
    pub(crate) fn among(
        &self,
        report: &Report,
        candidates: impl Iterator<Item = CnodeId>,
    ) -> Result<Vec<CnodeId>> {
        let definitions = report.definitions();
        let tree = definitions.call_tree();
        Ok(match self {
            Self::All => candidates.collect(),
            Self::Ids(list) => list.below(definitions.cnodes().len()),
            Self::Leaves => candidates.filter(|&id| tree.children(id).len() == 0).collect(),
            Self::Level(levels) => {
                let depths = tree.depths();
                candidates.filter(|id| levels.contains(&depths[id.index()].into())).collect()
            }
            Self::Marked(marks) => candidates.filter(|id| marks[id.index()]).collect(),
            Self::Expression(_) => unreachable!("an expression is evaluated first"),
            Self::Name(pattern) => {
                candidates.filter(|&id| pattern.is_match(definitions.cnode_name(id))).collect()
            }
        })
    }
}
