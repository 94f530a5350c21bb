//! The metric tree, and derived metrics as the page's editor holds them.

use std::sync::Arc;

use cube_analysis::edit_metrics::{self, Problem};
use cuber::{Definitions, Formulas, Metric, MetricKind};
use serde_json::{Value, json};

use crate::shape::Shape;
use crate::view::{DerivedKind, MetricDefinition, MetricDetails};

const KINDS: [(DerivedKind, MetricKind); 3] = [
    (DerivedKind::Postderived, MetricKind::Postderived),
    (DerivedKind::PrederivedInclusive, MetricKind::PrederivedInclusive),
    (DerivedKind::PrederivedExclusive, MetricKind::PrederivedExclusive),
];

pub(super) fn shape(definitions: &Definitions) -> Arc<Shape> {
    let (tree, mut shape) = (definitions.metric_tree(), Shape::new(definitions.metrics().len()));
    for id in tree.preorder() {
        shape.push(id.index(), tree.parent(id).and_then(|parent| shape.rows.get(parent.index())));
    }
    Arc::new(shape.finish())
}

impl MetricDefinition {
    pub(crate) fn of(metric: &Metric, parent: &str) -> Option<Self> {
        let (kind, _) = KINDS.into_iter().find(|&(_, kind)| kind == metric.kind)?;
        let Metric { name, display_name, unit, url, description, formulas, .. } = metric.clone();
        let Formulas { expression: main, init, plus, minus, aggregate, .. } = formulas;
        let parent = parent.to_owned();
        let more = MetricDetails {
            display_name,
            parent,
            unit,
            url,
            description,
            init,
            plus,
            minus,
            aggregate,
        };
        Some(Self { kind, name, main, more })
    }

    pub(super) fn to_metric(&self) -> Metric {
        let more = self.more.clone();
        let mut metric = Metric::derived(&self.name, KINDS[self.kind as usize].1, &self.main);
        if !more.display_name.is_empty() {
            metric.display_name = more.display_name;
        }
        (metric.unit, metric.url, metric.description) = (more.unit, more.url, more.description);
        let formulas = &mut metric.formulas;
        (formulas.init, formulas.plus) = (more.init, more.plus);
        (formulas.minus, formulas.aggregate) = (more.minus, more.aggregate);
        metric
    }

    pub(super) fn parent(&self) -> Option<&str> {
        Some(self.more.parent.as_str()).filter(|name| !name.is_empty())
    }

    pub(crate) fn problems(&self, definitions: &Definitions) -> Vec<Value> {
        let describe = |Problem { field, place, message }| {
            let (line, column) = place.unzip();
            json!({"field": field, "line": line, "column": column, "message": message})
        };
        let problems = edit_metrics::problems(definitions, &self.to_metric(), self.parent());
        problems.into_iter().map(describe).collect()
    }
}
