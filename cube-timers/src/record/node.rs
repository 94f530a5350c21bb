//! The values of one call path or timer on one thread.
//!
//! The thread never waits for a reader, nor a reader for it. While an interval is open, a reader
//! adds the part so far to `base`. If the interval has ended by then, `total` holds a newer value.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};
use std::sync::{Arc, OnceLock};

use super::probe::Probe;
use crate::Region;
use crate::clock::{Kind, Value};

/// Where a node hangs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Timer,
    Root,
    Below(u32),
}

struct Cell {
    kind: Kind,
    total: AtomicU64,
    /// The total when the open interval began.
    base: AtomicU64,
    /// What the clock showed then.
    start: AtomicU64,
}

impl Cell {
    fn new(kind: Kind) -> Self {
        let nothing = || AtomicU64::new(kind.nothing());
        Self { kind, total: nothing(), base: nothing(), start: nothing() }
    }

    #[inline(always)]
    fn open(&self, now: u64) {
        self.base.store(self.total.load(Relaxed), Relaxed);
        self.start.store(now, Relaxed);
    }

    #[inline(always)]
    fn until(&self, kind: Kind, now: u64) -> u64 {
        kind.join(self.base.load(Relaxed), kind.interval(self.start.load(Relaxed), now))
    }
}

/// The cells of one clock. A list, so that a late clock is added without moving the others.
struct Cells {
    cells: Box<[Cell]>,
    next: OnceLock<Box<Cells>>,
}

pub(super) struct Node {
    pub(super) region: Region,
    pub(super) place: Place,
    /// Counts begins and ends, so it is odd during an interval.
    phase: AtomicU64,
    visits: AtomicU64,
    wall: Cell,
    clocks: OnceLock<Box<Cells>>,
}

/// A node's values at one moment: wall time, then the quantities of each probe.
pub(crate) struct Sample {
    pub(crate) visits: u64,
    pub(crate) is_running: bool,
    pub(crate) values: Vec<Option<Value>>,
}

impl Node {
    pub(super) fn new(region: Region, place: Place, probes: &[Arc<Probe>]) -> Self {
        let (wall, clocks) = (Cell::new(Kind::Nanoseconds), OnceLock::new());
        let node = Self { region, place, phase: 0.into(), visits: 0.into(), wall, clocks };
        probes.iter().for_each(|probe| node.add_clock(probe));
        node
    }

    #[inline(always)]
    fn clocks(&self) -> impl Iterator<Item = &Cells> {
        std::iter::successors(self.clocks.get(), |cells| cells.next.get()).map(Box::as_ref)
    }

    fn other_cells(&self) -> impl Iterator<Item = &Cell> {
        self.clocks().flat_map(|clock| &clock.cells)
    }

    fn for_each_cell(&self, probes: &[Arc<Probe>], action: impl Fn(&Cell, u64)) {
        for (clock, probe) in self.clocks().zip(probes) {
            let pairs = clock.cells.iter().zip(&probe.latest);
            pairs.for_each(|(cell, latest)| action(cell, latest.load(Relaxed)));
        }
    }

    /// An open interval counts from the probe's latest values.
    pub(super) fn add_clock(&self, probe: &Probe) {
        let cells: Box<[Cell]> = probe.source.kinds().map(Cell::new).collect();
        cells.iter().zip(&probe.latest).for_each(|(cell, now)| cell.open(now.load(Relaxed)));
        let end = self.clocks().last().map_or(&self.clocks, |last| &last.next);
        end.get_or_init(|| Box::new(Cells { cells, next: OnceLock::new() }));
    }

    #[inline(always)]
    pub(super) fn is_running(&self) -> bool {
        self.phase.load(Relaxed) % 2 == 1
    }

    /// Opens an interval at the probes' latest values, and then at the time that `now` gives.
    #[inline(always)]
    pub(super) fn open(&self, probes: &[Arc<Probe>], now: impl FnOnce() -> i64) -> i64 {
        // A reader that sees any of the new values then also sees that the last interval ended.
        fence(Release);
        if !probes.is_empty() {
            self.for_each_cell(probes, Cell::open);
        }
        self.visits.store(self.visits.load(Relaxed) + 1, Relaxed);
        let now = now();
        self.wall.open(now as u64);
        self.phase.store(self.phase.load(Relaxed) + 1, Release);
        now
    }

    #[inline(always)]
    pub(super) fn close(&self, probes: &[Arc<Probe>], now: i64) {
        self.wall.total.store(self.wall.until(Kind::Nanoseconds, now as u64), Release);
        if !probes.is_empty() {
            let close = |cell: &Cell, now| cell.total.store(cell.until(cell.kind, now), Release);
            self.for_each_cell(probes, close);
        }
        self.phase.store(self.phase.load(Relaxed) + 1, Release);
    }

    /// A level that a callee saw was also seen during this open interval.
    pub(super) fn adopt_levels(&self, callee: &Self) {
        let pairs = self.other_cells().zip(callee.other_cells());
        for (own, theirs) in pairs.filter(|(own, _)| own.kind.is_level()) {
            let level = own.kind.join(own.base.load(Relaxed), theirs.total.load(Relaxed));
            own.base.store(level, Relaxed);
        }
    }

    /// Adds to a counter's value for this node alone.
    pub(super) fn add(&self, clock: usize, amount: f64) {
        let cells = self.clocks().skip(clock).take(1).flat_map(|clock| &clock.cells);
        for sum in cells.flat_map(|cell| [&cell.base, &cell.total]) {
            sum.store(Kind::Real.join(sum.load(Relaxed), amount.to_bits()), Relaxed);
        }
    }

    /// Forgets the intervals of a node that is not running.
    pub(super) fn clear(&self) {
        self.visits.store(0, Relaxed);
        let cells = self.other_cells().chain([&self.wall]);
        cells.for_each(|cell| cell.total.store(cell.kind.nothing(), Relaxed));
    }

    pub(super) fn sample(
        &self,
        probes: &[Arc<Probe>],
        is_own: bool,
        now: impl Fn() -> i64,
    ) -> Sample {
        let count = probes.iter().map(|probe| probe.latest.len()).sum();
        let cells = || std::iter::once(&self.wall).chain(self.other_cells().take(count));
        let phase = self.phase.load(Acquire);
        let so_far = (phase % 2 == 1).then(|| {
            let others = probes.iter().flat_map(|probe| probe.peek(is_own));
            let shown = std::iter::once(now() as u64).chain(others);
            cells().zip(shown).map(|(cell, now)| cell.until(cell.kind, now)).collect::<Vec<_>>()
        });
        fence(Acquire);
        let last_phase = self.phase.load(Acquire);
        let bits = so_far
            .filter(|_| last_phase == phase)
            .unwrap_or_else(|| cells().map(|cell| cell.total.load(Acquire)).collect());

        let works = probes.iter().flat_map(|probe| {
            std::iter::repeat_n(probe.failure.get().is_none(), probe.latest.len())
        });
        let values = cells().zip(bits).zip(std::iter::once(true).chain(works));
        let values = values.map(|((cell, bits), works)| cell.kind.decode(bits).filter(|_| works));
        let is_running = last_phase % 2 == 1;
        Sample { visits: self.visits.load(Relaxed), is_running, values: values.collect() }
    }
}
