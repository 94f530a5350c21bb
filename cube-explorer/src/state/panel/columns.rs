//! The extra columns: the spread over threads or processes, and the other run.

use cube_analysis::inspect::Peers;
use cuber::Flavour::{Exclusive, Inclusive};
use cuber::{Places, RowBlock};

use super::Panel;
use super::compare::Comparison;
use crate::protocol::{Column, Part, Result, RowId, Tree};
use crate::state::numbers::{PaneSelections, Reader, SelectedRows};
use crate::state::spread::Spread;

/// Call paths that are read together share the sums of their subtrees.
const BLOCKS_AT_ONCE: usize = 64;

impl Reader<'_> {
    /// Gives the inclusive value of each row of a tree.
    pub(super) fn inclusive_values(
        &self,
        tree: Tree,
        selections: &PaneSelections,
    ) -> Result<impl Fn(RowId) -> Result<f64>> {
        let numbers = (tree != Tree::Metric).then(|| self.numbers(tree, selections)).transpose()?;
        Ok(move |row: RowId| match &numbers {
            Some(numbers) => Ok(numbers.inclusive[row]),
            None => self.total(&selections.with(SelectedRows::whole(tree, [row]))),
        })
    }
}

impl Panel<'_> {
    /// One part of a row's inclusive value; NaN unless all its metrics have that part.
    fn part(&self, row: RowId, part: Part) -> Result<f64> {
        let has_it = |&(metric, _): &(RowId, _)| {
            Part::all_of(self.open_view.model().metric(metric).value_type).contains(&part)
        };
        if !self.metrics_of(row).iter().all(has_it) {
            return Ok(f64::NAN);
        }
        let reader = Reader { part: Some(part), ..self.open_view.reader.clone() };
        Ok(self.cleaned(reader.inclusive_values(self.tree, &self.selections)?(row)?))
    }

    /// Over those at or below some rows of the system tree who are compared in the whole system.
    pub(super) fn spread_below(&self, rows: &[RowId]) -> Result<Spread> {
        let reader = &self.open_view.reader;
        let samples = reader.cached(format_args!("by row {:?}", self.selections), || {
            let all: Vec<_> = reader.model.definitions().locations().collect();
            let mut by_row = Vec::new();
            for sample in reader.samples(&self.selections, &all)? {
                let mut members: Vec<_> = sample.rows.into_iter().zip(sample.values).collect();
                members.sort_by_key(|&(row, _)| row);
                by_row.push((sample.population, members));
            }
            Ok((by_row, 16 * all.len()))
        })?;
        let mut tops = rows.to_vec();
        tops.sort_unstable();
        tops.dedup_by(|row, kept| self.row_tree.subtree(*kept).contains(row));
        for (population, members) in samples.iter() {
            let before = |end: RowId| members.partition_point(|&(row, _)| row < end);
            let below =
                |&top: &RowId| &members[before(top)..before(self.row_tree.subtree(top).end)];
            let (rows, values): (Vec<_>, Vec<_>) = tops.iter().flat_map(below).copied().unzip();
            if !rows.is_empty() {
                return Ok(Spread::of(*population, &values, |at| rows[at]));
            }
        }
        Ok(Spread::empty())
    }

    /// How each row's inclusive value is spread over those who are compared in it.
    pub(crate) fn spreads(&self, rows: &[RowId]) -> Result<Vec<Spread>> {
        let key = format_args!("spreads {:?} {:?} {rows:?}", self.tree, self.selections);
        let make = || Ok((self.compute_spreads(rows)?, rows.len() * size_of::<Spread>()));
        Ok(self.open_view.reader.cached(key, make)?.to_vec())
    }

    fn compute_spreads(&self, rows: &[RowId]) -> Result<Vec<Spread>> {
        let (reader, model) = (&self.open_view.reader, self.open_view.model());
        if self.tree == Tree::System {
            return rows.iter().map(|&row| self.spread_below(&[row])).collect();
        }
        let context_of = |row| self.selections.with(SelectedRows::whole(self.tree, [row]));
        let Some(first) = rows.first().map(|&row| context_of(row)) else { return Ok(Vec::new()) };
        let report = reader.program(&first)?.report;
        let chosen = reader.locations(&self.selections);
        let places = chosen.as_deref().map_or(reader.run().places, Places::Locations);
        let peers = Peers::new(report, places)?;
        let spread = |row, numbers: &[f64]| {
            let selections = context_of(row);
            let program = reader.program(&selections)?;
            let population = reader.populations(&peers, &selections, &program, numbers)?[0];
            let values =
                reader.members_values((&peers, population), &selections, &program, numbers)?;
            Ok(Spread::of(population, &values, |at| model.system_row(peers.member(population, at))))
        };
        let width = model.definitions().locations().len();
        let are_call_paths = matches!(self.tree, Tree::Call | Tree::Task);
        let mut spreads = Vec::new();
        if are_call_paths && width > 0 && !self.selections.metrics().is_empty() {
            for rows in rows.chunks(RowBlock::capacity(width / BLOCKS_AT_ONCE)) {
                let source = model.source(self.tree);
                let cnodes: Vec<_> = rows.iter().map(|&row| source.cnode(row)).collect();
                let [block] = reader.over_metrics(&self.selections, report, |metric, _| {
                    Ok([report.rows(metric, &cnodes, Inclusive)?])
                })?;
                for (&row, numbers) in rows.iter().zip(block.chunks(width)) {
                    spreads.push(spread(row, numbers)?);
                }
            }
            return Ok(spreads);
        }
        let one = |&row: &RowId| {
            if self.value(row, Inclusive)?.is_nan() {
                return Ok(Spread::empty());
            }
            let selections = context_of(row);
            spread(row, &reader.by_location(&selections, &reader.program(&selections)?)?)
        };
        rows.iter().map(one).collect()
    }

    /// For each row, the values of the columns, and the spread if one of them needs it.
    pub(super) fn columns(
        &self,
        rows: &[RowId],
        columns: &[Column],
    ) -> Result<Vec<(Vec<f64>, Spread)>> {
        let wants = |kinds: &[Column]| kinds.iter().any(|kind| columns.contains(kind));
        let spreads = if wants(&[Column::Min, Column::Mean, Column::Max, Column::Imbalance]) {
            self.spreads(rows)?
        } else {
            vec![Spread::empty(); rows.len()]
        };
        let compares = wants(&[Column::Other, Column::Difference, Column::Ratio]);
        let comparison = self.comparison()?.filter(|_| compares);
        let other = comparison.as_ref().map(Comparison::values).transpose()?;
        let other = |row| other.as_ref().map_or(Ok(f64::NAN), |other| other(row));
        let cell = |Spread { statistics, .. }, row, column| {
            Ok(match column {
                Column::Value => self.total(self.parts(row))?,
                Column::Inclusive => self.value(row, Inclusive)?,
                Column::Exclusive => self.value(row, Exclusive)?,
                Column::Min => self.cleaned(statistics.minimum),
                Column::Mean => self.cleaned(statistics.mean),
                Column::Max => self.cleaned(statistics.maximum),
                Column::Imbalance => statistics.imbalance(),
                Column::Other => other(row)?,
                Column::Difference => self.cleaned(self.value(row, Inclusive)? - other(row)?),
                Column::Ratio => self.value(row, Inclusive)? / other(row)?,
                Column::Part(part) => self.part(row, part.0)?,
            })
        };
        let line = |(&row, spread)| {
            let cells = columns.iter().map(|&column| cell(spread, row, column));
            Ok((cells.collect::<Result<_>>()?, spread))
        };
        rows.iter().zip(spreads).map(line).collect()
    }
}
