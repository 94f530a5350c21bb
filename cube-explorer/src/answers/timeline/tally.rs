//! Sums by index that are emptied at the cost of what they hold.

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sum {
    /// A double, since the ticks of many tracks together may exceed an integer.
    pub(super) ticks: f64,
    pub(super) visits: u64,
}

pub(super) struct Tally {
    sums: Vec<Sum>,
    used: Vec<usize>,
}

impl Tally {
    pub(super) fn new(len: usize) -> Self {
        Self { sums: vec![Sum::default(); len], used: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, index: usize, ticks: f64, visits: u64) {
        let sum = &mut self.sums[index];
        if *sum == Sum::default() && (ticks > 0.0 || visits > 0) {
            self.used.push(index);
        }
        sum.ticks += ticks;
        sum.visits += visits;
    }

    #[inline]
    pub(super) fn add_share(&mut self, share: cube_trace::Share) {
        self.add(share.stack.index(), share.ticks as f64, share.visits.into());
    }

    /// Takes out all that are not zero.
    #[inline]
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (usize, Sum)> {
        self.used.drain(..).map(|index| (index, std::mem::take(&mut self.sums[index])))
    }
}
