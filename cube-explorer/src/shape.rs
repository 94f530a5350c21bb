//! A tree as a pane shows it. Rows are numbered in pre-order, so a subtree is a range of rows.

use std::iter::successors;
use std::ops::Range;

use crate::Result;
use crate::fault::bad_question;
use crate::view::Expansion;

pub(crate) type Row = usize;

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

    pub(crate) fn get(&self, index: usize) -> Option<Row> {
        self.0.get(index).filter(|&&row| row != NONE).map(|&row| row as Row)
    }

    pub(crate) fn set(&mut self, index: usize, row: Option<Row>) {
        self.0[index] = row.map_or(NONE, |row| row as u32);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Shape {
    entities: Vec<u32>,
    parents: RowMap,
    depths: Vec<u32>,
    ends: Vec<u32>,
    /// The rows that have children.
    inner: Vec<Row>,
    /// By entity. Several may share a row.
    pub(crate) rows: RowMap,
}

impl Shape {
    /// Starts a tree over so many entities: [`push`](Self::push) in pre-order, then `finish`.
    pub(crate) fn new(entities: usize) -> Self {
        Self { rows: RowMap::new(entities), ..Self::default() }
    }

    pub(crate) fn push(&mut self, entity: usize, parent: Option<Row>) -> Row {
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

    pub(crate) fn map_rows(&self, target: impl Fn(Row) -> Option<Row>) -> RowMap {
        RowMap((0..self.len()).map(|row| target(row).map_or(NONE, |it| it as u32)).collect())
    }

    pub(crate) fn check(&self, row: Row) -> Result<Row> {
        let missing =
            || bad_question(format!("there is no row {row}; the tree has {}", self.len()));
        (row < self.len()).then_some(row).ok_or_else(missing)
    }

    pub(crate) fn entity(&self, row: Row) -> usize {
        self.entities[row] as usize
    }

    pub(crate) fn parent(&self, row: Row) -> Option<Row> {
        self.parents.get(row)
    }

    pub(crate) fn depth(&self, row: Row) -> usize {
        self.depths[row] as usize
    }

    pub(crate) fn subtree(&self, row: Row) -> Range<Row> {
        row..self.ends[row] as Row
    }

    pub(crate) fn is_leaf(&self, row: Row) -> bool {
        self.subtree(row).len() == 1
    }

    /// The children of a row or, without one, the roots.
    pub(crate) fn children(&self, parent: Option<Row>) -> impl Iterator<Item = Row> + '_ {
        let below = parent.map_or(0..self.len(), |row| row + 1..self.subtree(row).end);
        let within = move |row: Row| (row < below.end).then_some(row);
        successors(within(below.start), move |&row| within(self.subtree(row).end))
    }

    pub(crate) fn ancestors(&self, row: Row) -> impl Iterator<Item = Row> + '_ {
        successors(self.parent(row), |&row| self.parent(row))
    }

    pub(crate) fn root(&self, row: Row) -> Row {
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
    pub(crate) fn reveal(&self, rows: &[Row], expanded: &mut [bool]) {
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
