//! A location that never visited a call path has no minimum and no maximum there.
//!
//! Score-P leaves 0 in those cells, or whatever was in its memory.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Derivation;
use crate::{
    Calls, CnodeId, Flavour, MetricId, MetricKind, Piece, RegionKind, Report, Result, Role,
    RowBlock, ValueType, Values,
};

impl Report {
    /// The metric `visits`, if a 0 in it says that a location never was in a call path.
    ///
    /// In a difference it does not say that.
    pub fn counted_visits(&self) -> Result<Option<MetricId>> {
        let definitions = &self.definitions;
        let is_usable = |&id: &MetricId| {
            let metric = definitions.metric(id);
            !metric.kind.is_derived() && metric.value_type.is_scalar() && !self.counts_as_zero(id)
        };
        let Some(visits) = definitions.find_metric("visits").filter(is_usable) else {
            return Ok(None);
        };
        let is_counted = match Derivation::of(definitions) {
            Some(derivation) => derivation != Derivation::Difference,
            None => self.view.roots_are_visited(|| self.roots_are_visited(visits))?,
        };
        Ok(is_counted.then_some(visits))
    }

    /// CubeLib does not mark its differences, but in one the program has started 0 times.
    fn roots_are_visited(&self, visits: MetricId) -> Result<bool> {
        let is_unsigned = Values::neutral(self.value_type(visits), 0).as_u64().is_some();
        if is_unsigned && self.has_any_row(visits)? {
            return Ok(true);
        }
        let roots = self.definitions.call_tree().roots();
        let roots: Vec<_> = roots.map(|root| (root, Flavour::Exclusive)).collect();
        let counts = self.row(visits, Calls::Paths(&roots))?.to_f64();
        Ok(counts.iter().any(|&count| count > 0.0) && counts.iter().all(|&count| count >= 0.0))
    }

    fn has_any_row(&self, metric: MetricId) -> Result<bool> {
        for cnode in self.definitions.cnodes() {
            if self.has_row(metric, cnode)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The visits by which this metric's rows are masked, if they are.
    pub(crate) fn masking_visits(&self, metric: MetricId) -> Result<Option<MetricId>> {
        let is_extreme =
            matches!(self.value_type(metric), ValueType::MinDouble | ValueType::MaxDouble);
        let is_masked = is_extreme
            && self.view.masks_extremes
            && self.definitions.metric(metric).name != "visits"
            && Derivation::of(&self.definitions).is_none();
        if is_masked { self.counted_visits() } else { Ok(None) }
    }

    /// Hands `sink` the rows of a minimum or maximum, neutral where there was no visit.
    pub(crate) fn visit_masked(
        &self,
        (metric, visits): (MetricId, MetricId),
        cnodes: &[CnodeId],
        columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let width = self.width();
        let absent = Values::neutral(self.value_type(metric), 1).as_f64().map_or(0.0, |it| it[0]);
        let capacity = RowBlock::capacity(width);
        for (cnodes, first) in cnodes.chunks(capacity).zip((0..).step_by(capacity)) {
            let is_visited_by_all = self.view.is_visited_by_all(self.definitions.cnodes().len());
            if cnodes.iter().all(|cnode| is_visited_by_all[cnode.index()].load(Relaxed)) {
                let mut forward =
                    |piece: Piece<'_>| sink(Piece { index: first + piece.index, ..piece });
                self.source.visit(metric, cnodes, columns.clone(), &mut forward)?;
                continue;
            }
            let visited = self.visited(visits, cnodes, columns.clone())?;
            if !visited.contains(&0) {
                cnodes
                    .iter()
                    .for_each(|cnode| is_visited_by_all[cnode.index()].store(true, Relaxed));
            }
            self.source.visit(metric, cnodes, columns.clone(), &mut |piece| {
                let start = piece.index * width + piece.first_column;
                let visited = &visited[start..start + piece.values.len()];
                let index = first + piece.index;
                if !visited.contains(&0) {
                    return sink(Piece { index, ..piece });
                }
                let mut masked = piece.values.to_values();
                let rows = masked.as_f64_mut().unwrap_or_default().chunks_mut(width);
                for ((row, visited), &cnode) in
                    rows.zip(visited.chunks(width)).zip(&cnodes[piece.index..])
                {
                    if !self.needs_no_visit(metric, cnode) {
                        for (number, &flag) in row.iter_mut().zip(visited) {
                            *number = if flag == 0 { absent } else { *number };
                        }
                    }
                }
                sink(Piece { index, first_column: piece.first_column, values: masked.view() });
            })?;
        }
        Ok(())
    }

    /// Score-P books a process's high-water marks on artificial regions that nobody visits.
    fn needs_no_visit(&self, metric: MetricId, cnode: CnodeId) -> bool {
        let definitions = &self.definitions;
        let is_per_visit = matches!(&*definitions.metric(metric).name, "min_time" | "max_time");
        let region = || definitions.region(definitions.callee(cnode));
        !is_per_visit && RegionKind::of(&region()).role == Role::Artificial
    }

    /// For each call path and location, 1 if there was a visit. Bytes are searched faster than bools.
    fn visited(
        &self,
        visits: MetricId,
        cnodes: &[CnodeId],
        columns: Range<usize>,
    ) -> Result<Vec<u8>> {
        let width = self.width();
        let mut visited = vec![0; cnodes.len() * width];
        let mut note = |piece: Piece<'_>| {
            let flags = visited[piece.index * width + piece.first_column..].iter_mut();
            match piece.values.as_u64() {
                Some(counts) => flags.zip(counts).for_each(|(flag, &n)| *flag = (n != 0).into()),
                None => {
                    flags.zip(piece.values.to_f64()).for_each(|(flag, n)| *flag = (n != 0.0).into())
                }
            }
        };
        if self.definitions.metric(visits).kind == MetricKind::Inclusive {
            let exclusive = |cnodes: &[CnodeId]| self.rows(visits, cnodes, Flavour::Exclusive);
            crate::visit_blocks(cnodes, width, &mut note, exclusive)?;
        } else {
            self.source.visit(visits, cnodes, columns, &mut note)?;
        }
        Ok(visited)
    }
}
