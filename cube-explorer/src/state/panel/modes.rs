//! The value modes: what a row's number is a percentage of.

use cuber::Flavour::Inclusive;

use super::Panel;
use crate::protocol::{Fault, Mode, Pane, Result, RowId, Tree};
use crate::state::numbers::{PaneSelections, Range, SelectedRows};

pub(super) fn percent(value: f64, reference: f64) -> f64 {
    match (value, reference) {
        (0.0, 0.0) => 0.0,
        (_, 0.0) => f64::NAN,
        _ => 100.0 * value / reference,
    }
}

/// The modes that refer to each pane's root and to its selection.
const REFERRING: [(Pane, [Mode; 2]); 3] = [
    (Pane::Metric, [Mode::MetricRoot, Mode::MetricSelection]),
    (Pane::Call, [Mode::CallRoot, Mode::CallSelection]),
    (Pane::System, [Mode::SystemRoot, Mode::SystemSelection]),
];

/// A tree's mode, with the reference that all its rows share, if they do.
pub(super) struct Basis {
    pub(super) mode: Mode,
    shared: Option<f64>,
}

impl Panel<'_> {
    pub(super) fn modes(&self) -> Vec<Mode> {
        let (view, own) = (self.open_view.view, self.tree.pane());
        let has_values = |pane| !view.is_left_of(pane, Pane::Metric);
        let mut modes = vec![Mode::Absolute, Mode::OwnRoot];
        for (pane, referring) in REFERRING {
            if has_values(pane) && view.is_left_of(pane, own) {
                modes.extend(referring);
            }
        }
        if own == Pane::System && has_values(own) {
            modes.extend([Mode::Peer, Mode::PeerDistribution]);
        }
        if view.order()[0] == Pane::Metric && view.other.is_some() {
            modes.push(Mode::External);
        }
        modes
    }

    pub(super) fn basis(&self) -> Result<Basis> {
        let mode = self.state.mode.filter(|mode| self.modes().contains(mode));
        let mode = mode.unwrap_or(Mode::Absolute);
        let referred = REFERRING.into_iter().find(|(_, modes)| modes.contains(&mode));
        let shared = match referred {
            Some((pane, [root_mode, _])) => {
                let left = self.open_view.panel(self.open_view.tree(pane))?;
                let rows = if pane == Pane::Metric {
                    &left.selected[left.selected.len().max(1) - 1..]
                } else {
                    &left.selected
                };
                Some(if mode == root_mode {
                    left.roots_total(rows)?
                } else {
                    left.total(left.selected_rows().rows)?
                })
            }
            None if mode == Mode::OwnRoot && self.row_tree.children(None).count() == 1 => {
                Some(self.roots_total(&[0])?)
            }
            None => None,
        };
        Ok(Basis { mode, shared })
    }

    /// The distinct roots of some rows together. For regions that is the whole program.
    fn roots_total(&self, rows: &[RowId]) -> Result<f64> {
        if self.tree == Tree::Flat {
            return Ok(self.cleaned(self.open_view.reader.total(&self.selections)?));
        }
        let mut roots: Vec<_> = rows.iter().map(|&row| self.row_tree.root(row)).collect();
        roots.sort_unstable();
        roots.dedup();
        self.total(SelectedRows::whole(self.tree, roots).rows)
    }

    fn external_total(&self, row: RowId) -> Result<f64> {
        let Some(&(metric, _)) = self.metrics_of(row).last() else { return Ok(f64::NAN) };
        let other = self.open_view.other()?;
        let root = self.open_view.model().metrics.root(metric);
        let selections = PaneSelections::default()
            .with(SelectedRows { tree: Tree::Metric, rows: vec![(root, Inclusive)] });
        Ok(self.cleaned(other.total(&self.open_view.translate(&other, &selections)?)?))
    }

    /// The absolute values that stand for 0 and for 100 percent in a row.
    pub(super) fn reference(&self, basis: &Basis, row: RowId) -> Result<Range> {
        let peers =
            || Ok::<_, Fault>(self.numbers()?.levels(self.row_tree)[self.row_tree.depth(row)]);
        Ok(match (basis.shared, basis.mode) {
            (Some(shared), _) => Range(0.0, shared),
            (_, Mode::Peer) => Range(0.0, self.cleaned(peers()?.1)),
            (_, Mode::PeerDistribution) => {
                peers().map(|Range(min, max)| Range(self.cleaned(min), self.cleaned(max)))?
            }
            (_, Mode::External) => Range(0.0, self.external_total(row)?),
            _ => Range(0.0, self.roots_total(&[row])?),
        })
    }

    /// An absolute value of a row, in the mode.
    pub(super) fn in_mode(&self, basis: &Basis, row: RowId, value: f64) -> Result<f64> {
        if basis.mode == Mode::Absolute {
            return Ok(value);
        }
        let Range(low, high) = self.reference(basis, row)?;
        Ok(percent(value - low, high - low))
    }
}
