//! A thread's own side of the measurement. Only first visits and changes of set-up take locks.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use hashbrown::HashMap;

use super::node::{Node, Place};
use super::probe::Probe;
use super::thread::Thread;
use crate::clock::{Kind, Value};
use crate::shared::Shared;
use crate::snapshot::end_thread;
use crate::trace::Lane;
use crate::{Misuse, Region, lock};

const MOST_PATHS: usize = 1 << 22;

struct Path {
    node: Arc<Node>,
    /// The place in `depths` that all paths to regions of this name share.
    family: u32,
    /// For a region, its caller's `unrecorded`. For a timer, 1 after a start that was ignored.
    unrecorded: u64,
}

pub(crate) struct Recorder {
    shared: Weak<Shared>,
    thread: Arc<Thread>,
    epoch: u64,
    forks: u64,
    paths: Vec<Path>,
    callees: HashMap<u64, u32>,
    /// The entry of `callees` that was used last. Overhead matters most in an innermost loop.
    last_callee: (u64, u32),
    current: Place,
    /// Open regions in the current one that are not measured, whose ends are to be ignored.
    unrecorded: u64,
    families: HashMap<Region, u32>,
    /// How often each family is open, which tells a recursive call without a search.
    depths: Vec<u32>,
    probes: Vec<Arc<Probe>>,
    scratch: Vec<Value>,
    lane: Option<Lane>,
    /// Whether there is neither a probe nor a lane, which is the case to be fastest in.
    is_plain: bool,
}

/// One word, which is quicker to hash than two. It is never 0.
#[inline(always)]
fn key(place: Place, region: Region) -> u64 {
    let place = match place {
        Place::Below(at) => at,
        Place::Root => u32::MAX,
        Place::Timer => u32::MAX - 1,
    };
    u64::from(place) << 32 | u64::from(region.to_raw())
}

impl Recorder {
    pub(super) fn new(shared: &Arc<Shared>) -> Self {
        let mut state = shared.state();
        let thread = Arc::new(Thread::new(state.threads.len() as u32));
        state.threads.push(thread.clone());
        state.living.insert(thread.number, thread.clone());
        Self {
            shared: Arc::downgrade(shared),
            thread,
            epoch: u64::MAX,
            forks: lock::forks(),
            paths: Vec::new(),
            callees: HashMap::new(),
            last_callee: (0, 0),
            current: Place::Root,
            unrecorded: 0,
            families: HashMap::new(),
            depths: Vec::new(),
            probes: Vec::new(),
            scratch: Vec::new(),
            lane: None,
            is_plain: true,
        }
    }

    pub(super) fn serves(&self, shared: &Arc<Shared>) -> bool {
        self.shared.as_ptr() == Arc::as_ptr(shared)
    }

    pub(super) fn is_needed(&self) -> bool {
        self.shared.strong_count() > 0
    }

