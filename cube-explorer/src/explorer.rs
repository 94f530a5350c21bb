//! From a question to its answer, and from a report handle to an open report.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cube_analysis::SystemShape;
use cuber::Report;
use serde_json::{Value, json};

use crate::cache::Cache;
use crate::fault::{bad_question, refusal, refused};
use crate::model::Model;
use crate::numbers::Reader;
use crate::question::Question;
use crate::scene::Scene;
use crate::view::{Handle, MetricDefinition, Operation, Tree};
use crate::{Fault, Result, Store, names, panel, plots, side};

const CACHED_BYTES: usize = 512 << 20;
/// What a file weighs against a step, which shares most of its memory.
const FILE_WEIGHT: usize = 4;
const CACHED_FILES: usize = 8;

/// The address of a page of documentation, if there is a copy at hand.
type Manuals = dyn Fn(&str) -> Option<String> + Send + Sync;

/// Answers the page's questions. It keeps nothing between them but open reports and caches.
pub struct Explorer {
    pub(crate) store: Box<dyn Store>,
    pub(crate) results: Cache,
    models: Cache,
    #[cfg(feature = "server")]
    pub(crate) traces: Cache,
    pub(crate) manuals: Box<Manuals>,
}

/// One question on its way.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) explorer: &'a Explorer,
    cancelled: &'a AtomicBool,
}

impl Explorer {
    /// An explorer of the reports in a store.
    pub fn new(store: impl Store + 'static) -> Self {
        let models = Cache::new(CACHED_FILES * FILE_WEIGHT);
        Self {
            store: Box::new(store),
            results: Cache::new(CACHED_BYTES),
            models,
            #[cfg(feature = "server")]
            traces: Cache::new(crate::timeline::CACHED_TRACES),
            manuals: Box::new(|_| None),
        }
    }

    /// The reply to a question, both in JSON. Setting `cancelled` ends the work at its next step.
    pub fn answer(&self, question: &str, cancelled: &AtomicBool) -> String {
        let question =
            serde_json::from_str(question).map_err(|error| bad_question(error.to_string()));
        let request = Request { explorer: self, cancelled };
        match request.check().and(question).and_then(|question| request.answer(question)) {
            Ok(answer) => format!(r#"{{"ok":{answer}}}"#),
            Err(fault) => json!({"error": fault}).to_string(),
        }
    }
}

impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").finish_non_exhaustive()
    }
}

impl<'a> Request<'a> {
    pub(crate) fn check(self) -> Result<()> {
        match self.cancelled.load(Ordering::Relaxed) {
            true => Err(Fault::Cancelled("a newer question took its place")),
            false => Ok(()),
        }
    }

    fn answer(self, question: Question) -> Result<Value> {
        let (store, scene) = (&*self.explorer.store, |view| Scene::new(self, view));
        match &question {
            Question::Files { folder } => side::files(store, folder.as_deref().unwrap_or("")),
            Question::Runs { paths } => Ok(side::runs(store, paths)),
            Question::Summary { report } => Ok(side::summary(&self.reader(report)?, report)),
            Question::Rows { view, tree, first, count, columns } => {
                scene(view)?.panel(*tree)?.rows(*first, *count, columns.as_deref().unwrap_or(&[]))
            }
            Question::Act { view, tree, action } => {
                panel::act(&scene(view)?, *tree, action.clone())
            }
            Question::Info { view, tree, row } => side::info(&scene(view)?, *tree, *row),
            Question::Selection { view } => side::selection(&scene(view)?),
            Question::RowsOf { report, entities } => {
                Ok(side::rows_of(&*self.model(report)?, entities))
            }
            Question::Source { view, path } => side::source(&scene(view)?, path.as_deref()),
            Question::CheckMetric { report, metric } => {
                Ok(json!({"problems": metric.problems(self.model(report)?.definitions())}))
            }
            Question::ParseMetric { text } => {
                let metric = cube_analysis::metric_text::parse(text);
                Ok(json!(MetricDefinition::of(&metric.map_err(refusal)?, "")))
            }
            Question::SaveCopy { report, name } => {
                let model = self.model(report)?;
                let shown = &model.source(Tree::Call).report;
                Ok(json!({"path": store.save_beside(&report.paths[0], name, shown)?}))
            }
            Question::SaveDifference { view, name } => {
                let difference = scene(view)?.difference()?;
                Ok(json!({"path": store.save_beside(&view.report.paths[0], name, &difference)?}))
            }
            Question::LoadState { path } => side::load_state(store, path),
            Question::SaveState { path, state } => side::save_state(store, path, state),
            Question::Upgrade { view } => Ok(json!(names::upgrade(self, view.clone())?)),
            Question::Pin { view } => Ok(json!({"pins": names::pin(self, view)?})),
            Question::Fit { view, pins } => {
                Ok(json!(names::fit(self, view.clone(), pins.as_deref())?))
            }
            Question::Preferences {} => Ok(json!({"values": store.preferences()?})),
            Question::SetPreference { name, value } => {
                store.set_preference(name, value)?;
                Ok(json!({}))
            }
            Question::Statistics { view, streams } => {
                plots::statistics(&scene(view)?, *streams == Some(true))
            }
            Question::Imbalance { view } => side::imbalance(&scene(view)?),
            Question::Locations { view, bins } => plots::locations(&scene(view)?, *bins),
            Question::Sunburst { view, root, min_width, all_levels } => {
                plots::sunburst(&scene(view)?, *root, *min_width, *all_levels == Some(true))
            }
            Question::Topology { view, index, axes, fixed } => {
                plots::topology(&scene(view)?, *index, axes, fixed.as_deref().unwrap_or(&[]))
            }
            Question::Iterations { view, bins } => plots::iterations(&scene(view)?, *bins),
            Question::Flame { view, root, min_width, imbalance } => {
                plots::flame(&scene(view)?, *root, *min_width, *imbalance == Some(true))
            }
            Question::Callers { view, row } => plots::callers(&scene(view)?, *row),
            Question::Patterns { view } => side::patterns(&scene(view)?),
            Question::Configuration { report } => side::configuration(store, report),
            Question::Advisor { view, model } => side::advisor(&scene(view)?, *model),
            Question::FilterPatterns { view, tree, rows } => {
                side::filter_patterns(&scene(view)?, *tree, rows)
            }
            Question::Score { report, filter } => side::score(&self.reader(report)?, filter),
            #[cfg(feature = "server")]
            Question::Trace(question) => question.answer(self),
            #[cfg(feature = "server")]
            Question::TraceExtent(question) => question.answer(self),
            #[cfg(feature = "server")]
            Question::Timeline(question) => question.answer(self),
            #[cfg(feature = "server")]
            Question::TraceEntity(question) => question.answer(self),
            #[cfg(feature = "server")]
            Question::TraceInstance(question) => question.answer(self),
            #[cfg(feature = "server")]
            Question::TraceStatistics(question) => question.answer(self),
        }
    }

