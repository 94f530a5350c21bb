//! What each way of combining does to a block of rows.

use cuber::{MetricId, Result, ValueType, Values};
use hashbrown::HashSet;

use super::cells;
use super::mean::{Operands, Sink};
use crate::aligned::{Aligned, Block};
use crate::value_types::is_unsigned;

pub(super) enum Operation {
    Diff,
    Mean,
    Merge,
    /// Multiplies the metrics of these names.
    Scale {
        factor: f64,
        names: HashSet<String>,
    },
}

/// The reports that are combined.
pub(super) struct Inputs {
    pub(super) all: Vec<Aligned>,
    /// For each metric of the result, the places of the inputs that have it.
    holders: Vec<Vec<usize>>,
    /// For each metric, how many inputs define it, but have switched it off. It is 0 in those.
    switched_off: Vec<usize>,
}

impl Inputs {
    pub(super) fn new(all: Vec<Aligned>, metrics: usize) -> Self {
        let mut holders = vec![Vec::new(); metrics];
        let mut switched_off = vec![0; metrics];
        for (place, input) in all.iter().enumerate() {
            input.void_metrics().for_each(|metric| switched_off[metric.index()] += 1);
            input.metrics().for_each(|metric| holders[metric.index()].push(place));
        }
        Self { all, holders, switched_off }
    }

    pub(super) fn with_metric(&self, metric: MetricId) -> impl Iterator<Item = &Aligned> {
        self.holders[metric.index()].iter().map(|&place| &self.all[place])
    }

    pub(super) fn width(&self) -> usize {
        self.all[0].width
    }

    /// Hands `average` the inputs' versions of a block.
    pub(super) fn average<T>(
        &self,
        block: &Block<'_>,
        average: impl FnOnce(&Operands<'_>) -> T,
    ) -> T {
        let visit = |sink: &mut Sink<'_>| {
            for input in self.with_metric(block.metric) {
                input.cells(block)?.for_each_run(&mut *sink);
            }
            Ok(())
        };
        let len = block.cnodes.len() * self.width();
        let metric = block.metric.index();
        average(&Operands {
            value_type: block.value_type,
            len,
            count: (self.holders[metric].len() + self.switched_off[metric]).max(1),
            visit: &visit,
        })
    }

    /// Lays each input over the ones before it, skipping those that a later one hides entirely.
    fn overlay(&self, block: &Block<'_>) -> Result<Values> {
        let holders: Vec<_> = self.with_metric(block.metric).collect();
        let first = holders.iter().rposition(|input| input.covers(block)).unwrap_or(0);
        let Some((bottom, others)) = holders[first..].split_first() else {
            return Ok(Values::neutral(block.value_type, block.cnodes.len() * self.width()));
        };
        let mut rows = bottom.block(block)?;
        for input in others {
            input.cells(block)?.for_each_run(|start, run| rows.copy_at(start, run));
        }
        Ok(rows)
    }
}

impl Operation {
    /// The type that holds the results for inputs of `common` type.
    pub(super) fn result_type(&self, name: &str, common: ValueType) -> ValueType {
        let wide = if is_unsigned(common) { ValueType::UInt64 } else { ValueType::Int64 };
        match self {
            _ if !common.is_integer() => common,
            Self::Diff => ValueType::Int64,
            Self::Scale { factor, names } if names.contains(name) => {
                if factor.fract() == 0.0 {
                    wide
                } else {
                    ValueType::Double
                }
            }
            _ => common,
        }
    }

    pub(super) fn apply(&self, inputs: &Inputs, block: &Block<'_>) -> Result<Values> {
        let first = &inputs.all[0];
        match self {
            Self::Diff => cells::difference(first.block(block)?, inputs.all[1].block(block)?),
            Self::Mean => inputs.average(block, |operands| operands.mean()),
            Self::Merge => inputs.overlay(block),
            Self::Scale { factor, names } => {
                let is_chosen =
                    first.metric(block.metric).is_some_and(|own| names.contains(&own.name));
                let rows = first.block(block)?;
                if is_chosen { cells::scaled(rows, *factor) } else { Ok(rows) }
            }
        }
    }
}
