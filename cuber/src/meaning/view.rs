//! The views of a report: interpreted, which is the default, and as stored.
//!
//! A view is a stack of layers. The file's own report is at the bottom, expanded clusters lie on
//! it, and tasks at their places on those. Most reports need only the first.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::names;
use crate::sources::{expand_clusters, has_phases, place_phases, place_tasks, task_roots};
use crate::{Calls, Definitions, Flavour, OpenOptions, Report, Result, RowSource};

/// How to show iterations that Score-P has merged into clusters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clusters {
    /// One call path `iteration=N` per iteration, with its share of its cluster's values.
    #[default]
    Expanded,
    /// One call path `instance=N` per cluster, as in the file.
    Stored,
}

/// Where to show what OpenMP tasks call. Score-P records it apart, in a subtree `TASKS`.
///
/// It records each phase apart too, as a root. Only `Placed` moves those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tasks {
    /// Below each place where the task ran, so that each second and each visit counts once.
    #[default]
    Placed,
    /// In `TASKS` as a tree of its own, as in CubeGUI. It repeats time of the program's tree, but
    /// totals and flat profiles are those of `Placed`.
    Detached,
    /// In `TASKS` below the program's root, as in the file. Sums are CubeLib's, so the root's
    /// exclusive time may be negative.
    Stored,
    /// The tree of `Stored` with the values of `Detached`, for the old tools that print.
    #[doc(hidden)]
    Beside,
}

/// How a report relates to its file.
#[derive(Default)]
pub(crate) struct View {
    pub(crate) options: OpenOptions,
    /// Whether the rows are a file's, and not computed by a tool.
    pub(crate) is_file: bool,
    pub(crate) masks_extremes: bool,
    /// The bottom layer, unless this report is that.
    file: Option<Arc<Report>>,
    /// Where tasks are detached, the view that has them at their places. It is made on demand.
    placed: Option<OnceLock<Box<Report>>>,
    /// What callers see in place of the engine's definitions, for [`Tasks::Beside`].
    pub(crate) shown: Option<Box<Definitions>>,
    roots_are_visited: OnceLock<bool>,
    is_visited_by_all: OnceLock<Vec<AtomicBool>>,
}

impl View {
    pub(crate) fn is_as_stored(&self) -> bool {
        self.options.is_as_stored
    }

    pub(super) fn roots_are_visited(&self, find_out: impl Fn() -> Result<bool>) -> Result<bool> {
        if let Some(&known) = self.roots_are_visited.get() {
            return Ok(known);
        }
        find_out().map(|found| *self.roots_are_visited.get_or_init(|| found))
    }

    /// By call path, whether every location is known to have been there.
    pub(super) fn is_visited_by_all(&self, cnodes: usize) -> &[AtomicBool] {
        self.is_visited_by_all.get_or_init(|| (0..cnodes).map(|_| false.into()).collect())
    }

    /// Drops the view that would lack a metric which was just added.
    pub(crate) fn forget_placed(&mut self) {
        self.placed.iter_mut().for_each(|placed| *placed = OnceLock::new());
    }
}

impl Report {
    /// The options with which the report was opened.
    pub fn options(&self) -> OpenOptions {
        self.view.options
    }

    /// Another view of the same report, which shares its open file.
    ///
    /// Metrics, regions and locations keep their ids. So does each call path that both views have,
    /// if both show clusters alike.
    pub fn view(&self, options: OpenOptions) -> Self {
        let mut file = self.view.file.as_deref().unwrap_or(self).same_rows();
        for added in self.definitions.metrics().skip(file.definitions.metrics().len()) {
            let parent = self.definitions.metric_tree().parent(added);
            file.definitions.add_metric(self.definitions.metric(added).clone(), parent);
        }
        file.arranged(options)
    }

    /// The view with the tasks at their places, unless this is it or there are no tasks.
    #[doc(hidden)]
    pub fn with_tasks_placed(&self) -> Option<Self> {
        let differs = self.view.options.tasks != Tasks::Placed && self.repeats_calls();
        differs.then(|| self.view(self.placing_options()))
    }

    fn placing_options(&self) -> OpenOptions {
        self.view.options.without_listener().tasks(Tasks::Placed)
    }

    /// Whether the view has another call tree or other names than the file.
    #[doc(hidden)]
    pub fn is_rearranged(&self) -> bool {
        self.view.file.is_some()
    }

    /// Whether the file has a subtree `TASKS` that holds values.
    pub fn has_tasks(&self) -> bool {
        let file = self.view.file.as_deref().unwrap_or(self);
        task_roots(&file.definitions).into_iter().any(|root| file.holds_tasks(root))
    }

    /// Whether the file records tasks or phases twice: where they ran, and apart with their callees.
    #[doc(hidden)]
    pub fn repeats_calls(&self) -> bool {
        self.has_tasks() || has_phases(&self.view.file.as_deref().unwrap_or(self).definitions)
    }

