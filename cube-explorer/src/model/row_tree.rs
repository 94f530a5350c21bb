//! A tree as a pane shows it. Rows are numbered in pre-order, so a subtree is a range of rows.

use std::iter::successors;
use std::ops::Range;

use crate::protocol::{Expansion, Result, RowId, Step, bad_question};

const NONE: u32 = u32::MAX;
/// The levels that are tried as the base of an [`Expansion`].
const BASE_DEPTHS: usize = 8;

/// An optional row for each index, in four bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowMap(Vec<u32>);

impl RowMap {
    pub(crate) fn new(len: usize) -> Self {
        Self(vec![NONE; len])
    }

    pub(crate) fn get(&self, index: usize) -> Option<RowId> {
        self.0.get(index).filter(|&&row| row != NONE).map(|&row| row as RowId)
    }

    pub(crate) fn set(&mut self, index: usize, row: Option<RowId>) {
        self.0[index] = row.map_or(NONE, |row| row as u32);
    }
}

impl Step {
    /// The same step in another call tree, as far as that has its rows.
    pub(crate) fn renumbered(&self, matches: &RowMap) -> Option<Self> {
        self.with_rows(self.rows().iter().filter_map(|&row| matches.get(row)).collect())
    }
}

#[derive(Debug, Default)]
pub(crate) struct RowTree {
    entities: Vec<u32>,
    parents: RowMap,
    depths: Vec<u32>,
    ends: Vec<u32>,
    /// The rows that have children.
    inner: Vec<RowId>,
    /// By entity. Several may share a row.
    pub(crate) rows: RowMap,
}

impl RowTree {
    /// Starts a tree over so many entities: [`push`](Self::push) in pre-order, then `finish`.
    pub(crate) fn new(entities: usize) -> Self {
        Self { rows: RowMap::new(entities), ..Self::default() }
    }

    pub(crate) fn push(&mut self, entity: usize, parent: Option<RowId>) -> RowId {
        let row = self.len();
        self.entities.push(entity as u32);
        self.parents.0.push(parent.map_or(NONE, |parent| parent as u32));
        self.depths.push(parent.map_or(0, |parent| self.depths[parent] + 1));
        self.ends.push(row as u32 + 1);
        self.inner.extend(parent.filter(|parent| parent + 1 == row));
        self.rows.set(entity, Some(row));
        row
    }

    pub(crate) fn finish(mut self) -> Self {
        for row in (0..self.len()).rev() {
            if let Some(parent) = self.parent(row) {
                self.ends[parent] = self.ends[parent].max(self.ends[row]);
            }
        }
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    pub(crate) fn map_rows(&self, target: impl Fn(RowId) -> Option<RowId>) -> RowMap {
        RowMap((0..self.len()).map(|row| target(row).map_or(NONE, |it| it as u32)).collect())
    }

    pub(crate) fn check(&self, row: RowId) -> Result<RowId> {
        let missing =
            || bad_question(format!("there is no row {row}; the tree has {}", self.len()));
        (row < self.len()).then_some(row).ok_or_else(missing)
    }

    pub(crate) fn entity(&self, row: RowId) -> usize {
        self.entities[row] as usize
    }

    pub(crate) fn parent(&self, row: RowId) -> Option<RowId> {
        self.parents.get(row)
    }

    pub(crate) fn depth(&self, row: RowId) -> usize {
        self.depths[row] as usize
    }

    pub(crate) fn subtree(&self, row: RowId) -> Range<RowId> {
        row..self.ends[row] as RowId
    }

    pub(crate) fn is_leaf(&self, row: RowId) -> bool {
        self.subtree(row).len() == 1
    }

    /// The children of a row or, without one, the roots.
    pub(crate) fn children(&self, parent: Option<RowId>) -> impl Iterator<Item = RowId> + '_ {
        let below = parent.map_or(0..self.len(), |row| row + 1..self.subtree(row).end);
        let within = move |row: RowId| (row < below.end).then_some(row);
        successors(within(below.start), move |&row| within(self.subtree(row).end))
    }

    pub(crate) fn ancestors(&self, row: RowId) -> impl Iterator<Item = RowId> + '_ {
        successors(self.parent(row), |&row| self.parent(row))
    }

    pub(crate) fn root(&self, row: RowId) -> RowId {
        self.ancestors(row).last().unwrap_or(row)
    }

    /// By row, whether it is expanded: above the base depth, unless an odd number of flips precede.
    pub(crate) fn unpack(&self, expansion: &Expansion) -> Vec<bool> {
        let (mut expanded, mut flipped) = (vec![false; self.len()], false);
        let mut flips = expansion.flips.iter().peekable();
        for &row in &self.inner {
            while flips.next_if(|&&flip| flip <= row).is_some() {
                flipped = !flipped;
            }
            expanded[row] = (self.depth(row) < expansion.depth) != flipped;
        }
        expanded
    }

    pub(crate) fn pack(&self, expanded: &[bool]) -> Expansion {
        let with_base = |depth| {
            let mut flips = Vec::new();
            for &row in &self.inner {
                if (expanded[row] != (self.depth(row) < depth)) != (flips.len() % 2 == 1) {
                    flips.push(row);
                }
            }
            Expansion { depth, flips }
        };
        let deepest =
            self.inner.iter().filter(|&&row| expanded[row]).map(|&row| self.depth(row) + 1);
        let bases = (0..BASE_DEPTHS).chain(deepest.max());
        bases.map(with_base).min_by_key(|packed| packed.flips.len()).unwrap_or_default()
    }

    /// Expands the ancestors of `rows`, passing over each only once.
    pub(crate) fn reveal(&self, rows: &[RowId], expanded: &mut [bool]) {
        let mut done = vec![false; self.len()];
        for &row in rows.iter().filter(|&&row| row < self.len()) {
            for above in self.ancestors(row) {
                if std::mem::replace(&mut done[above], true) {
                    break;
                }
                expanded[above] = true;
            }
        }
    }
}
