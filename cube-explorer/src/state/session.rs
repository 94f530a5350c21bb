//! The reports and traces that are open, and the way from a report handle to one.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cube_analysis::SystemShape;
use cube_trace::waits::WaitStates;
use cuber::Report;

use super::cache::Cache;
use crate::model::{LoadedTrace, Model};
use crate::protocol::{Fault, Operation, ReportHandle, Result, View, bad_question, refused};
use crate::store::Store;

const CACHED_BYTES: usize = 512 << 20;
/// What a file weighs against a step, which shares most of its memory.
const FILE_WEIGHT: usize = 4;
const CACHED_FILES: usize = 8;
const CACHED_TRACES: usize = 2;

/// The address of a page of documentation, if there is a copy at hand.
type Manuals = dyn Fn(&str) -> Option<String> + Send + Sync;

/// All that outlives a question.
pub(crate) struct Session {
    pub(crate) store: Box<dyn Store>,
    pub(crate) results: Cache,
    models: Cache,
    traces: Cache,
    wait_states: Cache,
    pub(crate) manuals: Box<Manuals>,
}

/// One question on its way.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) session: &'a Session,
    pub(crate) cancelled: &'a AtomicBool,
}

impl Session {
    pub(crate) fn new(store: Box<dyn Store>) -> Self {
        Self {
            store,
            results: Cache::new(CACHED_BYTES),
            models: Cache::new(CACHED_FILES * FILE_WEIGHT),
            traces: Cache::new(CACHED_TRACES),
            wait_states: Cache::new(CACHED_TRACES),
            manuals: Box::new(|_| None),
        }
    }

    /// A short text that changes when one of some files does.
    pub(crate) fn version(&self, paths: &[String]) -> String {
        let mut hasher = DefaultHasher::new();
        paths.iter().for_each(|path| self.store.version(path).hash(&mut hasher));
        format!("{:x}", hasher.finish())
    }
}

impl Request<'_> {
    pub(crate) fn check(self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Fault::Cancelled("a newer question took its place"));
        }
        Ok(())
    }

    /// Fails if a view has numbered its rows in an earlier version of its report.
    pub(crate) fn check_version(self, view: &View) -> Result<()> {
        let paths = &view.report.paths;
        if view.version.is_empty() || view.version == self.session.version(paths) {
            return Ok(());
        }
        Err(Fault::Changed(format!("{} has changed on disk", paths.join(" or "))))
    }

    pub(crate) fn trace(self, path: &str) -> Result<Arc<LoadedTrace>> {
        let version = self.session.version(&[path.to_owned()]);
        self.session.traces.get(&format!("{path:?} {version}"), || {
            let trace = self.session.store.with_trace(path, |reader| reader.load())?;
            Ok((LoadedTrace::new(path, &version, trace), 1))
        })
    }

    pub(crate) fn wait_states(self, path: &str) -> Result<Arc<WaitStates>> {
        let version = self.session.version(&[path.to_owned()]);
        self.session.wait_states.get(&format!("{path:?} {version}"), || {
            let analyze =
                |reader: cube_trace::TraceReader<'_>| cube_analysis::analyze_trace(&reader);
            Ok((self.session.store.with_trace(path, analyze)?, 1))
        })
    }

    pub(crate) fn model(self, handle: &ReportHandle) -> Result<Arc<Model>> {
        let ReportHandle { paths, operation, range, waits, steps } = handle;
        let models = &self.session.models;
        handle.check_limits()?;
        let version = self.session.version(paths);
        let key = |done: usize| {
            format!("{paths:?} {version} {operation:?} {range:?} {waits} {:?}", &steps[..done])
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
        handle: &ReportHandle,
        open_file: impl Fn(&dyn Store, &str) -> cuber::Result<Arc<Report>>,
    ) -> Result<Arc<Report>> {
        let ReportHandle { paths, operation, .. } = handle;
        let open = |path: &String| {
            self.check()?;
            if self.session.store.trace_of(Some(path)).is_some_and(|(trace, _)| trace == *path) {
                return match (handle.waits, handle.range) {
                    (false, range) => self.trace(path)?.profile(range).map(Arc::new),
                    (true, None) => Ok(self.wait_states(path)?.report.clone()),
                    (true, Some(_)) => Err(refused("Wait states are of the whole trace.")),
                };
            }
            if handle.waits {
                return Err(refused("Only a trace has wait states to find."));
            }
            if handle.range.is_some() {
                return Err(refused("Only a trace has a range of time."));
            }
            Ok(open_file(&*self.session.store, path)?)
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
