//! A call tree with its cuts. The report stays whole; a row just stands for more call paths.

use cuber::{CnodeId, Definitions, Flavour};
use hashbrown::HashMap;

use crate::shape::{Row, Shape};

pub(crate) type Term = (CnodeId, Flavour);

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub(crate) shape: Shape,
    /// The values that are not simply those of the row's call path.
    pub(crate) merged: HashMap<(Row, Flavour), Vec<Term>>,
}

/// What a cut does to a row.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Kept,
    /// Gone, though rows below it may stay as roots.
    Dropped,
    /// Gone with all below it; its inclusive value joins the parent's exclusive value.
    Absorbed,
    /// Its exclusive value joins the parent's, and its children become the parent's.
    Dissolved,
    /// One with the siblings of the same label.
    Merged,
}

/// A row of the new tree, with the old rows that make up its values.
#[derive(Default)]
struct Draft {
    members: Vec<Row>,
    gains: Vec<(Row, Flavour)>,
    children: Vec<usize>,
}

impl Outline {
    pub(super) fn new(definitions: &Definitions, roots: &[CnodeId]) -> Self {
        let (tree, mut shape) = (definitions.call_tree(), Shape::new(definitions.cnodes().len()));
        for cnode in roots.iter().flat_map(|&root| tree.subtree(root)) {
            let parent = tree.parent(cnode).and_then(|parent| shape.rows.get(parent.index()));
            shape.push(cnode.index(), parent);
        }
        Self { shape: shape.finish(), merged: HashMap::new() }
    }

    pub(crate) fn cnode(&self, row: Row) -> CnodeId {
        CnodeId::new(self.shape.entity(row) as u32)
    }

    /// The call paths that add up to a value of the row.
    pub(crate) fn terms(&self, row: Row, flavour: Flavour) -> impl Iterator<Item = Term> + '_ {
        let merged = self.merged.get(&(row, flavour));
        let plain = merged.is_none().then(|| (self.cnode(row), flavour));
        merged.into_iter().flatten().copied().chain(plain)
    }

    pub(super) fn cut(&self, definitions: &Definitions, fate: impl Fn(Row) -> Fate) -> Self {
        // The first draft holds the roots.
        let (mut drafts, mut draft_of) = (vec![Draft::default()], vec![0; self.shape.len()]);
        let mut by_label = HashMap::new();
        let mut row = 0;
        while row < self.shape.len() {
            let parent = self.shape.parent(row).map_or(0, |parent| draft_of[parent]);
            let (fresh, mut next) = (drafts.len(), row + 1);
            match fate(row) {
                Fate::Dropped => {}
                Fate::Absorbed => {
                    drafts[parent].gains.push((row, Flavour::Inclusive));
                    next = self.shape.subtree(row).end;
                }
                Fate::Dissolved => {
                    drafts[parent].gains.push((row, Flavour::Exclusive));
                    draft_of[row] = parent;
                }
                Fate::Kept => draft_of[row] = fresh,
                Fate::Merged => {
                    let label = super::labels::call_label(definitions, self.cnode(row));
                    draft_of[row] = *by_label.entry((parent, label)).or_insert(fresh);
                }
            }
            if draft_of[row] == fresh {
                drafts[parent].children.push(fresh);
                drafts.push(Draft::default());
            }
            if draft_of[row] != parent && draft_of[row] != 0 {
                drafts[draft_of[row]].members.push(row);
            }
            row = next;
        }
        self.assemble(definitions, &drafts)
    }

    fn assemble(&self, definitions: &Definitions, drafts: &[Draft]) -> Self {
        let (mut shape, mut merged) = (Shape::new(definitions.cnodes().len()), HashMap::new());
        let mut pending: Vec<_> = drafts[0].children.iter().rev().map(|&at| (at, None)).collect();
        while let Some((at, parent)) = pending.pop() {
            let Draft { members, gains, children } = &drafts[at];
            let row = shape.push(self.shape.entity(members[0]), parent);
            for (flavour, gains) in [(Flavour::Inclusive, &[][..]), (Flavour::Exclusive, gains)] {
                let parts = members.iter().map(|&old| (old, flavour)).chain(gains.iter().copied());
                let terms: Vec<_> = parts.flat_map(|(old, part)| self.terms(old, part)).collect();
                if flavour == Flavour::Inclusive {
                    terms.iter().for_each(|(cnode, _)| shape.rows.set(cnode.index(), Some(row)));
                }
                if terms.len() > 1 {
                    merged.insert((row, flavour), terms);
                }
            }
            pending.extend(children.iter().rev().map(|&child| (child, Some(row))));
        }
        Self { shape: shape.finish(), merged }
    }
}
