//! The metric tree, and derived metrics as the page's editor holds them.

use std::sync::Arc;

use cube_analysis::edit_metrics;
use cuber::{Definitions, Formulas, Metric, MetricKind};

use crate::model::row_tree::RowTree;
use crate::protocol::{DerivedKind, MetricDefinition, Problem};

const KINDS: [(DerivedKind, MetricKind); 3] = [
    (DerivedKind::Postderived, MetricKind::Postderived),
    (DerivedKind::PrederivedInclusive, MetricKind::PrederivedInclusive),
    (DerivedKind::PrederivedExclusive, MetricKind::PrederivedExclusive),
];

pub(super) fn row_tree(definitions: &Definitions) -> Arc<RowTree> {
    let tree = definitions.metric_tree();
    let mut row_tree = RowTree::new(definitions.metrics().len());
    for id in tree.preorder() {
        row_tree
            .push(id.index(), tree.parent(id).and_then(|parent| row_tree.rows.get(parent.index())));
    }
    Arc::new(row_tree.finish())
}

impl MetricDefinition {
    pub(crate) fn of(metric: &Metric, parent: &str) -> Option<Self> {
        let (kind, _) = KINDS.into_iter().find(|&(_, kind)| kind == metric.kind)?;
        let Metric { name, display_name, unit, url, description, formulas, .. } = metric.clone();
        let Formulas { expression: main, init, plus, minus, aggregate, .. } = formulas;
        let parent = parent.to_owned();
        Some(Self {
            kind,
            name,
            main,
            display_name,
            parent,
            unit,
            url,
            description,
            init,
            plus,
            minus,
            aggregate,
        })
    }

    pub(super) fn to_metric(&self) -> Metric {
        let mut metric = Metric::derived(&self.name, KINDS[self.kind as usize].1, &self.main)
            .with_unit(&self.unit)
            .with_description(&self.description);
        if !self.display_name.is_empty() {
            metric.display_name.clone_from(&self.display_name);
        }
        metric.url.clone_from(&self.url);
        metric.formulas.init.clone_from(&self.init);
        metric.formulas.plus.clone_from(&self.plus);
        metric.formulas.minus.clone_from(&self.minus);
        metric.formulas.aggregate.clone_from(&self.aggregate);
        metric
    }

    pub(super) fn parent(&self) -> Option<&str> {
        Some(self.parent.as_str()).filter(|name| !name.is_empty())
    }

    pub(crate) fn problems(&self, definitions: &Definitions) -> Vec<Problem> {
        let describe = |edit_metrics::Problem { field, place, message }| {
            let (line, column) = place.unzip();
            Problem { field, line, column, message }
        };
        let problems = edit_metrics::problems(definitions, &self.to_metric(), self.parent());
        problems.into_iter().map(describe).collect()
    }
}
