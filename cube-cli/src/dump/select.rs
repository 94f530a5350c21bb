//! The words that choose metrics, call paths and locations.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use cuber::{CnodeId, Definitions, Id, MetricId, Report};
use regex::Regex;

use super::expressions::{self, metric};
use crate::Result;

/// Splits a list at its commas, apart from those inside an expression's brackets.
pub(crate) fn split_list(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends_item = move |c| {
        depth += i32::from(matches!(c, '(' | '{' | '[')) - i32::from(matches!(c, ')' | '}' | ']'));
        c == ',' && depth <= 0
    };
    list.split(ends_item).map(str::trim).filter(|item| !item.is_empty())
}

/// The metrics that the items of a list name, in order. With `all`, every visible one.
pub(crate) fn metrics(report: &mut Report, items: &[&str]) -> Result<Vec<MetricId>> {
    let named = items.iter().filter(|&&item| item != "all").map(|item| metric(report, item));
    let named = named.collect::<Result<Vec<_>>>()?;
    Ok(if items.contains(&"all") { visible_metrics(report.definitions()).collect() } else { named })
}

pub(crate) fn visible_metrics(definitions: &Definitions) -> impl Iterator<Item = MetricId> {
    definitions.metric_tree().preorder().filter(|&id| !definitions.metric(id).ghost)
}

/// Ids and ranges such as `0,3,5-10`. Order and repeats count.
#[derive(Clone, Debug)]
pub(crate) struct IdList(Vec<RangeInclusive<usize>>);

impl FromStr for IdList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |item: &str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let range = first.trim().parse().ok()?..=last.trim().parse().ok()?;
            (!range.is_empty()).then_some(range)
        };
        let ranges: Option<Vec<_>> = split_list(text).map(range).collect();
        let ranges = ranges.filter(|ranges| !ranges.is_empty());
        ranges.map(Self).ok_or_else(|| format!("'{text}' is no list of ids such as 0,3,5-10"))
    }
}

impl IdList {
    /// Leaves out the ids from `count` on.
    pub(crate) fn below<I: Id>(&self, count: usize) -> Vec<I> {
        let numbers = self.0.iter().flat_map(|range| range.clone().take_while(|&at| at < count));
        numbers.map(I::from_index).collect()
    }

    /// The first id or range of which nothing is below `count`.
    pub(crate) fn first_beyond(&self, count: usize) -> Option<usize> {
        self.0.iter().map(|range| *range.start()).find(|&start| start >= count)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum CallPaths {
    All,
    Ids(IdList),
    Leaves,
    /// Those whose depth compares so with this one.
    Level(Ordering, u32),
    Name(Regex),
    /// CubePL, or the name of a file that holds it.
    Expression(String),
    /// By call path, the outcome of an expression.
    Marked(Vec<bool>),
}

impl FromStr for CallPaths {
    type Err = String;

    /// The one place where the text of `-c` becomes a choice.
    fn from_str(text: &str) -> Result<Self, String> {
        let level = |(prefix, ordering)| {
            Some(Self::Level(ordering, text.strip_prefix(prefix)?.trim().parse().ok()?))
        };
        let levels = [
            ("level<", Ordering::Less),
            ("level=", Ordering::Equal),
            ("level>", Ordering::Greater),
        ];
        if let Some(pattern) = text.strip_prefix("name=/").and_then(|rest| rest.strip_suffix('/')) {
            return Regex::new(pattern).map(Self::Name).map_err(|error| error.to_string());
        }
        match text {
            "all" => Ok(Self::All),
            "roots" => Ok(Self::Level(Ordering::Equal, 0)),
            "leafs" | "leaves" => Ok(Self::Leaves),
            _ => (levels.into_iter().find_map(level))
                .or_else(|| text.parse().ok().map(Self::Ids))
                .or_else(|| {
                    let is_cubepl = expressions::is_expression(text) || Path::new(text).is_file();
                    is_cubepl.then(|| Self::Expression(text.to_owned()))
                })
                .ok_or_else(|| {
                    format!(
                        "'{text}' chooses no call paths; expected all, roots, leaves, ids such as \
                         0,3,5-10, level=N, level<N, level>N, name=/REGEX/ or CubePL"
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
            Self::Level(ordering, level) => {
                let depths = tree.depths();
                candidates.filter(|id| depths[id.index()].cmp(level) == *ordering).collect()
            }
            Self::Marked(marks) => candidates.filter(|id| marks[id.index()]).collect(),
            Self::Expression(_) => unreachable!("an expression is evaluated first"),
            Self::Name(pattern) => {
                candidates.filter(|&id| pattern.is_match(definitions.cnode_name(id))).collect()
            }
        })
    }
}
