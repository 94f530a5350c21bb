//! An open report, and the one way to compute with it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cuber::{Clusters, Entity, OpenOptions, Tasks};
use pyo3::prelude::*;

use crate::failure::{detached, exception, invalid, warn};

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Report>()
}

#[pyclass(frozen, module = "cube_rs._native")]
pub(crate) struct Report {
    #[pyo3(get)]
    path: PathBuf,
    /// `None` once it is closed.
    open: Mutex<Option<Arc<cuber::Report>>>,
    /// The warnings that Python has had.
    told: Mutex<HashSet<String>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether to expand clusters, to detach tasks, and to show the report as stored.
#[derive(Clone, Copy, FromPyObject)]
pub(crate) struct ViewArgument(bool, bool, bool);

impl From<ViewArgument> for OpenOptions {
    fn from(ViewArgument(expand_clusters, detach_tasks, as_stored): ViewArgument) -> Self {
        let clusters = if expand_clusters { Clusters::Expanded } else { Clusters::Stored };
        let options = if as_stored { Self::new().as_stored() } else { Self::new() };
        if detach_tasks { options.tasks(Tasks::Detached) } else { options }.clusters(clusters)
    }
}

impl Report {
    /// Issues the report's warnings, except those that it has from the reports it is made of.
    pub(crate) fn wrap(
        py: Python<'_>,
        report: Arc<cuber::Report>,
        inputs: &[Arc<cuber::Report>],
    ) -> PyResult<Self> {
        let told = inputs.iter().flat_map(|input| input.warnings()).cloned().collect();
        let (path, open) = (report.path().to_owned(), Some(report.clone()).into());
        let wrapped = Self { path, open, told: Mutex::new(told) };
        wrapped.tell_warnings(py, &report).map(|()| wrapped)
    }

    /// The report itself, unless it is closed.
    pub(crate) fn shared(&self) -> PyResult<Arc<cuber::Report>> {
        let closed = || exception(invalid("the report is closed").in_file(&self.path));
        lock(&self.open).clone().ok_or_else(closed)
    }

    /// Runs `work` while other Python threads go on, and then issues the warnings that it caused.
    pub(crate) fn compute<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Arc<cuber::Report>) -> cuber::Result<T> + Send,
    ) -> PyResult<T> {
        let report = self.shared()?;
        let result = detached(py, &self.path, || work(&report))?;
        self.tell_warnings(py, &report).map(|()| result)
    }

    fn tell_warnings(&self, py: Python<'_>, report: &cuber::Report) -> PyResult<()> {
        report.warnings().iter().try_for_each(|warning| self.warn_once(py, warning))
    }

    pub(crate) fn warn_once(&self, py: Python<'_>, warning: &str) -> PyResult<()> {
        let is_new = lock(&self.told).insert(warning.to_owned());
        if is_new { warn(py, &self.path, warning) } else { Ok(()) }
    }
}

#[pymethods]
impl Report {
    #[new]
    fn open(py: Python<'_>, path: PathBuf, view: ViewArgument) -> PyResult<Self> {
        let options = OpenOptions::from(view);
        Self::wrap(py, Arc::new(detached(py, &path, || options.open(&path))?), &[])
    }

    /// Calls that are running, and reports that were made from this one, keep the file open.
    fn close(&self) {
        lock(&self.open).take();
    }

    /// The numbers of call paths, regions and locations.
    fn counts(&self) -> PyResult<(usize, usize, usize)> {
        let report = self.shared()?;
        let all = report.definitions();
        Ok((all.cnodes().len(), all.regions().len(), all.locations().len()))
    }

    /// The number of call paths that are part of the tree.
    fn shown_callpaths(&self) -> PyResult<usize> {
        Ok(self.shared()?.definitions().call_tree().preorder().count())
    }

    /// The names of the runs of a series.
    fn runs(&self) -> PyResult<Vec<String>> {
        Ok(self.shared()?.run_scopes().iter().filter_map(|run| run.name.map(Into::into)).collect())
    }

    fn attributes(&self) -> PyResult<Vec<(String, String)>> {
        let report = self.shared()?;
        let attributes = report.definitions().attributes(Entity::Report);
        Ok(attributes.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }
}
