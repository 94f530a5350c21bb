//! The state of a view, which every question carries.

pub(crate) use cube_analysis::inspect::parts::Part;
use serde::{Deserialize, Serialize};

use super::fault::{Result, refused};
use super::{RowId, is_default};

const MAX_STEPS: usize = 256;
const MAX_OPERANDS: usize = 65_536;

words! {
    enum Pane { Metric, Call, System }
    /// The call pane shows one of `call`, `flat` and `task`.
    enum Tree { Metric, Call, Flat, Task, System }
    /// `diff` takes two paths. `scaling` gives each run an entry in the system tree.
    enum Operation { Diff, Mean, Merge, Scaling }
    enum DerivedKind { Postderived, PrederivedInclusive, PrederivedExclusive }
    /// What a row's number is a percentage of.
    enum Mode {
        Absolute, OwnRoot, MetricRoot, MetricSelection, CallRoot, CallSelection, SystemRoot,
        SystemSelection, Peer, PeerDistribution, External
    }
    /// Numbers sort descending and names ascending. `number` is by name, then trailing number.
    enum SortKey { Inclusive, Exclusive, Difference, Name, Number }
    enum NamedSubset { All, Visited }
}

records! {
    /// A report as it is looked at. No step alters a file.
    #[derive(Default)]
    struct ReportHandle {
        /// From the `files` answer: one, or the operands of `operation`.
        paths: Vec<String>,
    } optional {
        operation: Option<Operation>,
        /// The path of a trace stands for its profile; this limits it to a `Span`.
        range: Option<[f64; 2]>,
        /// The path of a trace stands for the analysis of its wait states.
        waits: bool,
        /// Applied in order.
        steps: Vec<Step>,
    }

    /// Which rows are expanded, in a compact form that only `act` makes.
    #[derive(Default)]
    struct Expansion {} optional {
        /// So many levels are open.
        depth: usize,
        flips: Vec<RowId>,
    }

    #[derive(Copy)]
    struct Sort {
        by: SortKey,
    } optional {
        reverse: bool,
    }

    #[derive(Default)]
    struct TreeState {} optional {
        /// The last is the latest. If empty, the first root.
        selected: Vec<RowId>,
        expansion: Expansion,
        /// A mode that is not offered counts as `absolute`.
        mode: Option<Mode>,
        /// Siblings are in the order of definition without it.
        sort: Option<Sort>,
        /// Hides rows whose inclusive value is below this percentage of the scale. Not for metrics.
        hide_below: f64,
        /// Rows hidden by hand. Not for metrics.
        hidden: Vec<RowId>,
        /// Rows tagged by the user.
        marked: Vec<RowId>,
        /// A part of a name or, if no name has that, a regular expression, in any letter case.
        find: String,
    }

    #[derive(Default)]
    struct View {
        report: ReportHandle,
    } optional {
        /// `Summary.version`. With it, a question fails as `changed` once the file has changed.
        version: String,
        /// The second run, for its columns and for the mode `external`.
        other: Option<ReportHandle>,
        /// Left to right; metric, call, system by default.
        order: Option<[Pane; 3]>,
        /// The tree that the call pane shows, whose selection counts.
        call_tab: Option<Tree>,
        metric: TreeState,
        call: TreeState,
        flat: TreeState,
        task: TreeState,
        system: TreeState,
        subset: Option<Subset>,
        /// Lists ghost metrics too.
        expert: bool,
        /// Appends the rank to the labels of locations.
        ranks: bool,
        /// The number that stands for a compound value, if it has this part.
        part: Option<ValuePart>,
        /// Magnitudes below it count as 0.
        zero_below: f64,
    }

    /// A derived metric. `main`, `init`, `plus`, `minus` and `aggregate` are CubePL.
    struct MetricDefinition {
        kind: DerivedKind,
        name: String,
        main: String,
    } optional {
        display_name: String,
        /// The unique name of the parent metric.
        parent: String,
        unit: String,
        url: String,
        description: String,
        init: String,
        plus: String,
        minus: String,
        aggregate: String,
    }
}

