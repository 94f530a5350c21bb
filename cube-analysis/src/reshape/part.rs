//! A report of some of the ranks.

use std::ops::Range;
use std::sync::Arc;

use cuber::{Group, Report, Result};

use super::source::Reshaped;
use crate::combine::only_groups;
use crate::{CREATING_GROUP, invalid};

/// What becomes of the ranks that [`part`] does not keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OtherRanks {
    /// They leave the system tree.
    Remove,
    /// They stay, with ` <VOID>` after their names and no values but `visits`. The metric
    /// `imbalance`, which compares all ranks, is switched off.
    Void,
}

/// Keeps the location groups whose rank `keep` accepts.
///
/// An accelerator goes with the process that created it.
pub fn part(input: &Arc<Report>, keep: impl Fn(i64) -> bool, others: OtherRanks) -> Result<Report> {
    let before = input.definitions();
    let ranks: hashbrown::HashMap<&str, i64> =
        before.groups().map(|id| (before.group(id).name, before.group(id).rank)).collect();
    let rank_of = |id| {
        let creator = before.attribute(id, CREATING_GROUP).and_then(|name| ranks.get(name));
        creator.map_or(before.group(id).rank, |&rank| rank)
    };
    let kept: Vec<bool> = before.groups().map(|id| keep(rank_of(id))).collect();
    if !kept.contains(&true) {
        return Err(invalid("it has none of the chosen ranks").in_file(input.path()));
    }
    if others == OtherRanks::Remove {
        return only_groups(input, &kept);
    }
    let mut definitions = before.clone();
    for id in before.groups().filter(|id| !kept[id.index()]) {
        let Group { name, rank, kind, .. } = before.group(id);
        definitions.set_group(id, Group::new(&format!("{name} <VOID>"), rank, kind));
    }
    if let Some(imbalance) = definitions.find_metric("imbalance") {
        definitions.metric_mut(imbalance).val = "VOID".into();
    }
    let mut source = Reshaped::new(input);
    for id in before.locations().filter(|&id| !kept[before.group_of(id).index()]) {
        match source.voided.last_mut() {
            Some(Range { end, .. }) if *end == id.index() => *end += 1,
            _ => source.voided.push(id.index()..id.index() + 1),
        }
    }
    Ok(source.into_report(definitions))
}
