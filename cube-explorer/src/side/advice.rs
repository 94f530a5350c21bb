//! The POP efficiencies, and the size of a trace under a filter.

use std::collections::BTreeSet;
use std::sync::Arc;

use cube_analysis::pop::{self, Figure, Run, Scaling};
use cube_analysis::score::{Criteria, Estimate, Filter, Line, Score};
use serde_json::{Value, json};

use crate::Result;
use crate::fault::refused;
use crate::numbers::{Context, Pick, Reader};
use crate::scene::Scene;
use crate::shape::Row;
use crate::view::{Pane, PopModel, Tree};

const MAX_REGIONS: usize = 500;
const MODELS: [(PopModel, pop::Model); 4] = [
    (PopModel::Mpi, pop::Model::Mpi),
    (PopModel::Multiplicative, pop::Model::Multiplicative),
    (PopModel::Additive, pop::Model::Additive),
    (PopModel::Bsc, pop::Model::Bsc),
];

fn run(reader: &Reader<'_>, context: &Context) -> Result<Arc<Run>> {
    reader.cached(format_args!("run {context:?}"), || {
        let rows = match context.pick(Pane::Call) {
            Some(pick) => reader.model.call_rows(pick.tree, &pick.rows)?,
            None => Vec::new(),
        };
        // A pruned call of MPI must not pass for computation.
        let terms = reader.model.uncut_terms(&rows);
        let tops: Vec<_> = terms.into_iter().map(|(cnode, _)| cnode).collect();
        let run = Run::within(&reader.model.uncut, &tops, reader.run().places)?;
        let bytes = 100 * run.thread_count();
        Ok((run, bytes))
    })
}

fn describe(figures: Vec<Figure>) -> Vec<Value> {
    let describe = |figure: Figure| {
        json!({
            "key": figure.key,
            "name": figure.name,
            "depth": figure.depth,
            "value": figure.value.ok(),
            "need": figure.value.err().map(|need| need.to_string()),
            "rating": figure.rating(),
        })
    };
    figures.into_iter().filter(|figure| !figure.is_absent_factor()).map(describe).collect()
}

pub(crate) fn advisor(scene: &Scene<'_>, chosen: Option<PopModel>) -> Result<Value> {
    let calls = scene.chosen_calls()?;
    let context = Context::default().with(Pick::whole(calls.tree, calls.selected));
    let own = run(&scene.reader, &context)?;
    let other = scene.view.other.as_ref().map(|_| scene.other()).transpose()?;
    let other = other.map(|other| run(&other, &scene.translate(&other, &context)?)).transpose()?;
    let suited = pop::Model::for_runs([&*own].into_iter().chain(other.as_deref()));
    let is_wanted =
        |&(name, model): &(PopModel, pop::Model)| chosen.map_or(model == suited, |it| it == name);
    let (name, model) = MODELS.into_iter().find(is_wanted).expect("every model has a name");
    let efficiencies = match other {
        Some(other) => own.compared_with(&other, model, Scaling::Strong),
        None => own.efficiencies(model),
    };
    Ok(json!({
        "subject": scene.subject(&context),
        "model": name,
        "efficiencies": describe(efficiencies),
        "quantities": describe(own.quantities()),
    }))
}

/// The score and the estimate without a filter, of the report as it was measured.
fn scored(reader: &Reader<'_>) -> Result<Arc<(Score, Estimate)>> {
    reader.cached(format_args!("score"), || {
        let score = Score::new(reader.model.opened.clone(), 0)?;
        let unfiltered = score.estimate(None);
        let bytes = 256 * score.definitions().regions().len();
        Ok(((score, unfiltered), bytes))
    })
}

pub(crate) fn filter_patterns(scene: &Scene<'_>, tree: Tree, rows: &[Row]) -> Result<Value> {
    let (model, mut regions, mut files) = (scene.model(), BTreeSet::new(), BTreeSet::new());
    if tree.pane() != Pane::Call {
        return Err(refused("Only regions can be filtered."));
    }
    // A report without visits has no score, yet its names can go into a filter.
    let scored = scored(&scene.reader).ok();
    let stored = scored.as_ref().map_or(model.opened.definitions(), |it| it.0.definitions());
    let ids = model.opened_regions();
    for &row in rows {
        let id = ids[model.callee(tree, model.shape(tree).check(row)?).index()];
        if scored.as_ref().is_none_or(|it| it.0.is_filterable(id)) {
            let region = stored.region(id);
            regions.insert(Filter::pattern(region.name));
            files.extend(super::files::file_of(&region).map(Filter::pattern));
        }
    }
    if regions.is_empty() {
        return Err(refused("Score-P cannot filter this kind of region."));
    }
    Ok(json!({"regions": regions, "files": files}))
}

pub(crate) fn score(reader: &Reader<'_>, filter: &str) -> Result<Value> {
    let is_blank = filter.trim().is_empty();
    let filter = Filter::parse(filter).map_err(|error| refused(error.to_string()))?;
    let (score, before) = &*scored(reader)?;
    let (definitions, after) = (score.definitions(), score.estimate(Some(&filter)));
    let size = |it: &Estimate| json!({"traceBytes": it.trace.total_bytes, "bufferBytes": it.trace.max_bytes, "memoryBytes": it.total_memory});
    let name = |line: &Line| line.region.map_or("", |id| definitions.region(id).name);
    let region = |line: &Line| {
        json!({
            "name": name(line),
            "pattern": Filter::pattern(name(line)),
            "kind": line.kind.name(),
            "bytes": line.cost.max_bytes,
            "visits": line.cost.visits,
            "time": line.cost.time,
            "filtered": line.is_filtered == Some(true),
            "canFilter": line.region.is_some_and(|id| score.is_filterable(id)),
        })
    };
    let proposed = after.candidates(Criteria::default()).map(|line| Filter::pattern(name(line)));
    let mut warnings = score.warnings().to_vec();
    warnings.extend(filter.warnings().iter().filter(|_| !is_blank).cloned());
    if let all @ MAX_REGIONS.. = after.regions.len() {
        warnings.push(format!(
            "The table has the {MAX_REGIONS} largest of {all} regions; the sizes count all."
        ));
    }
    Ok(json!({
        "before": size(before),
        "after": size(&after),
        "regions": after.regions.iter().take(MAX_REGIONS).map(region).collect::<Vec<_>>(),
        "proposed": proposed.collect::<Vec<_>>(),
        "warnings": warnings,
    }))
}
