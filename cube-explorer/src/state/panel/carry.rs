//! Keeps a view's state with the same rows when a step renumbers them, or in another run.

use crate::model::{Model, RowMap, RowTree, matching};
use crate::protocol::{Result, RowId, Tree, TreeState, View};
use crate::state::open_view::OpenView;

pub(crate) fn carry(state: &mut TreeState, old: &RowTree, new: &RowTree, matches: &RowMap) {
    let mut expanded = vec![false; new.len()];
    for (row, was_expanded) in old.unpack(&state.expansion).into_iter().enumerate() {
        matches.get(row).into_iter().for_each(|row| expanded[row] |= was_expanded);
    }
    let nearest = |&row: &RowId| {
        matches.get(row).or_else(|| old.ancestors(row).find_map(|above| matches.get(above)))
    };
    state.selected = state.selected.iter().filter_map(nearest).collect();
    state.expansion = new.pack(&expanded);
    for rows in [&mut state.hidden, &mut state.marked] {
        *rows = rows.iter().filter_map(|&row| matches.get(row)).collect();
    }
}

fn carry_and_reveal(state: &mut TreeState, old: &RowTree, new: &RowTree, matches: &RowMap) {
    carry(state, old, new, matches);
    let mut expanded = new.unpack(&state.expansion);
    new.reveal(&state.selected, &mut expanded);
    state.expansion = new.pack(&expanded);
}

pub(super) fn carry_over(from: &Model, to: &Model, view: &mut View) {
    // No step touches the system tree.
    for tree in Tree::ALL.into_iter().filter(|&tree| tree != Tree::System) {
        let state = view.state_mut(tree);
        if *state != TreeState::default() {
            carry_and_reveal(
                state,
                from.row_tree(tree),
                to.row_tree(tree),
                &matching::across_step(from, to, tree),
            );
        }
    }
}

/// The follower's state of a tree, with the leader's selection, expansion and mode.
pub(super) fn follow(
    leader: &OpenView<'_>,
    follower: &OpenView<'_>,
    tree: Tree,
) -> Result<TreeState> {
    let old = leader.model().row_tree(tree);
    let new = follower.model().row_tree(tree);
    let mut state = leader.view.state(tree).clone();
    carry_and_reveal(&mut state, old, new, &*leader.matches(&follower.reader, tree)?);
    let TreeState { selected, expansion, mode, .. } = state;
    Ok(TreeState { selected, expansion, mode, ..follower.view.state(tree).clone() })
}
