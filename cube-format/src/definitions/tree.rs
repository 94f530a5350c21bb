use std::iter::successors;

use super::ids::Id;
use super::lists::{Lists, NONE};

/// The shape of the metric tree, the call tree or the tree of system nodes.
///
/// There may be several roots. Roots and children keep the order of their definition, which in a
/// report from a file need not be the order of their ids. No traversal recurses.
#[derive(Clone, Debug)]
pub struct Tree<I> {
    lists: Lists,
    /// The tops of subtrees that are no longer among their parents' children.
    hidden: Vec<I>,
    /// Whether the ids are known to count up in pre-order, as they do in most reports.
    is_in_preorder: bool,
}

impl<I: PartialEq> PartialEq for Tree<I> {
    fn eq(&self, other: &Self) -> bool {
        self.lists == other.lists && self.hidden == other.hidden
    }
}

/// One event of a depth-first [`Tree::walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<I> {
    /// Comes before the node's children.
    Enter(I),
    /// Comes after the node's children.
    Leave(I),
}

impl<I> Default for Tree<I> {
    fn default() -> Self {
        Self { lists: Lists::default(), hidden: Vec::new(), is_in_preorder: true }
    }
}

fn link<I: Id>(link: u32) -> Option<I> {
    (link != NONE).then(|| I::from_index(link as usize))
}

impl<I: Id> Tree<I> {
    /// The roots, in order.
    pub fn roots(&self) -> impl ExactSizeIterator<Item = I> + Clone + '_ {
        self.lists.members(NONE).map(I::from_index)
    }

    /// The direct children of `id`, in order.
    pub fn children(&self, id: I) -> impl ExactSizeIterator<Item = I> + Clone + '_ {
        self.lists.members(id.index() as u32).map(I::from_index)
    }

    /// The parent of `id`, or `None` for a root.
    pub fn parent(&self, id: I) -> Option<I> {
        link(self.lists.owner(id.index()))
    }

    /// The child of the same parent, or the root, that follows `id`.
    pub fn next_sibling(&self, id: I) -> Option<I> {
        link(self.lists.next(id.index()))
    }

    /// The parent of `id`, its parent, and so on to the root.
    pub fn ancestors(&self, id: I) -> impl Iterator<Item = I> + '_ {
        successors(self.parent(id), |&id| self.parent(id))
    }

    /// Enters and leaves every node, depth first.
    pub fn walk(&self) -> impl Iterator<Item = Step<I>> + '_ {
        successors(self.roots().next().map(Step::Enter), |&step| self.step_after(step))
    }

    /// Enters and leaves `top` and every node below it, depth first.
    pub fn walk_from(&self, top: I) -> impl Iterator<Item = Step<I>> + '_ {
        successors(Some(Step::Enter(top)), move |&step| {
            if step == Step::Leave(top) { None } else { self.step_after(step) }
        })
    }

    /// Every node, each before its children.
    pub fn preorder(&self) -> impl Iterator<Item = I> + '_ {
        let counted = if self.is_in_preorder { self.len() } else { 0 };
        let walked = (!self.is_in_preorder).then(|| self.walk().filter_map(entered));
        (0..counted).map(I::from_index).chain(walked.into_iter().flatten())
    }

    /// `top` and every node below it, each before its children.
    pub fn subtree(&self, top: I) -> impl Iterator<Item = I> + '_ {
        let end = self.is_in_preorder.then(|| self.last_below(top).index() + 1);
        let walked = end.is_none().then(|| self.walk_from(top).filter_map(entered));
        (top.index()..end.unwrap_or(0)).map(I::from_index).chain(walked.into_iter().flatten())
    }

    /// The node with which a subtree ends in pre-order.
    fn last_below(&self, top: I) -> I {
        successors(Some(top), |id| link(self.lists.last(id.index()))).last().unwrap_or(top)
    }

    /// The tops of the subtrees that no [`walk`](Self::walk) meets.
    #[doc(hidden)]
    pub fn hidden(&self) -> &[I] {
        &self.hidden
    }

    /// Whether `id` lies in a subtree that no [`walk`](Self::walk) meets, as Score-P's `TASKS` does
    /// once its tasks are at their places.
    pub fn is_hidden(&self, id: I) -> bool {
        let mut upwards = std::iter::once(id).chain(self.ancestors(id));
        !self.hidden.is_empty() && upwards.any(|id| self.hidden.contains(&id))
    }

    /// The depth of every node, by id. Roots have depth 0.
    pub fn depths(&self) -> Vec<u32> {
        let mut depths = vec![0; self.len()];
        for id in self.preorder() {
            depths[id.index()] = self.parent(id).map_or(0, |parent| depths[parent.index()] + 1);
        }
        depths
    }

    fn step_after(&self, step: Step<I>) -> Option<Step<I>> {
        match step {
            Step::Enter(id) => Some(self.children(id).next().map_or(Step::Leave(id), Step::Enter)),
            Step::Leave(id) => {
                self.next_sibling(id).map(Step::Enter).or_else(|| self.parent(id).map(Step::Leave))
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.lists.len()
    }

    pub(super) fn add(&mut self, parent: Option<I>) -> I {
        if self.is_in_preorder
            && let Some(parent) = parent
        {
            let last = self.len().checked_sub(1).map(I::from_index);
            self.is_in_preorder = successors(last, |&id| self.parent(id)).any(|id| id == parent);
        }
        let id = self.lists.add_item(parent.map_or(NONE, |parent| parent.index() as u32));
        self.lists.add_owner();
        I::from_index(id)
    }

    pub(super) fn detach_children(&mut self, parent: I, mut leaves: impl FnMut(I) -> bool) {
        self.is_in_preorder = false;
        self.lists.release(parent.index() as u32, |child| leaves(I::from_index(child)));
    }

    pub(super) fn hide(&mut self, top: I) {
        self.is_in_preorder = false;
        self.lists.unlink(top.index());
        self.hidden.push(top);
    }

    pub(super) fn unhide_all(&mut self) {
        self.hidden.drain(..).for_each(|top| self.lists.relink(top.index()));
    }

    pub(super) fn renumber(&mut self, new_ids: &[u32]) {
        self.is_in_preorder = false;
        self.lists.renumber_items(new_ids);
        self.lists.renumber_owners(new_ids);
    }
}

fn entered<I>(step: Step<I>) -> Option<I> {
    match step {
        Step::Enter(id) => Some(id),
        Step::Leave(_) => None,
    }
}
