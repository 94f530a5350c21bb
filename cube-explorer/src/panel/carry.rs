//! Keeps a view's state with the same rows when a step renumbers them.

use crate::model::{Model, matching};
use crate::shape::Row;
use crate::view::{Tree, TreeState, View};

pub(super) fn carry_over(from: &Model, to: &Model, view: &mut View) {
    // No step touches the system tree.
    for tree in Tree::ALL.into_iter().filter(|&tree| tree != Tree::System) {
        let state = view.state_mut(tree);
        if *state == TreeState::default() {
            continue;
        }
        let (old, new) = (from.shape(tree), to.shape(tree));
        let matches = matching::across_step(from, to, tree);
        let mut expanded = vec![false; new.len()];
        for (row, was_expanded) in old.unpack(&state.expansion).into_iter().enumerate() {
            matches.get(row).into_iter().for_each(|row| expanded[row] |= was_expanded);
        }
        let nearest = |&row: &Row| {
            matches.get(row).or_else(|| old.ancestors(row).find_map(|above| matches.get(above)))
        };
        state.selected = state.selected.iter().filter_map(nearest).collect();
        new.reveal(&state.selected, &mut expanded);
        state.expansion = new.pack(&expanded);
        for rows in [&mut state.hidden, &mut state.marked] {
            *rows = rows.iter().filter_map(|&row| matches.get(row)).collect();
        }
    }
}
