//! The selected call paths over the iterations of the loop and the locations.

use cube_analysis::inspect::{Peers, Statistics};
use cuber::Flavour::Inclusive;
use cuber::{LocationId, Places, names};

use super::statistics::{binned, describe_bin, subset};
use crate::model::{Loop, RowMap, Term};
use crate::protocol::{IterationStatistics, Iterations, Number, Result, Step, Tree, refused};
use crate::state::{OpenView, PaneSelections, Program, Range};

const MAX_BINS: usize = 512;
const MAX_COLUMNS: usize = 1024;

/// For each iteration, its call paths that are like the selected ones, and a few words for those.
fn terms_by_iteration(open_view: &OpenView<'_>, looped: &Loop) -> Result<(Vec<Vec<Term>>, String)> {
    let model = open_view.model();
    let tree = open_view.model().definitions().call_tree();
    let folded = open_view.reader.cached(format_args!("folded"), || {
        Ok((model.apply(&Step::HideIterations)?, 128 * model.calls.len()))
    })?;
    let inside = folded.loop_row().map_or(0..0, |top| top + 1..folded.calls.subtree(top).end);
    let in_folded = |(row, flavour)| {
        let row = folded.calls.rows.get(model.calls.entity(row))?;
        inside.contains(&row).then_some((row, flavour))
    };
    let chosen = open_view.chosen_calls()?.selected_rows();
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
    Ok((terms, open_view.subject(&PaneSelections::default().with(chosen))))
}

/// Adds a share of some numbers to their means.
fn add_share(means: &mut Vec<f64>, numbers: &[f64], count: usize) {
    means.resize(numbers.len(), 0.0);
    means.iter_mut().zip(numbers).for_each(|(mean, number)| *mean += number / count as f64);
}

pub(crate) fn iterations(open_view: &OpenView<'_>, bins: usize) -> Result<Iterations> {
    let (reader, model) = (&open_view.reader, open_view.model());
    let system = open_view.plotted(Tree::System)?;
    let looped =
        model.looped.as_ref().ok_or_else(|| refused("Set a call path as the loop first."))?;
    let ((terms, calls), locations) = (terms_by_iteration(open_view, looped)?, subset(&system)?);
    let bins = binned(&locations, bins.min(MAX_BINS));
    let step = terms.len().div_ceil(MAX_COLUMNS);
    // The call paths differ from one iteration to the next.
    let metrics = PaneSelections::default().with(open_view.panel(Tree::Metric)?.selected_rows());
    let peers = Peers::new(&model.uncut, Places::Locations(&locations))?;
    let all = Program::new(&model.uncut, terms.concat());
    let population =
        reader.populations(&peers, &metrics, &all, &reader.by_location(&metrics, &all)?)?[0];

    let mut values = Vec::new();
    let mut statistics = Vec::new();
    for column in terms.chunks(step) {
        let mut by_location = Vec::new();
        let mut by_member = Vec::new();
        for terms in column {
            let program = Program::new(&model.uncut, terms.clone());
            let numbers = reader.by_location(&metrics, &program)?;
            let members =
                reader.members_values((&peers, population), &metrics, &program, &numbers)?;
            add_share(&mut by_location, &numbers, column.len());
            add_share(&mut by_member, &members, column.len());
        }
        let value = |id: &LocationId| open_view.cleaned(by_location[id.index()]);
        let mean = |bin: &[LocationId]| Statistics::without_quartiles(bin.iter().map(value)).mean;
        values.push(bins.clone().map(mean).collect::<Vec<_>>());
        statistics
            .push(Statistics::of(by_member.into_iter().map(|value| open_view.cleaned(value))));
    }
    let series = |of: fn(&Statistics) -> f64| statistics.iter().map(of).map(Number).collect();
    let extremes = statistics.iter().flat_map(|it| [it.minimum, it.maximum]);
    let range = Range::of(extremes.chain(values.iter().flatten().copied()));
    let definitions = model.definitions();
    let firsts = looped.iterations.iter().step_by(step);
    let mut scale = open_view.scale(&metrics, range);
    scale.subject = format!("{} · {calls}", open_view.subject(&metrics));
    Ok(Iterations {
        scale,
        step,
        over: population.name(),
        is_estimate: terms.iter().flatten().any(|&(id, _)| definitions.cnode(id).is_estimate),
        labels: firsts.map(|cnodes| names::label(definitions, cnodes[0]).into_owned()).collect(),
        bins: bins.map(|bin| describe_bin(model, bin)).collect(),
        values: values.into_iter().map(|column| column.into_iter().map(Number).collect()).collect(),
        statistics: IterationStatistics {
            min: series(|it| it.minimum),
            q1: series(|it| it.quartiles[0]),
            median: series(|it| it.quartiles[1]),
            q3: series(|it| it.quartiles[2]),
            max: series(|it| it.maximum),
            mean: series(|it| it.mean),
        },
    })
}
