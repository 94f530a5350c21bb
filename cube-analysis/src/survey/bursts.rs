//! Compute bursts: the parts of a program in which processes, or threads, work without meeting.
//!
//! Imbalance is judged for such a part as a whole. What one rank has more in one of its functions,
//! it may have less in the next, and then nobody waits.

use cuber::{CnodeId, Definitions, Step};

use super::{Category, PathTime};
use crate::numbers;
use crate::size::Processes;

/// A call path with all that it calls, or else its own code alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Burst {
    pub(crate) top: CnodeId,
    pub(crate) has_callees: bool,
}

impl Burst {
    pub(crate) fn cnodes(self, definitions: &Definitions) -> impl Iterator<Item = CnodeId> {
        let count = if self.has_callees { usize::MAX } else { 1 };
        definitions.call_tree().subtree(self.top).take(count)
    }
}

/// The call tree, cut into the largest subtrees that hold no boundary, and the call paths above.
pub(crate) struct Subtrees {
    /// By call path, the one that it lies in.
    pub(crate) bursts: Vec<Burst>,
}

impl Subtrees {
    pub(crate) fn between(
        definitions: &Definitions,
        is_boundary: impl Fn(CnodeId) -> bool,
    ) -> Self {
        let tree = definitions.call_tree();
        let alone = |top| Burst { top, has_callees: !is_boundary(top) };
        let mut bursts: Vec<_> = definitions.cnodes().map(alone).collect();
        for step in tree.walk() {
            if let Step::Leave(cnode) = step
                && let Some(parent) = tree.parent(cnode)
            {
                bursts[parent.index()].has_callees &= bursts[cnode.index()].has_callees;
            }
        }
        for cnode in tree.preorder() {
            let above = tree.parent(cnode).map(|parent| bursts[parent.index()]);
            if let Some(above) = above.filter(|above| above.has_callees) {
                bursts[cnode.index()] = above;
            }
        }
        Self { bursts }
    }
}

/// The time of some processes in a burst.
#[derive(Clone, Copy, Debug)]
pub(super) struct BurstTime {
    pub(super) burst: Burst,
    pub(super) longest: f64,
    pub(super) sum: f64,
}

/// Adds up the masters' time in each burst between calls of MPI. Rows come in pre-order.
pub(super) struct BurstSums<'a> {
    subtrees: &'a Subtrees,
    current: Option<Burst>,
    by_process: Vec<f64>,
    done: Vec<BurstTime>,
}

impl<'a> BurstSums<'a> {
    pub(super) fn new(subtrees: &'a Subtrees, processes: &Processes) -> Self {
        let by_process = vec![0.0; processes.teams.len()];
        Self { subtrees, current: None, by_process, done: Vec::new() }
    }

    pub(super) fn add(&mut self, cnode: CnodeId, path: &PathTime, of_masters: &[f64]) {
        // A master that waits for its team holds up the other processes as one that works does.
        if !path.category.is_work() && path.category != Category::Threading {
            return;
        }
        let burst = self.subtrees.bursts[cnode.index()];
        if self.current != Some(burst) {
            self.close();
            self.current = Some(burst);
        }
        numbers::add(&mut self.by_process, of_masters);
    }

    fn close(&mut self) {
        let longest = numbers::largest(&self.by_process);
        let sum = numbers::sum(&self.by_process);
        self.done.extend(self.current.take().map(|burst| BurstTime { burst, longest, sum }));
        self.by_process.fill(0.0);
    }

    pub(super) fn finish(mut self) -> Vec<BurstTime> {
        self.close();
        self.done
    }
}

/// Adds up each thread's time in each outermost parallel region, without its waiting for the team.
pub(super) struct RegionSums<'a> {
    definitions: &'a Definitions,
    processes: &'a Processes,
    is_parallel: Vec<bool>,
    current: Option<CnodeId>,
    by_thread: Vec<f64>,
    done: Vec<(CnodeId, f64)>,
}

impl<'a> RegionSums<'a> {
    pub(super) fn new(definitions: &'a Definitions, processes: &'a Processes) -> Self {
        let is_parallel = vec![false; definitions.cnodes().len()];
        let by_thread = vec![0.0; processes.threads.len()];
        Self { definitions, processes, is_parallel, current: None, by_thread, done: Vec::new() }
    }

    pub(super) fn add(&mut self, cnode: CnodeId, path: &PathTime, by_thread: &[f64]) {
        if !path.is_parallel {
            return;
        }
        self.is_parallel[cnode.index()] = true;
        let parent = self.definitions.call_tree().parent(cnode);
        if !parent.is_some_and(|parent| self.is_parallel[parent.index()]) {
            self.close();
            self.current = Some(cnode);
        }
        if path.category.keeps_team_waiting() {
            numbers::add(&mut self.by_thread, by_thread);
        }
    }

    fn close(&mut self) {
        let Some(region) = self.current.take() else { return };
        let excess = |team: &std::ops::Range<usize>| {
            let own = &self.by_thread[team.clone()];
            numbers::largest(own) - numbers::mean(own)
        };
        self.done.push((region, self.processes.teams.iter().map(excess).sum()));
        self.by_thread.fill(0.0);
    }

    /// Each region, with what the busiest threads have above their teams' means together.
    pub(super) fn finish(mut self) -> Vec<(CnodeId, f64)> {
        self.close();
        self.done
    }
}
