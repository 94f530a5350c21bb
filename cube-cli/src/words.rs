//! The values of options as users type them: lists, ranges and percentages.

use std::ops::RangeInclusive;
use std::str::FromStr;

use cuber::{Definitions, Id};

/// Finds the commas of a list, apart from those inside an expression's brackets.
fn separator() -> impl FnMut(char) -> bool {
    let mut depth = 0;
    move |c| {
        depth += i32::from(matches!(c, '(' | '{' | '[')) - i32::from(matches!(c, ')' | '}' | ']'));
        c == ',' && depth <= 0
    }
}

/// The items of a list, without spaces around them.
pub(crate) fn split_list(list: &str) -> impl Iterator<Item = &str> {
    list.split(separator()).map(str::trim).filter(|item| !item.is_empty())
}

/// Like [`split_list`], but a metric's unique name stays whole. The longest name wins.
///
/// An empty list is one empty name, so that an empty variable in a script does not choose a default.
pub(crate) fn split_metrics<'a>(definitions: &Definitions, mut list: &'a str) -> Vec<&'a str> {
    let mut items = Vec::new();
    while !list.is_empty() {
        let name_at = |text: &'a str| {
            let names = definitions.metrics().map(|id| definitions.metric(id).name.as_str());
            let splits = names.filter_map(|name| {
                let after = text.strip_prefix(name)?.trim_start();
                let rest = if after.is_empty() { after } else { after.strip_prefix(',')? };
                Some((&text[..name.len()], rest))
            });
            splits.max_by_key(|(name, _)| name.len())
        };
        let (item, rest) =
            name_at(list).or_else(|| name_at(list.trim_start())).unwrap_or_else(|| {
                let (item, rest) = list.split_once(separator()).unwrap_or((list, ""));
                (item.trim(), rest)
            });
        items.extend((!item.is_empty()).then_some(item));
        list = rest;
    }
    if items.is_empty() { vec![""] } else { items }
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

    /// The first id in the list that is not below `count`.
    pub(crate) fn first_beyond(&self, count: usize) -> Option<usize> {
        self.0.iter().find(|range| *range.end() >= count).map(|range| count.max(*range.start()))
    }
}

/// Ranks and ranges, which may be open: `0-3,7,13-`.
#[derive(Clone, Debug)]
pub(crate) struct Ranks(Vec<RangeInclusive<i64>>);

impl Ranks {
    pub(crate) fn contains(&self, rank: i64) -> bool {
        self.0.iter().any(|range| range.contains(&rank))
    }
}

impl FromStr for Ranks {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bound = |word: &str, open| {
            if word.trim().is_empty() { Some(open) } else { word.trim().parse().ok() }
        };
        let range = |item: &str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let range = bound(first, 0)?..=bound(last, i64::MAX)?;
            (item.contains(|c: char| c.is_ascii_digit()) && !range.is_empty()).then_some(range)
        };
        let wrong = |item| format!("'{item}' is not a rank or a range such as 0-3 or 13-");
        text.split(',')
            .map(|item| range(item).ok_or_else(|| wrong(item)))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

/// A percentage of 0 or more, with or without its `%`.
pub(crate) fn percent(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').trim_end().parse().ok();
    let number = number.filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or_else(|| format!("'{text}' is no percentage, such as 5%"))
}

/// A [`percent`] of a whole, so at most 100.
pub(crate) fn share_in_percent(text: &str) -> Result<f64, String> {
    let share = percent(text).ok().filter(|&share| share <= 100.0);
    share.ok_or_else(|| format!("'{text}' is no percentage from 0 to 100"))
}
