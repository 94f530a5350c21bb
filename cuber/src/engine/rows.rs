//! Values per location: call paths combine row by row.

use super::Conversion;
use crate::{
    Calls, CnodeId, Error, Flavour, MetricChoice, MetricId, Report, Result, RowBlock, Step, Values,
    ValuesRef,
};

type Emit<'a, E> = dyn FnMut(CnodeId, ValuesRef<'_>) -> Result<(), E> + 'a;

impl Report {
    /// A metric over a part of the program, for each location.
    ///
    /// ```
    /// use cuber::Calls;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// assert_eq!(report.row(time, Calls::All)?.to_f64(), [31.0, 310.0, 3100.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn row(&self, metric: impl Into<MetricChoice>, calls: Calls<'_>) -> Result<Values> {
        if let Some(view) = self.view_for_sums(calls) {
            return view.row(metric.into(), calls);
        }
        let terms = self.terms(calls)?;
        let query = |metric| {
            if self.is_derived(metric) {
                self.derived_row(metric, &terms)
            } else {
                Ok([self.sum_of_rows(metric, &terms)?])
            }
        };
        let [row] = self.along_metric_tree(metric.into(), query)?;
        Ok(row)
    }

    /// The rows of `cnodes`, one after the other. One call costs less than one for each.
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn rows(
        &self,
        metric: impl Into<MetricChoice>,
        cnodes: &[CnodeId],
        flavour: Flavour,
    ) -> Result<Values> {
        self.check_cnodes(cnodes)?;
        let query = |metric| {
            if self.is_derived(metric) {
                Ok([self.derived_rows(metric, cnodes, flavour)?])
            } else {
                Ok([self.block(metric, cnodes, flavour)?.into_values()])
            }
        };
        let [rows] = self.along_metric_tree(metric.into(), query)?;
        Ok(rows)
    }

    /// Like [`rows`](Self::rows), as a block that gives each row by its place in `cnodes`.
    ///
    /// ```
    /// use cuber::Flavour;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let paths = [report.find_call_path(["main"])?, report.find_call_path(["idle"])?];
    /// let block = report.row_block(time, &paths, Flavour::Exclusive)?;
    /// assert_eq!(block.row(1).as_f64(), Some(&[16.0, 160.0, 1600.0][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value).
    pub fn row_block(
        &self,
        metric: impl Into<MetricChoice>,
        cnodes: &[CnodeId],
        flavour: Flavour,
    ) -> Result<RowBlock> {
        Ok(RowBlock::new(self.rows(metric, cnodes, flavour)?, self.width()))
    }

    /// Hands `emit` every row of a metric that is not neutral, in one pass and in bounded memory.
    ///
    /// The order is fixed for a report and metric, but not promised. A metric that
    /// [has no values](Self::has_values) has no rows.
    ///
    /// ```
    /// use cuber::Flavour;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// let mut largest: f64 = 0.0;
    /// report.for_each_row(time, Flavour::Exclusive, |_call_path, row| {
    ///     let seconds = row.as_f64().expect("time has doubles");
    ///     largest = seconds.iter().copied().fold(largest, f64::max);
    ///     Ok::<_, cuber::Error>(())
    /// })?;
    /// assert_eq!(largest, 1600.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`value`](Self::value). An error of `emit` ends the pass, and is returned.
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
        for cnodes in tree.preorder().collect::<Vec<_>>().chunks(self.block_len(metric)) {
            let block = self.block(metric, cnodes, flavour)?;
            cnodes.iter().zip(block.rows()).try_for_each(|(&cnode, row)| emit(cnode, row))?;
        }
        Ok(())
    }

    fn sum_of_rows(&self, metric: MetricId, terms: &[(CnodeId, Flavour)]) -> Result<Values> {
        if let [(cnode, flavour)] = *terms {
            return self.block(metric, &[cnode], flavour).map(RowBlock::into_values);
        }
        let mut sum = Values::neutral(self.value_type(metric), self.width());
        let alike = terms.chunk_by(|a, b| a.1 == b.1);
        for terms in alike.flat_map(|terms| terms.chunks(self.block_len(metric))) {
            let cnodes: Vec<CnodeId> = terms.iter().map(|term| term.0).collect();
            self.block(metric, &cnodes, terms[0].1)?.rows().for_each(|row| sum.add_at(0, row));
        }
        Ok(sum)
    }

    fn block(&self, metric: MetricId, cnodes: &[CnodeId], flavour: Flavour) -> Result<RowBlock> {
        match self.conversion(metric, flavour) {
            Conversion::None => self.own_rows(metric, cnodes),
            Conversion::AddDescendants => self.rows_with_descendants(metric, cnodes),
            Conversion::SubtractChildren => self.rows_without_children(metric, cnodes),
        }
    }

    fn rows_without_children(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<RowBlock> {
        let tree = self.definitions.call_tree();
        let mut rows = self.own_rows(metric, cnodes)?;
        let (parents, children): (Vec<usize>, Vec<CnodeId>) = (cnodes.iter().enumerate())
            .flat_map(|(at, &cnode)| tree.children(cnode).map(move |child| (at, child)))
            .unzip();
        if !children.is_empty() {
            let mut sums = RowBlock::neutral(self.value_type(metric), cnodes.len(), self.width());
            self.visit(metric, &children, self.all_columns(), &mut |piece| {
                for row in piece.rows(self.width()) {
                    sums.add_into(parents[row.index], row.first_column, row.values);
                }
            })?;
            for parent in parents.chunk_by(|a, b| a == b).map(|same| same[0]) {
                rows.subtract_from(parent, sums.row(parent));
            }
        }
        Ok(rows)
    }

    /// Passes once over each subtree, however many of `cnodes` lie in it.
    fn rows_with_descendants(&self, metric: MetricId, cnodes: &[CnodeId]) -> Result<RowBlock> {
        let spans = self.spans();
        let start = |cnode: CnodeId| spans[cnode.index()].start;
        let mut wanted: Vec<(u32, usize)> = cnodes.iter().map(|&id| start(id)).zip(0..).collect();
        wanted.sort_unstable();
        let mut tops: Vec<CnodeId> = wanted.iter().map(|&(_, at)| cnodes[at]).collect();
        tops.dedup_by(|cnode, top| spans[top.index()].contains(&start(*cnode)));
        let mut rows = RowBlock::neutral(self.value_type(metric), cnodes.len(), self.width());
        self.add_up_subtrees::<Error>(metric, &tops, &mut |cnode, row| {
            let from = &wanted[wanted.partition_point(|&(place, _)| place < start(cnode))..];
            for &(_, at) in from.iter().take_while(|&&(place, _)| place == start(cnode)) {
                rows.copy_into(at, 0, row);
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
        let tree = self.definitions.call_tree();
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
                let own = rows.row(at);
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
