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

fn run(reader: &Reader<'_>, context: &Context) -> Result<Arc<Run>> {
    reader.cached(format_args!("run {context:?}"), || {
        let tops: Vec<_> = reader.terms(context).into_iter().map(|(cnode, _)| cnode).collect();
        let run = Run::new(&reader.model.report, &tops)?;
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
    figures.into_iter().map(describe).collect()
}

pub(crate) fn advisor(scene: &Scene<'_>, model: PopModel) -> Result<Value> {
    let model = match model {
        PopModel::Mpi => pop::Model::Mpi,
        PopModel::Multiplicative => pop::Model::Multiplicative,
        PopModel::Additive => pop::Model::Additive,
        PopModel::Bsc => pop::Model::Bsc,
    };
    let context =
        Context::default().with(Pick::whole(Tree::Call, scene.panel(Tree::Call)?.selected));
    let own = run(&scene.reader, &context)?;
    let efficiencies = match scene.view.other {
        Some(_) => {
            let other = scene.other()?;
            own.compared_with(
                &*run(&other, &scene.translate(&other, &context)?)?,
                model,
                Scaling::Strong,
            )
        }
        None => own.efficiencies(model),
    };
    Ok(json!({"efficiencies": describe(efficiencies), "quantities": describe(own.quantities())}))
}

pub(crate) fn filter_patterns(scene: &Scene<'_>, tree: Tree, rows: &[Row]) -> Result<Value> {
    let (model, mut regions, mut files) = (scene.model(), BTreeSet::new(), BTreeSet::new());
    if tree.pane() != Pane::Call {
        return Err(refused("Only regions can be filtered."));
    }
    for &row in rows {
        let region = model.definitions().region(model.callee(tree, model.shape(tree).check(row)?));
        regions.insert(Filter::pattern(region.name));
        files.extend(super::files::file_of(&region).map(Filter::pattern));
    }
    Ok(json!({"regions": regions, "files": files}))
}

pub(crate) fn score(reader: &Reader<'_>, filter: &str) -> Result<Value> {
    let (report, definitions) = (&reader.model.report, reader.model.definitions());
    let is_blank = filter.trim().is_empty();
    let filter = Filter::parse(filter).map_err(|error| refused(error.to_string()))?;
    let scored = reader.cached(format_args!("score"), || {
        let score = Score::new(report.clone(), 0)?;
        let unfiltered = score.estimate(None);
        Ok(((score, unfiltered), 256 * definitions.regions().len()))
    })?;
    let ((score, before), after) = (&*scored, scored.0.estimate(Some(&filter)));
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
    Ok(json!({
        "before": size(before),
        "after": size(&after),
        "regions": after.regions.iter().take(MAX_REGIONS).map(region).collect::<Vec<_>>(),
        "proposed": proposed.collect::<Vec<_>>(),
        "warnings": score.warnings().iter().chain(filter.warnings().iter().filter(|_| !is_blank)).collect::<Vec<_>>(),
    }))
}
