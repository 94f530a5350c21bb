//! The forward pass over the events, and the backward pass over the waits.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use cuber::{Activity, CnodeId, Family, Paradigm, RegionKind, Report, parallel};
use hashbrown::HashMap;

use super::found::{Found, Group, RawWait, Thread};
use super::kind::WaitKind;
use super::mpi::Matcher;
use super::recorder::{Recorder, ThreadId};
use super::results::{Cause, WaitSite, WaitStates};
use super::sites::{Accounts, Site};
use super::steps::Steps;
use super::{critical_path, delay, order, regions, report, unanalysed};
use crate::otf2::{Archive, Findings};
use crate::profile::{Joined, Sums, join_processes};
use crate::warnings::Warnings;
use crate::window::Window;
use crate::{Profiler, Result, StackId, Trace};

/// What the forward pass leaves.
pub(crate) struct Settled {
    profiler: Profiler,
    sums: Sums,
    threads: Vec<Thread>,
    groups: Vec<Group>,
}

fn all_threads(archive: &Archive<'_>) -> Vec<Thread> {
    let mut threads = Vec::new();
    for (process, locations) in (0..).zip(archive.processes()) {
        threads.extend(locations.iter().map(|location| Thread {
            container: location.container,
            process,
            steps: Steps::default(),
            waits: Vec::new(),
            waiting: Steps::default(),
            receives: Vec::new(),
            completions: HashMap::new(),
        }));
    }
    threads
}

/// Takes over the steps of all threads, and finds the waits that the regions tell of.
fn add_regions(
    found: &mut Found<'_>,
    processes: &mut [(Findings<'_>, Recorder<'_>)],
    cores: NonZeroUsize,
) -> Result<()> {
    let of_process = |(findings, recorder): &(Findings<'_>, Recorder<'_>)| {
        Ok(regions::visits(found.outline, findings, &recorder.threads, recorder.first_thread))
    };
    let visits = parallel::map(cores, processes, of_process)?;
    regions::add_start_and_end(found, &visits);
    for ((_, recorder), visits) in processes.iter_mut().zip(visits) {
        regions::add_barriers(found, &visits);
        let master = recorder.first_thread;
        for (id, record) in (master..).zip(std::mem::take(&mut recorder.threads)) {
            found.thread(id).steps = record.steps;
            // A worker has done nothing before it joins its first team.
            if id != master && record.teams.first().is_some_and(|&(steps, _)| steps == 0) {
                regions::add_idling(found, master, id);
            }
        }
    }
    Ok(())
}

/// For each stack of a trace, the first that has the same call path. A worker has stacks of its own.
fn first_alike(outline: &Trace, profiler: &Profiler) -> Vec<StackId> {
    let mut firsts = HashMap::new();
    let all = (0..outline.stacks().count()).map(StackId::new);
    all.map(|stack| *firsts.entry(profiler.cnode(stack)).or_insert(stack)).collect()
}

/// Reads the events, and finds the waits.
pub(crate) fn find(archive: &Archive<'_>, cores: NonZeroUsize) -> Result<(Trace, Settled)> {
    let mut found = Found {
        outline: archive.outline(),
        threads: all_threads(archive),
        groups: Vec::new(),
        warnings: Warnings::default(),
    };
    let mut matcher = Matcher::new(archive);
    let next_thread = Cell::new(0);
    let new_recorder = |locations: &[_]| {
        let first = next_thread.replace(next_thread.get() + locations.len() as ThreadId);
        Recorder::new(archive, locations, first)
    };
    let mut processes = archive.read_in_rounds(cores, new_recorder, |_, findings, recorder| {
        matcher.collect(&mut found, (findings, recorder), false);
        Ok(())
    })?;
    let end = processes.iter().map(|(findings, _)| findings.end).max().unwrap_or(0);
    for (findings, recorder) in &mut processes {
        recorder.finish(end);
        matcher.collect(&mut found, (findings, recorder), true);
    }
    matcher.finish(&mut found);
    add_regions(&mut found, &mut processes, cores)?;

    let (findings, sums): (Vec<_>, Vec<_>) =
        processes.into_iter().map(|(findings, recorder)| (findings, recorder.sums)).unzip();
    let Joined { mut outline, sums, stacks } =
        join_processes(archive, Window::default(), &findings, sums)?;
    outline.warnings.merge(&found.warnings);
    matcher.in_flight.warn_of_unpaired(&mut outline, |end| end.posted.time);
    let profiler = Profiler::new(&outline)?;
    let alike = first_alike(&outline, &profiler);
    let locked: Vec<_> = found.threads.iter_mut().map(Mutex::new).collect();
    parallel::map(cores, &locked, |thread| {
        let mut thread = thread.lock().unwrap_or_else(PoisonError::into_inner);
        let of_process = &stacks[thread.process as usize];
        thread.settle(|stack| alike[of_process[stack.index()].index()]);
        Ok(())
    })?;
    Ok((outline, Settled { profiler, sums, threads: found.threads, groups: found.groups }))
}

