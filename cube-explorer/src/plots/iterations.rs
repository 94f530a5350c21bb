//! The selected call paths over the iterations of the loop and the locations.

use cube_analysis::inspect::{Peers, Statistics};
use cuber::Flavour::Inclusive;
use cuber::{LocationId, Places, names};
use serde_json::{Value, json};

use super::statistics::{binned, describe_bin, subset};
use crate::Result;
use crate::fault::refused;
use crate::model::{Loop, Term};
use crate::numbers::{Context, Program, Range};
use crate::scene::Scene;
use crate::shape::RowMap;
use crate::view::{Step, Tree};

const MAX_BINS: usize = 512;
const MAX_COLUMNS: usize = 1024;

/// For each iteration, its call paths that are like the selected ones, and a few words for those.
fn terms_by_iteration(scene: &Scene<'_>, looped: &Loop) -> Result<(Vec<Vec<Term>>, String)> {
    let (model, tree) = (scene.model(), scene.model().definitions().call_tree());
    let folded = scene.reader.cached(format_args!("folded"), || {
        Ok((model.apply(&Step::HideIterations)?, 128 * model.calls.len()))
    })?;
    let inside = folded.loop_row().map_or(0..0, |top| top + 1..folded.calls.subtree(top).end);
    let in_folded = |(row, flavour)| {
        let row = folded.calls.rows.get(model.calls.entity(row))?;
        inside.contains(&row).then_some((row, flavour))
    };
    let chosen = scene.chosen_calls()?.pick();
    let rows = model.call_rows(chosen.tree, &chosen.rows)?;
    let rows: Vec<_> = rows.into_iter().filter_map(in_folded).collect();
    if rows.is_empty() {
        let whole = |cnodes: &Vec<_>| cnodes.iter().map(|&cnode| (cnode, Inclusive)).collect();
        return Ok((looped.iterations.iter().map(whole).collect(), "whole iterations".to_owned()));
    }
    let mut iteration_of = RowMap::new(model.definitions().cnodes().len());
    for (iteration, tops) in looped.iterations.iter().enumerate() {
        let cnodes = tops.iter().flat_map(|&top| tree.subtree(top));
        cnodes.for_each(|cnode| iteration_of.set(cnode.index(), Some(iteration)));
    }
    let mut terms = vec![Vec::new(); looped.iterations.len()];
    for term in folded.uncut_terms(&rows) {
        iteration_of.get(term.0.index()).into_iter().for_each(|at| terms[at].push(term));
    }
    Ok((terms, scene.subject(&Context::default().with(chosen))))
}

/// Adds a share of some numbers to their means.
fn add_share(means: &mut Vec<f64>, numbers: &[f64], count: usize) {
    means.resize(numbers.len(), 0.0);
    means.iter_mut().zip(numbers).for_each(|(mean, number)| *mean += number / count as f64);
}

pub(crate) fn iterations(scene: &Scene<'_>, bins: usize) -> Result<Value> {
    let (reader, model) = (&scene.reader, scene.model());
    let system = scene.plotted(Tree::System)?;
    let looped =
        model.looped.as_ref().ok_or_else(|| refused("Set a call path as the loop first."))?;
    let ((terms, calls), locations) = (terms_by_iteration(scene, looped)?, subset(&system)?);
    let (bins, step) = (binned(&locations, bins.min(MAX_BINS)), terms.len().div_ceil(MAX_COLUMNS));
    // The call paths differ from one iteration to the next.
    let metrics = Context::default().with(scene.panel(Tree::Metric)?.pick());
    let peers = Peers::new(&model.uncut, Places::Locations(&locations))?;
    let all = Program::new(&model.uncut, terms.concat());
    let population =
        reader.populations(&peers, &metrics, &all, &reader.by_location(&metrics, &all)?)?[0];

    let mut values = Vec::new();
    let mut statistics = Vec::new();
    for column in terms.chunks(step) {
        let (mut by_location, mut by_member) = (Vec::new(), Vec::new());
        for terms in column {
            let program = Program::new(&model.uncut, terms.clone());
            let numbers = reader.by_location(&metrics, &program)?;
            let members =
                reader.members_values((&peers, population), &metrics, &program, &numbers)?;
            add_share(&mut by_location, &numbers, column.len());
            add_share(&mut by_member, &members, column.len());
        }
        let value = |id: &LocationId| scene.cleaned(by_location[id.index()]);
        let mean = |bin: &[LocationId]| Statistics::without_quartiles(bin.iter().map(value)).mean;
        values.push(bins.clone().map(mean).collect::<Vec<_>>());
        statistics.push(Statistics::of(by_member.into_iter().map(|value| scene.cleaned(value))));
    }
    let series = |of: fn(&Statistics) -> f64| statistics.iter().map(of).collect::<Vec<_>>();
    let extremes = statistics.iter().flat_map(|it| [it.minimum, it.maximum]);
    let range = Range::of(extremes.chain(values.iter().flatten().copied()));
    let definitions = model.definitions();
    let firsts = looped.iterations.iter().step_by(step);
    let mut scale = scene.scale(&metrics, range);
    scale["subject"] = json!(format!("{} · {calls}", scene.subject(&metrics)));
    Ok(json!({
        "scale": scale,
        "step": step,
        "over": population.name(),
        "isEstimate": terms.iter().flatten().any(|&(id, _)| definitions.cnode(id).is_estimate),
        "labels": firsts.map(|cnodes| names::label(definitions, cnodes[0])).collect::<Vec<_>>(),
        "bins": bins.map(|bin| describe_bin(model, bin)).collect::<Vec<_>>(),
        "values": values,
        "statistics": {
            "min": series(|it| it.minimum),
            "q1": series(|it| it.quartiles[0]),
            "median": series(|it| it.quartiles[1]),
            "q3": series(|it| it.quartiles[2]),
            "max": series(|it| it.maximum),
            "mean": series(|it| it.mean),
        },
    }))
}
