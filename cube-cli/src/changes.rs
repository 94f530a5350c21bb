//! The columns and the order of two runs side by side.

use std::path::Path;

use cube_analysis::inspect::{Change, Order, SideBySide};
use cuber::Metric;

use crate::output::number::Style;
use crate::output::{Cell, Heading};
use crate::{Result, error};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Sort {
    /// The largest difference first, whatever its sign
    Difference,
    /// The largest ratio first
    Ratio,
}

impl From<Sort> for Order {
    fn from(sort: Sort) -> Self {
        match sort {
            Sort::Difference => Self::Difference,
            Sort::Ratio => Self::Ratio,
        }
    }
}

/// What a heading calls the run in a file.
pub(crate) fn run_name(path: &Path) -> String {
    let path = path.display().to_string();
    path.trim_end_matches("/profile.cubex").trim_end_matches(".cubex").to_owned()
}

pub(crate) fn change_headings(metric: &Metric) -> [Heading; 2] {
    let heading = |word| Heading::from(format!("{}_{word}", metric.name));
    [heading("difference").with_unit(&metric.unit), heading("ratio")]
}

pub(crate) fn change_cells<'a>(change: Change) -> [Cell<'a>; 2] {
    [change.difference.into(), change.ratio.map(|ratio| Cell::Styled(ratio, Style::F(3))).into()]
}

pub(crate) fn warn_of_unmatched(trees: &SideBySide<'_>) -> Result<()> {
    trees.warnings()?.iter().for_each(|warning| error::note(format_args!("warning: {warning}")));
    Ok(())
}
