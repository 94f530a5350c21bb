//! The state of a view, as `web/src/protocol.ts` documents it.

pub(crate) use cube_analysis::inspect::parts::Part;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::fault::refused;
use crate::shape::{Row, RowMap};

const MAX_STEPS: usize = 256;
const MAX_OPERANDS: usize = 65_536;

/// Declares records whose fields are all optional. Defaults are left out, to keep URLs short.
macro_rules! records {
    ($($name:ident { $($field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
        #[serde(default, deny_unknown_fields, rename_all = "camelCase")]
        pub(crate) struct $name {
            $(#[serde(skip_serializing_if = "is_default")] pub(crate) $field: $type,)*
        }
    )*};
}

/// Declares enums that are plain words in JSON.
macro_rules! words {
    ($($name:ident { $($word:ident),* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub(crate) enum $name { $($word),* }
    )*};
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

words! {
    Pane { Metric, Call, System }
    Tree { Metric, Call, Flat, Task, System }
    Operation { Diff, Mean, Merge, Scaling }
    DerivedKind { Postderived, PrederivedInclusive, PrederivedExclusive }
    Mode {
        Absolute, OwnRoot, MetricRoot, MetricSelection, CallRoot, CallSelection, SystemRoot,
        SystemSelection, Peer, PeerDistribution, External
    }
    SortKey { Inclusive, Exclusive, Difference, Name, Number }
    NamedSubset { All, Visited }
    PopModel { Mpi, Multiplicative, Additive, Bsc }
}

records! {
    Handle {
        paths: Vec<String>,
        operation: Option<Operation>,
        range: Option<[f64; 2]>,
        steps: Vec<Step>,
    }
    Expansion {
        depth: usize,
        flips: Vec<Row>,
    }
    TreeState {
        selected: Vec<Row>,
        expansion: Expansion,
        mode: Option<Mode>,
        sort: Option<Sort>,
        hide_below: f64,
        hidden: Vec<Row>,
        marked: Vec<Row>,
        find: String,
    }
    View {
        report: Handle,
        other: Option<Handle>,
        order: Option<[Pane; 3]>,
        call_tab: Option<Tree>,
        metric: TreeState,
        call: TreeState,
        flat: TreeState,
        task: TreeState,
        system: TreeState,
        subset: Option<Subset>,
        expert: bool,
        ranks: bool,
        part: Option<Part>,
        zero_below: f64,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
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
    Part(Part),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sort {
    pub(crate) by: SortKey,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reverse: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Subset {
    Named(NamedSubset),
    Rows(Vec<Row>),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(tag = "step", deny_unknown_fields, rename_all = "camelCase")]
pub(crate) enum Step {
    Remap {
        #[serde(default, skip_serializing_if = "is_default")]
        scalasca: bool,
    },
    SetRoot {
        rows: Vec<Row>,
    },
    Prune {
        rows: Vec<Row>,
    },
    SetLeaf {
        rows: Vec<Row>,
    },
    SetLoop {
        row: Row,
    },
    HideIterations,
    DefineMetric {
        metric: Box<MetricDefinition>,
    },
    RemoveMetric {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) struct MetricDefinition {
    pub(crate) kind: DerivedKind,
    pub(crate) name: String,
    pub(crate) main: String,
    #[serde(flatten)]
    pub(crate) more: MetricDetails,
}

records! {
    MetricDetails {
        display_name: String,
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

impl Handle {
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
    pub(crate) fn rows(&self) -> &[Row] {
        match self {
            Self::SetRoot { rows } | Self::Prune { rows } | Self::SetLeaf { rows } => rows,
            Self::SetLoop { row } => std::slice::from_ref(row),
            _ => &[],
        }
    }

    /// The same step on other rows, unless it needs some and there are none.
    pub(crate) fn with_rows(&self, new: Vec<Row>) -> Option<Self> {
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

    /// The same step in another call tree, as far as that has its rows.
    pub(crate) fn renumbered(&self, matches: &RowMap) -> Option<Self> {
        self.with_rows(self.rows().iter().filter_map(|&row| matches.get(row)).collect())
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
