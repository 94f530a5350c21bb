//! What each way of combining does to a block of rows.

use cuber::{CnodeId, MetricId, MetricKind, Result, ValueType, Values};
use hashbrown::HashSet;

use super::cells;
use crate::aligned::Aligned;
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

/// Some rows of one metric of the result.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) metric: MetricId,
    pub(super) kind: MetricKind,
    pub(super) value_type: ValueType,
    pub(super) cnodes: &'a [CnodeId],
}

impl Block<'_> {
    pub(super) fn of(self, input: &Aligned) -> Result<Values> {
        input.rows(self.metric, (self.kind, self.value_type), self.cnodes)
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

    pub(super) fn apply(&self, inputs: &[Aligned], block: Block<'_>) -> Result<Values> {
        match self {
            Self::Diff => cells::difference(block.of(&inputs[0])?, block.of(&inputs[1])?),
            Self::Mean if block.value_type.is_integer() => {
                Ok(cells::whole_mean(inputs.iter().map(|input| block.of(input)))?.0)
            }
            Self::Mean => cells::mean(inputs.iter().map(|input| block.of(input))),
            Self::Merge => overlay(inputs, block),
            Self::Scale { factor, names } => {
                let is_chosen =
                    inputs[0].metric(block.metric).is_some_and(|own| names.contains(&own.name));
                let rows = block.of(&inputs[0])?;
                if is_chosen { cells::scaled(rows, *factor) } else { Ok(rows) }
            }
        }
    }
}

/// Lays each input over the ones before it, skipping those that a later one hides entirely.
fn overlay(inputs: &[Aligned], block: Block<'_>) -> Result<Values> {
    let has_metric = |input: &&Aligned| input.metric(block.metric).is_some();
    let covers_all = |input: &Aligned| {
        has_metric(&input)
            && input.has_same_columns()
            && block.cnodes.iter().all(|&id| input.has_cnode(id))
    };
    let first = inputs.iter().rposition(covers_all).unwrap_or(0);
    let mut rows = Some(block.of(&inputs[first])?);
    for input in &inputs[first + 1..] {
        input.lay_over(&mut rows, block.metric, (block.kind, block.value_type), block.cnodes)?;
    }
    Ok(rows.expect("the first input gave rows"))
}
