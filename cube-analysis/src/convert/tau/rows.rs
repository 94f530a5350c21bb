//! The rows of an imported profile, which are mostly empty.

use std::ops::Range;

use cuber::{CnodeId, Definitions, Metric, MetricId, Piece, Result, RowSource, ValueType, Values};
use hashbrown::HashMap;

/// A call path, a location and a value.
pub(super) type Entry = (CnodeId, usize, f64);

pub(super) struct SparseRows {
    width: usize,
    value_types: Vec<ValueType>,
    rows: HashMap<(MetricId, CnodeId), Vec<(usize, f64)>>,
}

impl SparseRows {
    pub(super) fn new(width: usize) -> Self {
        Self { width, value_types: Vec::new(), rows: HashMap::new() }
    }

    /// Defines a metric with these values.
    pub(super) fn add(
        &mut self,
        definitions: &mut Definitions,
        metric: Metric,
        entries: Vec<Entry>,
    ) {
        self.value_types.push(metric.value_type);
        let metric = definitions.add_metric(metric, None);
        for (cnode, location, value) in entries {
            self.rows.entry((metric, cnode)).or_default().push((location, value));
        }
    }
}

impl RowSource for SparseRows {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        Ok(self.rows.contains_key(&(metric, cnode)))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let rows = cnodes.iter().enumerate();
        for (index, cells) in rows.filter_map(|(at, &id)| Some((at, self.rows.get(&(metric, id))?)))
        {
            let mut row = Values::neutral(ValueType::Double, self.width);
            if let Some(numbers) = row.as_f64_mut() {
                cells.iter().for_each(|&(location, value)| numbers[location] += value);
            }
            let row = row.into_type(self.value_types[metric.index()])?;
            sink(Piece { index, first_column: 0, values: row.view() });
        }
        Ok(())
    }
}
