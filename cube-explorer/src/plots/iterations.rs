//! The selected call paths over the iterations of the loop and the locations.

use cuber::Flavour::{self, Inclusive};
use serde_json::{Value, json};

use super::statistics::{binned, describe_bin, quartiles, subset};
use crate::Result;
use crate::fault::refused;
use crate::model::{Loop, Term, call_label};
use crate::numbers::{Context, Range};
use crate::panel::Spread;
use crate::scene::Scene;
use crate::shape::{Row, RowMap};
use crate::view::Tree;

const MAX_BINS: usize = 512;
const MAX_COLUMNS: usize = 1024;

/// For each iteration, its call paths that are like the selected ones.
fn terms_by_iteration(scene: &Scene<'_>, looped: &Loop) -> Result<Vec<Vec<Term>>> {
    let (model, tree) = (scene.model(), scene.model().definitions().call_tree());
    let merged = scene.reader.cached(format_args!("merged"), || {
        Ok((model.without_iterations()?, 24 * model.calls.shape.len()))
    })?;
    let top = merged.shape.rows.get(looped.cnode.index());
    let inside = top.map_or(0..0, |top| top + 1..merged.shape.subtree(top).end);
    let like = |&(row, flavour): &(Row, Flavour)| {
        let row = merged.shape.rows.get(model.calls.cnode(row).index())?;
        inside.contains(&row).then_some((row, flavour))
    };
    let mut rows: Vec<_> = scene.panel(Tree::Call)?.pick().rows.iter().filter_map(like).collect();
    rows.sort_unstable_by_key(|&(row, flavour)| (row, flavour as u8));
    // The same call path may be selected in several iterations, and must count once.
    rows.dedup_by(|(row, _), (kept, flavour)| {
        row == kept || *flavour == Inclusive && merged.shape.subtree(*kept).contains(row)
    });
    if rows.is_empty() {
        let whole = |cnodes: &Vec<_>| cnodes.iter().map(|&cnode| (cnode, Inclusive)).collect();
        return Ok(looped.iterations.iter().map(whole).collect());
    }
    let mut iteration_of = RowMap::new(model.definitions().cnodes().len());
    for (iteration, tops) in looped.iterations.iter().enumerate() {
        let cnodes = tops.iter().flat_map(|&top| tree.subtree(top));
        cnodes.for_each(|cnode| iteration_of.set(cnode.index(), Some(iteration)));
    }
    let mut terms = vec![Vec::new(); looped.iterations.len()];
    for term in rows.into_iter().flat_map(|(row, flavour)| merged.terms(row, flavour)) {
        iteration_of.get(term.0.index()).into_iter().for_each(|at| terms[at].push(term));
    }
    Ok(terms)
}

pub(crate) fn iterations(scene: &Scene<'_>, bins: usize) -> Result<Value> {
    let (system, model) = (scene.plotted(Tree::System)?, scene.model());
    let looped =
        model.looped.as_ref().ok_or_else(|| refused("Set a call path as the loop first."))?;
    let (terms, locations) = (terms_by_iteration(scene, looped)?, subset(&system)?);
    let (bins, step) = (binned(&locations, bins.min(MAX_BINS)), terms.len().div_ceil(MAX_COLUMNS));
    let (mut values, mut series) = (Vec::new(), [const { Vec::new() }; 6]);
    for column in terms.chunks(step) {
        let mut sums = vec![0.0; model.definitions().locations().len()];
        for terms in column {
            let row = scene.reader.by_location(&system.context, terms)?;
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        let value = |id: &cuber::LocationId| scene.cleaned(sums[id.index()] / column.len() as f64);
        values.push(
            bins.clone().map(|bin| Spread::of(bin.iter().map(value)).mean).collect::<Vec<_>>(),
        );
        let Spread { min, mean, max, .. } = Spread::of(locations.iter().map(value));
        let [q1, median, q3] = quartiles(locations.iter().map(value));
        series
            .iter_mut()
            .zip([min, q1, median, q3, max, mean])
            .for_each(|(all, one)| all.push(one));
    }
    let range = Range::of(series.iter().flatten().copied());
    let [min, q1, median, q3, max, mean] = series;
    // The call paths differ from one iteration to the next.
    let metrics = Context::default().with(scene.panel(Tree::Metric)?.pick());
    let firsts = looped.iterations.iter().step_by(step);
    Ok(json!({
        "scale": scene.scale(&metrics, range),
        "step": step,
        "labels": firsts.map(|cnodes| call_label(model.definitions(), cnodes[0])).collect::<Vec<_>>(),
        "bins": bins.map(|bin| describe_bin(model, bin)).collect::<Vec<_>>(),
        "values": values,
        "statistics": {"min": min, "q1": q1, "median": median, "q3": q3, "max": max, "mean": mean},
    }))
}
