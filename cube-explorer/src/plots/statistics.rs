//! The distribution of a value over locations.

use cuber::LocationId;
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::model::Model;
use crate::numbers::{Pick, Range};
use crate::panel::{Panel, Spread};
use crate::scene::Scene;
use crate::view::{NamedSubset, Subset, Tree};

const DENSITY_POINTS: usize = 128;
const MAX_OUTLIERS: usize = 100;
const MAX_BINS: usize = 4096;

/// The locations of the view's subset that take part in the run.
pub(super) fn subset(system: &Panel<'_>) -> Result<Vec<LocationId>> {
    let (scene, model) = (system.scene, system.scene.model());
    let all = model.definitions().locations();
    Ok(model.taking_part(match &scene.view.subset {
        None | Some(Subset::Named(NamedSubset::All)) => all.collect(),
        Some(Subset::Named(NamedSubset::Visited)) => {
            let visits = model.metric_row("visits");
            let visits = visits.ok_or_else(|| refused("This report does not count visits."))?;
            let context = system.context.with(Pick::whole(Tree::Metric, [visits]));
            let visits = scene.reader.numbers(Tree::System, &context)?;
            all.filter(|&id| visits.inclusive[model.system_row(id)] > 0.0).collect()
        }
        Some(Subset::Rows(rows)) => {
            model.locations_below(rows.iter().copied().filter(|&row| row < model.system.len()))
        }
    }))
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

/// The elements at n/4, n/2 and 3n/4 of the finite values, if they were sorted.
pub(super) fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    [1, 2, 3].map(|quarter| match values.len() {
        0 => f64::NAN,
        len => *values.select_nth_unstable_by(quarter * len / 4, f64::total_cmp).1,
    })
}

/// A Gaussian kernel over a histogram, with Silverman's bandwidth.
fn density(values: &[f64], spread: Spread, box_height: f64) -> Vec<f64> {
    let step = (spread.max - spread.min) / (DENSITY_POINTS - 1) as f64;
    if !step.is_normal() {
        return Vec::new();
    }
    let mut counts = [0.0; DENSITY_POINTS];
    for value in values.iter().filter(|value| value.is_finite()) {
        counts[(((value - spread.min) / step).round() as usize).min(DENSITY_POINTS - 1)] += 1.0;
    }
    let deviation = spread.variance.sqrt();
    let scatter = if box_height > 0.0 { deviation.min(box_height / 1.34) } else { deviation };
    let bandwidth = (0.9 * scatter * (values.len() as f64).powf(-0.2) / step).max(1.0);
    let at = |point: usize| {
        let weight =
            |other: usize| (-0.5 * (point.abs_diff(other) as f64 / bandwidth).powi(2)).exp();
        counts.iter().enumerate().map(|(other, count)| count * weight(other)).sum::<f64>()
    };
    let density: Vec<_> = (0..DENSITY_POINTS).map(at).collect();
    let peak = Range::of(density.iter().copied()).1;
    density.into_iter().map(|value| value / peak).collect()
}

pub(crate) fn statistics(scene: &Scene<'_>) -> Result<Value> {
    let (system, model) = (scene.plotted(Tree::System)?, scene.model());
    let (locations, numbers) = (subset(&system)?, system.numbers()?);
    let values: Vec<_> = locations
        .iter()
        .map(|&id| scene.cleaned(numbers.inclusive[model.system_row(id)]))
        .collect();
    let spread = Spread::of(values.iter().copied());
    let [q1, median, q3] = quartiles(values.iter().copied());
    let beyond = |&at: &usize| (q1 - values[at]).max(values[at] - q3) - 1.5 * (q3 - q1);
    let furthest = |a: &usize, b: &usize| beyond(b).total_cmp(&beyond(a)).then(a.cmp(b));
    let is_outlier = |at: &usize| values[*at].is_finite() && beyond(at) > 0.0;
    let mut outliers: Vec<_> = (0..values.len()).filter(is_outlier).collect();
    if outliers.len() > MAX_OUTLIERS {
        outliers.select_nth_unstable_by(MAX_OUTLIERS, furthest);
        outliers.truncate(MAX_OUTLIERS);
    }
    outliers.sort_by(furthest);
    let located = |at: usize| {
        let row = model.system_row(locations[at]);
        json!({"row": row, "label": model.place_label(row), "value": values[at]})
    };
    Ok(json!({
        "scale": scene.scale(&system.context, Range(spread.min, spread.max)),
        "count": values.iter().filter(|value| value.is_finite()).count(),
        "min": spread.min,
        "q1": q1,
        "median": median,
        "q3": q3,
        "max": spread.max,
        "mean": spread.mean,
        "variance": spread.variance,
        "density": density(&values, spread, q3 - q1),
        "outliers": outliers.into_iter().map(located).collect::<Vec<_>>(),
    }))
}

pub(crate) fn locations(scene: &Scene<'_>, bins: usize) -> Result<Value> {
    let (system, model) = (scene.plotted(Tree::System)?, scene.model());
    let (locations, numbers, mut range) = (subset(&system)?, system.numbers()?, Range::EMPTY);
    let describe = |bin: &[LocationId]| {
        let Spread { min, mean, max, .. } =
            Spread::of(bin.iter().map(|&id| numbers.inclusive[model.system_row(id)]));
        range = range.with(min).with(max);
        let mut bin = describe_bin(model, bin);
        (bin["min"], bin["mean"], bin["max"]) = (json!(min), json!(mean), json!(max));
        bin
    };
    let bins: Vec<_> = binned(&locations, bins.min(MAX_BINS)).map(describe).collect();
    Ok(json!({"scale": scene.scale(&system.context, range), "bins": bins}))
}
