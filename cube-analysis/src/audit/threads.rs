//! What keeps the threads of a process from working: serial code, imbalance and synchronisation.

use std::ops::Range;

use cuber::{CnodeId, LocationId, Result, Role};

use super::{Finding, Kind, largest_gains, locate};
use crate::document::words;
use crate::numbers;
use crate::pop::Awaited;
use crate::size::Processes;
use crate::survey::{Burst, Category, Subtrees, Survey, is_done_by_one};

pub(crate) const SCHEDULE: &str =
    "Give the threads equal work, as with a dynamic schedule or smaller tasks.";

pub(crate) const SHORTEN_LOCK: &str =
    "Do less under this lock, or let each thread keep a result of its own.";

fn parallelise(survey: &Survey) -> &'static str {
    if survey.size().processes == 1 {
        return "Run this on all threads.";
    }
    "Run this on all threads, or use more ranks with fewer threads each."
}

pub(super) fn find(survey: &Survey) -> Result<Vec<Finding>> {
    let has_workers = survey.processes.threads.len() > survey.processes.teams.len();
    if !has_workers {
        return Ok(Vec::new());
    }
    if survey.parallel_regions.is_empty() {
        return without_openmp(survey);
    }
    let mut findings = serial_parts(survey)?;
    for (region, gain) in largest_gains(survey, survey.parallel_regions.iter().copied()) {
        findings.push(imbalance(survey, region, gain)?);
    }
    let beyond_imbalance = |&(region, imbalance): &(CnodeId, f64)| {
        let waiting = synchronisation(survey, region).map(|cnode| survey.path(cnode).wall());
        (region, waiting.sum::<f64>() - imbalance)
    };
    for (region, gain) in
        largest_gains(survey, survey.parallel_regions.iter().map(beyond_imbalance))
    {
        findings.extend(waiting(survey, region, gain)?);
    }
    Ok(findings)
}

fn serial_parts(survey: &Survey) -> Result<Vec<Finding>> {
    let definitions = survey.definitions();
    let is_boundary = |cnode| {
        let path = survey.path(cnode);
        path.is_parallel || matches!(path.category, Category::Mpi | Category::Startup)
    };
    let own = |cnode| {
        let path = survey.path(cnode);
        let is_serial = path.category == Category::Computation && !path.is_parallel;
        if is_serial { path.mean_of_masters } else { 0.0 }
    };
    let bursts = Subtrees::between(definitions, is_boundary).bursts;
    let mut by_top = vec![0.0; bursts.len()];
    definitions.cnodes().for_each(|cnode| by_top[bursts[cnode.index()].top.index()] += own(cnode));
    let team_size = survey.size().threads as f64 / survey.size().processes as f64;
    let idle_share = 1.0 - 1.0 / team_size;
    let gains = bursts.iter().zip(by_top).map(|(&burst, seconds)| (burst, idle_share * seconds));

    let describe = |(mut burst, gain): (Burst, f64)| {
        if burst.has_callees {
            burst.top = locate(definitions, burst.top, own);
        }
        let cnodes: Vec<_> = burst.cnodes(definitions).filter(|&cnode| own(cnode) > 0.0).collect();
        let seconds = survey.by_master(&cnodes)?;
        let evidence = format!(
            "{} runs on one thread of {team_size:.0}, for up to {}.",
            if burst.has_callees { "It" } else { "Its own code" },
            words::seconds(numbers::largest(&seconds)),
        );
        let ranks = survey.ranks_above(0.0, &seconds);
        Ok(Finding::new(
            definitions,
            Kind::Serial,
            burst.top,
            ranks,
            gain,
            evidence,
            parallelise(survey),
        ))
    };
    largest_gains(survey, gains).into_iter().map(describe).collect()
}

