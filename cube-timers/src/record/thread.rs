//! What other threads see of a thread, during its life and after it.

use std::sync::Arc;

use hashbrown::HashMap;

use super::node::{Node, Place, Sample};
use super::probe::{Probe, Registered};
use crate::Region;
use crate::lock::Lock;
use crate::shared::Shared;

pub(crate) struct Thread {
    /// Counts from 0, in the order in which threads first use the timers.
    pub(crate) number: u32,
    pub(crate) name: String,
    pub(super) tree: Lock<Tree>,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Callers come before their callees.
    pub(super) nodes: Vec<Arc<Node>>,
    pub(super) probes: Vec<Arc<Probe>>,
    /// The nodes of each region and timer, and whether the key's region is open above them.
    pub(super) index: HashMap<(Region, bool), Vec<(u32, bool)>>,
    /// The system's name for the thread while it lives.
    pub(super) owner: Option<libc::pthread_t>,
}

pub(super) fn current() -> libc::pthread_t {
    // SAFETY: the call has no conditions.
    unsafe { libc::pthread_self() }
}

/// Some of a thread's nodes, to be read without holding its lock.
pub(crate) struct View {
    nodes: Vec<(Arc<Node>, bool)>,
    probes: Vec<Arc<Probe>>,
    is_own: bool,
}

/// One node of a [`View`].
pub(crate) struct Seen {
    pub(crate) region: Region,
    pub(crate) place: Place,
    /// Whether another node of the view holds these values too.
    pub(crate) is_recursive: bool,
    pub(crate) sample: Sample,
}

impl Thread {
    /// Describes the calling thread.
    pub(super) fn new(number: u32) -> Self {
        let mut name = [0u8; 16];
        // SAFETY: the thread is alive, and the buffer has the stated size.
        unsafe { libc::pthread_getname_np(current(), name.as_mut_ptr().cast(), name.len()) };
        let name = String::from_utf8_lossy(&name).trim_end_matches('\0').to_owned();
        Self { number, name, tree: Lock::new(Tree { owner: Some(current()), ..Tree::default() }) }
    }

    fn view(&self, choose: impl FnOnce(&Tree) -> Vec<(Arc<Node>, bool)>) -> View {
        let tree = self.tree.lock();
        let is_own = tree.owner == Some(current());
        View { nodes: choose(&tree), probes: tree.probes.clone(), is_own }
    }

    pub(crate) fn all(&self) -> View {
        self.view(|tree| tree.nodes.iter().map(|node| (node.clone(), false)).collect())
    }

    /// The arguments for which [`Thread::only`] finds something.
    pub(crate) fn keys(&self) -> Vec<(Region, bool)> {
        self.tree.lock().index.keys().copied().collect()
    }

    /// The call paths that end in a region, or the node of a timer.
    pub(crate) fn only(&self, region: Region, is_timer: bool) -> View {
        self.view(|tree| {
            let listed = tree.index.get(&(region, is_timer)).into_iter().flatten();
            listed.map(|&(at, inner)| (tree.nodes[at as usize].clone(), inner)).collect()
        })
    }
}

impl View {
    /// The values of the nodes, in their order, with one for each quantity of `clocks`.
    pub(crate) fn read(&self, shared: &Shared, clocks: &[Arc<Registered>]) -> Vec<Seen> {
        let probes = &self.probes[..self.probes.len().min(clocks.len())];
        let see = |(node, is_recursive): &(Arc<Node>, bool)| {
            let mut sample = node.sample(probes, self.is_own, || shared.now());
            // The thread has not begun or ended anything since these clocks came.
            for clock in &clocks[probes.len()..] {
                let is_known = !sample.is_running || clock.is_counter();
                sample.values.extend(clock.nothing().map(|value| value.filter(|_| is_known)));
            }
            Seen { region: node.region, place: node.place, is_recursive: *is_recursive, sample }
        };
        // Callers are read last, so that they hold at least what their callees hold.
        let mut seen: Vec<_> = self.nodes.iter().rev().map(see).collect();
        seen.reverse();
        seen
    }

    /// Why the thread cannot use the clock at this place, if it has tried and failed.
    pub(crate) fn failure(&self, clock: usize) -> Option<&String> {
        self.probes.get(clock)?.failure.get()
    }

    /// Zeroes the nodes, and says whether that could be done: those that run stay as they are.
    pub(crate) fn clear(&self) -> bool {
        let idle = self.nodes.iter().filter(|(node, _)| !node.is_running());
        idle.map(|(node, _)| node.clear()).count() == self.nodes.len()
    }
}
