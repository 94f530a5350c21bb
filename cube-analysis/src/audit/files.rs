//! Reading and writing files.

use std::collections::BTreeMap;

use cuber::{CnodeId, Result};

use super::{Finding, Kind, largest_gains, total};
use crate::document::words;
use crate::numbers;
use crate::survey::{Category, Survey, is_done_by_one};

/// The findings, and how long the average process may wait for others that access files.
pub(super) fn find(survey: &Survey) -> Result<(Vec<Finding>, f64)> {
    let definitions = survey.definitions();
    let mut by_caller = BTreeMap::<CnodeId, Vec<CnodeId>>::new();
    for call in survey.in_category(Category::Files) {
        let mut callers = definitions.call_tree().ancestors(call);
        let caller = callers.find(|&it| survey.path(it).category != Category::Files);
        by_caller.entry(caller.unwrap_or(call)).or_default().push(call);
    }
    let longest = |calls: &[CnodeId]| calls.iter().map(|&call| survey.path(call).longest).sum();
    let bounds = by_caller.iter().map(|(&caller, calls)| ((caller, calls), longest(calls)));

    let (mut findings, mut waiting) = (Vec::new(), 0.0);
    for ((caller, calls), _) in largest_gains(survey, bounds) {
        let seconds = survey.longest_of_processes(&survey.by_thread(calls)?);
        let gain = numbers::largest(&seconds);
        waiting += gain - numbers::mean(&seconds);
        let by_time = |a: &&CnodeId, b: &&CnodeId| {
            survey.path(**a).longest.total_cmp(&survey.path(**b).longest)
        };
        let Some(&main) = calls.iter().max_by(by_time) else { continue };
        let mut evidence = format!(
            "The slowest rank spends {} on files here, most of it in {}",
            words::seconds(gain),
            words::name(definitions, main)
        );
        let visits = total(survey, &["visits"], &[main])?;
        let bytes = total(survey, &["io_bytes_read", "io_bytes_written"], &[main])?;
        evidence += &match (visits > 0.0, bytes > 0.0) {
            (true, true) => {
                format!(" ({} of {}).", words::calls(visits), words::bytes(bytes / visits))
            }
            (true, false) => format!(" ({}).", words::calls(visits)),
            _ => ".".to_owned(),
        };
        let advice = if is_done_by_one(&seconds) {
            "Access files less often and in larger pieces, and let all ranks take part."
        } else {
            "Access files less often and in larger pieces, or while the computation goes on."
        };
        let ranks = survey.ranks_above(0.0, &seconds);
        findings.push(Finding::new(definitions, Kind::Io, caller, ranks, gain, evidence, advice));
    }
    Ok((findings, waiting))
}
