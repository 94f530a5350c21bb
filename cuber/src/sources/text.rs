//! The rows of a CUBE3 file, which are parsed along with its definitions.

use std::ops::Range;

use hashbrown::HashMap;

use crate::{CnodeId, MetricId, Piece, Result, RowSource, Values};

pub(crate) struct TextRows(HashMap<(MetricId, CnodeId), Values>);

impl TextRows {
    pub(crate) fn new(rows: Vec<(MetricId, CnodeId, Values)>) -> Self {
        Self(rows.into_iter().map(|(metric, cnode, row)| ((metric, cnode), row)).collect())
    }
}

impl RowSource for TextRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(self.0.contains_key(&(metric, cnode)))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        for (index, &cnode) in cnodes.iter().enumerate() {
            if let Some(row) = self.0.get(&(metric, cnode)) {
                sink(Piece { index, first_column: 0, values: row.view() });
            }
        }
        Ok(())
    }
}