    pub(crate) fn reader(self, handle: &Handle) -> Result<Reader<'a>> {
        Ok(Reader { request: self, model: self.model(handle)?, part: None, run: 0 })
    }

    pub(crate) fn model(self, handle: &Handle) -> Result<Arc<Model>> {
        let (Handle { paths, operation, range, steps }, Explorer { store, models, .. }) =
            (handle, self.explorer);
        handle.check_limits()?;
        let versions: Vec<_> = paths.iter().map(|path| store.version(path)).collect();
        let key = |done: usize| {
            format!("{paths:?} {versions:?} {operation:?} {range:?} {:?}", &steps[..done])
        };
        let known = (1..=steps.len()).rev().find(|&done| models.contains(&key(done))).unwrap_or(0);
        let mut model = models.get(&key(known), || {
            let opened = Model::new(self.open(handle, |store, path| store.report(path))?);
            let model = steps[..known].iter().try_fold(opened, |model, step| model.apply(step))?;
            Ok((model, FILE_WEIGHT))
        })?;
        for (done, step) in (1..).zip(steps).skip(known) {
            self.check()?;
            model = models.get(&key(done), || Ok((model.apply(step)?, 1)))?;
        }
        Ok(model)
    }

    /// The report of a handle before its steps. `open_file` opens each file that is no trace.
    pub(crate) fn open(
        self,
        handle: &Handle,
        open_file: impl Fn(&dyn Store, &str) -> cuber::Result<Arc<Report>>,
    ) -> Result<Arc<Report>> {
        let Handle { paths, operation, .. } = handle;
        let open = |path: &String| {
            self.check()?;
            #[cfg(feature = "server")]
            if self.explorer.store.trace_of(Some(path)).is_some_and(|(trace, _)| trace == *path) {
                return crate::timeline::profile(self, path, handle.range).map(Arc::new);
            }
            if handle.range.is_some() {
                return Err(refused("Only a trace has a range of time."));
            }
            Ok(open_file(&*self.explorer.store, path)?)
        };
        let all = || paths.iter().map(open).collect::<Result<Vec<_>>>();
        let shape = SystemShape::default();
        Ok(Arc::new(match (operation, &paths[..]) {
            (None, [path]) => return open(path),
            (None, _) => return Err(bad_question("a report without an operation has one path")),
            (Some(_), [] | [_]) => return Err(refused("Choose at least two reports.")),
            (Some(Operation::Diff), [first, second]) => {
                cube_analysis::diff(&open(first)?, &open(second)?, shape)?
            }
            (Some(Operation::Diff), _) => return Err(refused("A difference takes two reports.")),
            // A bookmark of a mean must open, so different sizes only give a warning.
            (Some(Operation::Mean), _) => cube_analysis::mean_of_any_sizes(&all()?, shape)?,
            (Some(Operation::Merge), _) => cube_analysis::merge(&all()?, shape)?,
            (Some(Operation::Scaling), _) => {
                let mut runs: Vec<_> = paths.iter().cloned().zip(all()?).collect();
                runs.sort_by_key(|(_, run)| run.definitions().locations().len());
                cube_analysis::series(&runs)?
            }
        }))
    }
}
