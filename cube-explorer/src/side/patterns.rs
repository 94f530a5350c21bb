//! Scalasca's statistics of wait states.

use cube_analysis::inspect::patterns::{FIGURES, Instance, Pattern, parse};
use serde_json::{Value, json};

use super::files::companion;
use crate::scene::Scene;
use crate::view::Tree;
use crate::{Fault, Result};

pub(super) const FILE: &str = "*.stat";

pub(crate) fn patterns(scene: &Scene<'_>) -> Result<Value> {
    let (model, handle) = (scene.model(), &scene.view.report);
    let text = companion(&*scene.reader.request.explorer.store, handle, FILE)?.unwrap_or_default();
    let blame = |error| Fault::Report(format!("the .stat file of {}, {error}", handle.paths[0]));
    let patterns = parse(model.definitions(), &text).map_err(blame)?;
    let instance = |Instance { cnode, enter, exit, duration }| {
        let row = model.calls.rows.get(cnode);
        let label = row.map(|row| model.label(Tree::Call, row).into_owned());
        let label = label.unwrap_or_else(|| format!("call path {cnode}"));
        json!({"row": row, "label": label, "enter": enter, "exit": exit, "duration": duration})
    };
    let describe = |Pattern { name, metric, count, figures, worst }| {
        let metric = metric.and_then(|id| model.metrics.rows.get(id.index()));
        let worst: Vec<_> = worst.into_iter().map(instance).collect();
        let mut pattern = json!({"name": name, "metric": metric, "count": count, "worst": worst});
        FIGURES.iter().enumerate().for_each(|(at, &key)| pattern[key] = json!(figures.get(at)));
        pattern
    };
    Ok(json!({"patterns": patterns.into_iter().map(describe).collect::<Vec<_>>()}))
}
