//! The chain of work that the length of the run depends on.

use std::ops::Range;

use super::found::Thread;
use super::recorder::ThreadId;
use crate::{Role, Time, Trace};

/// Walks back from the last thread to finish. At the end of each wait, it goes over to the thread
/// that has ended it. Gives the stretches from the first to the last.
pub(super) fn find(outline: &Trace, threads: &[Thread]) -> Vec<(ThreadId, Range<Time>)> {
    let finish = |(id, thread): (usize, &Thread)| {
        let is_processor = outline[thread.container].role == Role::Thread;
        // A master comes before its workers, and so wins a tie.
        Some((is_processor, thread.steps.lifetime()?.end, std::cmp::Reverse(id)))
    };
    let Some((_, mut end, std::cmp::Reverse(mut id))) =
        threads.iter().enumerate().filter_map(finish).max()
    else {
        return Vec::new();
    };
    // No wait is followed twice, so the walk ends whatever the clocks say.
    let mut unused: Vec<_> = threads.iter().map(|thread| thread.waits.len()).collect();
    let mut stretches = Vec::new();
    loop {
        let thread = &threads[id];
        let latest = thread.waits[..unused[id]].partition_point(|it| it.end <= end).checked_sub(1);
        let birth = thread.steps.lifetime().map_or(end, |lifetime| lifetime.start);
        let start = latest.map_or(birth, |at| thread.waits[at].end);
        if start < end {
            stretches.push((id as ThreadId, start..end));
        }
        let Some(at) = latest else { break };
        unused[id] = at;
        id = thread.waits[at].causer as usize;
        end = start;
    }
    stretches.reverse();
    stretches
}
