//! The regions in which better balance would save most.

use cube_analysis::inspect::{self, Imbalance};
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::numbers::{Context, Range};
use crate::scene::Scene;
use crate::view::Tree;

const MAX_REGIONS: usize = 500;

pub(crate) fn imbalance(scene: &Scene<'_>) -> Result<Value> {
    let (reader, model) = (&scene.reader, scene.model());
    let context = Context::default().with(scene.panel(Tree::Metric)?.pick());
    let &[metric] = context.metrics() else { return Err(refused("Select one metric.")) };
    let report = &model.source(Tree::Flat).report;
    let ranked = reader.cached(format_args!("imbalance {metric:?}"), || {
        let mut all =
            inspect::imbalance(report, reader.metric_in(report, metric)?, reader.run().places)?;
        all.retain(|it| it.spread.statistics.count > 0);
        all.truncate(MAX_REGIONS);
        Ok((all.to_vec(), size_of_val(&all[..])))
    })?;
    let describe = |Imbalance { region, spread, .. }: &Imbalance| {
        let highest = model.system_row(spread.highest?.resource);
        Some(json!({
            "row": model.flat_row(*region)?,
            "label": model.definitions().region_name(*region),
            "lost": spread.statistics.lost(),
            "imbalance": spread.statistics.imbalance(),
            "mean": spread.statistics.mean,
            "max": spread.statistics.maximum,
            "over": spread.population.name(),
            "count": spread.statistics.count,
            "highest": {"row": highest, "label": model.place_label(highest)},
        }))
    };
    let range = Range::of(ranked.iter().map(|it| it.spread.statistics.maximum));
    Ok(json!({
        "scale": scene.scale(&context, range),
        "regions": ranked.iter().filter_map(describe).collect::<Vec<_>>(),
    }))
}