/// One number of a compound value. `MetricSummary.parts` says which there are.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Part"))]
pub(crate) struct ValuePart(pub(crate) Part);

/// `value` follows the row's state; the others do not. `min` to `imbalance` (max / mean) run over
/// `Row.compared`. `other`, `difference` (this - other) and `ratio` need `View.other`.
/// A `Part` is that of the inclusive value.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub(crate) enum Column {
    Value,
    Inclusive,
    Exclusive,
    Min,
    Mean,
    Max,
    Imbalance,
    Other,
    Difference,
    Ratio,
    #[serde(untagged)]
    Part(ValuePart),
}

/// The locations that statistics use: all, those with visits, or those below some system rows.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub(crate) enum Subset {
    Named(NamedSubset),
    Rows(Vec<RowId>),
}

/// A change to a report. Rows are those of the call tree just before the step.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "step", deny_unknown_fields, rename_all = "camelCase")]
pub(crate) enum Step {
    Remap {
        /// Also computes idle threads, which have no value otherwise.
        #[serde(default, skip_serializing_if = "is_default")]
        scalasca: bool,
    },
    SetRoot {
        rows: Vec<RowId>,
    },
    Prune {
        rows: Vec<RowId>,
    },
    SetLeaf {
        rows: Vec<RowId>,
    },
    SetLoop {
        row: RowId,
    },
    HideIterations,
    DefineMetric {
        /// It is added, or replaces the derived metric of its name.
        metric: Box<MetricDefinition>,
    },
    RemoveMetric {
        name: String,
    },
}

impl ReportHandle {
    pub(crate) fn check_limits(&self) -> Result<()> {
        if self.steps.len() > MAX_STEPS || self.paths.len() > MAX_OPERANDS {
            return Err(refused(format!(
                "The limits are {MAX_STEPS} steps and {MAX_OPERANDS} reports."
            )));
        }
        Ok(())
    }
}

impl Step {
    /// The rows of the call tree that it acts on.
    pub(crate) fn rows(&self) -> &[RowId] {
        match self {
            Self::SetRoot { rows } | Self::Prune { rows } | Self::SetLeaf { rows } => rows,
            Self::SetLoop { row } => std::slice::from_ref(row),
            _ => &[],
        }
    }

    /// The same step on other rows, unless it needs some and there are none.
    pub(crate) fn with_rows(&self, new: Vec<RowId>) -> Option<Self> {
        let mut step = self.clone();
        match &mut step {
            Self::SetRoot { rows } | Self::Prune { rows } | Self::SetLeaf { rows } => {
                *rows = Some(new).filter(|new| !new.is_empty())?;
            }
            Self::SetLoop { row } => *row = *new.first()?,
            _ => {}
        }
        Some(step)
    }
}

impl Tree {
    pub(crate) const ALL: [Self; 5] =
        [Self::Metric, Self::Call, Self::Flat, Self::Task, Self::System];

    pub(crate) fn pane(self) -> Pane {
        match self {
            Self::Metric => Pane::Metric,
            Self::Call | Self::Flat | Self::Task => Pane::Call,
            Self::System => Pane::System,
        }
    }
}

impl View {
    pub(crate) fn order(&self) -> [Pane; 3] {
        self.order.unwrap_or([Pane::Metric, Pane::Call, Pane::System])
    }

    pub(crate) fn is_left_of(&self, left: Pane, right: Pane) -> bool {
        self.order().into_iter().take_while(|&pane| pane != right).any(|pane| pane == left)
    }

    pub(crate) fn state(&self, tree: Tree) -> &TreeState {
        [&self.metric, &self.call, &self.flat, &self.task, &self.system][tree as usize]
    }

    pub(crate) fn state_mut(&mut self, tree: Tree) -> &mut TreeState {
        match tree {
            Tree::Metric => &mut self.metric,
            Tree::Call => &mut self.call,
            Tree::Flat => &mut self.flat,
            Tree::Task => &mut self.task,
            Tree::System => &mut self.system,
        }
    }
}
