//! The reports that Java has open, by handle.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use cuber::{CnodeId, Definitions, MetricId, OpenOptions, Report, Tasks};

use crate::edits::{Addition, EditedRows};
use crate::failure::Failure;
use crate::lock;

static SESSIONS: Mutex<BTreeMap<i64, Arc<Session>>> = Mutex::new(BTreeMap::new());
/// A handle is never used twice.
static NEXT_HANDLE: AtomicI64 = AtomicI64::new(1);

pub(crate) struct Session {
    original: Arc<Report>,
    /// The original's interpreted cells under its own ids, to lay changes over.
    masked: OnceLock<Arc<Report>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What queries see. It is absent from a change until the next query.
    current: Option<Arc<Report>>,
    /// The same for the methods that jCubeR lacks.
    interpreted: Option<Arc<Report>>,
    has_additions: bool,
    edited: Option<(Definitions, EditedRows)>,
}

impl Session {
    pub(crate) fn open(path: &Path) -> Result<i64, Failure> {
        if path.is_dir() {
            let path = path.display();
            return Err(Failure::not_found(format!("{path}: it is a folder; name a report in it")));
        }
        let report = OpenOptions::new()
            .as_stored()
            .open(path)
            .and_then(|report| report.check_layout().map(|()| report));
        report.map(Self::register).map_err(|error| Failure::opening(path, error))
    }

    pub(crate) fn create() -> i64 {
        Self::register(Report::from_source(
            "report in memory",
            Definitions::new(),
            EditedRows::default(),
        ))
    }

    fn register(report: Report) -> i64 {
        let original = Arc::new(report);
        let session = Self { original, masked: OnceLock::new(), state: Mutex::default() };
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        lock(&SESSIONS).insert(handle, Arc::new(session));
        handle
    }

    pub(crate) fn find(handle: i64) -> Result<Arc<Self>, Failure> {
        lock(&SESSIONS).get(&handle).cloned().ok_or_else(Failure::closed)
    }

    pub(crate) fn release(handle: i64) {
        // Bound to a name so that it is freed after the lock, not under it.
        let _session = lock(&SESSIONS).remove(&handle);
    }

    /// The report as it was opened.
    pub(crate) fn original(&self) -> &Report {
        &self.original
    }

    /// The report with all changes.
    pub(crate) fn current(&self) -> Arc<Report> {
        let State { current, edited, .. } = &mut *lock(&self.state);
        let Some((definitions, rows)) = edited else { return self.original.clone() };
        let build = || {
            let rows = rows.shaped_by(definitions);
            Arc::new(Report::from_source(self.original.path(), definitions.clone(), rows))
        };
        current.get_or_insert_with(build).clone()
    }

    /// The report with all changes and with CubeLib's ids, in which nothing counts twice.
    pub(crate) fn interpreted(&self) -> Arc<Report> {
        let layout = OpenOptions::new().in_cubelib_layout();
        let options = layout.tasks(Tasks::Beside);
        let State { interpreted, edited, .. } = &mut *lock(&self.state);
        let build = || {
            let Some((definitions, rows)) = &*edited else { return self.original.view(options) };
            let masked = self.masked.get_or_init(|| Arc::new(self.original.view(layout)));
            let rows = rows.moved_onto(masked.clone()).shaped_by(definitions);
            Report::from_source(self.original.path(), definitions.clone(), rows).view(options)
        };
        interpreted.get_or_insert_with(|| Arc::new(build())).clone()
    }

    /// The same for an analysis, which needs the names and ranks that added entities lack here.
    pub(crate) fn for_analysis(&self) -> Result<Arc<Report>, Failure> {
        if lock(&self.state).has_additions {
            let path = self.original.path().display();
            let cause = format!("{path}: a report with added entities cannot be analysed");
            return Err(Failure::unsupported(cause));
        }
        Ok(self.interpreted())
    }

    fn edited<'s>(&self, state: &'s mut State) -> &'s mut (Definitions, EditedRows) {
        let original = &self.original;
        let start = || (original.definitions().clone(), EditedRows::over(original.clone()));
        state.edited.get_or_insert_with(start)
    }

    pub(crate) fn define(&self, addition: Addition) {
        let state = &mut *lock(&self.state);
        state.current = None;
        state.interpreted = None;
        state.has_additions = true;
        addition.apply(&mut self.edited(state).0);
    }

    pub(crate) fn store(
        &self,
        metric: MetricId,
        cnode: CnodeId,
        column: usize,
        word: i64,
    ) -> Result<(), Failure> {
        let state = &mut *lock(&self.state);
        // Until now it has read the original. And the shares of tasks follow from the numbers.
        if state.edited.is_none() || self.original.repeats_calls() {
            state.interpreted = None;
        }
        let (definitions, rows) = self.edited(state);
        let target = definitions.metric(metric);
        if target.kind.is_derived() || !target.value_type.is_scalar() {
            let name = &target.name;
            return Err(Failure::unsupported(format!("metric '{name}' stores no plain numbers")));
        }
        rows.store(metric, cnode, column, word);
        // A report may keep what it has derived from the old number.
        if definitions.metrics().any(|id| definitions.metric(id).kind.is_derived()) {
            state.current = None;
            state.interpreted = None;
        }
        Ok(())
    }
}
