//! The answer to `rows`: a window of the visible rows, with the scale and the footer.

use cuber::Flavour::Inclusive;

use super::Panel;
use super::modes::{Basis, percent};
use crate::protocol::{
    Column, Fault, Footer, Mode, Number, Relation, Result, Row, RowId, Rows, Scale, Side, Tree,
    bad_question,
};
use crate::state::numbers::{Range, SelectedRows};
use crate::state::spread::Spread;

const MAX_ROWS: usize = 2000;
const MAX_COLUMNS: usize = 32;

impl Panel<'_> {
    pub(crate) fn rows(&self, first: usize, count: usize, columns: &[Column]) -> Result<Rows> {
        if columns.len() > MAX_COLUMNS {
            return Err(bad_question(format!("more than the limit of {MAX_COLUMNS} columns")));
        }
        let visible = self.visible()?;
        let basis = self.basis()?;
        let first = first.min(visible.len());
        let window = &visible[first..visible.len().min(first + count.min(MAX_ROWS))];
        let (found, find_error) = match self.found() {
            Err(Fault::Refused(cause)) => (Vec::new(), Some(cause)),
            found => (found?, None),
        };
        let mut marked = self.state.marked.clone();
        marked.sort_unstable();
        let is_absolute = basis.mode == Mode::Absolute;
        let mut rows = Vec::new();
        let own: Vec<_> = window.iter().copied().filter(|&row| self.is_own(row)).collect();
        let mut lines = self.columns(&own, columns)?.into_iter();
        let comparison = self.comparison()?;
        for &row in window {
            if let Some(comparison) = &comparison
                && let Some(line) = comparison.describe(row, columns)?
            {
                rows.push(line);
                continue;
            }
            let absolute = self.total(self.parts(row))?;
            let value = self.in_mode(&basis, row, absolute)?;
            let top = if is_absolute { self.range(row, &visible)?.magnitude() } else { 100.0 };
            let (unit, is_integer) = self.open_view.unit(&self.metrics_of(row));
            let shows_unit =
                is_absolute && self.tree == Tree::Metric && self.row_tree.depth(row) == 0;
            let (cells, spread) = lines.next().expect("each own row has a line");
            let is_unmatched = comparison.as_ref().is_some_and(|it| it.counterpart(row).is_none());
            rows.push(Row {
                id: row,
                last: self.row_tree.subtree(row).end - 1,
                only_in: is_unmatched.then_some(Side::A),
                depth: self.row_tree.depth(row),
                label: self.open_view.label(self.tree, row).into_owned(),
                state: self.row_state(row),
                selected: self.selected.contains(&row),
                value: Number(value),
                absolute: Number(absolute),
                colour: Number((percent(value, top) / 100.0).clamp(-1.0, 1.0)),
                max: Number(top),
                unit: if shows_unit { unit.to_owned() } else { String::new() },
                is_integer,
                is_estimate: self.open_view.model().is_estimate(self.tree, row),
                columns: cells.into_iter().map(Number).collect(),
                compared: spread.describe(self.open_view.model()),
                hidden_share: Number(percent(self.total(self.hidden_parts(row))?, absolute)),
                found: self.relation(row, &found),
                marked: self.relation(row, &marked),
            });
        }
        let (scale, footer) = self.scale_and_footer(&basis, &visible)?;
        Ok(Rows {
            total: visible.len(),
            first,
            rows,
            selected: self.selected.clone(),
            cursor: self.cursor(&visible),
            mode: basis.mode,
            modes: self.modes(),
            scale,
            footer,
            matches: found.len(),
            find_error,
        })
    }

    pub(super) fn cursor(&self, visible: &[RowId]) -> usize {
        visible.iter().position(|row| Some(row) == self.selected.last()).unwrap_or(0)
    }

    /// Whether a row is one of some ascending rows, or collapsed over one.
    fn relation(&self, row: RowId, rows: &[RowId]) -> Option<Relation> {
        let next = *rows.get(rows.partition_point(|&other| other < row))?;
        let covers = !self.is_expanded(row) && self.row_tree.subtree(row).contains(&next);
        if next == row { Some(Relation::Itself) } else { covers.then_some(Relation::Below) }
    }

    /// The absolute values that a row is coloured against: for a metric, those seen in its root.
    fn range(&self, row: RowId, visible: &[RowId]) -> Result<Range> {
        if self.tree != Tree::Metric {
            return Ok(self.numbers()?.range);
        }
        let root = self.row_tree.root(row);
        let key = format_args!("range {root} {:?} {visible:?}", self.selections);
        let range = self.open_view.reader.cached(key, || {
            let mut range = Range::EMPTY;
            for &row in visible.iter().filter(|row| self.row_tree.subtree(root).contains(row)) {
                range = range.with(self.value(row, Inclusive)?).with(self.total(self.parts(row))?);
            }
            Ok((range, size_of::<Range>()))
        });
        Ok(*range?)
    }

    fn scale_and_footer(&self, basis: &Basis, visible: &[RowId]) -> Result<(Scale, Footer)> {
        let absolute = self.total(self.selected_rows().rows)?;
        let mut metrics = Vec::new();
        let mut range = Range::EMPTY;
        let mut selected = f64::NAN;
        let mut absolute_min = 0.0;
        let mut absolute_max = f64::NAN;
        let mut spread = Spread::empty();
        if let Some(&latest) = self.selected.last() {
            (metrics, range) = (self.metrics_of(latest), self.range(latest, visible)?);
            selected = self.in_mode(basis, latest, absolute)?;
            Range(absolute_min, absolute_max) = match basis.mode {
                Mode::Absolute => Range(0.0, range.magnitude()),
                _ => self.reference(basis, latest)?,
            };
            if self.tree == Tree::System && absolute.is_nan() {
                let key = format_args!("below {:?} {:?}", self.selected, self.selections);
                let make = || Ok((self.spread_below(&self.selected)?, size_of::<Spread>()));
                spread = *self.open_view.reader.cached(key, make)?;
            }
        }
        let selection = SelectedRows { tree: Tree::Metric, rows: metrics.clone() };
        let mut scale = self.open_view.scale(&self.selections.with(selection), range);
        let top = if basis.mode == Mode::Absolute { absolute_max } else { 100.0 };
        scale.subject = self.open_view.subject(&self.selections);
        if basis.mode != Mode::Absolute {
            scale =
                Scale { unit: "%".into(), is_integer: false, max: 100.0, spread: 100.0, ..scale };
        }
        let footer = Footer {
            selected: Number(selected),
            percent: Number(percent(selected, top)),
            absolute_selected: Number(absolute),
            absolute_min: Number(absolute_min),
            absolute_max: Number(absolute_max),
            absolute_unit: self.open_view.unit(&metrics).0.to_owned(),
            mean: Number(spread.statistics.mean),
            deviation: Number(spread.statistics.deviation()),
            compared: spread.describe(self.open_view.model()),
        };
        Ok((scale, footer))
    }
}
