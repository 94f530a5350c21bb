//! Which row of one model stands for a row of another.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::Model;
use crate::shape::{Row, RowMap};
use crate::view::Tree;

#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    /// A label below a parent, which is a row of the target.
    Label(Option<Row>, Cow<'a, str>),
    Ranks((i64, Option<i64>)),
    /// Machines are the same whatever they are called.
    Machine,
}

/// `parent` gives the target's row for the row's parent.
fn key<'a>(
    model: &'a Model,
    tree: Tree,
    row: Row,
    parent: impl Fn(Row) -> Option<Row>,
) -> Option<Key<'a>> {
    let ranks = (tree == Tree::System).then(|| model.ranks(row)).flatten();
    Some(match (tree, ranks, model.shape(tree).parent(row)) {
        (Tree::Metric, ..) => Key::Label(None, model.metric(row).name.as_str().into()),
        (_, Some(ranks), _) => Key::Ranks(ranks),
        (Tree::System, _, None) => Key::Machine,
        (_, _, None) => Key::Label(None, model.label(tree, row)),
        (_, _, Some(above)) => Key::Label(Some(parent(above)?), model.label(tree, row)),
    })
}

/// Matches the rows of two runs by name or rank. Namesakes pair up in order.
pub(crate) fn by_name(from: &Model, to: &Model, tree: Tree) -> RowMap {
    let (mut firsts, mut followers) = (HashMap::new(), RowMap::new(to.shape(tree).len()));
    for row in (0..to.shape(tree).len()).rev() {
        followers.set(row, firsts.insert(key(to, tree, row, Some), Some(row)).flatten());
    }
    let mut matches = RowMap::new(from.shape(tree).len());
    for row in 0..from.shape(tree).len() {
        if let Some(first) = firsts.get_mut(&key(from, tree, row, |above| matches.get(above))) {
            matches.set(row, *first);
            *first = first.and_then(|taken| followers.get(taken));
        }
    }
    matches
}

/// Matches the rows of one report before and after a step.
pub(crate) fn across_step(from: &Model, to: &Model, tree: Tree) -> RowMap {
    if matches!(tree, Tree::Metric | Tree::Flat) {
        return by_name(from, to, tree);
    }
    let (from, to) = (from.shape(tree), to.shape(tree));
    let mut matches = RowMap::new(from.len());
    (0..from.len()).for_each(|row| matches.set(row, to.rows.get(from.entity(row))));
    matches
}
