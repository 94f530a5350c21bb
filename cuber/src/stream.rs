//! All rows that a metric stores, for writing them elsewhere.

use std::num::NonZeroUsize;

use cube_format::index::RowOrder;

use crate::{CnodeId, MetricId, Report, Result, RowBlock, Values, ValuesRef, parallel};

/// A source that needs large blocks gets fewer threads, so that memory does not follow the cores.
const READ_AHEAD_VALUES: usize = 1 << 23;

impl Report {
    /// The call paths that [have a row](Self::has_row) of a metric, in the order of the file.
    pub fn stored_cnodes(&self, metric: MetricId) -> Result<Vec<CnodeId>> {
        self.stored_rows(metric, &[])?;
        let order = RowOrder::of(self.definitions.metric(metric).kind);
        if !self.has_values(metric) {
            return Ok(Vec::new());
        }
        let all = order.cnodes(self.definitions.call_tree());
        self.source.with_rows(metric, all).map_err(|error| self.blame(error))
    }

    /// False if many of a metric's [`stored_cnodes`](Self::stored_cnodes) may prove to be neutral.
    #[doc(hidden)]
    pub fn knows_rows(&self, metric: MetricId) -> bool {
        metric.index() < self.definitions.metrics().len()
            && !self.is_derived(metric)
            && self.source.knows_rows(metric)
    }

    /// Hands `emit` each of the [`stored_rows`](Self::stored_rows) that is not neutral.
    ///
    /// Other threads read ahead, within bounded memory. The order is fixed, but not promised.
    pub fn for_each_stored_row(
        &self,
        metric: MetricId,
        mut emit: impl FnMut(CnodeId, ValuesRef<'_>) -> Result<()>,
    ) -> Result<()> {
        self.stored_rows(metric, &[])?;
        let mut emit =
            |cnode, row: ValuesRef<'_>| if row.is_neutral() { Ok(()) } else { emit(cnode, row) };
        if !self.has_values(metric) {
            return Ok(());
        }
        if let Some(streamed) = self.source.stream(metric, &mut emit) {
            return streamed;
        }
        let cnodes = self.stored_cnodes(metric)?;
        let blocks: Vec<_> = cnodes.chunks(self.block_len(metric)).collect();
        let read = |cnodes: &&[CnodeId]| self.stored_rows(metric, cnodes);
        let affordable = READ_AHEAD_VALUES / self.source.least_block_values().max(1);
        let threads = self.threads.min(NonZeroUsize::new(affordable).unwrap_or(NonZeroUsize::MIN));
        parallel::pipeline(threads, 1, &blocks, read, |cnodes, rows: Values| {
            let block = RowBlock::new(rows, self.width());
            cnodes.iter().zip(block.rows()).try_for_each(|(&cnode, row)| emit(cnode, row))
        })
    }
}
