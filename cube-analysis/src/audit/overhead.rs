//! What the measurement of many short calls adds to the runtime.

use cuber::{Calls, CnodeId, Definitions, Flavour, Places, Result};

use super::{Finding, Kind, LEAST_SHARE};
use crate::document::words;
use crate::numbers;
use crate::pop::measured;
use crate::score::kind::region_types;
use crate::score::{Criteria, RegionType};
use crate::survey::{Category, Survey};

/// Score-P takes no longer than this to record a visit.
pub(super) const MOST_SECONDS_PER_VISIT: f64 = 3e-7;
/// A function that does next to nothing shows half the cost of a visit, and its caller has the rest.
/// A filter saves all of that or, if it is applied at run time, three quarters.
const SAVING_PER_SHORTEST: f64 = 1.7;
/// Fewer visits tell nothing about the cost of one.
const MANY_VISITS: f64 = 1e4;

/// A call path of a function that a filter should remove.
struct ShortCall {
    cnode: CnodeId,
    visits: f64,
    seconds: f64,
}

fn short_calls(survey: &Survey, visits: &[f64]) -> Vec<ShortCall> {
    let definitions = survey.definitions();
    let threads = survey.size().threads as f64;
    let longest_visit = Criteria::default().max_microseconds_per_visit * 1e-6;
    let all = survey.in_category(Category::Computation).map(|cnode| ShortCall {
        cnode,
        visits: visits[cnode.index()],
        seconds: survey.path(cnode).mean_of_threads * threads,
    });
    let mut short: Vec<_> = all
        .filter(|it| it.visits >= MANY_VISITS && it.seconds <= it.visits * longest_visit)
        .collect();
    if !short.is_empty() {
        let types = region_types(definitions);
        short.retain(|it| types[definitions.cnode(it.cnode).callee.index()] == RegionType::User);
    }
    short
}

/// The function with the most visits in all its call paths, and the one of those that has most.
fn most_called_function(definitions: &Definitions, short: &[ShortCall]) -> Option<ShortCall> {
    let region = |call: &ShortCall| definitions.cnode(call.cnode).callee.index();
    let mut by_region = vec![0.0; definitions.regions().len()];
    short.iter().for_each(|call| by_region[region(call)] += call.visits);
    let order = |call: &&ShortCall| (by_region[region(call)] as u64, call.visits as u64);
    let worst = short.iter().max_by_key(order)?;
    let seconds = short.iter().filter(|it| region(it) == region(worst)).map(|it| it.seconds).sum();
    Some(ShortCall { cnode: worst.cnode, visits: by_region[region(worst)], seconds })
}

pub(super) fn find(survey: &Survey) -> Result<Option<Finding>> {
    let Survey { report, processes, .. } = survey;
    let Some(metric) = measured(report, "visits") else { return Ok(None) };
    let visits = report.call_tree_values(metric, Places::All)?.exclusive.to_f64();
    let short = short_calls(survey, &visits);
    let definitions = survey.definitions();
    let Some(worst) = most_called_function(definitions, &short) else { return Ok(None) };

    let most_visits = short.iter().map(|it| it.visits).fold(0.0, f64::max);
    let frequent = short.iter().filter(|it| it.visits >= most_visits / 100.0);
    let shortest = frequent.map(|it| it.seconds / it.visits).fold(f64::INFINITY, f64::min);
    let per_visit = (SAVING_PER_SHORTEST * shortest).min(MOST_SECONDS_PER_VISIT);
    let all_visits: f64 = short.iter().map(|it| it.visits).sum();
    if all_visits * per_visit < LEAST_SHARE * survey.run.runtime() {
        return Ok(None);
    }
    let terms: Vec<_> = short.iter().map(|it| (it.cnode, Flavour::Exclusive)).collect();
    let by_location = report.row(metric, Calls::Paths(&terms))?.to_f64();
    let by_process =
        survey.longest_of_processes(processes.of_threads(&by_location, &mut Vec::new()));

    let mut affected: Vec<_> = short.iter().map(|it| it.cnode).collect();
    affected.extend(short.iter().filter_map(|it| definitions.call_tree().parent(it.cnode)));
    affected.sort_unstable();
    affected.dedup();
    let their_time = numbers::largest(&survey.by_thread(&affected)?);
    let gain = (numbers::largest(&by_process) * per_visit).min(their_time);

    let mut evidence = format!(
        "It is called {} times, for {} each, and recording a call costs about {}.",
        words::count(worst.visits),
        words::seconds(worst.seconds / worst.visits),
        words::seconds(per_visit),
    );
    if all_visits > 1.1 * worst.visits {
        evidence += &format!(" All short functions have {} calls.", words::count(all_visits));
    }
    let advice =
        "Make a filter with `cube score -g` and measure again: this distorts all other figures.";
    let ranks = survey.ranks_above(0.0, &by_process);
    Ok(Some(Finding::new(definitions, Kind::Filter, worst.cnode, ranks, gain, evidence, advice)))
}