    #[inline(always)]
    pub(crate) fn begin(&mut self, shared: &Shared, region: Region) -> Result<(), Misuse> {
        if !shared.is_enabled() {
            self.unrecorded += 1;
            return Ok(());
        }
        let at = self.path(shared, self.current, region).inspect_err(|_| self.unrecorded += 1)?;
        self.enter(at, || shared.now());
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn end(&mut self, shared: &Shared, region: Region) -> Result<(), Misuse> {
        if self.unrecorded > 0 {
            self.unrecorded -= 1;
            return Ok(());
        }
        match self.current {
            Place::Below(at) if self.node(at).region == region => {
                self.leave(at, shared.now());
                Ok(())
            }
            _ => Err(shared.misuse.note(self.end_outer(shared, region), Some(region))),
        }
    }

    /// Ending the inner regions too keeps one forgotten end from deepening the tree for ever.
    #[cold]
    fn end_outer(&mut self, shared: &Shared, region: Region) -> Misuse {
        let is_open = |&family: &u32| self.depths[family as usize] > 0;
        let may_be_open = self.families.get(&region.plain()).is_some_and(is_open);
        let search = || self.stack().position(|at| self.node(at).region == region);
        let Some(inner) = may_be_open.then(search).flatten() else { return Misuse::NotRunning };
        let now = shared.now();
        for at in self.stack().take(inner + 1).collect::<Vec<_>>() {
            self.leave(at, now);
        }
        Misuse::OutOfOrder
    }

    #[inline(always)]
    pub(crate) fn start(&mut self, shared: &Shared, timer: Region) -> Result<(), Misuse> {
        let at = self.path(shared, Place::Timer, timer)?;
        if self.node(at).is_running() {
            return Err(shared.misuse.note(Misuse::AlreadyRunning, Some(timer)));
        }
        let is_enabled = shared.is_enabled();
        self.paths[at as usize].unrecorded = (!is_enabled).into();
        if is_enabled {
            self.open(at, || shared.now());
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn stop(&mut self, shared: &Shared, timer: Region) -> Result<(), Misuse> {
        match self.callees.get(&key(Place::Timer, timer)) {
            Some(&at) if self.node(at).is_running() => self.close(at, shared.now()),
            Some(&at) if std::mem::take(&mut self.paths[at as usize].unrecorded) > 0 => {}
            _ => return Err(shared.misuse.note(Misuse::NotRunning, Some(timer))),
        }
        Ok(())
    }

    pub(crate) fn is_running(&self, timer: Region) -> bool {
        self.callees.get(&key(Place::Timer, timer)).is_some_and(|&at| self.node(at).is_running())
    }

    /// Adds to a counter, for all that runs or for one timer.
    pub(crate) fn count(
        &mut self,
        shared: &Shared,
        clock: usize,
        amount: f64,
        timer: Option<Region>,
    ) -> Result<(), Misuse> {
        if let Some(timer) = timer {
            let at = self.path(shared, Place::Timer, timer)?;
            self.node(at).add(clock, amount);
        } else {
            let count = &self.probes[clock].latest[0];
            count.store(Kind::Real.join(count.load(Relaxed), amount.to_bits()), Relaxed);
        }
        Ok(())
    }

    #[inline(always)]
    fn node(&self, at: u32) -> &Node {
        &self.paths[at as usize].node
    }

    /// The open regions, innermost first.
    fn stack(&self) -> impl Iterator<Item = u32> {
        let index = |place| if let Place::Below(at) = place { Some(at) } else { None };
        std::iter::successors(index(self.current), move |&at| index(self.node(at).place))
    }

    /// The open regions and running timers, callers first.
    fn running(&self) -> Vec<u32> {
        (0..self.paths.len() as u32).filter(|&at| self.node(at).is_running()).collect()
    }

    #[inline(always)]
    fn path(&mut self, shared: &Shared, place: Place, region: Region) -> Result<u32, Misuse> {
        let key = key(place, region);
        if key != self.last_callee.0 {
            let at = match self.callees.get(&key) {
                Some(&at) => at,
                None if self.paths.len() < MOST_PATHS => self.add_path(place, region),
                None => return Err(shared.misuse.note(Misuse::TooManyPaths, Some(region))),
            };
            self.last_callee = (key, at);
        }
        Ok(self.last_callee.1)
    }

    #[cold]
    fn add_path(&mut self, place: Place, region: Region) -> u32 {
        let at = self.paths.len() as u32;
        let plain = region.plain();
        let is_timer = place == Place::Timer;
        let family = *self.families.entry(plain).or_insert_with(|| {
            self.depths.push(0);
            self.depths.len() as u32 - 1
        });
        let is_in_family = !is_timer && self.depths[family as usize] > 0;
        let is_in_itself =
            || is_in_family && self.stack().any(|outer| self.node(outer).region == region);
        let node = Arc::new(Node::new(region, place, &self.probes));

        let mut tree = self.thread.tree.lock();
        tree.nodes.push(node.clone());
        if region != plain {
            let listed = tree.index.entry((region, is_timer)).or_default();
            listed.push((at, !listed.is_empty() && is_in_itself()));
        }
        if region == plain || !is_timer {
            tree.index.entry((plain, is_timer)).or_default().push((at, is_in_family));
        }
        self.paths.push(Path { node, family, unrecorded: 0 });
        self.callees.insert(key(place, region), at);
        at
    }

    #[inline(always)]
    fn enter(&mut self, at: u32, now: impl FnOnce() -> i64) {
        let path = &mut self.paths[at as usize];
        path.unrecorded = std::mem::take(&mut self.unrecorded);
        self.depths[path.family as usize] += 1;
        self.current = Place::Below(at);
        self.open(at, now);
    }

    #[inline(always)]
    fn leave(&mut self, at: u32, now: i64) {
        self.close(at, now);
        let path = &self.paths[at as usize];
        (self.current, self.unrecorded) = (path.node.place, path.unrecorded);
        self.depths[path.family as usize] -= 1;
    }

    #[inline(always)]
    fn open(&mut self, at: u32, now: impl FnOnce() -> i64) {
        if self.is_plain { _ = self.node(at).open(&[], now) } else { self.open_fully(at, now) }
    }

    #[inline(always)]
    fn close(&mut self, at: u32, now: i64) {
        if self.is_plain { self.node(at).close(&[], now) } else { self.close_fully(at, now) }
    }

    /// The wall clock is read last, and first on closing, so that slow clocks stay out of it.
    #[inline(never)]
    fn open_fully(&mut self, at: u32, now: impl FnOnce() -> i64) {
        self.probes.iter().for_each(|probe| probe.sample(&mut self.scratch));
        let time = self.node(at).open(&self.probes, now);
        self.trace(at, true, time);
    }

    #[inline(never)]
    fn close_fully(&mut self, at: u32, now: i64) {
        self.probes.iter().rev().for_each(|probe| probe.sample(&mut self.scratch));
        self.node(at).close(&self.probes, now);
        if let Place::Below(caller) = self.node(at).place {
            self.node(caller).adopt_levels(self.node(at));
        }
        self.trace(at, false, now);
    }

    fn trace(&self, at: u32, is_begin: bool, time: i64) {
        if let Some(lane) = &self.lane {
            let node = self.node(at);
            lane.push(time, node.region, node.place == Place::Timer, is_begin);
        }
    }

    #[inline(always)]
    pub(super) fn is_up_to_date(&self, shared: &Shared) -> bool {
        self.epoch == shared.epoch() && self.forks == lock::forks()
    }

    pub(super) fn keep_up(&mut self, shared: &Arc<Shared>) {
        if !self.is_up_to_date(shared) {
            self.catch_up(shared);
        }
    }

    #[cold]
    fn catch_up(&mut self, shared: &Arc<Shared>) {
        if self.forks != lock::forks() {
            return self.restart(shared);
        }
        let state = shared.state();
        let (clocks, trace) = (state.clocks[self.probes.len()..].to_vec(), state.trace.clone());
        self.epoch = shared.epoch();
        drop(state);

        for probe in clocks.iter().map(|clock| Arc::new(Probe::open(clock))) {
            self.scratch.resize(self.scratch.len().max(probe.latest.len()), Value::Integer(0));
            probe.sample(&mut self.scratch);
            self.paths.iter().for_each(|path| path.node.add_clock(&probe));
            self.thread.tree.lock().probes.push(probe.clone());
            self.probes.push(probe);
        }
        if self.lane.as_ref().map(|lane| Arc::as_ptr(lane.trace()))
            != trace.as_ref().map(Arc::as_ptr)
        {
            let now = shared.now();
            self.lane = trace.map(|trace| Lane::new(trace, &self.thread, now));
            self.running().into_iter().for_each(|at| self.trace(at, true, now));
        }
        self.is_plain = self.probes.is_empty() && self.lane.is_none();
    }

    /// After a fork the child begins anew, in the regions that were open.
    fn restart(&mut self, shared: &Arc<Shared>) {
        // Dropping the parent's would close descriptors whose numbers the child may have reused.
        let parent = std::mem::ManuallyDrop::new(std::mem::replace(self, Self::new(shared)));
        self.catch_up(shared);
        let origin = shared.state().origin;
        for Path { node, unrecorded, .. } in
            parent.running().iter().map(|&at| &parent.paths[at as usize])
        {
            if node.place == Place::Timer {
                let at = self.add_path(Place::Timer, node.region);
                self.open(at, || origin);
            } else {
                let at = self.add_path(self.current, node.region);
                self.unrecorded = *unrecorded;
                self.enter(at, || origin);
            }
        }
        self.unrecorded = parent.unrecorded;
    }

    /// Ends what still runs, and frees all but the values.
    pub(super) fn retire(mut self) {
        let Some(shared) = self.shared.upgrade() else { return };
        self.keep_up(&shared);
        let now = shared.now();
        for at in self.running().into_iter().rev() {
            shared.misuse.note(Misuse::LeftRunning, Some(self.node(at).region));
            match self.node(at).place {
                Place::Timer => self.close(at, now),
                _ => self.leave(at, now),
            }
        }
        if let Some(lane) = self.lane.take() {
            lane.end(now);
        }
        let mut tree = self.thread.tree.lock();
        tree.probes = self.probes.iter().map(|probe| Arc::new(probe.closed())).collect();
        tree.owner = None;
        drop(tree);
        end_thread(&shared, &self.thread);
    }
}
