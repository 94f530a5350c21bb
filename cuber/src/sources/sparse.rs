//! The rows of a report that was put together cell by cell.

use std::ops::Range;
use std::path::Path;

use cube_format::{Cells, SparseRows};

use crate::{CnodeId, Definitions, MetricId, Piece, Report, Result, RowSource};

struct CellRows {
    rows: SparseRows,
    width: usize,
}

impl Report {
    /// A report whose values are in memory. Errors call it `name`.
    #[doc(hidden)]
    pub fn from_cells(name: impl AsRef<Path>, definitions: Definitions, cells: Cells) -> Self {
        let source = CellRows { rows: cells.into_rows(), width: definitions.locations().len() };
        Self::from_source(name, definitions, source)
    }
}

impl RowSource for CellRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(self.rows.has_row(metric, cnode))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        for (index, &cnode) in cnodes.iter().enumerate() {
            for first_column in (0..self.width).step_by(Piece::COLUMNS) {
                let columns = first_column..self.width.min(first_column + Piece::COLUMNS);
                if let Some(values) = self.rows.row(metric, cnode, columns) {
                    sink(Piece { index, first_column, values: values.view() });
                }
            }
        }
        Ok(())
    }
}
