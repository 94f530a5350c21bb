//! The POP efficiencies, and the size of a trace under a filter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cube_analysis::pop::{self, Run, Scaling};
use cube_analysis::score::{Criteria, Estimate, Filter, Line, Score};

use crate::protocol::{
    Advice, Answer, ExcludedFile, Figure, FilterEstimate, Number, Pane, PopModel, Result, RowId,
    ScoreLine, TraceSize, Tree, refused,
};
use crate::state::{OpenView, PaneSelections, Reader, SelectedRows};

const MAX_REGIONS: usize = 500;
const MODELS: [(PopModel, pop::Model); 4] = [
    (PopModel::Mpi, pop::Model::Mpi),
    (PopModel::Multiplicative, pop::Model::Multiplicative),
    (PopModel::Additive, pop::Model::Additive),
    (PopModel::Bsc, pop::Model::Bsc),
];

fn run(reader: &Reader<'_>, selections: &PaneSelections) -> Result<Arc<Run>> {
    reader.cached(format_args!("run {selections:?}"), || {
        let rows = match selections.in_pane(Pane::Call) {
            Some(selection) => reader.model.call_rows(selection.tree, &selection.rows)?,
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

fn describe(figures: Vec<pop::Figure>) -> Vec<Figure> {
    let describe = |figure: pop::Figure| Figure {
        key: figure.key,
        name: figure.name,
        depth: figure.depth,
        value: Number::or_none(figure.value.ok()),
        need: figure.value.err().map(|need| need.to_string()),
        rating: figure.rating(),
    };
    figures.into_iter().filter(|figure| !figure.is_absent_factor()).map(describe).collect()
}

pub(crate) fn advisor(open_view: &OpenView<'_>, chosen: Option<PopModel>) -> Result<Advice> {
    let calls = open_view.chosen_calls()?;
    let selections =
        PaneSelections::default().with(SelectedRows::whole(calls.tree, calls.selected));
    let own = run(&open_view.reader, &selections)?;
    let other = open_view.view.other.as_ref().map(|_| open_view.other()).transpose()?;
    let other =
        other.map(|other| run(&other, &open_view.translate(&other, &selections)?)).transpose()?;
    let suited = pop::Model::for_runs([&*own].into_iter().chain(other.as_deref()));
    let is_wanted =
        |&(name, model): &(PopModel, pop::Model)| chosen.map_or(model == suited, |it| it == name);
    let (name, model) = MODELS.into_iter().find(is_wanted).expect("every model has a name");
    let efficiencies = match other {
        Some(other) => own.compared_with(&other, model, Scaling::Strong),
        None => own.efficiencies(model),
    };
    Ok(Advice {
        subject: open_view.subject(&selections),
        model: name,
        efficiencies: describe(efficiencies),
        quantities: describe(own.quantities()),
    })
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

pub(crate) fn filter_patterns(
    open_view: &OpenView<'_>,
    tree: Tree,
    rows: &[RowId],
) -> Result<Answer> {
    let model = open_view.model();
    let mut regions = BTreeSet::new();
    let mut files = BTreeSet::new();
    if tree.pane() != Pane::Call {
        return Err(refused("Only regions can be filtered."));
    }
    // A report without visits has no score, yet its names can go into a filter.
    let scored = scored(&open_view.reader).ok();
    let stored = scored.as_ref().map_or(model.opened.definitions(), |it| it.0.definitions());
    let ids = model.opened_regions();
    for &row in rows {
        let id = ids[model.callee(tree, model.row_tree(tree).check(row)?).index()];
        if scored.as_ref().is_none_or(|it| it.0.is_filterable(id)) {
            let region = stored.region(id);
            regions.insert(Filter::pattern(region.name));
            files.extend(cube_analysis::audit::source_file(&region).map(Filter::pattern));
        }
    }
    if regions.is_empty() {
        return Err(refused("Score-P cannot filter this kind of region."));
    }
    Ok(Answer::FilterPatterns { regions: Vec::from_iter(regions), files: Vec::from_iter(files) })
}

pub(crate) fn score(reader: &Reader<'_>, filter: &str) -> Result<FilterEstimate> {
    let is_blank = filter.trim().is_empty();
    let filter = Filter::parse(filter).map_err(|error| refused(error.to_string()))?;
    let (score, before) = &*scored(reader)?;
    let definitions = score.definitions();
    let after = score.estimate(Some(&filter));
    let size = |estimate: &Estimate| TraceSize {
        trace_bytes: estimate.trace.total_bytes,
        buffer_bytes: estimate.trace.max_bytes,
        memory_bytes: estimate.total_memory,
    };
    let name = |line: &Line| line.region.map_or("", |id| definitions.region(id).name);
    let region = |line: &Line| ScoreLine {
        name: name(line).to_owned(),
        pattern: Filter::pattern(name(line)),
        kind: line.kind.name(),
        bytes: line.cost.max_bytes,
        visits: line.cost.visits,
        time: line.cost.time,
        filtered: line.is_filtered == Some(true),
        can_filter: line.region.is_some_and(|id| score.is_filterable(id)),
    };
    let proposed = after.candidates(Criteria::default()).map(|line| Filter::pattern(name(line)));
    let mut warnings = score.warnings().to_vec();
    warnings.extend(filter.warnings().iter().filter(|_| !is_blank).cloned());
    if let all @ MAX_REGIONS.. = after.regions.len() {
        warnings.push(format!(
            "The table has the {MAX_REGIONS} largest of {all} regions; the sizes count all."
        ));
    }
    Ok(FilterEstimate {
        before: size(before),
        after: size(&after),
        regions: after.regions.iter().take(MAX_REGIONS).map(region).collect(),
        excluded_files: excluded_files(score, &filter, &after),
        proposed: proposed.collect(),
        warnings,
    })
}

fn excluded_files(score: &Score, filter: &Filter, estimate: &Estimate) -> Vec<ExcludedFile> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    let filtered = estimate.regions.iter().filter(|line| line.is_filtered == Some(true));
    for region in filtered.filter_map(|line| Some(score.definitions().region(line.region?))) {
        if filter.excludes_file(region.module) {
            by_file.entry(region.module).or_default().push(Filter::pattern(region.name));
        }
    }
    let describe = |(file, regions)| ExcludedFile { pattern: Filter::pattern(file), regions };
    by_file.into_iter().map(describe).collect()
}
