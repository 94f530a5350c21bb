//! Reads the rows of a run by slices of its processes.
//!
//! A row of a million threads leaves the processor's cache between any two steps. A slice of it
//! stays there, and slices can be read side by side. Most reports are a single slice.

use std::num::NonZeroUsize;
use std::ops::Range;

use cuber::{CnodeId, MetricId, Report, Result, RowBlock, Values, parallel};

use crate::size::Processes;

const THREADS_IN_SLICE: usize = 1 << 13;

/// Some processes of a run, which follow each other.
pub(crate) struct Slice<'a> {
    report: &'a Report,
    pub(crate) processes: &'a Processes,
    is_whole: bool,
}

impl<'a> Slice<'a> {
    pub(crate) fn whole(report: &'a Report, processes: &'a Processes) -> Self {
        Self { report, processes, is_whole: true }
    }

    /// The threads that work on it may use.
    pub(super) fn workers(&self) -> NonZeroUsize {
        if self.is_whole { parallel::default_threads() } else { NonZeroUsize::MIN }
    }

    /// The result is of doubles.
    pub(super) fn exclusive_rows(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let rows = self.report.exclusive_rows_in(metric, cnodes, &self.processes.columns)?;
        Ok(if rows.as_f64().is_some() { rows } else { rows.to_f64().into() })
    }

    /// Hands `emit` each call path in turn, with a metric's exclusive numbers in the slice's columns.
    pub(crate) fn for_each_row(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        emit: impl FnMut(CnodeId, &[f64]),
    ) -> Result<()> {
        self.for_each_row_of(metric, cnodes, |cnodes| self.exclusive_rows(metric, cnodes), emit)
    }

    /// The same with the doubles that `read` gives.
    pub(super) fn for_each_row_of(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        read: impl Fn(&[CnodeId]) -> Result<Values> + Sync,
        mut emit: impl FnMut(CnodeId, &[f64]),
    ) -> Result<()> {
        let width = self.processes.columns.len().max(1);
        let block_len =
            if self.is_whole { self.report.block_len(metric) } else { RowBlock::capacity(width) };
        let blocks: Vec<_> = cnodes.chunks(block_len).collect();
        parallel::pipeline(
            self.workers(),
            1,
            &blocks,
            |cnodes| read(cnodes),
            |cnodes, block| {
                let rows = block.as_f64().unwrap_or_default().chunks(width);
                cnodes.iter().zip(rows).for_each(|(&cnode, row)| emit(cnode, row));
                Ok(())
            },
        )
    }
}

/// Hands `merge` the result of `work` for each slice, in order. `work` may read only `metrics`.
///
/// The slices depend on the report alone, so that any number of threads gives the same sums.
pub(crate) fn for_each_slice<T: Send>(
    report: &Report,
    processes: &Processes,
    metrics: &[MetricId],
    work: impl Fn(&Slice<'_>) -> Result<T> + Sync,
    mut merge: impl FnMut(T),
) -> Result<()> {
    let can_slice = metrics.iter().all(|&metric| report.reads_columns_alone(metric));
    if !can_slice || processes.teams.is_empty() || !processes.threads.is_sorted() {
        return work(&Slice::whole(report, processes)).map(merge);
    }
    let work_on = |part: &Range<usize>| {
        work(&Slice { report, processes: &processes.part(part.clone()), is_whole: false })
    };
    parallel::pipeline(parallel::default_threads(), 4, &parts(processes), work_on, |_, result| {
        merge(result);
        Ok(())
    })
}

/// The processes of each slice.
fn parts(processes: &Processes) -> Vec<Range<usize>> {
    let slice_of = |team: &Range<usize>| team.start / THREADS_IN_SLICE;
    let mut parts = Vec::<Range<usize>>::new();
    for teams in processes.teams.chunk_by(|a, b| slice_of(a) == slice_of(b)) {
        let start = parts.last().map_or(0, |before| before.end);
        parts.push(start..start + teams.len());
    }
    parts
}
