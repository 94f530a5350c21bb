//! Score-P records a phase as it does a task: as a leaf where it ran, and with its callees as a root.

use std::sync::Arc;

use cube_format::limits;
use hashbrown::HashMap;

use super::shares::IDLE;
use super::tree::{Construct, PlacedTree, measured};
use crate::{Calls, CnodeId, Definitions, RegionKind, Report, Result};

/// Each level of phases within phases takes a layer of rows.
const MAX_NESTING: usize = 32;
/// Sums of the same times in another order differ by less.
const ROUNDING: f64 = 1e-6;

/// The roots that are phases and are also called elsewhere, each with the leaves that stand for it.
fn phases(definitions: &Definitions) -> Vec<Construct> {
    let tree = definitions.call_tree();
    let is_phase =
        |&root: &CnodeId| RegionKind::is_phase(&definitions.region(definitions.callee(root)));
    let roots: Vec<_> = tree.roots().filter(is_phase).collect();
    if roots.is_empty() {
        return Vec::new();
    }
    let mut calls: HashMap<_, Vec<CnodeId>> =
        roots.iter().map(|&root| (definitions.callee(root), Vec::new())).collect();
    for cnode in tree.preorder().filter(|&id| tree.parent(id).is_some()) {
        calls.entry(definitions.callee(cnode)).and_modify(|calls| calls.push(cnode));
    }
    let phase = |root| {
        let mut leaves = calls.remove(&definitions.callee(root)).filter(|it| !it.is_empty())?;
        leaves.retain(|&id| tree.children(id).len() == 0);
        Some(Construct { tops: vec![root], leaves })
    };
    roots.into_iter().filter_map(phase).collect()
}

pub(crate) fn has_phases(definitions: &Definitions) -> bool {
    !phases(definitions).is_empty()
}

/// The report with each phase's callees below its leaves.
pub(crate) fn place_phases(file: &Report, warnings: &mut Vec<String>) -> Report {
    let mut top = Arc::new(file.same_rows());
    for _ in 0..MAX_NESTING {
        let Some(next) = place_innermost(&top) else { break };
        top = Arc::new(next);
    }
    for phase in phases(&top.definitions).iter().filter(|it| !it.leaves.is_empty()) {
        let name = top.definitions.cnode_name(phase.tops[0]);
        warnings.push(format!("the phase '{name}' does not fit where it ran, and may count twice"));
    }
    Arc::into_inner(top).expect("no layer holds the top")
}

/// Places the phases that hold no other. `None` if none can move.
fn place_innermost(input: &Arc<Report>) -> Option<Report> {
    let stored = &input.definitions;
    let tree = stored.call_tree();
    let phases = Some(phases(stored)).filter(|phases| !phases.is_empty())?;
    let mut is_leaf = vec![false; stored.cnodes().len()];
    phases.iter().flat_map(|it| &it.leaves).for_each(|leaf| is_leaf[leaf.index()] = true);
    let mut placed = PlacedTree::unchanged(input);
    let mut room = limits::EXPANDED_CNODES.saturating_sub(stored.cnodes().len() as u64);
    for phase in phases {
        let root = phase.tops[0];
        if !input.holds_tasks(root) {
            // A report that was saved with its phases at their places keeps their empty roots.
            placed.hide(stored, root);
            continue;
        }
        let copies = tree.subtree(root).count() as u64 * phase.leaves.len() as u64;
        let is_innermost = !tree.subtree(root).any(|id| is_leaf[id.index()]);
        // Damage is reported when values are asked for.
        if is_innermost && copies <= room && is_repeated(input, &phase).unwrap_or(false) {
            room -= copies;
            placed.hide(stored, root);
            placed.copy_to_leaves(stored, phase);
        }
    }
    let has_changed = placed.definitions.call_tree().hidden().len() > tree.hidden().len();
    has_changed.then(|| super::layer(input.clone(), placed, None))
}

/// Whether the leaves hold what the root holds. They do not if a thread also began in the phase.
fn is_repeated(input: &Report, phase: &Construct) -> Result<bool> {
    let Some(time) = measured(input, "time") else { return Ok(!phase.leaves.is_empty()) };
    let seconds = |cnodes: &[CnodeId]| {
        let terms = super::inclusive(cnodes.iter().copied());
        input.value(time, Calls::Paths(&terms), crate::Places::All).map(|it| it.amount().abs())
    };
    let (held, recorded) = (seconds(&phase.leaves)?, seconds(&phase.tops)?);
    // Remapping takes a leaf for serial code, and adds more idle time to it than to the root.
    let may_exceed = measured(input, IDLE).is_some();
    let fits =
        held >= recorded * (1.0 - ROUNDING) && (may_exceed || held <= recorded * (1.0 + ROUNDING));
    Ok(fits && !phase.leaves.is_empty())
}
