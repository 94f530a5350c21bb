//! Cuts that are made one after the other, and that still know the call paths before them.

use std::sync::Arc;

use cuber::{CnodeId, Flavour, Report, Result};

use super::{NewTree, PathCut, cut_paths, fold_iterations};

/// A change to a call tree.
#[derive(Clone, Debug)]
pub enum TreeChange {
    /// As by [`cut_paths`].
    Cut(PathCut),
    /// The iterations of this loop are [folded](fold_iterations).
    Fold(CnodeId),
}

impl TreeChange {
    fn of(&self, report: &Arc<Report>) -> Result<NewTree> {
        match self {
            Self::Cut(cut) => cut_paths(report, cut),
            Self::Fold(top) => Ok(fold_iterations(report, &[*top])),
        }
    }
}

/// A report under some changes to its call tree.
#[derive(Clone, Debug)]
pub struct CutStack {
    uncut: Arc<Report>,
    changes: Vec<TreeChange>,
    report: Arc<Report>,
    targets: Arc<[Option<CnodeId>]>,
}

impl CutStack {
    /// No change yet.
    pub fn new(uncut: Arc<Report>) -> Self {
        let targets = uncut.definitions().cnodes().map(Some).collect();
        Self { report: uncut.clone(), uncut, changes: Vec::new(), targets }
    }

    /// The report with all changes.
    pub fn report(&self) -> &Arc<Report> {
        &self.report
    }

    /// Whether there is a change.
    pub fn is_cut(&self) -> bool {
        !self.changes.is_empty()
    }

    /// The call path that stands for one of the uncut report now.
    pub fn target(&self, uncut: CnodeId) -> Option<CnodeId> {
        self.targets[uncut.index()]
    }

    /// Adds a change, whose ids are those of [`report`](Self::report).
    pub fn push(&mut self, change: TreeChange) -> Result<()> {
        let NewTree { report, targets } = change.of(&self.report)?;
        self.targets = self.targets.iter().map(|&old| targets[old?.index()]).collect();
        self.report = Arc::new(report);
        self.changes.push(change);
        Ok(())
    }

    /// Makes the same changes to another report that has the same call paths.
    pub fn rebase(&mut self, uncut: Arc<Report>) -> Result<()> {
        let mut report = uncut.clone();
        for change in &self.changes {
            report = Arc::new(change.of(&report)?.report);
        }
        self.report = report;
        self.uncut = uncut;
        Ok(())
    }

    /// For each callee of a call path, the uncut call paths that it stands for: one, unless merged.
    pub fn uncut_callees(&self, top: CnodeId) -> Vec<Vec<CnodeId>> {
        let callees = self.report.definitions().call_tree().children(top);
        let places: hashbrown::HashMap<CnodeId, usize> = callees.zip(0..).collect();
        let tree = self.uncut.definitions().call_tree();
        let mut members = vec![Vec::new(); places.len()];
        for cnode in tree.preorder() {
            let is_callee = tree.parent(cnode).and_then(|caller| self.target(caller)) == Some(top);
            if let Some(&at) =
                self.target(cnode).filter(|_| is_callee).and_then(|it| places.get(&it))
            {
                members[at].push(cnode);
            }
        }
        members
    }

    /// The uncut call paths that add up to some of today's, each once.
    pub fn uncut_terms(&self, terms: &[(CnodeId, Flavour)]) -> Vec<(CnodeId, Flavour)> {
        let mut chosen = vec![None; self.report.definitions().cnodes().len()];
        for &(cnode, flavour) in terms {
            let known = &mut chosen[cnode.index()];
            *known = known.filter(|&it| it == Flavour::Inclusive).or(Some(flavour));
        }
        let choice = |cnode: CnodeId| chosen[self.target(cnode)?.index()];
        let tree = self.uncut.definitions().call_tree();
        let mut is_covered = vec![false; self.targets.len()];
        let mut uncut = Vec::new();
        for cnode in tree.preorder() {
            let caller = tree.parent(cnode);
            if caller.is_some_and(|caller| is_covered[caller.index()]) {
                is_covered[cnode.index()] = true;
                continue;
            }
            let flavour = match self.target(cnode) {
                Some(_) => choice(cnode),
                // What was pruned has joined its caller's exclusive value.
                None => caller.and_then(choice).map(|_| Flavour::Inclusive),
            };
            is_covered[cnode.index()] = flavour == Some(Flavour::Inclusive);
            uncut.extend(flavour.map(|flavour| (cnode, flavour)));
        }
        uncut
    }
}
