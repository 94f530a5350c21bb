//! The statistics of wait states.

use cube_analysis::inspect::patterns::{self, Instance, parse};
use cube_trace::waits::WaitKind;

use super::files::companion;
use crate::protocol::{Fault, Number, Pattern, PatternInstance, Result, Tree};
use crate::state::OpenView;
use crate::store::STATISTICS_FILE;

pub(crate) fn patterns(open_view: &OpenView<'_>) -> Result<Vec<Pattern>> {
    let (model, handle) = (open_view.model(), &open_view.view.report);
    let request = open_view.reader.request;
    let text = companion(&*request.session.store, handle, STATISTICS_FILE)?;
    let blame = |error| Fault::Report(format!("the .stat file of {}, {error}", handle.paths[0]));
    let patterns = match (&handle.paths[..], &text) {
        ([trace], _) if handle.waits => patterns::of_waits(&*request.wait_states(trace)?),
        (_, Some(text)) => parse(model.definitions(), text).map_err(blame)?,
        _ => patterns::of_metrics(&model.uncut)?,
    };
    let instance = |Instance { cnode, enter, exit, duration }| {
        let row = model.calls.rows.get(cnode);
        let label = row.map(|row| model.label(Tree::Call, row).into_owned());
        let label = label.unwrap_or_else(|| format!("call path {cnode}"));
        PatternInstance { row, label, enter: Number(enter), exit: Number(exit), duration }
    };
    let describe = |patterns::Pattern { name, metric, count, figures, worst }| {
        let [mean, median, min, max, sum, variance, q1, q3] =
            std::array::from_fn(|at| Number::or_none(figures.get(at).copied()));
        Pattern {
            name: name.to_owned(),
            title: title_of(name),
            metric: model.metric_row(name).or_else(|| model.metrics.rows.get(metric?.index())),
            count,
            mean,
            median,
            min,
            max,
            sum,
            variance,
            q1,
            q3,
            worst: worst.into_iter().map(instance).collect(),
        }
    };
    Ok(patterns.into_iter().map(describe).collect())
}

fn title_of(metric: &str) -> String {
    let kind = WaitKind::ALL.into_iter().find(|kind| kind.metric() == metric);
    kind.map_or(metric, |kind| kind.name()).to_owned()
}
