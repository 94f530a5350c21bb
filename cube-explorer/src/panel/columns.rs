//! The extra columns: the spread over locations, and the other run.

use cuber::Flavour::{Exclusive, Inclusive};

use super::Panel;
use super::compare::Comparison;
use crate::Result;
use crate::numbers::{Context, Pick, Range, Reader};
use crate::shape::Row;
use crate::view::{Column, Part, Tree};

/// How many values are read at a time.
const BLOCK_VALUES: usize = 1 << 22;

/// The finite ones of some values, in brief. All is NaN if there are none.
#[derive(Clone, Copy)]
pub(crate) struct Spread {
    pub(crate) min: f64,
    pub(crate) mean: f64,
    pub(crate) max: f64,
    pub(crate) variance: f64,
}

impl Spread {
    pub(crate) fn of(values: impl Iterator<Item = f64> + Clone) -> Self {
        let values = values.filter(|value| value.is_finite());
        let start = (Range::EMPTY, 0.0, 0.0);
        let (Range(min, max), sum, count) = (values.clone())
            .fold(start, |(range, sum, count), value| {
                (range.with(value), sum + value, count + 1.0)
            });
        let mean = sum / count;
        let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        Self { min, mean, max, variance }
    }

    pub(crate) fn imbalance(self) -> f64 {
        self.max / self.mean
    }
}

impl Reader<'_> {
    /// Gives the inclusive value of each row of a tree.
    pub(super) fn inclusive_values(
        &self,
        tree: Tree,
        context: &Context,
    ) -> Result<impl Fn(Row) -> Result<f64>> {
        let numbers = (tree != Tree::Metric).then(|| self.numbers(tree, context)).transpose()?;
        Ok(move |row: Row| match &numbers {
            Some(numbers) => Ok(numbers.inclusive[row]),
            None => self.total(&context.with(Pick::whole(tree, [row]))),
        })
    }
}

impl Panel<'_> {
    /// One part of a row's inclusive value; NaN unless all its metrics have that part.
    fn part(&self, row: Row, part: Part) -> Result<f64> {
        let has_it = |&(metric, _): &(Row, _)| {
            Part::all_of(self.scene.model().metric(metric).value_type).contains(&part)
        };
        if !self.metrics_of(row).iter().all(has_it) {
            return Ok(f64::NAN);
        }
        let reader = Reader { part: Some(part), ..self.scene.reader.clone() };
        Ok(self.cleaned(reader.inclusive_values(self.tree, &self.context)?(row)?))
    }

    /// Over the locations at or below some rows of the system tree.
    pub(super) fn spread_below(&self, rows: &[Row]) -> Result<Spread> {
        let (model, values) = (self.scene.model(), &self.numbers()?.inclusive);
        let locations = model.taking_part(model.locations_below(rows.iter().copied()));
        Ok(Spread::of(locations.iter().map(|&id| values[model.system_row(id)])))
    }

    /// How each row's inclusive value is spread over the locations that count.
    pub(crate) fn spreads(&self, rows: &[Row]) -> Result<Vec<Spread>> {
        let key = format_args!("spreads {:?} {:?} {rows:?}", self.tree, self.context);
        let make = || Ok((self.compute_spreads(rows)?, rows.len() * size_of::<Spread>()));
        Ok(self.scene.reader.cached(key, make)?.to_vec())
    }

    fn compute_spreads(&self, rows: &[Row]) -> Result<Vec<Spread>> {
        let (reader, model) = (&self.scene.reader, self.scene.model());
        if self.tree == Tree::System {
            return rows.iter().map(|&row| self.spread_below(&[row])).collect();
        }
        let all = model.definitions().locations();
        let width = all.len();
        let chosen = (reader.locations(&self.context))
            .or_else(|| (!model.void_locations().is_empty()).then(|| all.collect()))
            .map(|chosen| model.taking_part(chosen));
        let spread = |values: &[f64]| match &chosen {
            Some(chosen) => Spread::of(chosen.iter().map(|id| values[id.index()])),
            None => Spread::of(values.iter().copied()),
        };
        let outline = model.outline(self.tree);
        let are_call_paths = matches!(self.tree, Tree::Call | Tree::Task)
            && !rows.iter().any(|&row| outline.merged.contains_key(&(row, Inclusive)));
        let mut spreads = Vec::new();
        if are_call_paths && width > 0 && !self.context.metrics().is_empty() {
            for rows in rows.chunks(BLOCK_VALUES.div_ceil(width)) {
                let cnodes: Vec<_> = rows.iter().map(|&row| outline.cnode(row)).collect();
                let [block] = reader.over_metrics(&self.context, |metric, _| {
                    Ok([model.report.rows(metric, &cnodes, Inclusive)?])
                })?;
                spreads.extend(block.chunks(width).map(spread));
            }
            return Ok(spreads);
        }
        for &row in rows {
            let context = self.context.with(Pick::whole(self.tree, [row]));
            spreads.push(match self.value(row, Inclusive)?.is_nan() {
                true => Spread::of(std::iter::empty()),
                false => spread(&reader.by_location(&context, &reader.terms(&context))?),
            });
        }
        Ok(spreads)
    }

    /// For each row, the values of the columns.
    pub(super) fn columns(&self, rows: &[Row], columns: &[Column]) -> Result<Vec<Vec<f64>>> {
        let wants = |kinds: &[Column]| kinds.iter().any(|kind| columns.contains(kind));
        let spreads = match wants(&[Column::Min, Column::Mean, Column::Max, Column::Imbalance]) {
            true => self.spreads(rows)?,
            false => Vec::new(),
        };
        let compares = wants(&[Column::Other, Column::Difference, Column::Ratio]);
        let comparison = self.comparison()?.filter(|_| compares);
        let other = comparison.as_ref().map(Comparison::values).transpose()?;
        let other = |row| other.as_ref().map_or(Ok(f64::NAN), |other| other(row));
        let cell = |at: usize, row, column| {
            Ok(match column {
                Column::Value => self.total(self.parts(row))?,
                Column::Inclusive => self.value(row, Inclusive)?,
                Column::Exclusive => self.value(row, Exclusive)?,
                Column::Min => self.cleaned(spreads[at].min),
                Column::Mean => self.cleaned(spreads[at].mean),
                Column::Max => self.cleaned(spreads[at].max),
                Column::Imbalance => spreads[at].imbalance(),
                Column::Other => other(row)?,
                Column::Difference => self.cleaned(self.value(row, Inclusive)? - other(row)?),
                Column::Ratio => self.value(row, Inclusive)? / other(row)?,
                Column::Part(part) => self.part(row, part)?,
            })
        };
        let line = |(at, &row)| columns.iter().map(|&column| cell(at, row, column)).collect();
        rows.iter().enumerate().map(line).collect()
    }
}
