//! Leaves each moment of a thread with one wait at most.

use super::found::{RawWait, Thread};
use super::kind::WaitKind;
use super::steps::Steps;
use crate::{StackId, Time};

/// A call may complete many operations. It waits for the last of each kind, less what the kinds
/// before have taken.
fn merge_within_calls(waits: &mut Vec<RawWait>) {
    // With equal ends, the lowest causer stays.
    waits.sort_unstable_by_key(|it| (it.start, it.stack, it.kind, -it.end, it.causer));
    let mut call = None;
    let mut covered = Time::MIN;
    waits.retain_mut(|wait| {
        if call.replace((wait.start, wait.stack)) != Some((wait.start, wait.stack)) {
            covered = wait.start;
        }
        wait.start = covered;
        covered = covered.max(wait.end);
        wait.start < wait.end
    });
}

/// A late sender is in the wrong order if a message that was sent earlier is received later.
fn mark_wrong_order(waits: &mut [RawWait], mut receives: Vec<(Time, Time)>) {
    receives.sort_unstable();
    let mut earliest_send = Time::MAX;
    for wait in waits.iter_mut().rev().filter(|it| it.kind == WaitKind::LateSender) {
        while let Some((_, sent)) = receives.pop_if(|&mut (received, _)| received > wait.start) {
            earliest_send = earliest_send.min(sent);
        }
        wait.is_wrong_order = earliest_send < wait.end;
    }
}

impl Thread {
    /// Settles its waits, and renumbers the stacks of its process.
    pub(super) fn settle(&mut self, renumber: impl Fn(StackId) -> StackId) {
        merge_within_calls(&mut self.waits);
        mark_wrong_order(&mut self.waits, std::mem::take(&mut self.receives));

        // What it runs within the call, such as a task at a barrier, is no waiting.
        let mut pieces = Vec::new();
        for wait in self.waits.iter_mut().filter(|it| it.kind != WaitKind::IdleThreads) {
            let own = self.steps.stretches(wait.start..wait.end).filter(|it| it.1 == wait.stack);
            wait.ticks = 0;
            for (stretch, stack) in own {
                wait.ticks += stretch.end - stretch.start;
                wait.end = stretch.end;
                pieces.push((stretch, stack));
            }
        }
        pieces.sort_unstable_by_key(|(stretch, _)| stretch.start);
        self.waiting = Steps::default();
        for (stretch, stack) in pieces {
            self.waiting.push(stretch.start, stack);
            self.waiting.push(stretch.end, StackId::EMPTY);
        }

        self.waits.retain(|wait| wait.ticks > 0);
        self.waits.shrink_to_fit();
        self.waits.sort_unstable_by_key(|wait| wait.end);
        self.waits.iter_mut().for_each(|wait| wait.stack = renumber(wait.stack));
        self.steps.finish(&renumber);
        self.waiting.finish(&renumber);
        for ((kind, stack), ticks) in std::mem::take(&mut self.completions) {
            *self.completions.entry((kind, renumber(stack))).or_default() += ticks;
        }
    }
}
