//! Lists of ranks as users type them: `0-3,7,13-`.

use std::ops::RangeInclusive;
use std::str::FromStr;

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
