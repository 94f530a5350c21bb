//! Which row of one model stands for a row of another.

use cube_analysis::Matches;
use hashbrown::HashMap;

use super::Model;
use crate::model::row_tree::RowMap;
use crate::protocol::{RowId, Tree};

#[derive(PartialEq, Eq, Hash)]
enum SystemKey<'a> {
    /// A name below a parent, which is a row of the target.
    Name(RowId, &'a str),
    Ranks((i64, Option<i64>)),
    /// Machines are the same whatever they are called.
    Machine,
}

/// `in_target` gives the target's row for the row's parent.
fn system_key(
    model: &Model,
    row: RowId,
    in_target: impl Fn(RowId) -> Option<RowId>,
) -> Option<SystemKey<'_>> {
    Some(match (model.ranks(row), model.system.parent(row)) {
        (Some(ranks), _) => SystemKey::Ranks(ranks),
        (None, Some(parent)) => SystemKey::Name(in_target(parent)?, model.resource_name(row)),
        (None, None) => SystemKey::Machine,
    })
}

/// Namesakes pair up in order.
fn system_rows(from: &Model, to: &Model) -> RowMap {
    let mut firsts = HashMap::new();
    let mut followers = RowMap::new(to.system.len());
    for row in (0..to.system.len()).rev() {
        followers.set(row, firsts.insert(system_key(to, row, Some), Some(row)).flatten());
    }
    let mut matches = RowMap::new(from.system.len());
    for row in 0..from.system.len() {
        if let Some(first) = firsts.get_mut(&system_key(from, row, |above| matches.get(above))) {
            matches.set(row, *first);
            *first = first.and_then(|taken| followers.get(taken));
        }
    }
    matches
}

/// Matches the rows of two runs.
pub(crate) fn across_runs(from: &Model, to: &Model, tree: Tree) -> RowMap {
    let row_tree = from.row_tree(tree);
    let own = from.source(tree);
    let other = to.source(tree);
    let calls = || Matches::between(own.report.definitions(), other.report.definitions());
    match tree {
        Tree::System => system_rows(from, to),
        Tree::Metric => row_tree.map_rows(|row| to.metric_row(&from.metric(row).name)),
        Tree::Call | Tree::Task => {
            let cnodes = calls().cnodes;
            row_tree.map_rows(|row| other.row(cnodes[own.cnode(row).index()]?))
        }
        Tree::Flat => {
            let regions = calls().regions;
            row_tree.map_rows(|row| {
                let region = to.flat_row(regions[from.callee(tree, row).index()]?)?;
                let subroutines = to.row_tree(tree).children(Some(region)).next();
                if row_tree.depth(row) == 0 { Some(region) } else { subroutines }
            })
        }
    }
}

/// Matches the rows of one report before and after a step.
pub(crate) fn across_step(from: &Model, to: &Model, tree: Tree) -> RowMap {
    if matches!(tree, Tree::Metric | Tree::Flat) {
        return across_runs(from, to, tree);
    }
    let from = from.row_tree(tree);
    let to = to.row_tree(tree);
    from.map_rows(|row| to.rows.get(from.entity(row)))
}
