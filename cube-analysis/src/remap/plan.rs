//! A report with the call paths and locations of another, and a rule for each metric's rows.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use cuber::{
    CnodeId, Definitions, MetricId, MetricKind, Piece, Report, Result, RowSink, RowSource,
    ValueType, Values, visit_blocks,
};

use crate::rows::{report_with_members, stored_flavour};

/// Gives the exclusive rows of some call paths, one after the other.
type Compute = dyn Fn(&[CnodeId]) -> Result<Vec<f64>> + Send + Sync;

#[derive(Clone)]
pub(super) enum Rule {
    Empty,
    /// The values of a report's metric, in the new one's kind and type.
    Copy(Arc<Report>, MetricId),
    Computed(Arc<Compute>),
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) definitions: Definitions,
    rules: Vec<Rule>,
}

impl Plan {
    pub(crate) fn copy(input: &Arc<Report>) -> Self {
        let rules = input.definitions().metrics().map(|id| Rule::Copy(input.clone(), id));
        Self { definitions: input.definitions().clone(), rules: rules.collect() }
    }

    /// Copies the metrics that `keep` accepts, and lists the original of each.
    ///
    /// Ghosts come last, since CubeLib's tools crash on a visible metric that follows one.
    pub(crate) fn copy_some(
        input: &Arc<Report>,
        keep: impl Fn(MetricId) -> bool,
    ) -> (Self, Vec<MetricId>) {
        let all = input.definitions();
        let tree = input.definitions().metric_tree();
        let mut is_late = vec![false; all.metrics().len()];
        let mut origins: Vec<_> = tree.preorder().filter(|&id| keep(id)).collect();
        for &id in &origins {
            let follows = tree.parent(id).is_some_and(|parent| is_late[parent.index()]);
            is_late[id.index()] = follows || all.metric(id).ghost;
        }
        origins.sort_by_key(|id| is_late[id.index()]);
        (Self::copy_in_order(input, &origins), origins)
    }

    /// Copies some metrics, among which parents come before their children.
    pub(crate) fn copy_in_order(input: &Arc<Report>, metrics: &[MetricId]) -> Self {
        let all = input.definitions();
        let mut plan = Self::without_metrics(all);
        let mut targets = vec![None; all.metrics().len()];
        for &id in metrics {
            let parent = all.metric_tree().parent(id).and_then(|parent| targets[parent.index()]);
            targets[id.index()] = Some(plan.add(all, id, parent, Rule::Copy(input.clone(), id)));
        }
        plan
    }

    pub(super) fn without_metrics(like: &Definitions) -> Self {
        let mut definitions = like.clone();
        definitions.clear_metrics();
        Self { definitions, rules: Vec::new() }
    }

    /// Adds a copy of another report's definition of a metric.
    pub(super) fn add(
        &mut self,
        from: &Definitions,
        original: MetricId,
        parent: Option<MetricId>,
        rule: Rule,
    ) -> MetricId {
        let id = self.definitions.add_metric(from.metric(original).clone(), parent);
        self.definitions.copy_attributes(id, from, original);
        self.rules.push(rule);
        id
    }

    pub(super) fn rule(&self, metric: MetricId) -> &Rule {
        &self.rules[metric.index()]
    }

    pub(super) fn set_rule(&mut self, metric: MetricId, rule: Rule) {
        self.rules[metric.index()] = rule;
    }

    /// Has the metric of this name computed, if there is one that holds data.
    pub(super) fn compute(
        &mut self,
        name: &str,
        rows: impl Fn(&[CnodeId]) -> Result<Vec<f64>> + Send + Sync + 'static,
    ) {
        let stored = |&id: &MetricId| !self.definitions.metric(id).kind.is_derived();
        if let Some(id) = self.definitions.find_metric(name).filter(stored) {
            self.definitions.metric_mut(id).kind = MetricKind::Exclusive;
            self.set_rule(id, Rule::Computed(Arc::new(rows)));
            cuber::mark_computed(&mut self.definitions, id, true);
        }
    }

