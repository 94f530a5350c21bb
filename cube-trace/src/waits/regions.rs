//! The waits that only the regions tell of: OpenMP's barriers and idle threads, and MPI's start
//! and end.

use std::collections::BTreeMap;

use cuber::{Activity, Family, Region, RegionKind, Role};

use super::found::{Found, Group, RawWait};
use super::kind::{Completion, WaitKind};
use super::mpi::{Member, add_completions, wait_for_last};
use super::recorder::{Call, ThreadId, ThreadRecord};
use crate::otf2::Findings;
use crate::{StackId, Stacks, Time, Trace, Value};

#[derive(Clone, Copy, PartialEq)]
enum Meeting {
    Init,
    Finalize,
    Barrier(WaitKind),
}

fn meeting_in(value: &Value) -> Option<Meeting> {
    let (paradigm, role) = value.code.as_ref().map_or(("", ""), |it| (&it.paradigm, &it.role));
    let kind = RegionKind::of(&Region::new(&value.name).with_role(paradigm, role));
    match (kind.activity, kind.family(), kind.role) {
        (Activity::Startup, ..) if value.name.ends_with("Finalize") => Some(Meeting::Finalize),
        (Activity::Startup, ..) => Some(Meeting::Init),
        (_, Family::Threads, Role::ImplicitBarrier) => {
            Some(Meeting::Barrier(WaitKind::ImplicitBarrier))
        }
        (_, Family::Threads, Role::Barrier) => Some(Meeting::Barrier(WaitKind::ExplicitBarrier)),
        _ => None,
    }
}

/// A thread's call of a region in which it meets others.
pub(super) struct Visit {
    meeting: Meeting,
    team: Option<u32>,
    call: Call,
    /// When it has nothing left to do: on entering, or after the last task that it runs there.
    ready: Time,
}

/// The visits of a process's threads, thread by thread and in the order of their starts.
pub(super) fn visits(
    outline: &Trace,
    findings: &Findings<'_>,
    threads: &[ThreadRecord],
    first_thread: ThreadId,
) -> Vec<Visit> {
    let stacks = findings.paths.stacks();
    let meeting = |stack| meeting_in(findings.paths.region(outline, stacks.value(stack)?));
    let meetings: Vec<_> = (0..stacks.count()).map(StackId::new).map(meeting).collect();
    let mut visits = Vec::new();
    for (id, thread) in (first_thread..).zip(threads) {
        add_visits(&mut visits, id, thread, stacks, &meetings);
    }
    visits
}

fn add_visits(
    visits: &mut Vec<Visit>,
    id: ThreadId,
    thread: &ThreadRecord,
    stacks: &Stacks,
    meetings: &[Option<Meeting>],
) {
    let mut changes = thread.teams.iter().peekable();
    let mut teams = Vec::new();
    // The positions of the visits that have not ended.
    let mut open: Vec<usize> = Vec::new();
    for (at, (time, stack)) in thread.steps.iter_from(0).enumerate() {
        let is_left =
            |&mut visit: &mut usize| stacks.height(stack) < stacks.height(visits[visit].call.stack);
        let ended: Vec<_> = std::iter::from_fn(|| open.pop_if(is_left)).collect();
        ended.into_iter().for_each(|visit| visits[visit].call.leave = time);
        let Some(meeting) = meetings[stack.index()] else { continue };
        // It has come back from a call within.
        if let Some(&visit) = open.last().filter(|&&visit| visits[visit].call.stack == stack) {
            visits[visit].ready = time;
            continue;
        }
        while let Some((_, change)) = changes.next_if(|&&(steps, _)| steps <= at) {
            match change {
                Some(team) => teams.push(*team),
                None => _ = teams.pop(),
            }
        }
        open.push(visits.len());
        let call = Call { thread: id, stack, enter: time, leave: time };
        visits.push(Visit { meeting, team: teams.last().copied(), call, ready: time });
    }
}

fn member(call: Call) -> Member {
    // Not every library lets its ranks wait in MPI_Finalize, which says nothing about the clocks.
    Member { posted: call, completing: call, is_blocking: true, needs_all: false, rank: 0 }
}

/// All threads of a team pass the same barriers, so the n-th of each is the same one.
pub(super) fn add_barriers(found: &mut Found<'_>, visits_of_process: &[Visit]) {
    let mut by_team = BTreeMap::<_, Vec<_>>::new();
    for visit in visits_of_process {
        if let (Meeting::Barrier(kind), Some(team)) = (visit.meeting, visit.team) {
            by_team.entry(team).or_default().push((kind, visit));
        }
    }
    for barriers in by_team.into_values() {
        let by_thread: Vec<_> =
            barriers.chunk_by(|a, b| a.1.call.thread == b.1.call.thread).collect();
        let count = by_thread.iter().map(|own| own.len()).max().unwrap_or(0);
        let mut meetings = Vec::new();
        for at in 0..count {
            let present = by_thread.iter().filter_map(|own| own.get(at));
            let visits = present.clone().map(|&(_, visit)| visit);
            let last_to_enter = visits.clone().max_by_key(|visit| visit.call.enter);
            let last_ready = visits.max_by_key(|visit| visit.ready);
            let Some((last_to_enter, last_ready)) = last_to_enter.zip(last_ready) else { break };
            for &(kind, visit) in present {
                // The thread that runs the last task may have waited for that to be created.
                let causer = if visit.call.thread == last_ready.call.thread {
                    last_to_enter.call
                } else {
                    Call { enter: last_ready.ready, ..last_ready.call }
                };
                found.add_wait(kind, visit.call, causer);
            }
            meetings.push(last_ready.ready);
        }
        let members = by_thread.iter().map(|own| own[0].1.call.thread).collect();
        found.groups.push(Group { members, is_team: true, meetings });
    }
}

pub(super) fn add_start_and_end(found: &mut Found<'_>, visits_by_process: &[Vec<Visit>]) {
    let members = |meeting| -> Vec<_> {
        let first =
            |visits: &Vec<Visit>| Some(visits.iter().find(|it| it.meeting == meeting)?.call);
        visits_by_process.iter().filter_map(first).map(member).collect()
    };
    let starting = members(Meeting::Init);
    add_completions(found, Completion::Init, &starting);
    let first_end = starting.iter().map(|it| it.completing.leave).min();
    let everyone = (0..visits_by_process.len() as u32).collect();
    found.groups.push(Group {
        members: everyone,
        is_team: false,
        meetings: Vec::from_iter(first_end),
    });

    let ending = members(Meeting::Finalize);
    wait_for_last(found, WaitKind::Finalize, &ending, &ending);
}

/// A worker is idle whenever it is in no region while its master is in one.
pub(super) fn add_idling(found: &mut Found<'_>, master: ThreadId, worker: ThreadId) {
    let steps_of = |id: ThreadId| &found.threads[id as usize].steps;
    let Some(lifetime) = steps_of(master).lifetime() else { return };
    let busy = steps_of(worker).stretches(lifetime.clone()).filter(|it| it.1 != StackId::EMPTY);
    let mut idle = Vec::new();
    let mut start = lifetime.start;
    for next in busy.map(|(stretch, _)| stretch).chain(std::iter::once(lifetime.end..lifetime.end))
    {
        if start < next.start {
            let call =
                Call { thread: worker, stack: StackId::EMPTY, enter: start, leave: next.start };
            idle.push(RawWait::new(WaitKind::IdleThreads, call, next.start, master));
        }
        start = next.end;
    }
    found.thread(worker).waits.extend(idle);
}
