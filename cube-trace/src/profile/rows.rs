//! The visits and the time of each call path on each location where it occurs.

use std::ops::Range;

use cuber::{CnodeId, MetricId, Piece, RowSource, ValueType, Values};
use hashbrown::HashMap;

use super::Profiler;
use crate::{Content, Result, Time, Trace};

/// The position of `visits` among the metrics. The other one is `time`.
const VISITS: usize = 0;

struct Cell {
    cnode: CnodeId,
    column: usize,
    visits: u64,
    seconds: f64,
}

pub(super) struct Rows {
    width: usize,
    /// Sorted by call path and location.
    cells: Vec<Cell>,
}

impl Rows {
    pub(super) fn sum_up(profiler: &Profiler, trace: &Trace, range: Range<Time>) -> Self {
        let mut cells = Vec::new();
        for track in trace.tracks() {
            let Content::States(states) = &track.content else { continue };
            let Some(location) = profiler.location(track.container) else { continue };
            let mut sums = HashMap::<CnodeId, (u64, Time)>::new();
            states.for_each_share(range.clone(), |share| {
                if let Some(cnode) = profiler.cnode(share.stack) {
                    let (visits, ticks) = sums.entry(cnode).or_default();
                    *visits += u64::from(share.visits);
                    *ticks += share.ticks;
                }
            });
            cells.extend(sums.into_iter().map(|(cnode, (visits, ticks))| Cell {
                cnode,
                column: location.index(),
                visits,
                seconds: trace.seconds(ticks),
            }));
        }
        cells.sort_by_key(|cell| (cell.cnode, cell.column));
        Self { width: profiler.definitions.locations().len(), cells }
    }

    fn row(&self, cnode: CnodeId) -> &[Cell] {
        let rest = &self.cells[self.cells.partition_point(|cell| cell.cnode < cnode)..];
        &rest[..rest.partition_point(|cell| cell.cnode == cnode)]
    }
}

impl RowSource for Rows {
    fn has_row(&self, _: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(!self.row(cnode).is_empty())
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let value_type =
            if metric.index() == VISITS { ValueType::UInt64 } else { ValueType::Double };
        let mut values = Values::neutral(value_type, 0);
        let piece_of = |cell: &Cell| cell.column / Piece::COLUMNS;
        for (index, &cnode) in cnodes.iter().enumerate() {
            for cells in self.row(cnode).chunk_by(|a, b| piece_of(a) == piece_of(b)) {
                let first_column = piece_of(&cells[0]) * Piece::COLUMNS;
                values.reset(value_type, Piece::COLUMNS.min(self.width - first_column));
                if let Some(visits) = values.as_u64_mut() {
                    cells.iter().for_each(|cell| visits[cell.column - first_column] += cell.visits);
                } else if let Some(time) = values.as_f64_mut() {
                    cells.iter().for_each(|cell| time[cell.column - first_column] += cell.seconds);
                }
                sink(Piece { index, first_column, values: values.view() });
            }
        }
        Ok(())
    }
}
