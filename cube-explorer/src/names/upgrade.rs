//! Views from links and bookmarks of version 1, which numbered rows with the tasks detached.

use std::sync::Arc;

use cuber::{OpenOptions, RegionKind, Tasks};

use super::fit::{Fitted, words_for};
use crate::model::{Model, matching};
use crate::panel::carry;
use crate::view::{Handle, Tree, View};
use crate::{Request, Result};

/// Renumbers the rows in the steps. Gives the trees that version 1 showed, and today's.
fn upgrade_steps(
    request: Request<'_>,
    handle: &mut Handle,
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
        carry(view.state_mut(tree), old.shape(tree), new.shape(tree), &matches);
    }
    if let Some(other) = view.other.as_mut().filter(|other| !other.steps.is_empty()) {
        upgrade_steps(request, other, &mut left_out)?;
    }
    Ok(Fitted { view, left_out, is_renumbered: false })
}
