//! The panels of a view, each under the selections to its left.

use super::Panel;
use crate::protocol::{Pane, Result, Tree};
use crate::state::numbers::Context;
use crate::state::open_view::OpenView;

impl OpenView<'_> {
    /// The tab that the call pane shows. Its selection says which call paths are meant.
    pub(crate) fn chosen_calls(&self) -> Result<Panel<'_>> {
        self.panel(self.tree(Pane::Call))
    }

    /// A tree under the selections to its left.
    pub(crate) fn panel(&self, tree: Tree) -> Result<Panel<'_>> {
        let mut context = Context::default();
        for pane in self.view.order().into_iter().take_while(|&pane| pane != tree.pane()) {
            let left = Panel::new(self, self.tree(pane), context.clone())?;
            let pick = left.pick();
            let is_everything = pane == Pane::System
                && pick.rows.len() == left.row_tree.children(None).count()
                && pick.rows.iter().all(|&(row, _)| left.row_tree.depth(row) == 0);
            if !is_everything {
                context = context.with(pick);
            }
        }
        Panel::new(self, tree, context)
    }

    /// Like [`panel`](Self::panel), but with the selected metrics wherever their pane is.
    pub(crate) fn plotted(&self, tree: Tree) -> Result<Panel<'_>> {
        let metrics = self.panel(Tree::Metric)?.pick();
        Ok(self.panel(tree)?.with_metrics(metrics))
    }
}
