//! The second run, and how its rows answer to those of the first.

use std::sync::Arc;

use cube_analysis::SystemShape;
use cuber::Report;

use crate::model::{RowMap, matching};
use crate::protocol::{Fault, ReportHandle, Result, RowId, Step, Tree, refused};
use crate::state::numbers::{PaneSelections, Reader, SelectedRows};
use crate::state::open_view::OpenView;

/// A row of the first run, or `None` above its roots, and a row that only the second has there.
pub(crate) type Unmatched = (Option<RowId>, RowId);

impl<'a> OpenView<'a> {
    /// The second run is cut like the first, or their rows would not stand for the same calls.
    pub(crate) fn other(&self) -> Result<Reader<'a>> {
        let handle =
            self.view.other.as_ref().ok_or_else(|| refused("Choose a second run first."))?;
        let mut other = self.reader.request.reader(handle)?;
        if self.model().is_cut() {
            let key = format_args!("cut alike {}", other.model.serial);
            let handle = self.reader.cached(key, || Ok((self.cut_alike(handle.clone())?, 0)))?;
            other = self.reader.request.reader(&handle)?;
        }
        Ok(Reader { part: self.reader.part, run: self.reader.run, ..other })
    }

    /// The first run less the second, each as it is shown.
    pub(crate) fn difference(&self) -> Result<Report> {
        let other = self.other()?;
        let [own, other] = [self.model(), &other.model].map(|it| &it.source(Tree::Call).report);
        Ok(cube_analysis::diff(own, other, SystemShape::default())?)
    }

    fn cut_alike(&self, mut other: ReportHandle) -> Result<ReportHandle> {
        let request = self.reader.request;
        let mut own = ReportHandle { steps: Vec::new(), ..self.view.report.clone() };
        for step in &self.view.report.steps {
            let from = request.reader(&own)?.model;
            let to = request.reader(&other)?.model;
            own.steps.push(step.clone());
            let is_cut = !matches!(
                step,
                Step::Remap { .. } | Step::DefineMetric { .. } | Step::RemoveMetric { .. }
            );
            let alike =
                is_cut.then(|| step.renumbered(&matching::across_runs(&from, &to, Tree::Call)));
            let Some(alike) = alike.flatten() else { continue };
            other.steps.push(alike);
            match request.reader(&other) {
                Err(Fault::Refused(_)) => _ = other.steps.pop(),
                opened => _ = opened?,
            }
        }
        Ok(other)
    }

    /// The topmost rows of the second run that have no match at or below them, ascending.
    pub(crate) fn unmatched(&self, other: &Reader<'_>, tree: Tree) -> Result<Arc<Vec<Unmatched>>> {
        self.reader.cached(format_args!("unmatched {} {tree:?}", other.model.serial), || {
            let own = self.model().row_tree(tree);
            let row_tree = other.model.row_tree(tree);
            let matches = matching::across_runs(&other.model, self.model(), tree);
            let mut holds_match: Vec<_> =
                (0..row_tree.len()).map(|row| matches.get(row).is_some()).collect();
            for row in (0..row_tree.len()).rev() {
                if let Some(parent) = row_tree.parent(row) {
                    holds_match[parent] |= holds_match[row];
                }
            }
            let mut places = RowMap::new(row_tree.len());
            let mut unmatched = Vec::new();
            for row in 0..row_tree.len() {
                let parent = row_tree.parent(row);
                let place = parent.and_then(|parent| places.get(parent));
                places.set(row, matches.get(row).or(place));
                let is_listed = match tree {
                    Tree::Metric => {
                        !other.model.metric(row).ghost
                            && !other.model.definitions().is_void(other.model.metric_id(row))
                    }
                    // Neither "Subroutines" nor the one thread of a process is news.
                    Tree::Flat | Tree::System => !place.is_some_and(|place| own.is_leaf(place)),
                    Tree::Call | Tree::Task => true,
                };
                if is_listed && !holds_match[row] && parent.is_none_or(|parent| holds_match[parent])
                {
                    unmatched.push((place, row));
                }
            }
            unmatched.sort_unstable();
            let bytes = size_of_val(&unmatched[..]);
            Ok((unmatched, bytes))
        })
    }

    /// For each row, its match in the other run.
    pub(crate) fn matches(&self, other: &Reader<'_>, tree: Tree) -> Result<Arc<RowMap>> {
        self.reader.cached(format_args!("matches {} {tree:?}", other.model.serial), || {
            let bytes = 4 * self.model().row_tree(tree).len();
            Ok((matching::across_runs(self.model(), &other.model, tree), bytes))
        })
    }

    /// The same choices in the other run, as far as it has them.
    pub(crate) fn translate(
        &self,
        other: &Reader<'_>,
        selections: &PaneSelections,
    ) -> Result<PaneSelections> {
        let mut translated = PaneSelections::default();
        for SelectedRows { tree, rows } in selections.0.iter().flatten() {
            let matches = self.matches(other, *tree)?;
            let rows = rows.iter().filter_map(|&(row, flavour)| Some((matches.get(row)?, flavour)));
            translated = translated.with(SelectedRows { tree: *tree, rows: rows.collect() });
        }
        Ok(translated)
    }
}
