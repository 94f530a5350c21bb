//! Several rows of one metric, which are worked on at once.

use crate::{Piece, ValueType, Values, ValuesRef};

/// Small enough for the processor's cache, and large enough to make a read worth its call.
const BLOCK_VALUES: usize = 1 << 16;

/// Rows of equal width, one after the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowBlock {
    values: Values,
    width: usize,
}

impl RowBlock {
    /// How many rows of `width` numbers make a block. It is at least one.
    pub fn capacity(width: usize) -> usize {
        (BLOCK_VALUES / width.max(1)).max(1)
    }

    /// Cuts values into rows of `width`, such as those of [`Report::rows`](crate::Report::rows).
    pub fn new(values: Values, width: usize) -> Self {
        Self { values, width }
    }

    /// `count` rows of neutral values.
    pub fn neutral(value_type: ValueType, count: usize, width: usize) -> Self {
        Self::new(Values::neutral(value_type, count * width), width)
    }

    /// The number of values in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row.
    #[inline]
    pub fn row(&self, at: usize) -> ValuesRef<'_> {
        self.values.slice(at * self.width..(at + 1) * self.width)
    }

    /// All rows, in order. Rows without a value are not counted.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = ValuesRef<'_>> {
        (0..self.values.len() / self.width.max(1)).map(|at| self.row(at))
    }

    /// Replaces the values of a row, from a column on.
    #[inline]
    pub fn copy_into(&mut self, at: usize, first_column: usize, values: ValuesRef<'_>) {
        self.values.copy_at(at * self.width + first_column, values);
    }

    /// Aggregates values into a row, from a column on.
    #[inline]
    pub fn add_into(&mut self, at: usize, first_column: usize, values: ValuesRef<'_>) {
        self.values.add_at(at * self.width + first_column, values);
    }

    /// Takes values out of a row.
    #[inline]
    pub fn subtract_from(&mut self, at: usize, values: ValuesRef<'_>) {
        self.values.subtract_at(at * self.width, values);
    }

    /// All values, row after row.
    pub fn into_values(self) -> Values {
        self.values
    }
}

/// Serves [`RowSource::visit`](crate::RowSource::visit) from a function that makes blocks of rows.
#[doc(hidden)]
pub fn visit_blocks<T>(
    items: &[T],
    width: usize,
    sink: &mut dyn FnMut(Piece<'_>),
    rows_of: impl Fn(&[T]) -> crate::Result<Values>,
) -> crate::Result<()> {
    visit_blocks_of(RowBlock::capacity(width), items, sink, rows_of)
}

/// Like [`visit_blocks`], with blocks of `capacity` rows.
#[doc(hidden)]
pub fn visit_blocks_of<T>(
    capacity: usize,
    items: &[T],
    sink: &mut dyn FnMut(Piece<'_>),
    rows_of: impl Fn(&[T]) -> crate::Result<Values>,
) -> crate::Result<()> {
    for (items, index) in items.chunks(capacity).zip((0..).step_by(capacity)) {
        sink(Piece { index, first_column: 0, values: rows_of(items)?.view() });
    }
    Ok(())
}
