//! The rows that a client has announced for a metric.

use cubew::CnodeId;

/// The call paths that have a row. Those that the bits do not cover have one.
#[derive(Default)]
pub(crate) struct KnownSet {
    pub(crate) bits: Vec<u8>,
    pub(crate) covered: usize,
}

impl KnownSet {
    #[inline]
    pub(crate) fn contains(&self, cnode: CnodeId) -> bool {
        let index = cnode.index();
        index >= self.covered || self.bits[index / 8] & (0x80 >> (index % 8)) != 0
    }
}