    /// A report whose definitions may still change, on the same rows.
    pub(crate) fn same_rows(&self) -> Self {
        let View { is_file, masks_extremes, .. } = self.view;
        let layer = self.layer(self.definitions.clone(), self.source.clone());
        Self { view: View { is_file, masks_extremes, ..View::default() }, ..layer }
    }

    /// This report with other definitions and rows.
    pub(crate) fn layer(&self, definitions: Definitions, source: Arc<dyn RowSource>) -> Self {
        Self {
            version: self.version.clone(),
            warnings: self.warnings.clone(),
            members: self.members.clone(),
            threads: self.threads,
            view: View { is_file: self.view.is_file, ..View::default() },
            ..Self::on_shared_rows(&self.path, definitions, source)
        }
    }

    /// Turns a file's own report into the view that the options ask for.
    pub(crate) fn arranged(mut self, options: OpenOptions) -> Self {
        self.threads = options.threads.unwrap_or(self.threads);
        self.view.options = options;
        self.view.masks_extremes = self.view.is_file && !options.is_as_stored;
        let file = Arc::new(self);
        let mut warnings = Vec::new();
        let mut report = match upper_layers(&file, options, &mut warnings) {
            Some(mut top) => {
                top.view.file = Some(file);
                top
            }
            None => Arc::into_inner(file).expect("no layer holds the file"),
        };
        report.warnings.extend(warnings);
        report.view.options = options;
        if report.view.is_file && !options.is_as_stored {
            report.mark_what_remapping_left_out();
        }
        report.derived.reads_environment = options.environment;
        report.prepare_derived();
        if options.tasks != Tasks::Placed && options.tasks != Tasks::Stored {
            report.detach_tasks(options);
        }
        if let Some(listener) = options.listener {
            report.warnings().iter().for_each(|warning| listener(report.path(), warning));
        }
        report.listener = options.listener;
        report
    }

    fn detach_tasks(&mut self, options: OpenOptions) {
        let tops = task_roots(&self.definitions);
        let repeats_calls = !tops.is_empty() || has_phases(&self.definitions);
        self.view.placed = (repeats_calls && !options.is_as_stored).then(OnceLock::new);
        if tops.is_empty() {
            return;
        }
        let attached = (options.tasks == Tasks::Beside).then(|| self.definitions.clone());
        self.view.shown = attached.map(Box::new);
        let roots: Vec<_> = self.definitions.call_tree().roots().collect();
        for root in roots {
            self.definitions.detach_cnodes(root, |child| tops.binary_search(&child).is_ok());
        }
        // An init expression may have asked for values of the tree as it was.
        self.call_index = Default::default();
        self.derived.forget_tables();
    }

    /// The view in which to add up `calls`, if this one would count tasks twice or not at all.
    pub(crate) fn view_for_sums(&self, calls: Calls<'_>) -> Option<&Self> {
        let placed = self.view.placed.as_ref()?;
        let is_affected = match calls {
            Calls::All | Calls::Region(..) | Calls::Subroutines(_) => true,
            Calls::Path(cnode, Flavour::Inclusive) => {
                self.roots_shown_with_tasks().contains(&cnode)
            }
            _ => false,
        };
        is_affected.then(|| &**placed.get_or_init(|| Box::new(self.view(self.placing_options()))))
    }

    /// The roots below which callers see `TASKS`, while the engine does not.
    pub(crate) fn roots_shown_with_tasks(&self) -> Vec<crate::CnodeId> {
        let Some(shown) = &self.view.shown else { return Vec::new() };
        task_roots(shown).into_iter().filter_map(|top| shown.call_tree().parent(top)).collect()
    }
}

/// The top layer of a view, if that differs from the file.
fn upper_layers(
    file: &Arc<Report>,
    options: OpenOptions,
    warnings: &mut Vec<String>,
) -> Option<Report> {
    let mut top = None;
    if options.clusters == Clusters::Expanded {
        top = expand_clusters(file, warnings);
    }
    if options.tasks == Tasks::Placed && has_phases(&file.definitions) {
        top = Some(place_phases(top.as_ref().unwrap_or(file), warnings));
    }
    if !task_roots(&file.definitions).is_empty() {
        top = match options.tasks {
            Tasks::Placed => Some(place_tasks(top.map_or(file.clone(), Arc::new), warnings)),
            Tasks::Detached | Tasks::Beside => top.or_else(|| Some(file.same_rows())),
            Tasks::Stored => top,
        };
    }
    if !options.keeps_mangled_names && names::has_mangled_names(&file.definitions) {
        names::demangle_all(&mut top.get_or_insert_with(|| file.same_rows()).definitions);
    }
    top
}
