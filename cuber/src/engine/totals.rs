//! Values over many locations: each row is folded into one value, then call paths combine.

use cube_format::index::RowOrder;

use super::Conversion;
use super::columns::Columns;
use crate::{
    Calls, CnodeId, Flavour, MetricChoice, MetricId, Places, Report, Result, Step, Value,
    ValueType, Values, parallel,
};

/// A thread's share of the rows at a time, in blocks.
const BLOCKS_PER_TASK: usize = 2;

impl Report {
    /// One value: a metric over a part of the program and a part of the system.
    ///
    /// To get many, use [`call_tree_values`](Self::call_tree_values) or one of its kin.
    ///
    /// ```
    /// use cuber::{Calls, Flavour, Places};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// assert_eq!(report.value(time, Calls::All, Places::All)?.to_f64(), 3441.0);
    ///
    /// // `solve` with its callees, on the first location.
    /// let solve = Calls::Path(report.find_call_path(["main", "solve"])?, Flavour::Inclusive);
    /// let first = Places::Location(cuber::LocationId::new(0));
    /// assert_eq!(report.value(time, solve, first)?.to_f64(), 6.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Invalid`](crate::ErrorKind::Invalid) if an id is not of this report.
    /// - [`Damaged`](crate::ErrorKind::Damaged) if the metric's data is corrupt or missing.
    /// - [`Io`](crate::ErrorKind::Io) if the file cannot be read, or was overwritten while open.
    ///
    /// A derived metric also fails if its references go in a circle, or if it passes a limit.
    pub fn value(
        &self,
        metric: impl Into<MetricChoice>,
        calls: Calls<'_>,
        places: Places<'_>,
    ) -> Result<Value> {
        if let Some(view) = self.view_for_sums(calls) {
            return view.value(metric.into(), calls, places);
        }
        let (terms, columns) = (self.terms(calls)?, self.columns(places)?);
        let query = |metric| {
            if self.is_derived(metric) {
                self.derived_value(metric, &terms, places)
            } else {
                Ok([self.sum_of_terms(metric, &terms, &columns)?])
            }
        };
        Ok(self.along_metric_tree(metric.into(), query)?[0].get(0))
    }

    fn sum_of_terms(
        &self,
        metric: MetricId,
        terms: &[(CnodeId, Flavour)],
        columns: &Columns,
    ) -> Result<Values> {
        let tree = self.definitions.call_tree();
        let mut needed = Vec::new();
        for &(cnode, flavour) in terms {
            match self.conversion(metric, flavour) {
                Conversion::None => needed.push(cnode),
                Conversion::AddDescendants => needed.extend(tree.subtree(cnode)),
                Conversion::SubtractChildren => {
                    needed.extend([cnode].into_iter().chain(tree.children(cnode)))
                }
            }
        }
        let mut totals = self.row_totals(metric, &needed, columns)?;
        let value_type = totals.value_type();
        let mut sum = Values::neutral(value_type, 1);
        let is_any_order_exact = value_type.is_scalar() && value_type != ValueType::Double;
        let subtracts = |&(_, flavour): &(_, _)| {
            self.conversion(metric, flavour) == Conversion::SubtractChildren
        };
        if is_any_order_exact && !terms.iter().any(subtracts) {
            sum.add_total_at(0, totals.view());
            return Ok(sum);
        }
        let mut next = 0;
        for &(cnode, flavour) in terms {
            let first = next;
            next += 1;
            match self.conversion(metric, flavour) {
                Conversion::None => {}
                Conversion::AddDescendants => {
                    let mut path = vec![first];
                    for step in tree.walk_from(cnode).skip(1) {
                        if let Step::Enter(_) = step {
                            path.push(next);
                            next += 1;
                        } else if let (Some(child), Some(&parent)) = (path.pop(), path.last()) {
                            totals.add_within(parent, child);
                        }
                    }
                }
                Conversion::SubtractChildren => {
                    let mut children = Values::neutral(totals.value_type(), 1);
                    next += tree.children(cnode).len();
                    (first + 1..next).for_each(|at| children.add_at(0, totals.slice(at..at + 1)));
                    totals.subtract_at(first, children.view());
                }
            }
            sum.add_at(0, totals.slice(first..first + 1));
        }
        Ok(sum)
    }

    /// The inclusive and the exclusive value of every call path, by id.
    pub(super) fn tree_totals(&self, metric: MetricId, columns: &Columns) -> Result<[Values; 2]> {
        let tree = self.definitions.call_tree();
        let cnodes = RowOrder::of(self.definitions.metric(metric).kind).cnodes(tree);
        let totals = self.row_totals(metric, &cnodes, columns)?;
        let ids = cnodes.iter().map(|cnode| cnode.index());
        let own = totals.scattered(self.definitions.cnodes().len(), ids);
        let (mut inclusive, mut exclusive) = (own.clone(), own);
        if self.conversion(metric, Flavour::Inclusive) == Conversion::AddDescendants {
            let edges = tree.walk().filter_map(|step| match step {
                Step::Enter(_) => None,
                Step::Leave(child) => Some((tree.parent(child)?.index(), child.index())),
            });
            edges.for_each(|(parent, child)| inclusive.add_within(parent, child));
        } else if self.conversion(metric, Flavour::Exclusive) == Conversion::SubtractChildren {
            let mut children = Values::neutral(totals.value_type(), inclusive.len());
            let edge = |child: &CnodeId| Some((tree.parent(*child)?.index(), child.index()));
            children.add_pairs(inclusive.view(), cnodes.iter().filter_map(edge));
            exclusive.subtract_at(0, children.view());
        }
        Ok([inclusive, exclusive])
    }

    /// For each of `cnodes`, the metric's own row folded over `columns`.
    fn row_totals(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        columns: &Columns,
    ) -> Result<Values> {
        let value_type = self.value_type(metric);
        let tasks: Vec<_> = cnodes.chunks(BLOCKS_PER_TASK * self.block_len(metric)).collect();
        let parts = parallel::map(self.threads, &tasks, |cnodes| {
            let mut totals = Values::neutral(value_type, cnodes.len());
            let add =
                &mut |piece: crate::Piece<'_>| columns.add_totals(&mut totals, piece, self.width());
            self.visit(metric, cnodes, columns.span(), add)?;
            Ok(totals)
        })?;
        let mut totals = Values::neutral(value_type, 0);
        parts.iter().for_each(|part| totals.extend(part.view()));
        Ok(totals)
    }
}
