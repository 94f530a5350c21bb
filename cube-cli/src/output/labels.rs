//! The columns that say what a row is about: its run, its call path, and who has a value.

use std::borrow::Cow;
use std::io::Write;

use cube_analysis::inspect::Holder;
use cuber::{CnodeId, Definitions, RunScope, names};

use super::{Cell, Format, Heading, Output, indented};
use crate::Result;

/// The first column of a table over the runs of a series. Other reports do not have it.
pub(crate) fn run_heading(runs: &[RunScope<'_>]) -> Option<Heading> {
    (runs.len() > 1).then(|| "run".into())
}

pub(crate) fn run_cell<'a>(run: &RunScope<'a>) -> Option<Cell<'a>> {
    run.name.map(Cell::from)
}

/// People get `3.1` for thread 1 of rank 3, and programs the two numbers.
pub(crate) fn holder_headings(format: Format, prefix: &str) -> Vec<Heading> {
    let endings = if format == Format::Text { &["at"][..] } else { &["rank", "thread"] };
    endings.iter().map(|ending| format!("{prefix}_{ending}").into()).collect()
}

pub(crate) fn holder_cells(format: Format, holder: Option<Holder>) -> Vec<Cell<'static>> {
    let (rank, thread) = holder.map_or((None, None), |holder| (holder.rank, holder.thread));
    if format != Format::Text {
        return vec![rank.into(), thread.into()];
    }
    let text =
        |rank: i64| thread.map_or(format!("rank {rank}"), |thread| format!("rank {rank}.{thread}"));
    vec![rank.map(text).into()]
}

/// The last columns of a table of call paths: the label, and the mark of an estimate.
#[derive(Clone, Copy)]
pub(crate) struct CallLabels<'a> {
    definitions: &'a Definitions,
    format: Format,
    has_estimates: bool,
}

impl<'a> CallLabels<'a> {
    pub(crate) fn new(definitions: &'a Definitions, format: Format) -> Self {
        Self { definitions, format, has_estimates: definitions.has_estimates() }
    }

    fn has_estimate_column(self) -> bool {
        self.has_estimates && self.format != Format::Text
    }

    pub(crate) fn headings(self, label: &str) -> impl Iterator<Item = Heading> + use<> {
        [label.into()].into_iter().chain(self.has_estimate_column().then(|| "estimate".into()))
    }

    pub(crate) fn cells(
        self,
        cnode: CnodeId,
        depth: u32,
    ) -> impl Iterator<Item = Cell<'a>> + Clone + use<'a> {
        self.cells_named(cnode, depth, names::label(self.definitions, cnode))
    }

    pub(crate) fn cells_named(
        self,
        cnode: CnodeId,
        depth: u32,
        mut name: Cow<'a, str>,
    ) -> impl Iterator<Item = Cell<'a>> + Clone + use<'a> {
        let is_estimate = self.has_estimates && self.definitions.cnode(cnode).is_estimate;
        if is_estimate && self.format == Format::Text {
            name.to_mut().push_str(" ~");
        }
        let label = indented(self.format, depth, name);
        [label].into_iter().chain(self.has_estimate_column().then_some(is_estimate.into()))
    }

    /// Explains the mark below a table in text, if one of its call paths has it.
    pub(crate) fn explain(
        self,
        mut shown: impl Iterator<Item = CnodeId>,
        out: &mut Output,
    ) -> Result<()> {
        let is_marked = |cnode| self.definitions.cnode(cnode).is_estimate;
        if self.format == Format::Text && self.has_estimates && shown.any(is_marked) {
            writeln!(
                out,
                "\n~ An estimate: a share of clustered iterations, or of a task that ran at several places."
            )?;
        }
        Ok(())
    }
}