fn imbalance(survey: &Survey, region: CnodeId, gain: f64) -> Result<Finding> {
    let definitions = survey.definitions();
    let work_in = |top| -> Vec<_> {
        let subtree = definitions.call_tree().subtree(top);
        subtree.filter(|&cnode| survey.path(cnode).category.keeps_team_waiting()).collect()
    };
    let teams = &survey.processes.teams;
    let cnodes = work_in(region);
    let by_thread = survey.by_thread(&cnodes)?;
    let excess = |own: &[f64]| numbers::largest(own) - numbers::mean(own);
    let excesses: Vec<_> = teams.iter().map(|team| excess(&by_thread[team.clone()])).collect();

    // The team that loses most shows where.
    let team = teams[numbers::position_of_largest(&excesses)].clone();
    let busiest = team.start + numbers::position_of_largest(&by_thread[team.clone()]);
    let mut losses = vec![0.0; definitions.cnodes().len()];
    survey.for_each_row(&cnodes, |cnode, row| {
        losses[cnode.index()] = row[busiest] - numbers::mean(&row[team.clone()]);
    })?;
    let cnode = locate(definitions, region, |cnode| losses[cnode.index()]);
    let by_thread = if cnode == region { by_thread } else { survey.by_thread(&work_in(cnode))? };

    let seconds = &by_thread[team];
    let thread = words::location(definitions, survey.processes.threads[busiest]);
    let longest = words::seconds(by_thread[busiest]);
    let (kind, evidence, advice) = if is_done_by_one(seconds) {
        let evidence =
            format!("One thread of {} works here, for {longest} on {thread}.", seconds.len());
        (Kind::Serial, evidence, parallelise(survey))
    } else {
        let usual = words::seconds(numbers::mean(seconds));
        let evidence = format!(
            "The busiest thread ({thread}) works {longest} here, and its team's average {usual}."
        );
        (Kind::Imbalance, evidence, SCHEDULE)
    };
    Ok(Finding::new(
        definitions,
        kind,
        cnode,
        survey.ranks_above(0.0, &excesses),
        gain,
        evidence,
        advice,
    ))
}

/// Other threads, such as POSIX threads, have no parallel regions.
fn without_openmp(survey: &Survey) -> Result<Vec<Finding>> {
    let mut findings = imbalance_without_openmp(survey)?;
    if survey.run.masters_join() {
        findings.extend(serial_parts(survey)?);
    }
    let is_lock = |&cnode: &CnodeId| survey.path(cnode).waits_for == Some(Awaited::Lock);
    let locks = survey.in_category(Category::Threading).filter(is_lock);
    for (lock, gain) in largest_gains(survey, locks.map(|it| (it, survey.path(it).wall()))) {
        findings.extend(waiting(survey, lock, gain)?);
    }
    Ok(findings)
}

/// The threads may have different jobs. So a function is judged
/// among the threads that share it, and only as far as their whole work differs too.
fn imbalance_without_openmp(survey: &Survey) -> Result<Vec<Finding>> {
    let definitions = survey.definitions();
    let work: Vec<_> = survey.in_category(Category::Computation).collect();
    let above_mean = |&cnode: &CnodeId| {
        let path = survey.path(cnode);
        (cnode, path.longest - path.mean_of_threads)
    };
    let candidates = largest_gains(survey, work.iter().map(above_mean));
    if candidates.is_empty() {
        return Ok(Vec::new());
    }
    let by_process = survey.by_slices(|execution, slice| {
        let Processes { threads, teams, .. } = slice.processes;
        let mut all_work = vec![0.0; threads.len()];
        let mut rows = vec![Vec::new(); candidates.len()];
        execution.for_each_row(slice, &work, |cnode, row| {
            numbers::add(&mut all_work, row);
            if let Some(at) = candidates.iter().position(|candidate| candidate.0 == cnode) {
                rows[at] = row.to_vec();
            }
        })?;
        let of_team = |team: &Range<usize>| -> Vec<_> {
            let share = |seconds: &Vec<f64>| {
                SharedWork::of(
                    &threads[team.clone()],
                    &seconds[team.clone()],
                    &all_work[team.clone()],
                )
            };
            rows.iter().map(share).collect()
        };
        Ok(teams.iter().map(of_team).collect())
    })?;

    let mut findings = Vec::new();
    for (at, &(cnode, _)) in candidates.iter().enumerate() {
        let shares: Vec<_> = by_process.iter().map(|shares| &shares[at]).collect();
        let gains: Vec<_> = shares.iter().map(|share| share.gain).collect();
        let worst = shares[numbers::position_of_largest(&gains)];
        let evidence = format!(
            "The busiest thread ({}) works {} here, and the average one {}.",
            words::location(definitions, worst.busiest),
            words::seconds(worst.longest),
            words::seconds(worst.mean),
        );
        let ranks = survey.ranks_above(0.0, &gains);
        let gain = numbers::mean(&gains);
        findings.push(Finding::new(
            definitions,
            Kind::Imbalance,
            cnode,
            ranks,
            gain,
            evidence,
            SCHEDULE,
        ));
    }
    Ok(findings)
}

