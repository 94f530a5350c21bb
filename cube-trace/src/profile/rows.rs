//! The values of each call path on the locations where it occurs.

use cuber::{Cells, CnodeId, MetricId, Value, ValueType};
use hashbrown::HashMap;

use super::Profiler;
use crate::{ContainerId, MeasureId, StackId, Trace};

/// What is summed up.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    Visits,
    Ticks,
    Measure(MeasureId),
}

/// Collects the values of a report, track by track.
pub(super) struct Rows<'a> {
    profiler: &'a Profiler,
    ticks_per_second: f64,
    /// The sums of the track at hand.
    sums: HashMap<(MetricId, CnodeId), f64>,
    cells: Cells,
}

impl<'a> Rows<'a> {
    pub(super) fn new(profiler: &'a Profiler, trace: &Trace) -> Self {
        let ticks_per_second = trace.ticks_per_second();
        Self { profiler, ticks_per_second, sums: HashMap::new(), cells: Cells::default() }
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
        let definitions = &self.profiler.definitions;
        for ((metric, cnode), sum) in sums {
            let sample = match definitions.metric(metric).value_type {
                _ if metric == self.profiler.time => Value::Double(sum / self.ticks_per_second),
                ValueType::UInt64 => Value::UInt(sum as u64),
                ValueType::Int64 => Value::Int(sum as i64),
                _ => Value::Double(sum),
            };
            let added = self.cells.add(definitions, (metric, cnode, location), sample);
            added.expect("the profiler has defined the cell, and a measure is a plain number");
        }
    }

    pub(super) fn into_cells(self) -> Cells {
        self.cells
    }
}
