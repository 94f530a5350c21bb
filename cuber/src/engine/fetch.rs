//! A metric's own rows, before any aggregation.

use std::ops::Range;

use crate::{CnodeId, Error, ErrorKind, MetricId, Piece, Report, Result, RowBlock, Values};

type Sink<'a> = dyn FnMut(Piece<'_>) + 'a;

impl Report {
    /// Whether the report stores a row for this metric and call path. An absent one is neutral.
    pub fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        self.check_metric(metric)?;
        self.check_cnodes(&[cnode])?;
        if self.is_derived(metric) || !self.has_values(metric) {
            return Ok(false);
        }
        self.source.has_row(metric, cnode).map_err(|error| self.blame(error))
    }

    /// A metric's own rows of `cnodes`, one after the other. An absent row is neutral. In the view
    /// [as stored](crate::OpenOptions::as_stored) they are exactly the file's.
    ///
    /// Unlike every other result, this shows counters that ran backwards and the data of a `VOID`
    /// metric. A derived metric stores nothing, so it is an error here.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let main = report.find_call_path(["main"])?;
    ///
    /// // This metric is stored as inclusive.
    /// assert_eq!(report.stored_rows(time, &[main])?.to_f64(), [15.0, 150.0, 1500.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn stored_rows(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        self.check_metric(metric)?;
        self.check_cnodes(cnodes)?;
        let is_unchanged = !self.is_derived(metric)
            && self.has_values(metric)
            && self.masking_visits(metric)?.is_none();
        if is_unchanged && let Some(rows) = self.source.block(metric, cnodes) {
            return rows.map_err(|error| self.blame(error));
        }
        let visit =
            |sink: &mut Sink<'_>| self.visit_stored(metric, cnodes, self.all_columns(), sink);
        self.gather(metric, cnodes, &self.all_columns(), visit).map(RowBlock::into_values)
    }

    pub(super) fn check_cnodes(&self, cnodes: &[CnodeId]) -> Result<()> {
        let last = cnodes.iter().max();
        last.map_or(Ok(()), |&last| self.check_id(last, self.definitions.cnodes(), "call path"))
    }

    /// The values in a row.
    pub(crate) fn width(&self) -> usize {
        self.definitions.locations().len()
    }

    pub(super) fn all_columns(&self) -> Range<usize> {
        0..self.width()
    }

    /// How many rows of a metric make a block.
    pub fn block_len(&self, metric: MetricId) -> usize {
        let row_values = self.width() * self.value_type(metric).fields();
        RowBlock::capacity(row_values).max(self.source.least_block_values() / row_values.max(1))
    }

    /// Whether some columns of a metric cost only their share of its rows.
    #[doc(hidden)]
    pub fn reads_columns_alone(&self, metric: MetricId) -> bool {
        self.check_metric(metric).is_ok()
            && !self.is_derived(metric)
            && self.has_values(metric)
            && matches!(self.masking_visits(metric), Ok(None))
            && self.source.reads_columns_alone(metric)
    }

    /// The metric's own rows, one after the other. `columns` are all, or can be read alone.
    pub(super) fn own_rows(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: &Range<usize>,
    ) -> Result<RowBlock> {
        self.gather(metric, cnodes, columns, |sink| {
            self.visit(metric, cnodes, columns.clone(), sink)
        })
    }

    /// Hands `sink` the metric's own rows as they count in aggregates.
    pub(super) fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        if self.definitions.is_void(metric) {
            return Ok(());
        }
        self.visit_stored(metric, cnodes, columns, &mut |piece| match piece
            .values
            .without_backward_counters()
        {
            Some(cleared) => sink(Piece { values: cleared.view(), ..piece }),
            None => sink(piece),
        })
    }

    pub(crate) fn visit_stored(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        if self.is_derived(metric) {
            let cause = "it is derived, so it has no stored rows";
            return Err(self.blame_metric(metric, Error::new(ErrorKind::Invalid, cause)));
        }
        let visited = match self.masking_visits(metric)? {
            _ if !self.has_values(metric) => Ok(()),
            Some(visits) => self.visit_masked((metric, visits), cnodes, columns, sink),
            None => self.source.visit(metric, cnodes, columns, sink),
        };
        visited.map_err(|error| self.blame(error))
    }

    fn gather(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: &Range<usize>,
        visit: impl FnOnce(&mut Sink<'_>) -> Result<()>,
    ) -> Result<RowBlock> {
        let mut rows = RowBlock::neutral(self.value_type(metric), cnodes.len(), columns.len());
        visit(&mut |piece| {
            rows.copy_into(piece.index, piece.first_column - columns.start, piece.values)
        })?;
        Ok(rows)
    }
}
