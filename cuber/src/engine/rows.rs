//! Values per location: call paths combine row by row.

use std::ops::Range;

use super::Conversion;
use crate::{
    Calls, CnodeId, Error, Flavour, MetricChoice, MetricId, Report, Result, RowBlock, Step, Values,
    ValuesRef, invalid,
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

    /// The exclusive [`rows`](Self::rows) on a range of locations. Unless that is all of them, the
    /// report must [read the metric's columns alone](Self::reads_columns_alone).
    #[doc(hidden)]
    pub fn exclusive_rows_in(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: &Range<usize>,
    ) -> Result<Values> {
        if *columns == self.all_columns() {
            return self.rows(metric, cnodes, Flavour::Exclusive);
        }
        self.check_cnodes(cnodes)?;
        if columns.is_empty() || columns.end > self.width() || !self.reads_columns_alone(metric) {
            return Err(self.blame(invalid(format!("locations {columns:?} cannot be read alone"))));
        }
        let rows = match self.conversion(metric, Flavour::Exclusive) {
            Conversion::SubtractChildren => self.rows_without_children(metric, cnodes, columns),
            _ => self.own_rows(metric, cnodes, columns),
        };
        rows.map(RowBlock::into_values)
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
            Conversion::None => self.own_rows(metric, cnodes, &self.all_columns()),
            Conversion::AddDescendants => self.rows_with_descendants(metric, cnodes),
            Conversion::SubtractChildren => {
                self.rows_without_children(metric, cnodes, &self.all_columns())
            }
        }
    }

    fn rows_without_children(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: &Range<usize>,
    ) -> Result<RowBlock> {
        let tree = self.definitions.call_tree();
        let mut rows = self.own_rows(metric, cnodes, columns)?;
        let has_children = |&at: &usize| tree.children(cnodes[at]).len() > 0;
        let parents: Vec<usize> = (0..cnodes.len()).filter(has_children).collect();
        if parents.is_empty() {
            return Ok(rows);
        }
        let mut sums = RowBlock::neutral(self.value_type(metric), parents.len(), columns.len());

        let (owners, children) = self.add_children_at_hand(cnodes, &rows, &parents, &mut sums);
        if !children.is_empty() {
            self.visit(metric, &children, columns.clone(), &mut |piece| {
                for row in piece.rows(self.width()) {
                    sums.add_into(owners[row.index], row.first_column - columns.start, row.values);
                }
            })?;
        }
        for (&parent, sum) in parents.iter().zip(sums.rows()) {
            rows.subtract_from(parent, sum);
        }
        Ok(rows)
    }

    /// Adds to the sum of each parent those children that follow it in the block, as most do in
    /// pre-order. Returns the children that are still to be read, and for each the sum it goes to.
    fn add_children_at_hand(
        &self,
        cnodes: &[CnodeId],
        rows: &RowBlock,
        parents: &[usize],
        sums: &mut RowBlock,
    ) -> (Vec<usize>, Vec<CnodeId>) {
        let tree = self.definitions.call_tree();
        let mut missing: Vec<_> =
            parents.iter().map(|&at| tree.children(cnodes[at]).peekable()).collect();
        let mut open_sums: Vec<usize> = Vec::new();
        let mut next_sum = 0;
        for (at, cnode) in cnodes.iter().enumerate() {
            while let Some(&sum) = open_sums.last() {
                if missing[sum].next_if_eq(cnode).is_some() {
                    sums.add_into(sum, 0, rows.row(at));
                    break;
                }
                open_sums.pop();
            }
            if parents.get(next_sum) == Some(&at) {
                open_sums.push(next_sum);
                next_sum += 1;
            }
        }
        let by_sum = missing.into_iter().enumerate();
        by_sum.flat_map(|(sum, children)| children.map(move |child| (sum, child))).unzip()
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
            let rows = self.own_rows(metric, &cnodes, &self.all_columns())?;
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
