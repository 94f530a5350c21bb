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

pub(crate) fn open_options(expand_clusters: bool, detach_tasks: bool) -> OpenOptions {
    OpenOptions::new()
        .clusters(if expand_clusters { Clusters::Expanded } else { Clusters::Stored })
        .tasks(if detach_tasks { Tasks::Detached } else { Tasks::Placed })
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
        let is_new = |&warning: &&String| lock(&self.told).insert(warning.clone());
        report.warnings().iter().filter(is_new).try_for_each(|it| warn(py, &self.path, it))
    }
}

#[pymethods]
impl Report {
    #[new]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        expand_clusters: bool,
        detach_tasks: bool,
    ) -> PyResult<Self> {
        let options = open_options(expand_clusters, detach_tasks);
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

    fn attributes(&self) -> PyResult<Vec<(String, String)>> {
        let report = self.shared()?;
        let attributes = report.definitions().attributes(Entity::Report);
        Ok(attributes.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }
}