/// Those that have occurred, and all others of the paradigms that the program uses.
fn possible_kinds(profiler: &Profiler, occurring: &[WaitKind]) -> Vec<WaitKind> {
    let regions = RegionKind::of_all(profiler.definitions());
    let uses_mpi = regions.iter().any(|it| it.family() == Family::Processes);
    let uses_openmp = regions.iter().any(|it| it.paradigm == Paradigm::OpenMp);
    let is_possible = |kind: &WaitKind| {
        let is_used = if kind.is_mpi() { uses_mpi } else { uses_openmp };
        is_used || occurring.contains(kind)
    };
    WaitKind::ALL.into_iter().filter(is_possible).collect()
}

/// For each stack, whether it ends in a call that communicates.
fn mpi_calls(outline: &Trace, profiler: &Profiler) -> Vec<bool> {
    let definitions = profiler.definitions();
    let kinds = RegionKind::of_all(definitions);
    let activity = |cnode| kinds[definitions.cnode(cnode).callee.index()].activity;
    let all = (0..outline.stacks().count()).map(StackId::new);
    all.map(|stack| profiler.cnode(stack).map(activity) == Some(Activity::Communication)).collect()
}

/// Explains the waits, and makes the report.
pub(crate) fn conclude(outline: Trace, settled: Settled, name: &Path) -> Result<WaitStates> {
    let Settled { profiler, sums, mut threads, groups } = settled;
    let order = order::by_end(&threads);
    order::find_last_meetings(&mut threads, &groups, &order);
    let accounts = Accounts::new(&threads);
    let is_mpi_call = mpi_calls(&outline, &profiler);
    let account_of = |wait: &RawWait| accounts.of(wait.kind, wait.stack);
    let costs = delay::charge(&mut threads, &order, &is_mpi_call, accounts.kinds.len(), account_of);
    let critical_path = critical_path::find(&outline, &threads);

    let mut found = report::Sums::new(&profiler, &possible_kinds(&profiler, &accounts.kinds));
    found.add_waits(&threads);
    found.add_costs(&threads, &costs, &accounts.kinds);
    found.add_critical_path(&threads, &critical_path);
    let mut cells = sums.into_cells(&profiler, &outline);
    found.add_to(&mut cells, outline.ticks_per_second())?;
    let report = Report::from_cells(name, found.definitions, cells);

    let seconds = |ticks: f64| ticks / outline.ticks_per_second();
    let location = |thread: usize| profiler.location(threads[thread].container);
    let describe = |(account, site): (usize, &Site)| {
        let cause = |(&(thread, stack), sums): (&(ThreadId, StackId), &Vec<f64>)| {
            Some(Cause {
                cnode: profiler.cnode(stack).unwrap_or(CnodeId::new(0)),
                location: location(thread as usize)?,
                seconds: seconds(sums[account] + sums[accounts.kinds.len() + account]),
            })
        };
        let mut causes: Vec<_> =
            costs.iter().filter_map(cause).filter(|it| it.seconds > 0.0).collect();
        causes.sort_by(|a, b| {
            b.seconds.total_cmp(&a.seconds).then((a.cnode, a.location).cmp(&(b.cnode, b.location)))
        });
        let waiter =
            |&(thread, ticks): &(usize, i64)| Some((location(thread)?, seconds(ticks as f64)));
        let waiters: Vec<_> = site.by_thread.iter().filter_map(waiter).collect();
        WaitSite {
            kind: site.kind,
            cnode: profiler.cnode(site.stack),
            count: site.count,
            seconds: waiters.iter().map(|it| it.1).sum(),
            waiters,
            causes,
        }
    };
    let largest = accounts.sites.iter().enumerate().map(describe).collect();
    Ok(WaitStates {
        unanalysed: unanalysed::find(&report)?,
        report: Arc::new(report),
        largest,
        warnings: outline.warnings().to_vec(),
        files: outline.files().to_vec(),
        ticks_per_second: outline.ticks_per_second(),
        positions: threads.iter().map(|it| it.container).zip(0..).collect(),
        threads: threads.into_iter().map(|it| (it.container, it.waits)).collect(),
        critical_path,
        profiler,
    })
}
