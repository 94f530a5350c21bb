//! Where rows come from. The engine sees every kind of report through [`RowSource`].

mod clusters;
mod layout;
mod sparse;
mod stored;
mod tasks;
mod text;

use std::ops::Range;

pub(crate) use clusters::expand_clusters;
pub(crate) use stored::StoredRows;
pub(crate) use tasks::{has_phases, place_phases, place_tasks, task_roots};
pub(crate) use text::TextRows;

use crate::{CnodeId, MetricId, Result, Values, ValuesRef};

/// Consecutive values of one row, or several whole rows that were asked for one after the other.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// The place of the first row's call path in the list that was asked for.
    pub index: usize,
    /// The location of the first value.
    pub first_column: usize,
    /// The values, of the metric's type.
    pub values: ValuesRef<'a>,
}

impl<'a> Piece<'a> {
    /// A row may be split into pieces at multiples of this many locations, and otherwise only at
    /// the ends of the columns that were asked for.
    pub const COLUMNS: usize = 1 << 15;

    /// The part that lies in each row, where rows have `width` values.
    #[inline]
    pub(crate) fn rows(self, width: usize) -> impl Iterator<Item = Piece<'a>> {
        let length = self.values.len().min(width);
        (0..self.values.len().checked_div(length).unwrap_or(0)).map(move |at| Piece {
            index: self.index + at,
            first_column: self.first_column,
            values: self.values.slice(at * length..(at + 1) * length),
        })
    }

    /// Hands `sink` each row, at the place that `places` has for it.
    pub(crate) fn forward(self, width: usize, places: &[usize], sink: &mut dyn FnMut(Piece<'_>)) {
        self.rows(width).for_each(|row| sink(Piece { index: places[row.index], ..row }));
    }
}

/// Takes whole rows, each with its call path.
pub type RowSink<'a> = dyn FnMut(CnodeId, ValuesRef<'_>) -> Result<()> + 'a;

/// Yields the stored rows of a report, as [`Report::from_source`](crate::Report::from_source) needs.
///
/// It is asked only about ids that are defined, and about metrics that are not derived.
pub trait RowSource: Send + Sync {
    /// Whether the row may hold anything but neutral values.
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool>;

    /// Keeps those of `cnodes` that [have a row](Self::has_row).
    fn with_rows(&self, metric: MetricId, cnodes: Vec<CnodeId>) -> Result<Vec<CnodeId>> {
        let mut kept = Vec::new();
        for cnode in cnodes {
            kept.extend(self.has_row(metric, cnode)?.then_some(cnode));
        }
        Ok(kept)
    }

    /// False if [`has_row`](Self::has_row) claims rows only because they are not computed yet.
    fn knows_rows(&self, metric: MetricId) -> bool {
        let _ = metric;
        true
    }

    /// Hands `sink` the rows of `cnodes`, covering at least `columns`. What is left out is neutral.
    ///
    /// Rows come in whatever order is cheapest, but in the same one each time.
    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()>;

    /// Whether a [`visit`](Self::visit) of some columns gives just those, for their share of the cost.
    fn reads_columns_alone(&self, metric: MetricId) -> bool {
        let _ = metric;
        false
    }

    /// The rows of `cnodes` one after the other, if the source makes them so anyway. It saves a copy.
    fn block(&self, metric: MetricId, cnodes: &[CnodeId]) -> Option<Result<Values>> {
        let _ = (metric, cnodes);
        None
    }

    /// Hands `sink` all rows of a metric in one pass, if that costs less than visiting them.
    ///
    /// It does for rows that are sums over subtrees. `None` means that nothing was done.
    fn stream(&self, metric: MetricId, sink: &mut RowSink<'_>) -> Option<Result<()>> {
        let _ = (metric, sink);
        None
    }

    /// How many values a [`visit`](Self::visit) should ask for at least, if each has a high fixed cost.
    fn least_block_values(&self) -> usize {
        0
    }

    /// The warnings of the reports that the rows come from, to pass them on.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}