    /// Marks the metrics that should hold data, but get none. Returns whether there are any.
    pub(super) fn mark_empty_metrics(&mut self) -> bool {
        let is_empty = |&id: &MetricId| {
            matches!(self.rule(id), Rule::Empty)
                && !self.definitions.metric(id).kind.is_derived()
                && !self.definitions.is_void(id)
        };
        let empty: Vec<_> = self.definitions.metrics().filter(is_empty).collect();
        empty.iter().for_each(|&id| cuber::mark_computed(&mut self.definitions, id, false));
        !empty.is_empty()
    }

    /// The report, with the extra members of `input`.
    pub(crate) fn into_report(self, name: &Path, input: &Report) -> Report {
        let Self { definitions, rules } = self;
        let source = |(id, rule)| {
            let metric = definitions.metric(id);
            MetricRows { rule, kind: metric.kind, value_type: metric.value_type }
        };
        let metrics = definitions.metrics().zip(rules).map(source).collect();
        let width = definitions.locations().len();
        report_with_members(name, definitions, Planned { metrics, width }, input)
    }
}

struct Planned {
    metrics: Vec<MetricRows>,
    width: usize,
}

struct MetricRows {
    rule: Rule,
    kind: MetricKind,
    value_type: ValueType,
}

impl MetricRows {
    /// The metric whose rows these are, if it stores them the same way.
    fn twin(&self) -> Option<(&Report, MetricId)> {
        let Rule::Copy(report, id) = &self.rule else { return None };
        (report.definitions().metric(*id).kind == self.kind).then_some((report, *id))
    }

    fn rows(&self, cnodes: &[CnodeId], width: usize) -> Result<Values> {
        match &self.rule {
            Rule::Empty => Ok(Values::neutral(self.value_type, cnodes.len() * width)),
            Rule::Copy(report, id) => {
                let rows = report.rows(*id, cnodes, stored_flavour(self.kind))?;
                convert(rows, self.value_type).map_err(|error| {
                    error
                        .context(format_args!("metric '{}'", report.definitions().metric(*id).name))
                })
            }
            Rule::Computed(rows) => Values::from(rows(cnodes)?).into_type(self.value_type),
        }
    }
}

/// Of statistics the sum is kept, since their means would not add up.
fn convert(rows: Values, value_type: ValueType) -> Result<Values> {
    if rows.value_type() != ValueType::TauAtomic || value_type == ValueType::TauAtomic {
        return rows.into_type(value_type);
    }
    let sums: Vec<_> = rows.view().iter().map(|value| value.amount()).collect();
    Values::from(sums).into_type(value_type)
}

impl RowSource for Planned {
    fn has_row(&self, metric: MetricId, cnode: CnodeId) -> Result<bool> {
        let rows = &self.metrics[metric.index()];
        match rows.twin() {
            Some((report, id)) => report.has_row(id, cnode),
            None => Ok(!matches!(rows.rule, Rule::Empty)),
        }
    }

    fn knows_rows(&self, metric: MetricId) -> bool {
        self.metrics[metric.index()].twin().is_some_and(|(report, id)| report.knows_rows(id))
    }

    fn visit(
        &self,
        metric: MetricId,
        cnodes: &[CnodeId],
        _columns: Range<usize>,
        sink: &mut dyn FnMut(Piece<'_>),
    ) -> Result<()> {
        let rows = &self.metrics[metric.index()];
        if let Rule::Empty = rows.rule {
            return Ok(());
        }
        visit_blocks(cnodes, self.width, sink, |cnodes| rows.rows(cnodes, self.width))
    }

    fn stream(&self, metric: MetricId, sink: &mut RowSink<'_>) -> Option<Result<()>> {
        let rows = &self.metrics[metric.index()];
        let (Rule::Copy(report, id), None) = (&rows.rule, rows.twin()) else { return None };
        Some(report.for_each_row(*id, stored_flavour(rows.kind), |cnode, row| {
            if row.value_type() == rows.value_type {
                sink(cnode, row)
            } else {
                sink(cnode, convert(row.to_values(), rows.value_type)?.view())
            }
        }))
    }

    fn warnings(&self) -> Vec<String> {
        let mut reports: Vec<&Arc<Report>> = (self.metrics.iter())
            .filter_map(
                |rows| if let Rule::Copy(report, _) = &rows.rule { Some(report) } else { None },
            )
            .collect();
        reports.dedup_by(|a, b| Arc::ptr_eq(a, b));
        reports.iter().flat_map(|report| report.warnings()).cloned().collect()
    }
}
