//! The answer to `rows`: a window of the visible rows, with the scale and the footer.

use cuber::Flavour::Inclusive;
use serde_json::{Value, json};

use super::Panel;
use super::modes::{Basis, percent};
use crate::Result;
use crate::fault::{Fault, bad_question};
use crate::numbers::{Pick, Range};
use crate::shape::Row;
use crate::spread::Spread;
use crate::view::{Column, Mode, Tree};

const MAX_ROWS: usize = 2000;
const MAX_COLUMNS: usize = 32;

impl Panel<'_> {
    pub(crate) fn rows(&self, first: usize, count: usize, columns: &[Column]) -> Result<Value> {
        if columns.len() > MAX_COLUMNS {
            return Err(bad_question(format!("more than the limit of {MAX_COLUMNS} columns")));
        }
        let (visible, basis) = (self.visible()?, self.basis()?);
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
        let (mut lines, comparison) =
            (self.columns(&own, columns)?.into_iter(), self.comparison()?);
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
            let (unit, is_integer) = self.scene.unit(&self.metrics_of(row));
            let shows_unit = is_absolute && self.tree == Tree::Metric && self.shape.depth(row) == 0;
            let (cells, spread) = lines.next().expect("each own row has a line");
            rows.push(json!({
                "id": row,
                "last": self.shape.subtree(row).end - 1,
                "onlyIn": comparison.as_ref().filter(|it| it.like(row).is_none()).map(|_| "A"),
                "depth": self.shape.depth(row),
                "label": self.scene.label(self.tree, row),
                "state": self.state_name(row),
                "selected": self.selected.contains(&row),
                "value": value,
                "absolute": absolute,
                "colour": (percent(value, top) / 100.0).clamp(-1.0, 1.0),
                "max": top,
                "unit": if shows_unit { unit } else { "" },
                "isInteger": is_integer,
                "isEstimate": self.scene.model().is_estimate(self.tree, row),
                "columns": cells,
                "compared": spread.describe(self.scene.model()),
                "hiddenShare": percent(self.total(self.hidden_parts(row))?, absolute),
                "found": self.relation(row, &found),
                "marked": self.relation(row, &marked),
            }));
        }
        let (scale, footer) = self.scale_and_footer(&basis, &visible)?;
        Ok(json!({
            "total": visible.len(),
            "first": first,
            "rows": rows,
            "selected": self.selected,
            "cursor": self.cursor(&visible),
            "mode": basis.mode,
            "modes": self.modes(),
            "scale": scale,
            "footer": footer,
            "matches": found.len(),
            "findError": find_error,
        }))
    }

    pub(super) fn cursor(&self, visible: &[Row]) -> usize {
        visible.iter().position(|row| Some(row) == self.selected.last()).unwrap_or(0)
    }

    /// Whether a row is one of some ascending rows, or collapsed over one.
    fn relation(&self, row: Row, rows: &[Row]) -> Option<&'static str> {
        let next = *rows.get(rows.partition_point(|&other| other < row))?;
        let covers = !self.is_expanded(row) && self.shape.subtree(row).contains(&next);
        if next == row { Some("self") } else { covers.then_some("below") }
    }

    /// The absolute values that a row is coloured against: for a metric, those seen in its root.
    fn range(&self, row: Row, visible: &[Row]) -> Result<Range> {
        if self.tree != Tree::Metric {
            return Ok(self.numbers()?.range);
        }
        let root = self.shape.root(row);
        let key = format_args!("range {root} {:?} {visible:?}", self.context);
        let range = self.scene.reader.cached(key, || {
            let mut range = Range::EMPTY;
            for &row in visible.iter().filter(|row| self.shape.subtree(root).contains(row)) {
                range = range.with(self.value(row, Inclusive)?).with(self.total(self.parts(row))?);
            }
            Ok((range, size_of::<Range>()))
        });
        Ok(*range?)
    }

    fn scale_and_footer(&self, basis: &Basis, visible: &[Row]) -> Result<(Value, Value)> {
        let absolute = self.total(self.pick().rows)?;
        let (mut metrics, mut range, mut selected) = (Vec::new(), Range::EMPTY, f64::NAN);
        let (mut absolute_min, mut absolute_max, mut spread) = (0.0, f64::NAN, Spread::empty());
        if let Some(&latest) = self.selected.last() {
            (metrics, range) = (self.metrics_of(latest), self.range(latest, visible)?);
            selected = self.in_mode(basis, latest, absolute)?;
            Range(absolute_min, absolute_max) = match basis.mode {
                Mode::Absolute => Range(0.0, range.magnitude()),
                _ => self.reference(basis, latest)?,
            };
            if self.tree == Tree::System && absolute.is_nan() {
                let key = format_args!("below {:?} {:?}", self.selected, self.context);
                let make = || Ok((self.spread_below(&self.selected)?, size_of::<Spread>()));
                spread = *self.scene.reader.cached(key, make)?;
            }
        }
        let pick = Pick { tree: Tree::Metric, rows: metrics.clone() };
        let mut scale = self.scene.scale(&self.context.with(pick), range);
        let top = if basis.mode == Mode::Absolute { absolute_max } else { 100.0 };
        scale["subject"] = json!(self.scene.subject(&self.context));
        if basis.mode != Mode::Absolute {
            (scale["unit"], scale["isInteger"]) = (json!("%"), json!(false));
            (scale["max"], scale["spread"]) = (json!(100), json!(100));
        }
        let footer = json!({
            "selected": selected,
            "percent": percent(selected, top),
            "absoluteSelected": absolute,
            "absoluteMin": absolute_min,
            "absoluteMax": absolute_max,
            "absoluteUnit": self.scene.unit(&metrics).0,
            "mean": spread.statistics.mean,
            "deviation": spread.statistics.deviation(),
            "compared": spread.describe(self.scene.model()),
        });
        Ok((scale, footer))
    }
}
