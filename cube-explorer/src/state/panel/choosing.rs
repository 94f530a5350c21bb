//! The panels of a view, each under the selections to its left.

use super::Panel;
use crate::protocol::{Pane, Result, Tree};
use crate::state::numbers::PaneSelections;
use crate::state::open_view::OpenView;

impl OpenView<'_> {
    /// The tab that the call pane shows. Its selection says which call paths are meant.
    pub(crate) fn chosen_calls(&self) -> Result<Panel<'_>> {
        self.panel(self.tree(Pane::Call))
    }

    /// A tree under the selections to its left.
    pub(crate) fn panel(&self, tree: Tree) -> Result<Panel<'_>> {
        let mut selections = PaneSelections::default();
        for pane in self.view.order().into_iter().take_while(|&pane| pane != tree.pane()) {
            let left = Panel::new(self, self.tree(pane), selections.clone())?;
            let selection = left.selected_rows();
            let is_everything = pane == Pane::System
                && selection.rows.len() == left.row_tree.children(None).count()
                && selection.rows.iter().all(|&(row, _)| left.row_tree.depth(row) == 0);
            if !is_everything {
                selections = selections.with(selection);
            }
        }
        Panel::new(self, tree, selections)
    }

    /// Like [`panel`](Self::panel), but with the selected metrics wherever their pane is.
    pub(crate) fn plotted(&self, tree: Tree) -> Result<Panel<'_>> {
        let metrics = self.panel(Tree::Metric)?.selected_rows();
        Ok(self.panel(tree)?.with_metrics(metrics))
    }
}
