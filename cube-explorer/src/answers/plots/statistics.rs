//! The distribution of a value over threads, processes or streams, and by location.

use cube_analysis::inspect::Statistics;
use cuber::LocationId;

use crate::model::Model;
use crate::protocol::{
    Answer, Bin, Distribution, Located, LocationBin, NamedSubset, Number, Result, Subset, Tree,
    refused,
};
use crate::state::{OpenView, Panel, Range, Sample, SelectedRows, Spread};

const DENSITY_POINTS: usize = 128;
const MAX_OUTLIERS: usize = 100;
const MAX_BINS: usize = 4096;

/// The locations of the view's subset that take part in the run.
pub(super) fn subset(system: &Panel<'_>) -> Result<Vec<LocationId>> {
    let (open_view, model) = (system.open_view, system.open_view.model());
    let mut all = model.uncut.locations_in(open_view.reader.run().places)?;
    match &open_view.view.subset {
        None | Some(Subset::Named(NamedSubset::All)) => {}
        Some(Subset::Named(NamedSubset::Visited)) => {
            let visits = model.metric_row("visits");
            let visits = visits.ok_or_else(|| refused("This report does not count visits."))?;
            let selections = system.selections.with(SelectedRows::whole(Tree::Metric, [visits]));
            let visits = open_view.reader.numbers(Tree::System, &selections)?;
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

pub(super) fn describe_bin(model: &Model, bin: &[LocationId]) -> Bin {
    let row = model.system_row(bin[0]);
    let ranks = model
        .ranks(row)
        .map(|(group, own)| own.map_or(group.to_string(), |own| format!("{group}.{own}")));
    Bin { row, label: model.place_label(row), ranks: ranks.unwrap_or_default(), count: bin.len() }
}

/// Where both processors and streams took part, `wants_streams` says which to show.
pub(crate) fn statistics(open_view: &OpenView<'_>, wants_streams: bool) -> Result<Distribution> {
    let system = open_view.plotted(Tree::System)?;
    let model = open_view.model();
    let key = format_args!("samples {:?} {:?}", system.selections, open_view.view.subset);
    let samples = open_view.reader.cached(key, || {
        let locations = subset(&system)?;
        Ok((open_view.reader.samples(&system.selections, &locations)?, 16 * locations.len()))
    })?;
    let has_streams_apart = samples.len() > 1;
    let Sample { population, rows, values } =
        &samples[usize::from(wants_streams && has_streams_apart)];
    let values: Vec<_> = values.iter().map(|&value| open_view.cleaned(value)).collect();
    let statistics = Statistics::of(values.iter().copied());
    let [q1, median, q3] = statistics.quartiles.map(Number);
    let located = |at: usize| Located {
        row: rows[at],
        label: model.place_label(rows[at]),
        value: values[at],
    };
    Ok(Distribution {
        scale: open_view.scale(&system.selections, Range(statistics.minimum, statistics.maximum)),
        compared: Spread::of(*population, &values, |at| rows[at]).describe(model),
        has_streams_apart,
        count: statistics.count,
        min: Number(statistics.minimum),
        q1,
        median,
        q3,
        max: Number(statistics.maximum),
        mean: Number(statistics.mean),
        variance: Number(statistics.variance),
        deviation: Number(statistics.deviation()),
        density: statistics.density(&values, DENSITY_POINTS),
        outliers: statistics.outliers(&values, MAX_OUTLIERS).into_iter().map(located).collect(),
    })
}

pub(crate) fn locations(open_view: &OpenView<'_>, bins: usize) -> Result<Answer> {
    let system = open_view.plotted(Tree::System)?;
    let model = open_view.model();
    let locations = subset(&system)?;
    let numbers = system.numbers()?;
    let mut range = Range::EMPTY;
    let describe = |bin: &[LocationId]| {
        let Statistics { minimum: min, mean, maximum: max, .. } = Statistics::without_quartiles(
            bin.iter().map(|&id| numbers.inclusive[model.system_row(id)]),
        );
        range = range.with(min).with(max);
        let [min, mean, max] = [min, mean, max].map(Number);
        LocationBin { bin: describe_bin(model, bin), min, mean, max }
    };
    let bins: Vec<_> = binned(&locations, bins.min(MAX_BINS)).map(describe).collect();
    Ok(Answer::Locations { scale: open_view.scale(&system.selections, range), bins })
}
