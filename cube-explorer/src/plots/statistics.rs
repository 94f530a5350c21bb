//! The distribution of a value over threads, processes or streams, and by location.

use cube_analysis::inspect::Statistics;
use cuber::LocationId;
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::model::Model;
use crate::numbers::{Pick, Range};
use crate::panel::Panel;
use crate::scene::Scene;
use crate::spread::{Sample, Spread};
use crate::view::{NamedSubset, Subset, Tree};

const DENSITY_POINTS: usize = 128;
const MAX_OUTLIERS: usize = 100;
const MAX_BINS: usize = 4096;

/// The locations of the view's subset that take part in the run.
pub(super) fn subset(system: &Panel<'_>) -> Result<Vec<LocationId>> {
    let (scene, model) = (system.scene, system.scene.model());
    let mut all = model.uncut.locations_in(scene.reader.run().places)?;
    match &scene.view.subset {
        None | Some(Subset::Named(NamedSubset::All)) => {}
        Some(Subset::Named(NamedSubset::Visited)) => {
            let visits = model.metric_row("visits");
            let visits = visits.ok_or_else(|| refused("This report does not count visits."))?;
            let context = system.context.with(Pick::whole(Tree::Metric, [visits]));
            let visits = scene.reader.numbers(Tree::System, &context)?;
            all.retain(|&id| visits.inclusive[model.system_row(id)] > 0.0);
        }
        Some(Subset::Rows(rows)) => {
            let rows = rows.iter().copied().filter(|&row| row < model.system.len());
            let chosen = model.locations_below(rows);
            all.retain(|id| chosen.binary_search(id).is_ok());
        }
    }
    Ok(model.taking_part(all))
}

/// Splits locations into at most so many runs.
pub(super) fn binned(locations: &[LocationId], bins: usize) -> std::slice::Chunks<'_, LocationId> {
    locations.chunks(locations.len().div_ceil(bins.max(1)).max(1))
}

pub(super) fn describe_bin(model: &Model, bin: &[LocationId]) -> Value {
    let row = model.system_row(bin[0]);
    let ranks = model
        .ranks(row)
        .map(|(group, own)| own.map_or(group.to_string(), |own| format!("{group}.{own}")));
    json!({"row": row, "label": model.place_label(row), "ranks": ranks.unwrap_or_default(), "count": bin.len()})
}

/// Where both processors and streams took part, `wants_streams` says which to show.
pub(crate) fn statistics(scene: &Scene<'_>, wants_streams: bool) -> Result<Value> {
    let (system, model) = (scene.plotted(Tree::System)?, scene.model());
    let key = format_args!("samples {:?} {:?}", system.context, scene.view.subset);
    let samples = scene.reader.cached(key, || {
        let locations = subset(&system)?;
        Ok((scene.reader.samples(&system.context, &locations)?, 16 * locations.len()))
    })?;
    let has_streams_apart = samples.len() > 1;
    let Sample { population, rows, values } =
        &samples[usize::from(wants_streams && has_streams_apart)];
    let values: Vec<_> = values.iter().map(|&value| scene.cleaned(value)).collect();
    let statistics = Statistics::of(values.iter().copied());
    let [q1, median, q3] = statistics.quartiles;
    let located = |at: usize| json!({"row": rows[at], "label": model.place_label(rows[at]), "value": values[at]});
    Ok(json!({
        "scale": scene.scale(&system.context, Range(statistics.minimum, statistics.maximum)),
        "compared": Spread::of(*population, &values, |at| rows[at]).describe(model),
        "hasStreamsApart": has_streams_apart,
        "count": statistics.count,
        "min": statistics.minimum,
        "q1": q1,
        "median": median,
        "q3": q3,
        "max": statistics.maximum,
        "mean": statistics.mean,
        "variance": statistics.variance,
        "deviation": statistics.deviation(),
        "density": statistics.density(&values, DENSITY_POINTS),
        "outliers": statistics.outliers(&values, MAX_OUTLIERS).into_iter().map(located).collect::<Vec<_>>(),
    }))
}

pub(crate) fn locations(scene: &Scene<'_>, bins: usize) -> Result<Value> {
    let (system, model) = (scene.plotted(Tree::System)?, scene.model());
    let (locations, numbers, mut range) = (subset(&system)?, system.numbers()?, Range::EMPTY);
    let describe = |bin: &[LocationId]| {
        let Statistics { minimum: min, mean, maximum: max, .. } = Statistics::without_quartiles(
            bin.iter().map(|&id| numbers.inclusive[model.system_row(id)]),
        );
        range = range.with(min).with(max);
        let mut bin = describe_bin(model, bin);
        (bin["min"], bin["mean"], bin["max"]) = (json!(min), json!(mean), json!(max));
        bin
    };
    let bins: Vec<_> = binned(&locations, bins.min(MAX_BINS)).map(describe).collect();
    Ok(json!({"scale": scene.scale(&system.context, range), "bins": bins}))
}
