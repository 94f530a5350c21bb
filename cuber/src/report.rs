//! An open report: its definitions, its members, and the source of its rows.

use std::fmt;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::derived::Derived;
use crate::engine::CallIndex;
use crate::meaning::View;
use crate::members::Members;
use crate::names::did_you_mean;
use crate::warnings::{LateWarnings, partial_warning};
use crate::{
    ByteSource, Definitions, Error, MetricId, OpenOptions, Result, RowSource, invalid, parallel,
};

/// An open report. Rows are read when they are asked for.
///
/// Given an id that the report does not have, a method that can fail does so with
/// [`ErrorKind::Invalid`](crate::ErrorKind::Invalid). Any other may panic, like an index past the
/// end, and so may the accessors of results. Every error names the report's file.
pub struct Report {
    pub(crate) path: PathBuf,
    pub(crate) version: String,
    pub(crate) definitions: Definitions,
    pub(crate) warnings: Vec<String>,
    pub(crate) members: Members,
    pub(crate) source: Arc<dyn RowSource>,
    pub(crate) view: View,
    pub(crate) listener: Option<fn(&Path, &str)>,
    pub(crate) threads: NonZeroUsize,
    pub(crate) call_index: CallIndex,
    pub(crate) derived: Derived,
    pub(crate) late_warnings: LateWarnings,
}

impl Report {
    /// Opens a report, an experiment folder or a zip file. See [`OpenOptions::open`].
    ///
    /// ```
    /// use cuber::{ErrorKind, Report};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = cube_testkit::sample(folder.path());
    /// let report = Report::open(path)?;
    /// assert_eq!(report.definitions().cnodes().len(), 5);
    ///
    /// let error = Report::open("missing.cubex").unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`OpenOptions::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(path)
    }

    /// Opens a report that is in memory or behind any other [`ByteSource`]. Errors call it `name`.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = cube_testkit::sample(folder.path());
    /// let report = cuber::Report::from_bytes("upload", std::fs::read(path)?)?;
    /// assert_eq!(report.definitions().metrics().len(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`OpenOptions::open`].
    pub fn from_bytes(name: impl AsRef<Path>, bytes: impl ByteSource + 'static) -> Result<Self> {
        OpenOptions::new().open_bytes(name, bytes)
    }

    /// A report whose rows come from the caller, such as a combination of other reports.
    ///
    /// Its derived metrics are evaluated like those of a file, so their init expressions run now.
    #[doc(hidden)]
    pub fn from_source(
        name: impl AsRef<Path>,
        definitions: Definitions,
        source: impl RowSource + 'static,
    ) -> Self {
        let mut report = Self::unprepared(name, definitions, source);
        report.prepare_derived();
        report
    }

    /// A report whose definitions may still change, so its expressions are not compiled yet.
    pub(crate) fn unprepared(
        name: impl AsRef<Path>,
        definitions: Definitions,
        source: impl RowSource + 'static,
    ) -> Self {
        Self::on_shared_rows(name, definitions, Arc::new(source))
    }

    pub(crate) fn on_shared_rows(
        name: impl AsRef<Path>,
        definitions: Definitions,
        source: Arc<dyn RowSource>,
    ) -> Self {
        Self {
            path: name.as_ref().to_owned(),
            version: String::new(),
            definitions,
            warnings: Vec::new(),
            members: Members::new(),
            source,
            view: View::default(),
            listener: None,
            threads: parallel::default_threads(),
            call_index: CallIndex::default(),
            derived: Derived::default(),
            late_warnings: LateWarnings::default(),
        }
    }

    /// The file that was read. For a folder or a zip file, it leads to the report inside.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The version of the anchor's syntax, such as `4.4`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The metrics, call paths and locations.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let definitions = report.definitions();
    /// let names: Vec<_> = definitions.call_tree().preorder().map(|id| definitions.cnode_name(id)).collect();
    /// assert_eq!(names, ["main", "solve", "send", "send", "idle"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn definitions(&self) -> &Definitions {
        self.view.shown.as_deref().unwrap_or(&self.definitions)
    }

    /// What was odd about the file but could be read. Show these to the user.
    ///
    /// Evaluating a derived metric can add to the end, so look again after the last query.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// for warning in report.warnings() {
    ///     eprintln!("warning: {warning}");
    /// }
    /// # assert!(report.warnings().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn warnings(&self) -> &[String] {
        let partial = self.definitions.partial_reason().map(partial_warning);
        for warning in partial.into_iter().chain(self.source.warnings()) {
            self.late_warnings.add(&self.warnings, &warning);
        }
        self.late_warnings.after(&self.warnings)
    }

    /// The metric with this unique name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let report = cuber::Report::open(cube_testkit::sample(folder.path()))?;
    /// let time = report.find_metric("time")?;
    /// assert_eq!(report.definitions().metric(time).unit, "sec");
    /// assert!(report.find_metric("tiem").unwrap_err().to_string().contains("time"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is none. The message suggests similar names.
    pub fn find_metric(&self, name: &str) -> Result<MetricId> {
        let definitions = &self.definitions;
        definitions.find_metric(name).ok_or_else(|| {
            let metrics = definitions.metrics().map(|id| definitions.metric(id));
            let shown_so = metrics.clone().find(|it| it.display_name.eq_ignore_ascii_case(name));
            let hint = match shown_so {
                Some(metric) => format!("; did you mean '{}'?", metric.name),
                None => did_you_mean(name, metrics.map(|metric| metric.name.as_str())),
            };
            self.blame(invalid(format!("there is no metric '{name}'{hint}")))
        })
    }

    /// Checks each metric's index and the size of its data now, and not at its first use.
    pub fn check_layout(&self) -> Result<()> {
        let Some(cnode) = self.definitions.call_tree().roots().next() else { return Ok(()) };
        self.definitions.metrics().try_for_each(|metric| self.has_row(metric, cnode).map(drop))
    }

    #[cold]
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.in_file(&self.path)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("path", &self.path).finish_non_exhaustive()
    }
}
