//! Views from links and bookmarks of version 1, which numbered rows with the tasks detached.

use std::sync::Arc;

use cuber::{OpenOptions, RegionKind, Tasks};

use super::fit::words_for;
use crate::model::{Model, matching};
use crate::protocol::{Fitted, ReportHandle, Result, Tree, View};
use crate::state::panel::carry;
use crate::state::session::Request;

/// Renumbers the rows in the steps. Gives the trees that version 1 showed, and today's.
fn upgrade_steps(
    request: Request<'_>,
    handle: &mut ReportHandle,
    left_out: &mut Vec<String>,
) -> Result<(Model, Arc<Model>)> {
    handle.check_limits()?;
    let detached = OpenOptions::new().tasks(Tasks::Detached);
    let report = request.open(handle, |store, path| store.open(path, detached).map(Arc::new))?;
    let mut old = Model::with_roots_apart(report, RegionKind::is_stated_task_root);
    for step in std::mem::take(&mut handle.steps) {
        let matches = matching::across_runs(&old, &*request.model(handle)?, Tree::Call);
        match old.apply(&step) {
            Ok(next) => {
                old = next;
                handle.steps.extend(step.renumbered(&matches));
            }
            // The file has changed since.
            Err(_) => left_out.push(words_for(&step)),
        }
        if request.model(handle).is_err() {
            left_out.extend(handle.steps.pop().as_ref().map(words_for));
        }
    }
    Ok((old, request.model(handle)?))
}

pub(crate) fn upgrade(request: Request<'_>, mut view: View) -> Result<Fitted> {
    let mut left_out = Vec::new();
    let (old, new) = upgrade_steps(request, &mut view.report, &mut left_out)?;
    for tree in [Tree::Call, Tree::Flat] {
        let matches = matching::across_runs(&old, &new, tree);
        carry(view.state_mut(tree), old.row_tree(tree), new.row_tree(tree), &matches);
    }
    if let Some(other) = view.other.as_mut().filter(|other| !other.steps.is_empty()) {
        upgrade_steps(request, other, &mut left_out)?;
    }
    Ok(Fitted { view: Box::new(view), left_out, is_renumbered: false })
}
