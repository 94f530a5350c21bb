//! Values per location: call paths combine row by row.

use super::Conversion;
use crate::{
    Calls, CnodeId, Error, Flavour, MetricChoice, MetricId, Report, Result, Step, Values, ValuesRef,
};

type Emit<'a, E> = dyn FnMut(CnodeId, ValuesRef<'_>) -> Result<(), E> + 'a;

impl Report {
    /// A metric over a part of the program, for each location.
    pub fn row(&self, metric: impl Into<MetricChoice>, calls: Calls<'_>) -> Result<Values> {
        let terms = self.terms(calls)?;
        let query = |metric| match self.is_derived(metric) {
            true => self.derived_row(metric, &terms),
            false => Ok([self.sum_of_rows(metric, &terms)?]),
        };
        let [row] = self.along_metric_tree(metric.into(), query)?;
        Ok(row)
    }

    /// The rows of `cnodes`, one after the other. One call costs less than one for each.
    pub fn rows(
        &self,
        metric: impl Into<MetricChoice>,
        cnodes: &[CnodeId],
        flavour: Flavour,
    ) -> Result<Values> {
        self.check_cnodes(cnodes)?;
        let query = |metric| match self.is_derived(metric) {
            true => Ok([self.derived_rows(metric, cnodes, flavour)?]),
            false => Ok([self.block(metric, cnodes, flavour)?]),
        };
        let [rows] = self.along_metric_tree(metric.into(), query)?;
        Ok(rows)
    }

    /// Hands `emit` every row of a metric that is not neutral, in one pass and in bounded memory.
    ///
    /// The order is fixed for a report and metric, but not promised.
    pub fn for_each_row<E: From<Error>>(
        &self,
        metric: MetricId,
        flavour: Flavour,
        mut emit: impl FnMut(CnodeId, ValuesRef<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.check_metric(metric)?;
        let tree = self.definitions.call_tree();
        let mut emit =
            |cnode, row: ValuesRef<'_>| if row.is_neutral() { Ok(()) } else { emit(cnode, row) };
        if self.is_derived(metric) {
            return self.for_each_derived_row(metric, flavour, &mut emit);
        }
        if self.conversion(metric, flavour) == Conversion::AddDescendants {
            return self.add_up_subtrees(metric, &tree.roots().collect::<Vec<_>>(), &mut emit);
        }
        let width = self.width();
        for cnodes in tree.preorder().collect::<Vec<_>>().chunks(self.block_len(metric)) {
            let rows = self.block(metric, cnodes, flavour)?;
            for (at, &cnode) in cnodes.iter().enumerate() {
                emit(cnode, rows.slice(at * width..(at + 1) * width))?;
            }
        }
        Ok(())
    }

    fn sum_of_rows(&self, metric: MetricId, terms: &[(CnodeId, Flavour)]) -> Result<Values> {
        if let [(cnode, flavour)] = *terms {
            return self.block(metric, &[cnode], flavour);
        }
        let width = self.width();
        let mut sum = Values::neutral(self.value_type(metric), width);
        let alike = terms.chunk_by(|a, b| a.1 == b.1);
        for terms in alike.flat_map(|terms| terms.chunks(self.block_len(metric))) {
            let cnodes: Vec<CnodeId> = terms.iter().map(|term| term.0).collect();
            let rows = self.block(metric, &cnodes, terms[0].1)?;
            (0..cnodes.len())
                .for_each(|at| sum.add_at(0, rows.slice(at * width..(at + 1) * width)));
        }
        Ok(sum)
    }

    fn block(&self, metric: MetricId, cnodes: &[CnodeId], flavour: Flavour) -> Result<Values> {
        match self.conversion(metric, flavour) {
            Conversion::None => self.own_rows(metric, cnodes),
            Conversion::AddDescendants => self.rows_with_descendants(metric, cnodes),
            Conversion::SubtractChildren => self.rows_without_children(metric, cnodes),
        }
    }

    fn rows_without_children(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let (tree, width) = (self.definitions.call_tree(), self.width());
        let mut rows = self.own_rows(metric, cnodes)?;
        let (parents, children): (Vec<usize>, Vec<CnodeId>) = (cnodes.iter().enumerate())
            .flat_map(|(at, &cnode)| tree.children(cnode).map(move |child| (at, child)))
            .unzip();
        if !children.is_empty() {
            let mut sums = Values::neutral(rows.value_type(), rows.len());
            self.visit(metric, &children, self.all_columns(), &mut |piece| {
                sums.add_at(parents[piece.index] * width + piece.first_column, piece.values);
            })?;
            for at in parents.chunk_by(|a, b| a == b).map(|same| same[0] * width) {
                rows.subtract_at(at, sums.slice(at..at + width));
            }
        }
        Ok(rows)
    }

    /// Passes once over each subtree, however many of `cnodes` lie in it.
    fn rows_with_descendants(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<Values> {
        let (spans, width) = (self.spans(), self.width());
        let start = |cnode: CnodeId| spans[cnode.index()].start;
        let mut wanted: Vec<(u32, usize)> = cnodes.iter().map(|&id| start(id)).zip(0..).collect();
        wanted.sort_unstable();
        let mut tops: Vec<CnodeId> = wanted.iter().map(|&(_, at)| cnodes[at]).collect();
        tops.dedup_by(|cnode, top| spans[top.index()].contains(&start(*cnode)));
        let mut rows = Values::neutral(self.value_type(metric), cnodes.len() * width);
        self.add_up_subtrees::<Error>(metric, &tops, &mut |cnode, row| {
            let from = &wanted[wanted.partition_point(|&(place, _)| place < start(cnode))..];
            for (_, at) in from.iter().take_while(|&&(place, _)| place == start(cnode)) {
                rows.copy_at(at * width, row);
            }
            Ok(())
        })?;
        Ok(rows)
    }

    /// Emits the inclusive rows of the subtrees at `tops`, children first.
    ///
    /// A sum exists only for a call path that has a finished child, so a chain needs just one.
    fn add_up_subtrees<E: From<Error>>(
        &self,
        metric: MetricId,
        tops: &[CnodeId],
        emit: &mut Emit<'_, E>,
    ) -> Result<(), E> {
        let (tree, width) = (self.definitions.call_tree(), self.width());
        let mut postorder = tops.iter().flat_map(|&top| {
            tree.walk_from(top).filter_map(move |step| match step {
                Step::Enter(_) => None,
                Step::Leave(cnode) => Some((cnode, tree.parent(cnode).filter(|_| cnode != top))),
            })
        });
        let mut sums: Vec<(CnodeId, Values)> = Vec::new();
        loop {
            let (cnodes, parents): (Vec<_>, Vec<_>) =
                postorder.by_ref().take(self.block_len(metric)).unzip();
            if cnodes.is_empty() {
                return Ok(());
            }
            let rows = self.own_rows(metric, &cnodes)?;
            for (at, (cnode, parent)) in cnodes.into_iter().zip(parents).enumerate() {
                let own = rows.slice(at * width..(at + 1) * width);
                let mut sum = sums.pop_if(|(owner, _)| *owner == cnode).map(|(_, sum)| sum);
                sum.iter_mut().for_each(|sum| sum.add_at(0, own));
                let row = sum.as_ref().map_or(own, Values::view);
                emit(cnode, row)?;
                match (parent, sums.last_mut()) {
                    (Some(parent), Some((owner, siblings))) if *owner == parent => {
                        siblings.add_at(0, row)
                    }
                    (Some(parent), _) => {
                        sums.push((parent, sum.unwrap_or_else(|| own.to_values())))
                    }
                    (None, _) => {}
                }
            }
        }
    }
}
