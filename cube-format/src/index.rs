//! The `.index` member, which says which rows a metric stores, and the order of those rows.

use crate::{ByteOrder, CnodeId, Error, MetricKind, Result, Tree};

const MARKER: &[u8; 11] = b"CUBEX.INDEX";
const HEADER_BYTES: usize = 18;
const SPARSE: u8 = 1;
const DENSE: u8 = 3;

/// The order in which a metric's rows are stored. It follows from the metric's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowOrder {
    /// Pre-order: each call path, then the subtree of each child.
    Deep,
    /// For each root the root; then, for each call path in pre-order, all its children.
    Wide,
    /// Ascending id.
    ById,
}

impl RowOrder {
    /// The order for metrics of a kind.
    pub fn of(kind: MetricKind) -> Self {
        match kind {
            MetricKind::Inclusive => Self::Wide,
            MetricKind::Simple => Self::ById,
            _ => Self::Deep,
        }
    }

    /// All call paths in this order.
    pub fn cnodes(self, tree: &Tree<CnodeId>) -> Vec<CnodeId> {
        let mut cnodes = Vec::with_capacity(tree.len());
        match self {
            Self::Deep => cnodes.extend(tree.preorder()),
            Self::ById => cnodes.extend((0..tree.len() as u32).map(CnodeId::new)),
            Self::Wide => {
                for root in tree.roots() {
                    cnodes.push(root);
                    tree.subtree(root).for_each(|cnode| cnodes.extend(tree.children(cnode)));
                }
            }
        }
        cnodes
    }

    /// The position of each call path in this order, by id.
    pub fn positions(self, tree: &Tree<CnodeId>) -> Vec<u32> {
        let mut positions = vec![0; tree.len()];
        for (cnode, position) in self.cnodes(tree).into_iter().zip(0..) {
            positions[cnode.index()] = position;
        }
        positions
    }
}

/// The positions in a [`RowOrder`] that have a row. Two bits per call path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowSet {
    /// Each word of 64 positions, with the number of rows before it.
    words: Vec<(u64, u32)>,
    len: usize,
    /// Whether no position before the last row is missing, so that each is its own slot.
    is_prefix: bool,
}

impl RowSet {
    /// The set of `positions`, which may repeat and come in any order.
    ///
    /// # Panics
    ///
    /// If one is not below `cnode_count`.
    pub fn new(cnode_count: usize, positions: impl IntoIterator<Item = u32>) -> Self {
        let mut words = vec![(0u64, 0); cnode_count.div_ceil(64)];
        for position in positions {
            assert!((position as usize) < cnode_count, "position {position} is out of range");
            words[position as usize / 64].0 |= 1 << (position % 64);
        }
        Self::counted(words)
    }

    fn counted(mut words: Vec<(u64, u32)>) -> Self {
        let mut len = 0;
        for (bits, before) in &mut words {
            *before = len;
            len += bits.count_ones();
        }
        let is_prefix = words.last().is_none_or(|&(bits, before)| {
            before as usize == 64 * (words.len() - 1) && bits & bits.wrapping_add(1) == 0
        });
        Self { words, len: len as usize, is_prefix }
    }

    /// The set of all positions.
    pub fn full(cnode_count: usize) -> Self {
        let word = |first: usize| (u64::MAX >> (64 - (cnode_count - first).min(64)), 0);
        Self::counted((0..cnode_count).step_by(64).map(word).collect())
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The place in the data member of the row at `position`, if there is one.
    #[inline]
    pub fn slot(&self, position: u32) -> Option<u32> {
        if self.is_prefix {
            return ((position as usize) < self.len).then_some(position);
        }
        let (bits, before) = *self.words.get(position as usize / 64)?;
        let bit = 1 << (position % 64);
        (bits & bit != 0).then(|| before + (bits & (bit - 1)).count_ones())
    }

    /// The positions, ascending.
    pub fn positions(&self) -> impl Iterator<Item = u32> + '_ {
        self.words.iter().zip((0..).step_by(64)).flat_map(|(&(mut bits, _), first)| {
            std::iter::from_fn(move || {
                let position = (bits != 0).then(|| first + bits.trailing_zeros());
                bits &= bits.wrapping_sub(1);
                position
            })
        })
    }
}

/// The most bytes that an index for so many call paths can need.
pub fn max_bytes(cnode_count: usize) -> u64 {
    (HEADER_BYTES + 4 + 4 * cnode_count) as u64
}

/// The bytes of an index in this machine's byte order.
///
/// It lists its rows even if none is missing, as Score-P's do, since pycubexr needs the list.
pub fn encode(rows: &RowSet) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(max_bytes(rows.len()) as usize);
    bytes.extend(MARKER);
    bytes.extend(1u32.to_ne_bytes());
    bytes.extend([0, 0, SPARSE]);
    bytes.extend((rows.len() as u32).to_ne_bytes());
    rows.positions().for_each(|position| bytes.extend(position.to_ne_bytes()));
    bytes
}

/// Reads an index: the byte order of the metric's members, and its rows.
pub fn decode(bytes: &[u8], cnode_count: usize) -> Result<(ByteOrder, RowSet)> {
    let (header, body) = (bytes.split_at_checked(HEADER_BYTES))
        .filter(|(header, _)| header.starts_with(MARKER))
        .ok_or_else(|| Error::damaged("it does not start with CUBEX.INDEX"))?;
    let order = match header[11..15] {
        [1, 0, 0, 0] => ByteOrder::Little,
        [0, 0, 0, 1] => ByteOrder::Big,
        _ => return Err(Error::damaged("its byte-order mark is invalid")),
    };
    let rows = match header[17] {
        DENSE => RowSet::full(cnode_count),
        // CubeLib leaves out the count of a metric without rows.
        SPARSE if body.is_empty() => RowSet::new(cnode_count, []),
        SPARSE => decode_positions(body, order, cnode_count)?,
        other => return Err(Error::damaged(format!("its format {other} is unknown"))),
    };
    Ok((order, rows))
}

fn decode_positions(body: &[u8], order: ByteOrder, cnode_count: usize) -> Result<RowSet> {
    let numbers = order.read_u32s(body);
    let listed = numbers.split_first().and_then(|(&count, rest)| rest.get(..count as usize));
    let positions = listed.ok_or_else(|| Error::damaged("its list of rows is cut off"))?;
    // Without an early exit the loop vectorises.
    let pairs = positions.iter().zip(positions.iter().skip(1));
    if !pairs.fold(true, |is_ascending, (a, b)| is_ascending & (a < b)) {
        return Err(Error::damaged("its rows are not in ascending order"));
    }
    if let Some(last) = positions.last().filter(|&&last| last as usize >= cnode_count) {
        return Err(Error::damaged(format!("it lists row {last} of {cnode_count} call paths")));
    }
    if positions.len() == cnode_count {
        return Ok(RowSet::full(cnode_count));
    }
    Ok(RowSet::new(cnode_count, positions.iter().copied()))
}
