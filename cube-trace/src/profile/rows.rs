//! The values of each call path on the locations where it occurs.

use std::ops::Range;
use std::path::Path;

use cuber::{CnodeId, MetricId, Piece, Report, RowSource, ValueType, Values};
use hashbrown::HashMap;

use super::Profiler;
use crate::{ContainerId, MeasureId, Result, StackId, Trace};

/// What is summed up.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Visits,
    Ticks,
    Measure(MeasureId),
}

struct Cell {
    metric: MetricId,
    cnode: CnodeId,
    column: usize,
    value: f64,
}

/// Collects the values of a report, track by track.
pub(super) struct Rows<'a> {
    profiler: &'a Profiler,
    ticks_per_second: f64,
    /// The sums of the track at hand.
    sums: HashMap<(MetricId, CnodeId), f64>,
    cells: Vec<Cell>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(profiler: &'a Profiler, trace: &Trace) -> Self {
        let ticks_per_second = trace.ticks_per_second();
        Self { profiler, ticks_per_second, sums: HashMap::new(), cells: Vec::new() }
    }

    #[inline]
    pub(super) fn add(&mut self, stack: StackId, quantity: Quantity, value: f64) {
        let metric = match quantity {
            Quantity::Visits => Some(self.profiler.visits),
            Quantity::Ticks => Some(self.profiler.time),
            Quantity::Measure(measure) => self.profiler.measures[measure.index()],
        };
        if let Some(key) = metric.zip(self.profiler.cnode(stack)).filter(|_| value != 0.0) {
            *self.sums.entry(key).or_default() += value;
        }
    }

    /// Gives what was added since the last call to the location of a container.
    pub(super) fn end_track(&mut self, container: ContainerId) {
        let sums = std::mem::take(&mut self.sums);
        let Some(location) = self.profiler.location(container) else { return };
        for ((metric, cnode), sum) in sums {
            let value =
                if metric == self.profiler.time { sum / self.ticks_per_second } else { sum };
            self.cells.push(Cell { metric, cnode, column: location.index(), value });
        }
    }

    pub(super) fn into_report(mut self, name: &Path) -> Report {
        let definitions = self.profiler.definitions.clone();
        self.cells.sort_by_key(|cell| (cell.metric, cell.cnode, cell.column));
        let source = SparseRows {
            width: definitions.locations().len(),
            value_types: definitions
                .metrics()
                .map(|id| definitions.metric(id).value_type)
                .collect(),
            cells: self.cells,
        };
        Report::from_source(name, definitions, source)
    }
}

struct SparseRows {
    width: usize,
    /// By metric.
    value_types: Vec<ValueType>,
    /// Sorted by metric, call path and location.
    cells: Vec<Cell>,
}

impl SparseRows {
    fn row(&self, metric: MetricId, cnode: CnodeId) -> &[Cell] {
        let key = |cell: &Cell| (cell.metric, cell.cnode);
        let rest = &self.cells[self.cells.partition_point(|cell| key(cell) < (metric, cnode))..];
        &rest[..rest.partition_point(|cell| key(cell) == (metric, cnode))]
    }
}

impl RowSource for SparseRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(!self.row(metric, cnode).is_empty())
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let piece_of = |cell: &Cell| cell.column / Piece::COLUMNS;
        for (index, &cnode) in cnodes.iter().enumerate() {
            for cells in self.row(metric, cnode).chunk_by(|a, b| piece_of(a) == piece_of(b)) {
                let first_column = piece_of(&cells[0]) * Piece::COLUMNS;
                let mut numbers = vec![0.0; Piece::COLUMNS.min(self.width - first_column)];
                cells.iter().for_each(|cell| numbers[cell.column - first_column] += cell.value);
                let values = Values::from(numbers).into_type(self.value_types[metric.index()])?;
                sink(Piece { index, first_column, values: values.view() });
            }
        }
        Ok(())
    }
}
