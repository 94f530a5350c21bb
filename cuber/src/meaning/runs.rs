//! Reports that are not one measured run: series of runs, and results of the algebra.

use crate::{Definitions, Entity, Flavour, MetricId, NodeId, Places, Report, Result, invalid};

/// The class of the system nodes that stand for the runs of a series.
#[doc(hidden)]
pub const RUN_CLASS: &str = "run";

const DERIVATION_KEY: &str = "cube-rs::result";
const SPLIT_KEY: &str = "cube-rs::split";

/// The roots of a series' system tree, one for each run. Any other report has none.
pub fn runs(definitions: &Definitions) -> Vec<NodeId> {
    let roots = definitions.node_tree().roots();
    roots.filter(|&id| definitions.node(id).class == RUN_CLASS).collect()
}

/// How a report came from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Derivation {
    /// Its values are differences, so 0 visits mean as many as in the other run.
    Difference,
    /// Its values are those of runs, their means or their multiples.
    Combination,
}

impl Derivation {
    /// `None` for a report that no algebra has touched.
    pub fn of(definitions: &Definitions) -> Option<Self> {
        let word = definitions.attribute(Entity::Report, DERIVATION_KEY)?;
        Some(if word == "difference" { Self::Difference } else { Self::Combination })
    }

    /// Marks the definitions of a result.
    #[doc(hidden)]
    pub fn mark(self, definitions: &mut Definitions) {
        let word = if self == Self::Difference { "difference" } else { "combination" };
        definitions.set_attribute(Entity::Report, DERIVATION_KEY, word);
    }
}

/// What a metric is in the difference of a ratio, a minimum or a maximum.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitPart {
    /// The postderived metric that users see.
    Difference,
    /// A ghost with one run's own values. Expressions read its extreme of nothing as NaN.
    Operand,
}

impl SplitPart {
    pub fn of(definitions: &Definitions, metric: MetricId) -> Option<Self> {
        let word = definitions.attribute(metric, SPLIT_KEY)?;
        Some(if word == "operand" { Self::Operand } else { Self::Difference })
    }

    pub fn mark(self, definitions: &mut Definitions, metric: MetricId) {
        let word = if self == Self::Operand { "operand" } else { "difference" };
        definitions.set_attribute(metric, SPLIT_KEY, word);
    }
}

/// The locations of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunScope<'a> {
    /// The run's name, if the report is a series.
    pub name: Option<&'a str>,
    /// Its part of the system.
    pub places: Places<'static>,
}

impl Report {
    /// The parts of the system that may be added up: each run of a series, or else the whole.
    pub fn run_scopes(&self) -> Vec<RunScope<'_>> {
        let runs = runs(&self.definitions);
        if runs.len() < 2 {
            return vec![RunScope { name: None, places: Places::All }];
        }
        let scope = |id| RunScope {
            name: Some(self.definitions.node(id).name),
            places: Places::Node(id, Flavour::Inclusive),
        };
        runs.into_iter().map(scope).collect()
    }

    /// Fails for a series, whose runs must not be added up. `advice` says what to do instead.
    pub fn check_single_run(&self, advice: &str) -> Result<()> {
        match runs(&self.definitions).len() {
            0 | 1 => Ok(()),
            count => Err(self.blame(invalid(format!("it is a series of {count} runs; {advice}")))),
        }
    }
}
