//! The choices that are made when a report is opened.

use std::num::NonZeroUsize;
use std::path::Path;

use crate::{Clusters, Tasks};

/// How a report is opened.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenOptions {
    pub(crate) is_as_stored: bool,
    pub(crate) keeps_mangled_names: bool,
    pub(crate) clusters: Clusters,
    pub(crate) tasks: Tasks,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) environment: bool,
    pub(crate) listener: Option<fn(&Path, &str)>,
}

impl OpenOptions {
    /// The interpreted view, on all cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// CubeLib's view in place of the interpreted one: its call tree, its names and its cells.
    ///
    /// Tasks are [stored](Tasks::Stored), a minimum is what the file holds even where nothing ran,
    /// and a metric that was not computed is 0. Clusters are expanded unless you ask otherwise.
    #[must_use]
    pub fn as_stored(self) -> Self {
        Self { is_as_stored: true, ..self.in_cubelib_layout() }
    }

    /// Whether these options ask for the view [as stored](Self::as_stored).
    pub fn is_as_stored(self) -> bool {
        self.is_as_stored
    }

    /// Whether they make a tree of its own of `TASKS`, which then repeats time of the others.
    pub fn detaches_tasks(self) -> bool {
        self.tasks == Tasks::Detached
    }

    /// CubeLib's call tree and names, with interpreted values. The old tools work on this.
    #[doc(hidden)]
    #[must_use]
    pub fn in_cubelib_layout(self) -> Self {
        Self { tasks: Tasks::Stored, keeps_mangled_names: true, ..self }
    }

    /// Sets how clustered iterations are shown.
    #[must_use]
    pub fn clusters(self, clusters: Clusters) -> Self {
        Self { clusters, ..self }
    }

    /// Sets where OpenMP tasks are shown.
    #[must_use]
    pub fn tasks(self, tasks: Tasks) -> Self {
        Self { tasks, ..self }
    }

    /// Sets how many threads one query may use, in place of `CUBE_THREADS` or all cores.
    #[must_use]
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Lets `env()` in CubePL expressions read environment variables. Otherwise it gives `""`.
    #[must_use]
    pub fn environment(self, environment: bool) -> Self {
        Self { environment, ..self }
    }

    /// For a second view of a report, whose warnings were heard already.
    #[doc(hidden)]
    #[must_use]
    pub fn without_listener(self) -> Self {
        Self { listener: None, ..self }
    }

    /// Has `listener` called with the file and the text of each [warning](crate::Report::warnings) as it
    /// arises: on opening, or later in a query.
    #[must_use]
    pub fn on_warning(self, listener: fn(&Path, &str)) -> Self {
        Self { listener: Some(listener), ..self }
    }
}
