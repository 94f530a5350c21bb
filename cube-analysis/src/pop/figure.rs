//! One number of an analysis, or the reason why there is none.

use std::fmt;

/// What a report would need for a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The waiting times that Scalasca finds in a trace.
    TraceAnalysis,
    /// The hardware counter of this name.
    Counter(&'static str),
    /// Time spent computing in the selected call paths.
    Computation,
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("needs ")?;
        f.write_str(match self {
            Self::TraceAnalysis => "trace analysis",
            Self::Counter(name) => name,
            Self::Computation => "computation time",
        })
    }
}

/// One row of an analysis. The rows of a list form a tree, in which parents come first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// The name for programs, such as `load_balance`, which is unique among a model's figures.
    pub key: &'static str,
    /// The name to show.
    pub name: &'static str,
    /// The level in the tree, from 0.
    pub depth: usize,
    /// The number, or what is missing for it.
    pub value: Result<f64, Need>,
    /// Whether 1 is ideal and less is worse.
    pub is_efficiency: bool,
}

impl Figure {
    /// For an efficiency, a word from `very poor` to `excellent`, in steps of 0.2.
    pub fn rating(&self) -> Option<&'static str> {
        const WORDS: [&str; 6] = ["very poor", "poor", "fair", "good", "very good", "excellent"];
        let value = self.value.ok().filter(|_| self.is_efficiency)?;
        // Rounding error must not cost a step.
        Some(WORDS[((5.0 * value + 1e-9) as usize).min(5)])
    }
}

/// A number that passes on what is missing through arithmetic.
pub(super) type Amount = Result<f64, Need>;

pub(super) fn ratio(numerator: Amount, denominator: Amount) -> Amount {
    let (numerator, denominator) = (numerator?, denominator?);
    if denominator > 0.0 { Ok(numerator / denominator) } else { Err(Need::Computation) }
}

pub(super) fn efficiency(
    depth: usize,
    key: &'static str,
    name: &'static str,
    value: Amount,
) -> Figure {
    Figure { key, name, depth, value, is_efficiency: true }
}

pub(super) fn quantity(key: &'static str, name: &'static str, value: Amount) -> Figure {
    Figure { key, name, depth: 0, value, is_efficiency: false }
}
