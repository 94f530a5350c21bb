//! The order of all waits, and when the two threads of each had last synchronised.

use hashbrown::HashMap;

use super::found::{Group, RawWait, Thread};
use super::kind::WaitKind;
use super::recorder::ThreadId;
use crate::Time;

/// A thread, and the position of one of its waits.
pub(super) type WaitId = (ThreadId, u32);

pub(super) fn wait(threads: &[Thread], (thread, at): WaitId) -> &RawWait {
    &threads[thread as usize].waits[at as usize]
}

/// All waits in the order of their ends. One comes after those that it passes on.
pub(super) fn by_end(threads: &[Thread]) -> Vec<WaitId> {
    let mut all = Vec::with_capacity(threads.iter().map(|it| it.waits.len()).sum());
    for (id, thread) in (0..).zip(threads) {
        all.extend((0..).zip(&thread.waits).map(|(at, wait)| (wait.end, id, at)));
    }
    // The stable sort makes use of each thread's order.
    all.sort();
    let mut order = Vec::with_capacity(all.len());
    let mut is_placed = Vec::new();
    for ties in all.chunk_by(|a, b| a.0 == b.0) {
        // With a coarse clock, a thread may end a wait in the very tick in which its own ends.
        let id = |tie: usize| (ties[tie].1, ties[tie].2);
        let of_causer = |tie| ties.binary_search_by_key(&wait(threads, id(tie)).causer, |it| it.1);
        is_placed.clear();
        is_placed.resize(ties.len(), false);
        for first in 0..ties.len() {
            let start = order.len();
            let mut next = Some(first);
            while let Some(tie) = next.filter(|&tie| !is_placed[tie]) {
                is_placed[tie] = true;
                order.push(id(tie));
                next = of_causer(tie).ok();
            }
            order[start..].reverse();
        }
    }
    order
}

/// When processes have met each other, or threads have.
struct Meetings<'a> {
    groups: &'a [Group],
    /// For each process or thread, its groups with their last meetings. The latest comes last.
    latest: Vec<Vec<(usize, Time)>>,
    /// When a wait of one for the other has last ended.
    pairs: HashMap<(u32, u32), Time>,
}

impl<'a> Meetings<'a> {
    fn new(groups: &'a [Group], count: usize) -> Self {
        Self { groups, latest: vec![Vec::new(); count], pairs: HashMap::new() }
    }

    fn add(&mut self, group: usize, time: Time) {
        for &member in &self.groups[group].members {
            let own = &mut self.latest[member as usize];
            if let Some(at) = own.iter().rposition(|&(known, _)| known == group) {
                own.remove(at);
            }
            own.push((group, time));
        }
    }

    /// When two have last met, before they do so now.
    fn meet(&mut self, waiter: u32, causer: u32, now: Time) -> Time {
        let pair = (waiter.min(causer), waiter.max(causer));
        let as_pair = self.pairs.insert(pair, now).unwrap_or(Time::MIN);
        let later = self.latest[waiter as usize].iter().rev().take_while(|it| it.1 > as_pair);
        let mut shared =
            later.filter(|it| self.groups[it.0].members.binary_search(&causer).is_ok());
        shared.next().map_or(as_pair, |&(_, time)| time)
    }
}

/// Sets [`RawWait::since`]. A wait synchronises its two, and a barrier all its members.
pub(super) fn find_last_meetings(threads: &mut [Thread], groups: &[Group], order: &[WaitId]) {
    let mut meetings = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        meetings.extend(group.meetings.iter().map(|&time| (time, at)));
    }
    meetings.sort();
    let mut meetings = meetings.into_iter().peekable();
    let mut of_processes = Meetings::new(groups, threads.len());
    let mut of_threads = Meetings::new(groups, threads.len());
    let mut last_forks = vec![Time::MIN; threads.len()];
    for &(thread, at) in order {
        let RawWait { start, end, causer, kind, .. } = *wait(threads, (thread, at));
        while let Some((time, group)) = meetings.next_if(|&(time, _)| time < end) {
            let known = if groups[group].is_team { &mut of_threads } else { &mut of_processes };
            known.add(group, time);
        }
        let since = if kind.is_mpi() {
            let [waiter, causer] = [thread, causer].map(|id| threads[id as usize].process);
            of_processes.meet(waiter, causer, end)
        } else if kind == WaitKind::IdleThreads {
            // The fork that ends it is a meeting of the whole team.
            last_forks[threads[thread as usize].process as usize] = end;
            start
        } else {
            let fork = last_forks[threads[thread as usize].process as usize];
            of_threads.meet(thread, causer, end).max(fork)
        };
        // Another thread of its process may have met the causer while this one waited.
        threads[thread as usize].waits[at as usize].since = since.min(start);
    }
}
