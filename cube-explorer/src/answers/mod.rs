//! The answer to each question.

mod advice;
mod audit;
mod files;
mod imbalance;
mod info;
mod patterns;
mod plots;
mod selection;
mod summary;
mod timeline;

use crate::protocol::{
    Answer, MetricDefinition, Question, Result, Tree, bad_question, refusal, refused,
};
use crate::state::{OpenView, Request, act, names};
use crate::store::STATE_FILE;

pub(crate) fn answer(request: Request<'_>, question: Question) -> Result<Answer> {
    let store = &*request.session.store;
    let open = |view| OpenView::new(request, view);
    Ok(match &question {
        Question::Files { folder } => {
            Answer::Files(files::listing(store, folder.as_deref().unwrap_or(""))?)
        }
        Question::Runs { paths } => Answer::Runs {
            reports: paths.iter().filter_map(|path| store.report_in(path)).collect(),
        },
        Question::Summary { report } => {
            Answer::Summary(summary::summary(&request.reader(report)?, report))
        }
        Question::Rows { view, tree, first, count, columns } => {
            let columns = columns.as_deref().unwrap_or(&[]);
            Answer::Rows(open(view)?.panel(*tree)?.rows(*first, *count, columns)?)
        }
        Question::Act { view, tree, action } => act(&open(view)?, *tree, action.clone())?,
        Question::Info { view, tree, row } => Answer::Info(info::info(&open(view)?, *tree, *row)?),
        Question::Selection { view } => Answer::Selection(selection::selection(&open(view)?)?),
        Question::RowsOf { report, entities } => {
            Answer::RowsOf { rows: selection::rows_of(&*request.model(report)?, entities) }
        }
        Question::Source { view, path } => {
            Answer::Source(files::source(&open(view)?, path.as_deref())?)
        }
        Question::CheckMetric { report, metric } => {
            Answer::CheckMetric { problems: metric.problems(request.model(report)?.definitions()) }
        }
        Question::ParseMetric { text } => {
            let metric = cube_analysis::metric_text::parse(text).map_err(refusal)?;
            let definition = MetricDefinition::of(&metric, "");
            Answer::ParseMetric(definition.ok_or_else(|| refused("That is no derived metric."))?)
        }
        Question::SaveCopy { report, name } => {
            let model = request.model(report)?;
            let shown = &model.source(Tree::Call).report;
            Answer::SaveCopy { path: store.save_beside(&report.paths[0], name, shown)? }
        }
        Question::SaveDifference { view, name } => {
            let difference = open(view)?.difference()?;
            let path = store.save_beside(&view.report.paths[0], name, &difference)?;
            Answer::SaveDifference { path }
        }
        Question::LoadState { path } => Answer::LoadState { state: files::state(store, path)? },
        Question::SaveState { path, state } => {
            store.write_beside(path, STATE_FILE, &format!("{state}\n"))?;
            Answer::SaveState {}
        }
        Question::Upgrade { view } => Answer::Upgrade(names::upgrade(request, view.clone())?),
        Question::Pin { view } => {
            Answer::Pin { pins: serde_json::json!(names::pin(request, view)?) }
        }
        Question::Fit { view, pins } => {
            let pins = pins.clone().map(serde_json::from_value::<names::Pins>).transpose();
            let pins = pins.map_err(|error| bad_question(error.to_string()))?;
            Answer::Fit(names::fit(request, view.clone(), pins.as_ref())?)
        }
        Question::Preferences {} => Answer::Preferences { values: store.preferences()? },
        Question::SetPreference { name, value } => {
            store.set_preference(name, value)?;
            Answer::SetPreference {}
        }

        Question::Statistics { view, streams } => {
            Answer::Statistics(plots::statistics(&open(view)?, *streams == Some(true))?)
        }
        Question::Imbalance { view } => imbalance::imbalance(&open(view)?)?,
        Question::Locations { view, bins } => plots::locations(&open(view)?, *bins)?,
        Question::Sunburst { view, root, min_width, all_levels } => {
            plots::sunburst(&open(view)?, *root, *min_width, *all_levels == Some(true))?
        }
        Question::Topology { view, index, axes, fixed } => {
            let fixed = fixed.as_deref().unwrap_or(&[]);
            Answer::Topology(plots::topology(&open(view)?, *index, axes, fixed)?)
        }
        Question::Iterations { view, bins } => {
            Answer::Iterations(plots::iterations(&open(view)?, *bins)?)
        }
        Question::Flame { view, root, min_width, imbalance } => {
            Answer::Flame(plots::flame(&open(view)?, *root, *min_width, *imbalance == Some(true))?)
        }
        Question::Callers { view, row } => Answer::Callers(plots::callers(&open(view)?, *row)?),

        Question::Audit { report, with_trace } => {
            Answer::Audit(audit::audit(request, report, *with_trace == Some(true))?)
        }
        Question::Scaling { paths, weak } => {
            Answer::Scaling { page: audit::scaling(request, paths, *weak == Some(true))? }
        }
        Question::Patterns { view } => {
            Answer::Patterns { patterns: patterns::patterns(&open(view)?)? }
        }
        Question::Configuration { report } => {
            Answer::Configuration { variables: files::configuration(store, report)? }
        }
        Question::Advisor { view, model } => {
            Answer::Advisor(advice::advisor(&open(view)?, *model)?)
        }
        Question::FilterPatterns { view, tree, rows } => {
            advice::filter_patterns(&open(view)?, *tree, rows)?
        }
        Question::Score { report, filter } => {
            Answer::Score(advice::score(&request.reader(report)?, filter)?)
        }

        Question::Trace { trace } => Answer::Trace(timeline::summary(&*request.trace(trace)?)?),
        Question::TraceExtent { trace } => Answer::TraceExtent(timeline::extent(request, trace)?),
        Question::Timeline(question) => Answer::Timeline(question.answer(request)?),
        Question::TraceEntity(question) => {
            Answer::TraceEntity { entity: question.answer(request)? }
        }
        Question::TraceInstance(question) => {
            Answer::TraceInstance { entity: question.answer(request)? }
        }
        Question::TraceStatistics { trace, lanes, range } => {
            let lanes = lanes.clone().unwrap_or_default();
            Answer::TraceStatistics(timeline::statistics(&*request.trace(trace)?, &lanes, *range)?)
        }
    })
}