/// One function on those threads of a process that run it.
struct SharedWork {
    busiest: LocationId,
    longest: f64,
    mean: f64,
    gain: f64,
}

impl SharedWork {
    fn of(team: &[LocationId], seconds: &[f64], all_work: &[f64]) -> Self {
        let busiest = numbers::position_of_largest(seconds);
        let sharing = seconds.iter().filter(|&&it| it > 0.0).count().max(1) as f64;
        let longest = seconds[busiest];
        let mean = numbers::sum_where_positive(seconds, seconds) / sharing;
        let mean_of_all_work = numbers::sum_where_positive(all_work, seconds) / sharing;
        let gain = (longest - mean).min(all_work[busiest] - mean_of_all_work);
        Self { busiest: team[busiest], longest, mean, gain: gain.max(0.0) }
    }
}

fn synchronisation(survey: &Survey, region: CnodeId) -> impl Iterator<Item = CnodeId> {
    let subtree = survey.definitions().call_tree().subtree(region);
    subtree.filter(|&cnode| survey.path(cnode).category == Category::Threading)
}

/// The waiting in a parallel region that the threads' totals of work do not explain.
fn waiting(survey: &Survey, region: CnodeId, gain: f64) -> Result<Option<Finding>> {
    let definitions = survey.definitions();
    let seconds = |cnode: &CnodeId| survey.path(*cnode).wall();
    let is_barrier =
        |&cnode: &CnodeId| matches!(survey.kind(cnode).role, Role::Barrier | Role::ImplicitBarrier);
    // Imbalance explains the waiting at barriers first.
    let by_seconds = |a: &CnodeId, b: &CnodeId| seconds(a).total_cmp(&seconds(b));
    let other = synchronisation(survey, region).filter(|it| !is_barrier(it)).max_by(by_seconds);
    let longest = synchronisation(survey, region).max_by(by_seconds);
    let Some(site) = other.filter(|it| seconds(it) >= gain / 2.0).or(longest) else {
        return Ok(None);
    };

    let caller = definitions.call_tree().parent(site).unwrap_or(site);
    let (cause, advice) = match survey.kind(site).role {
        Role::Barrier | Role::ImplicitBarrier => (
            caller,
            "Either the slowest thread changes, or the visits are too short: schedule dynamically, or \
            put more work between barriers.",
        ),
        Role::TaskWait | Role::TaskCreate => {
            (caller, "Use fewer and larger tasks, or wait for them later.")
        }
        _ => (site, SHORTEN_LOCK),
    };
    let evidence = format!(
        "The average thread spends {} in {}, which unequal totals of work do not explain.",
        words::seconds(seconds(&site)),
        words::name(definitions, site),
    );
    let ranks = survey.ranks_above(0.0, &survey.longest_of_processes(&survey.by_thread(&[site])?));
    Ok(Some(Finding::new(definitions, Kind::Waiting, cause, ranks, gain, evidence, advice)))
}
