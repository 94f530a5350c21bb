//! Work that keeps other processes waiting.
//!
//! A trace tells how much waiting each burst causes. A profile only tells how far a burst's slowest
//! process is above the mean, and no more of that counts than the processes have waited.

use cube_trace::waits::WaitKind;
use cuber::{CnodeId, Paradigm, Result};

use super::delays::Delays;
use super::{Finding, Kind, largest_gains, locate};
use crate::document::words;
use crate::numbers;
use crate::survey::{Burst, Category, Survey, is_done_by_one};

const SHARE_WORK: &str = "Share this work among the ranks, or let the others go on meanwhile.";
const BALANCE: &str = "Move some of this work from the slowest ranks to the others.";
const DECOUPLE: &str =
    "Balance each iteration or, if the ranks take turns, send earlier and receive later.";

/// The findings, and the waiting of the average process that they and `waiting_for_files` explain.
pub(super) fn find(
    survey: &Survey,
    delays: Option<&Delays<'_>>,
    waiting_for_files: f64,
) -> Result<(Vec<Finding>, f64)> {
    let count = survey.masters.len() as f64;
    let runtime = survey.run.runtime();
    let in_mpi = survey.masters.iter().map(|it| it.mpi).sum::<f64>() / count;
    let at_end = survey.masters.iter().map(|it| it.idle_until(runtime).idle).sum::<f64>() / count;
    let without_known_cause = match delays {
        // A process that has ended waits in no call, unless MPI_Finalize holds it.
        Some(delays) => at_end - delays.of_kind(WaitKind::Finalize) / count,
        None => in_mpi + at_end - waiting_for_files,
    };

    let traced = |burst: Burst| {
        delays
            .map_or(0.0, |it| counted(survey, burst).map(|cnode| it.of(cnode)).sum::<f64>() / count)
    };
    let known: Vec<_> = survey.bursts.iter().map(|&(burst, _)| traced(burst)).collect();
    let suspected: Vec<_> = survey
        .bursts
        .iter()
        .zip(&known)
        .map(|(&(_, excess), known)| (excess - known).max(0.0))
        .collect();
    let credible = numbers::share(without_known_cause, numbers::sum(&suspected));
    let gains: Vec<_> =
        known.iter().zip(&suspected).map(|(known, more)| known + credible * more).collect();

    // Ranks that leave MPI_Init late are waited for, but the program is not to blame.
    let outside =
        survey.in_category(Category::Startup).chain(survey.in_category(Category::Overhead));
    let not_to_blame =
        delays.map_or(0.0, |it| outside.map(|cnode| it.of(cnode)).sum::<f64>() / count);
    let explained = numbers::sum(&gains) + waiting_for_files + not_to_blame - at_end;

    // Work that others wait for may still not decide when the run ends.
    let achievable = |(&(burst, _), gain): (&(Burst, f64), f64)| {
        let critical = delays.and_then(|it| it.on_critical_path(counted(survey, burst)));
        (burst, critical.map_or(gain, |seconds| gain.min(seconds)))
    };
    let large = largest_gains(survey, survey.bursts.iter().zip(gains).map(achievable));
    let describe = |(burst, gain)| {
        let delays = delays.filter(|_| traced(burst) >= gain / 2.0);
        describe(survey, delays, burst, gain)
    };
    Ok((large.into_iter().map(describe).collect::<Result<_>>()?, explained.max(0.0)))
}

/// The call paths whose time makes up a burst.
fn counted(survey: &Survey, burst: Burst) -> impl Iterator<Item = CnodeId> {
    burst.cnodes(survey.definitions()).filter(|&cnode| {
        let category = survey.path(cnode).category;
        category.is_work() || category == Category::Threading
    })
}

/// The masters' time in a burst.
fn by_process(survey: &Survey, burst: Burst) -> Result<Vec<f64>> {
    survey.by_master(&counted(survey, burst).collect::<Vec<_>>())
}

/// The function within a burst that holds most of its loss.
fn culprit(survey: &Survey, delays: Option<&Delays<'_>>, burst: Burst) -> Result<Burst> {
    let definitions = survey.definitions();
    if !burst.has_callees || definitions.call_tree().children(burst.top).len() == 0 {
        return Ok(burst);
    }
    let cnodes: Vec<_> = counted(survey, burst).collect();
    let mut losses = vec![0.0; definitions.cnodes().len()];
    if let Some(delays) = delays {
        cnodes.iter().for_each(|&cnode| losses[cnode.index()] = delays.of(cnode));
    } else {
        let seconds = by_process(survey, burst)?;
        let slowest = numbers::position_of_largest(&seconds);
        survey.for_each_master_row(&cnodes, |cnode, row| {
            losses[cnode.index()] = row[slowest] - survey.path(cnode).mean_of_masters;
        })?;
    }
    let deepest = locate(definitions, burst.top, |cnode| losses[cnode.index()]);
    // Work is given to ranks in functions, and not in the constructs of their threads.
    let mut upwards = std::iter::once(deepest).chain(definitions.call_tree().ancestors(deepest));
    let is_function =
        |&it: &CnodeId| it == burst.top || survey.kind(it).paradigm != Paradigm::OpenMp;
    Ok(Burst { top: upwards.find(is_function).unwrap_or(burst.top), has_callees: true })
}

fn describe(
    survey: &Survey,
    delays: Option<&Delays<'_>>,
    burst: Burst,
    gain: f64,
) -> Result<Finding> {
    let part = culprit(survey, delays, burst)?;
    let cnodes: Vec<_> = counted(survey, part).collect();
    // A trace may lead to the work of a worker, of which its master's time tells nothing.
    let seconds = if survey.path(part.top).is_parallel {
        survey.longest_of_processes(&survey.by_thread(&cnodes)?)
    } else {
        survey.by_master(&cnodes)?
    };
    let most = numbers::largest(&seconds);
    let mean = numbers::mean(&seconds);
    let slowest = survey.processes.ranks[numbers::position_of_largest(&seconds)];
    let subject = if part.has_callees { "it" } else { "its own code" };
    let longest = words::seconds(most);
    let usual = words::seconds(mean);

    let mut ranks = survey.ranks_above(mean, &seconds);
    let (kind, mut evidence, advice) = match delays {
        Some(delays) if most - mean < gain / 2.0 && !is_done_by_one(&seconds) => {
            ranks = survey.ranks_above(0.0, &delays.by_process(&cnodes)?);
            let evidence = format!(
                "The ranks spend about as long in {subject} ({usual}), but not at the same time."
            );
            (Kind::Waiting, evidence, DECOUPLE)
        }
        _ if is_done_by_one(&seconds) => (
            Kind::Serial,
            format!("Only rank {slowest} works in {subject}, for {longest}."),
            SHARE_WORK,
        ),
        _ => {
            let evidence = format!(
                "Rank {slowest} spends {longest} in {subject}, and the average rank {usual}."
            );
            (Kind::Imbalance, evidence, BALANCE)
        }
    };
    if let Some(delays) = delays {
        evidence = format!("{evidence} {}", delays.describe(&cnodes));
    }
    Ok(Finding::new(survey.definitions(), kind, part.top, ranks, gain, evidence, advice))
}
